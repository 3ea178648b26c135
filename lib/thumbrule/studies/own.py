"""The analysis of a researcher's own trial tables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from thumbrule.errors import InputError, suggestion
from thumbrule.studies import cells, comparisons, published, sentences
from thumbrule.studies.comparisons import TWO_SIDED, PairTests
from thumbrule.studies.exclusions import attentive_test_trials, without_idle
from thumbrule.studies.inference import CannotFit
from thumbrule.studies.sample import Sample, describe
from thumbrule.studies.trials import read_tasks
from thumbrule.studies.tutoring import SMALLEST_GROUP, Analysis

if TYPE_CHECKING:
    from thumbrule.planning.policy import Policy
    from thumbrule.planning.problem import Problem

MIN_PEOPLE_FOR_MODELS = 10


def analyse_study(
    path: str | Path,
    exclude_idle: bool = False,
    *,
    problem: Problem | str | Path | None = None,
    aid: Policy | None = None,
    columns: Mapping[str, str] | None = None,
    baseline: str | None = None,
    as_published: bool = False,
) -> dict[str, Analysis]:
    """Each task's exclusions, group summaries and tests.

    Parameters
    ----------
    path : str or Path
        A trial table, or a folder of them.
    exclude_idle : bool, default False
        Leave out those with no click on more than half of their trials, except in the task
        `risky`. Either way, the table `idle_exclusion` shows what the other choice gives.
    problem : Problem, str or Path, optional
        What people played. It adds each trial's `agreement` and `regret`, and `click_regrets`.
    aid : Aid, optional
        What `agreement` is with. By default, the aid that the study page showed, or else the one
        that `thumbrule aid` gives for the problem.
    columns : mapping of str to str, optional
        Your own headings, as in ``{"score": "Points"}``.
    baseline : str, optional
        The condition that the others are compared with.
    as_published : bool, default False
        Use the tests of Mehta et al., which assume equal spreads and also count trials as people.

    Returns
    -------
    dict of str to Analysis
        For each task, its `trials`, `people` and `sentences`, and the `tables` that the data allow.

    Examples
    --------
    >>> rows = ["participant,condition,trial,score", "a,control,1,12", "b,control,1,20"]
    >>> rows += ["c,control,1,17", "d,robust,1,31", "e,robust,1,25", "f,robust,1,38"]
    >>> _ = Path("trials.csv").write_text("\\n".join(rows))
    >>> contrasts = analyse_study("trials.csv")["task"].tables["contrasts"]
    >>> contrasts[["compares", "n", "p_holm"]].round(3).values.tolist()
    [['robust vs control', '3 + 3 people', 0.036]]
    """
    samples = with_baseline(read_tasks(path, columns), baseline)
    samples = {task: attentive_test_trials(sample) for task, sample in samples.items()}
    if problem is not None or aid is not None:
        from thumbrule.studies.judging import with_judged_clicks

        samples = with_judged_clicks(samples, problem, aid)
    return {task: analyse(s, exclude_idle, as_published) for task, s in samples.items()}


def with_baseline(samples: Mapping[str, Sample], baseline: str | None) -> dict[str, Sample]:
    """The samples with this condition put first, in each task that has it."""
    if baseline in (None, ""):
        return dict(samples)
    name = cells.label(str(baseline))
    known = sorted({c for sample in samples.values() for c in sample.people["condition"]})
    if name not in known:
        raise InputError(f"baseline: there is no condition '{baseline}'. {suggestion(name, known)}")
    return {
        task: replace(s, trials=s.trials.assign(is_baseline=s.trials["condition"] == name))
        for task, s in samples.items()
    }


def analyse(
    sample: Sample,
    exclude_idle: bool = False,
    as_published: bool = False,
    tests: PairTests = TWO_SIDED,
) -> Analysis:
    """Group summaries and tests of one task's test trials, and notes on what they leave out."""
    both = {"everyone": Analysis.of(sample), "without the idle": Analysis.of(without_idle(sample))}
    everyone, active = both.values()
    analysis = active if exclude_idle else everyone
    tables, groups = {"sample": analysis.sample.ledger()}, analysis.large_groups()
    notes = [*sample.remarks, *_untested(analysis, groups)]
    if len(analysis.people):
        tables["groups"] = describe(analysis.people, analysis.measures)
    if "click_regrets" in analysis.trials:
        tables["click_regrets"] = _each_click(analysis.trials)
    if len(groups.people):
        tables |= published.tables(groups) if as_published else _default_tables(groups, tests)
        if "anova" not in tables["omnibus"].index:
            notes.append("There is no ANOVA: in one group, everyone has the same mean score.")
        try:
            tables["learning"] = _learning(groups, published.learning if as_published else _lines)
        except CannotFit as reason:
            notes.append(f"There is no model of learning: {reason}.")
    if len(active.people) < len(everyone.people):
        tables["idle_exclusion"] = _side_by_side(both, tests)
        if exclude_idle and "quotient" in everyone.people:
            tables["quotients_with_idle"] = describe(everyone.people, ["quotient"])
    tables["notes"] = pd.DataFrame({"sentence": notes})
    return analysis.with_tables({name: table for name, table in tables.items() if len(table)})


