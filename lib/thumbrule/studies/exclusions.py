"""What the usual exclusion rules look at, for each person of a trial table."""

import pandas as pd

from thumbrule.studies.sample import Sample


def inattentive(trials: pd.DataFrame) -> pd.Series | None:
    """Whether the person said that they did not attend or try. None if nobody was asked."""
    if "attentive" not in trials:
        return None
    return ~trials.groupby("participant")["attentive"].all()


def idle_share(trials: pd.DataFrame) -> pd.Series:
    """The share of the person's trials without a click."""
    return trials["clicks"].map(len).eq(0).groupby(trials["participant"]).mean()


def attentive_test_trials(sample: Sample) -> Sample:
    sample = sample.excluding({"said that they did not attend or try": inattentive(sample.trials)})
    if "block" in sample.trials:
        sample = sample.without_trials(sample.trials["block"] != "test", "not a test trial")
    return sample.without_absentees("no test trial")


def without_idle(sample: Sample) -> Sample:
    """The papers' rule. It selects on the outcome, since help changes how much one clicks."""
    if "clicks" not in sample.trials or "risky" in set(sample.trials.get("task", [])):
        return sample  # in risky choice it can be right not to click
    idle = idle_share(sample.trials) > 0.5
    return sample.without_people(idle, "no click on more than half of the trials")
