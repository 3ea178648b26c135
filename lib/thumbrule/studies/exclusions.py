"""What the usual exclusion rules look at, for each person of a trial table."""

import pandas as pd


def inattentive(trials: pd.DataFrame) -> pd.Series | None:
    """Whether the person said that they did not attend or try. None if nobody was asked."""
    if "attentive" not in trials:
        return None
    return ~trials.groupby("participant")["attentive"].all()


def idle_share(trials: pd.DataFrame) -> pd.Series:
    """The share of the person's trials without a click."""
    return trials["clicks"].map(len).eq(0).groupby(trials["participant"]).mean()