def _default_tables(groups: Analysis, tests: PairTests) -> dict[str, pd.DataFrame]:
    ranks = comparisons.rank_tests(groups, tests)
    omnibus = comparisons.omnibus(groups, ranks)
    models, clicks = comparisons.models(groups), comparisons.clicks(groups, ranks)
    return {
        "omnibus": omnibus.assign(sentence=list(sentences.of_omnibus(omnibus))),
        "contrasts": _contrasts(groups, tests),
        "rank_tests": ranks.assign(sentence=list(sentences.of_pairs(ranks, groups.people))),
        "models": models.assign(sentence=list(sentences.of_terms(models))),
        "clicks": clicks.assign(sentence=list(sentences.of_terms(clicks))),
    }


def _contrasts(groups: Analysis, tests: PairTests) -> pd.DataFrame:
    table = comparisons.contrasts(groups, tests)
    return table.assign(sentence=list(sentences.of_pairs(table, groups.people)))


def _lines(groups: Analysis) -> pd.DataFrame:
    table = comparisons.learning(groups)
    return table.assign(sentence=list(sentences.of_learning(table, groups.conditions[0])))


def _learning(groups: Analysis, fit: Callable[[Analysis], pd.DataFrame]) -> pd.DataFrame:
    repeated = groups.trials[groups.trials.duplicated("participant", keep=False)]
    few = repeated["participant"].nunique() < MIN_PEOPLE_FOR_MODELS
    if few or set(repeated["condition"]) != set(groups.conditions):
        raise CannotFit("it needs ten people with several trials each, some from every group")
    if repeated.groupby("participant")["score"].nunique().max() == 1:
        raise CannotFit("nobody's score changes")
    return fit(groups)


def _side_by_side(analyses: Mapping[str, Analysis], tests: PairTests) -> pd.DataFrame:
    """The contrasts of each sample that allows any."""
    tables = {}
    for who, analysis in analyses.items():
        if len((groups := analysis.large_groups()).people):
            tables[who] = _contrasts(groups, tests)
    return pd.concat(tables, names=["sample"]) if tables else pd.DataFrame()


def _each_click(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each click, and one with no node for each decision to stop."""
    rows = [
        (trial.participant, trial.condition, trial.trial, step, *decision)
        for trial in trials.itertuples()
        for step, decision in enumerate(zip([*trial.clicks, None], trial.click_regrets), start=1)
    ]
    table = pd.DataFrame(
        rows, columns=["participant", "condition", "trial", "step", "node", "regret"]
    )
    return table.set_index(["participant", "trial", "step"])


def _untested(analysis: Analysis, groups: Analysis) -> list[str]:
    """Why a condition or a measure has no test."""
    sizes = analysis.people["condition"].value_counts()
    if (sizes >= SMALLEST_GROUP).sum() < 2:
        return ["There are no tests: they need two conditions of three people or more."]
    if not len(groups.people):
        return ["There are no tests: within each group, everyone has the same mean score."]
    small = [name for name in analysis.conditions if name not in groups.conditions]
    flat = [name for name in groups.measures if name not in (*groups.testable_measures, "quotient")]
    return [
        *(
            f"The condition '{name}' is not tested: it has fewer than three people."
            for name in small
        ),
        *(
            f"The measure '{name}' is not tested: it varies in no group, or one group lacks it."
            for name in flat
        ),
    ]
