"""Becker et al.'s Experiment 2: where its files have gaps, and how its trials begin."""

import pandas as pd

from thumbrule.papers.becker.experiment_files import FINAL, IMMEDIATE, INTERMEDIATE
from thumbrule.studies.sample import Sample

TRIALS_PER_TASK = 8
FIRST_CLICKS = {
    (): "no_click",
    (IMMEDIATE,): "immediate_first",
    (INTERMEDIATE,): "intermediate_first",
    (FINAL,): "final_first",
}


def _with_task_order(sample: Sample) -> pd.DataFrame:
    first_task = sample.trials["participant"].map(sample.people["first_task"])
    is_first = sample.trials["task"] == first_task
    return sample.trials.assign(order=is_first.map({True: 1, False: 2}))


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


def first_clicks(levels: pd.Series) -> pd.Series:
    """How trials begin, in percent, given the levels of each one's clicks.

    `second_click` is the share of those starting on a final node that don't go on to another.
    """
    first = levels.map(lambda clicks: FIRST_CLICKS[clicks[:1]])
    shares = first.value_counts(normalize=True).reindex(FIRST_CLICKS.values(), fill_value=0)
    strays = levels[first == "final_first"].map(lambda clicks: clicks[1:2] != (FINAL,))
    shares["second_click"] = strays.mean()
    return (100 * shares).rename_axis("deviation")
