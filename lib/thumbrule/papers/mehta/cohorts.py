"""Simulated people for both tutor experiments, as `studies.power` describes them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from thumbrule.studies.power import follows, power_table
from thumbrule.studies.sample import Sample

HABIT = "habit"

# What the same people would do on the same trials under their habit and under each tutor: trial
# tables without a condition, all in the same order, person by person.
Repertoire = Mapping[str, pd.DataFrame]


def cohort(
    repertoire: Repertoire, conditions: Sequence[str], uptake: float, rng: np.random.Generator
) -> Sample:
    """Assign the people to conditions at random. One without a tutor leaves them their habit."""
    habit = repertoire[HABIT]
    shape = _scores(habit).shape
    condition = rng.permutation(np.resize(conditions, shape[0])).repeat(shape[1])
    taught = follows(uptake, shape, rng).ravel() & np.isin(condition, list(repertoire))
    plays = np.where(taught, condition, HABIT)
    trials = pd.concat(table[plays == name] for name, table in repertoire.items()).sort_index()
    return Sample.of(trials.assign(condition=condition, simulated=True))


def _scores(trials: pd.DataFrame) -> np.ndarray:
    return np.asarray(trials["score"], float).reshape(trials["participant"].nunique(), -1)


def power(
    repertoire: Repertoire,
    uptakes: Sequence[float],
    group_sizes: Sequence[int],
    studies: int,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """How often a two-sided t test tells the robust tutor's group from an untutored one.

    Each study draws its people from the repertoire, with replacement.
    """
    habit, taught = _scores(repertoire[HABIT]), _scores(repertoire["robust"])
    return power_table(habit, taught, uptakes, group_sizes, studies, rng, equal_var=True)
