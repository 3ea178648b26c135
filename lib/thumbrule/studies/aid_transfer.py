"""Becker et al.'s Experiment 2: does an aid make people far-sighted in lifelike tasks?"""

import statistics
from collections.abc import Sequence

import pandas as pd

from thumbrule.studies.becker_data import FINAL, IMMEDIATE, INTERMEDIATE
from thumbrule.studies.exclusions import without_unfinished
from thumbrule.studies.inference import Result, mann_whitney, results_table, wilcoxon
from thumbrule.studies.mixed import trial_model
from thumbrule.studies.sample import Sample, person_means

TASKS = ("mortgage", "roadtrip")
MEASURES = ("fsq", "agreement", "score")
TRIALS_PER_TASK = 8
FIRST_CLICKS = {0: "no_click", IMMEDIATE: "immediate_first", INTERMEDIATE: "intermediate_first"}
FIRST_CLICKS[FINAL] = "final_first"


def analysed(sample: Sample) -> Sample:
    passed = sample.without_people(sample.people["failed_quiz"], "failed a quiz three times")
    return without_unfinished(passed)


def group_tests(trials: pd.DataFrame, measures: Sequence[str] = MEASURES) -> pd.DataFrame:
    """Whether the aided group is higher, for each task and measure."""
    tests = {
        (task, measure): mann_whitney(means, measure, "control", "aid", "less")
        for task, means in person_means(trials, measures, "task").groupby("task")
        for measure in measures
    }
    return results_table(tests, "task", "measure")


def learning_models(trials: pd.DataFrame, numbering: str) -> pd.DataFrame:
    """Mixed models over `position` in the stored list (as published), or `trial` as played."""
    from_zero = trials.assign(trial=trials[numbering] - trials[numbering].min())
    terms = {"aid": "aid vs control", "trial": "trial", "interaction": "trial x aid"}
    tests: dict[tuple[str, ...], Result] = {}
    for task, rows in from_zero.groupby("task"):
        for measure in ("fsq", "score"):
            model = trial_model(rows, measure, ["control", "aid"])
            tests |= {(task, measure, name): model[term] for name, term in terms.items()}
    return results_table(tests, "task", "measure", "term")


def _with_task_order(sample: Sample) -> pd.DataFrame:
    first_task = sample.trials["participant"].map(sample.people["first_task"])
    return sample.trials.assign(order=(sample.trials["task"] != first_task) + 1)


def lost_trials(sample: Sample) -> pd.DataFrame:
    """The trials that people played and the files lack, by condition, order of task and number."""
    played = _with_task_order(sample).groupby(["condition", "order", "trial"]).size()
    stored = played.unstack(fill_value=0).reindex(columns=range(1, TRIALS_PER_TASK + 1))
    lost = stored.rsub(sample.people["condition"].value_counts(), axis=0, level="condition").stack()
    return lost[lost > 0].to_frame("lost")


def like_with_like(sample: Sample) -> Sample:
    """Leave out, in every group, the trials that one group has lost."""
    lost = lost_trials(sample).index.droplevel("condition")
    place = pd.MultiIndex.from_frame(_with_task_order(sample)[["order", "trial"]])
    counterpart = pd.Series(place.isin(lost), sample.trials.index)
    return sample.without_trials(counterpart, "the other group's trial in this place was lost")


def after_a_find(trials: pd.DataFrame) -> pd.DataFrame:
    """Road Trip trials. `condition` becomes whether the one before revealed the $20 airport."""
    rows = trials[trials["task"] == "roadtrip"]
    found = rows.groupby("participant")["found_best"].shift(fill_value=False)
    return rows.assign(condition=found.map({False: "not_found", True: "found"}))


def follow_up_tests(everyone: Sample) -> pd.DataFrame:
    """Is FSQ higher after a find? The paper takes a person's two means for two people."""
    rows = after_a_find(everyone.trials)
    exact = rows.groupby(["participant", "condition"], as_index=False)["fsq"].agg(statistics.mean)
    unpaired = {"as published, ties split by rounding error": exact}
    unpaired["as published"] = person_means(rows, ["fsq"])
    tests = {
        name: mann_whitney(
            means.assign(participant=means.index), "fsq", "not_found", "found", "two-sided"
        )
        for name, means in unpaired.items()
    }
    tests = {name: t._replace(n=t.n.replace("people", "person means")) for name, t in tests.items()}
    # A first trial has no trial before it, and the one before a lost trial's successor is unknown.
    kept = after_a_find(analysed(everyone).trials)
    follows = kept.groupby("participant")["trial"].diff() == 1
    tests["paired"] = wilcoxon(person_means(kept[follows], ["fsq"]), "fsq", "not_found", "found")
    return results_table(tests, "analysis")


def deviations(trials: pd.DataFrame) -> pd.Series:
    """How the trials with FSQ below 1 begin, in percent."""
    levels = trials.loc[trials["fsq"] < 1, "levels"]
    first = levels.map(lambda clicks: FIRST_CLICKS[clicks[0] if clicks else 0])
    shares = first.value_counts(normalize=True).reindex(FIRST_CLICKS.values(), fill_value=0)
    second = levels[first == FIRST_CLICKS[FINAL]].map(lambda clicks: clicks[1:2] != (FINAL,))
    shares["second_click"] = second.mean()
    return (100 * shares).rename_axis("deviation")
