"""The analysis of a researcher's own trial tables."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from thumbrule.studies.inference import results_table
from thumbrule.studies.mixed import trial_model
from thumbrule.studies.trials import read_trials
from thumbrule.studies.tutoring import Analysis, analyse, testable
from thumbrule.workflow.settings import Settings

MIN_PEOPLE_FOR_MODELS = 10


class OwnStudySettings(Settings):
    trials: str
    exclude_idle: bool


def analyse_study(path: str | Path, exclude_idle: bool = True) -> dict[str, Analysis]:
    """Each task's analysis, from a trial table or a folder of them.

    As in the paper, those who hardly click are never excluded from the task `risky`.
    """
    analyses = {}
    for task, sample in read_trials(path).by_task().items():
        analysis = analyse(sample, exclude_idle and task != "risky")
        analyses[task] = analysis.with_tables(_learning(analysis))
    return analyses


def joined_tables(analyses: Mapping[str, Analysis]) -> dict[str, pd.DataFrame]:
    """Each kind of table, with the rows of all the tasks that have it."""
    by_name: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    for task, analysis in analyses.items():
        for name, table in analysis.tables.items():
            by_name[name][task] = table
    return {name: pd.concat(tables, names=["task"]) for name, tables in by_name.items()}


def _learning(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """Becker et al.'s mixed model, if every group was measured on several trials."""
    names = testable(analysis.people)
    trials = analysis.trials[analysis.trials["condition"].isin(names)]
    repeated = trials[trials.duplicated("participant", keep=False)]
    if repeated["participant"].nunique() < MIN_PEOPLE_FOR_MODELS:
        return {}
    if set(repeated["condition"]) != set(names):
        return {}
    if repeated.groupby("participant")["score"].nunique().max() == 1:
        return {}
    from_zero = trials.assign(trial=trials["trial"] - trials["trial"].min())
    return {"learning": results_table(trial_model(from_zero, "score", names), "term")}
