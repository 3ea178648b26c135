"""The analysis of a researcher's own trial tables."""

from pathlib import Path

from thumbrule.studies.mixed import trial_model
from thumbrule.studies.trials import read_trials
from thumbrule.studies.tutoring import Analysis, analyse

MIN_PEOPLE_FOR_MODELS = 10


def analyse_study(path: str | Path, exclude_idle: bool = True) -> dict[str, Analysis]:
    """Each task's exclusions, group summaries and tests.

    Parameters
    ----------
    path : str or Path
        A trial table, or a folder of them.
    exclude_idle : bool, default True
        Leave out those with no click on more than half of their trials. It never applies to the
        task `risky`, where not clicking can be right.

    Returns
    -------
    dict of str to Analysis
        For each task, its `trials`, its `people`, and the `tables` that the data allow.

    Examples
    --------
    >>> rows = ["participant,condition,trial,score", "a,control,1,12", "b,control,1,20"]
    >>> rows += ["c,control,1,17", "d,robust,1,31", "e,robust,1,25", "f,robust,1,38"]
    >>> _ = Path("trials.csv").write_text("\\n".join(rows))
    >>> contrasts = analyse_study("trials.csv")["task"].tables["contrasts"]
    >>> contrasts[["compares", "n", "p_holm"]].round(3).values.tolist()
    [['robust vs control', '3 + 3 people', 0.027]]
    """
    analyses = {}
    for task, sample in read_trials(path).by_task().items():
        analysis = analyse(sample, exclude_idle and task != "risky")
        groups = analysis.large_groups()
        if allows_learning_model(groups):
            trials = groups.trials.assign(
                trial=groups.trials["trial"] - groups.trials["trial"].min()
            )
            model = trial_model(trials, "score", groups.conditions)
            analysis = analysis.with_tables({"learning": model})
        analyses[task] = analysis
    return analyses


def allows_learning_model(analysis: Analysis) -> bool:
    """Whether enough people, from every group, have several trials whose scores vary."""
    repeated = analysis.trials[analysis.trials.duplicated("participant", keep=False)]
    return bool(
        repeated["participant"].nunique() >= MIN_PEOPLE_FOR_MODELS
        and set(repeated["condition"]) == set(analysis.conditions)
        and repeated.groupby("participant")["score"].nunique().max() > 1
    )
