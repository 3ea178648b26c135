"""Simulated people for both tutor experiments, and the power of a study on them.

A simulated person has a habit: opening a number of cells at random, which is their own. After a
tutor, they follow its strategy on some of their trials and the habit on the rest. The share of
trials followed differs between people, and its mean is the cohort's *uptake*.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from thumbrule.errors import InputError
from thumbrule.papers.limits import check_counts
from thumbrule.studies.sample import Sample

HABIT = "habit"
ALPHA = 0.05

# What the same people would do on the same trials under their habit and under each tutor: trial
# tables without a condition, all in the same order, person by person.
Repertoire = Mapping[str, pd.DataFrame]


def _follows(uptake: float, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """[..., person, trial]: whether the trial is played as taught."""
    if not 0 <= uptake <= 1:
        raise InputError(f"An uptake is a share from 0 to 1, not {uptake!r}.")
    if uptake in (0, 1):
        return np.full(shape, bool(uptake))
    return rng.random(shape) < rng.beta(uptake, 1 - uptake, (*shape[:-1], 1))


def cohort(
    repertoire: Repertoire, conditions: Sequence[str], uptake: float, rng: np.random.Generator
) -> Sample:
    """Assign the people to conditions at random. One without a tutor leaves them their habit."""
    habit = repertoire[HABIT]
    shape = _scores(habit).shape
    condition = rng.permutation(np.resize(conditions, shape[0])).repeat(shape[1])
    taught = _follows(uptake, shape, rng).ravel() & np.isin(condition, list(repertoire))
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
    check_counts(1, studies=studies)
    rows = []
    for uptake in uptakes:
        for size in group_sizes:
            check_counts(2, group_size=size)
            batches = np.array_split(range(studies), 1 + size // 20)  # to bound the memory
            shapes = [(len(batch), size) for batch in batches if len(batch)]
            outcomes = [_studies(habit, taught, uptake, shape, rng) for shape in shapes]
            on_people, on_trials, d = np.concatenate(outcomes).mean(axis=0)
            rows.append((uptake, size, d, on_people, on_trials))
    columns = ["uptake", "group_size", "d", "power", "power_counting_trials"]
    return pd.DataFrame(rows, columns=columns).assign(simulated=True)


def _studies(
    habit: np.ndarray,
    taught: np.ndarray,
    uptake: float,
    shape: tuple[int, int],
    rng: np.random.Generator,
) -> np.ndarray:
    """[study, (significant on people, significant on trials, Cohen's d)]."""
    controls, pupils = rng.integers(len(habit), size=(2, *shape))
    follows = _follows(uptake, (*shape, habit.shape[1]), rng)
    groups = np.where(follows, taught[pupils], habit[pupils]), habit[controls]
    people = stats.ttest_ind(*(group.mean(axis=2) for group in groups), axis=1)
    trials = stats.ttest_ind(*(group.reshape(len(group), -1) for group in groups), axis=1)
    d = people.statistic * np.sqrt(2 / shape[1])
    return np.column_stack([people.pvalue < ALPHA, trials.pvalue < ALPHA, d])
