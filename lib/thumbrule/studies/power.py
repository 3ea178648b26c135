"""The power of a study, from simulated people.

A simulated person has a habit: opening a number of nodes at random, which is their own. Once
taught, they follow the lesson on some of their trials and the habit on the rest. The share of
trials followed differs between people, and its mean is the group's *uptake*.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from thumbrule.errors import InputError, TooLargeError
from thumbrule.planning.beliefs import boards_at
from thumbrule.planning.catalogue import load_problem
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.simulation import play
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.planning.yardstick import default_strategy

ALPHA = 0.05
POPULATION = 1000  # simulated people, from whom each study draws
LIMITS = {"trials": 200, "studies": 100_000, "A group size": 10_000}


class Habit(PlanningStrategy):
    """Row i opens `budgets[i]` nodes at random, and picks its route by the description."""

    def __init__(self, problem: Problem, budgets: np.ndarray) -> None:
        super().__init__(problem, robust=False)
        self.budgets = budgets

    def initial_memory(self, rows: int) -> np.ndarray:
        return self.budgets[:, None].astype(float)

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.isnan(seen) & np.isfinite(self.problem.model.cost)
        return np.hstack([hidden & (memory > 0), memory <= 0]), memory - 1


def study_power(
    problem: Problem | str | Path,
    group_sizes: Sequence[int] = (10, 20, 40, 80, 160),
    uptakes: Sequence[float] = (0.1, 0.2, 0.4, 0.8),
    *,
    trials: int = 15,
    taught: Policy | None = None,
    studies: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """How often Welch's two-sided t test on mean scores tells a taught group from an untaught one.

    Parameters
    ----------
    problem : Problem, str or Path
    group_sizes : sequence of int
        People in each of the two groups.
    uptakes : sequence of float
        The mean share of trials on which a taught person follows the lesson. On the others they
        click at random, as the untaught do: from never, to twice as often as the lesson does.
    trials : int
        Test trials for each person.
    taught : Strategy or Aid, optional
        The lesson. By default, the robust strategy.
    studies : int
        Simulated studies behind each row.
    seed : int

    Returns
    -------
    pandas.DataFrame
        For each `uptake` and `group_size`, the effect size `d` and the `power`.

    Examples
    --------
    >>> study_power("increasing", [40], [0, 0.8])["power"].round(1).tolist()[1]
    1.0
    """
    problem = problem if isinstance(problem, Problem) else load_problem(problem)
    if taught is not None and not (
        isinstance(taught, Policy) and taught.problem.nodes == problem.nodes
    ):
        raise InputError(f"taught must be a strategy or an aid for '{problem.name}'.")
    _check("trials", trials, 1)
    _check_design(uptakes, group_sizes, studies)
    rng = np.random.default_rng(seed)
    boards = _boards(problem, trials, rng)
    lessons = play(taught or default_strategy(problem), problem, boards, rng)
    most = np.ceil(2 * (lessons.clicks != NO_CLICK).sum(axis=1).mean())
    budgets = rng.integers(min(max(most, 1), problem.click_limit) + 1, size=POPULATION)
    habits = play(Habit(problem, budgets.repeat(trials)), problem, boards, rng)
    habit, lesson = (episodes.returns.reshape(POPULATION, trials) for episodes in (habits, lessons))
    table = power_table(habit, lesson, uptakes, group_sizes, studies, rng, equal_var=False)
    return table.drop(columns="power_counting_trials")


def _boards(problem: Problem, trials: int, rng: np.random.Generator) -> np.ndarray:
    """[person and trial, node]. Worlds last as long as they do on the study page."""
    model = problem.model
    lasts = 1 if problem.new_world_each_round else trials
    worlds = rng.random((POPULATION * trials // lasts, len(model.prior))).repeat(lasts, axis=0)
    return np.asarray(boards_at(model, worlds, rng.random((len(worlds), len(problem.nodes)))))


def _check(name: str, count: object, least: int) -> None:
    if not isinstance(count, int | np.integer) or count < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {count!r}.")
    if count > LIMITS[name]:
        raise TooLargeError(f"{name} may be at most {LIMITS[name]:,}, not {count:,}.")


def _check_design(uptakes: Sequence[float], group_sizes: Sequence[int], studies: int) -> None:
    if np.ndim(uptakes) != 1 or np.ndim(group_sizes) != 1:
        raise InputError("Give the group sizes and the uptakes as lists, such as [40] and [0.2].")
    _check("studies", studies, 1)
    for size in group_sizes:
        _check("A group size", size, 2)


def follows(uptake: float, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """[..., person, trial]: whether the trial is played as taught."""
    if not 0 <= uptake <= 1:
        raise InputError(f"An uptake is a share from 0 to 1, not {uptake!r}.")
    if uptake in (0, 1):
        return np.full(shape, bool(uptake))
    return rng.random(shape) < rng.beta(uptake, 1 - uptake, (*shape[:-1], 1))


def power_table(
    habit: np.ndarray,
    taught: np.ndarray,
    uptakes: Sequence[float],
    group_sizes: Sequence[int],
    studies: int,
    rng: np.random.Generator,
    equal_var: bool,
) -> pd.DataFrame:
    """From the same people's scores both ways, as [person, trial], drawn with replacement."""
    _check_design(uptakes, group_sizes, studies)

    def outcomes(uptake: float, shape: tuple[int, int]) -> np.ndarray:
        """[study, (significant on people, significant on trials, Cohen's d)]."""
        controls, pupils = rng.integers(len(habit), size=(2, *shape))
        followed = follows(uptake, (*shape, habit.shape[1]), rng)
        groups = np.where(followed, taught[pupils], habit[pupils]), habit[controls]
        people = stats.ttest_ind(*(g.mean(axis=2) for g in groups), axis=1, equal_var=equal_var)
        trials = stats.ttest_ind(*(g.reshape(len(g), -1) for g in groups), axis=1)
        d = people.statistic * np.sqrt(2 / shape[1])
        return np.column_stack([people.pvalue < ALPHA, trials.pvalue < ALPHA, d])

    rows = []
    for uptake in uptakes:
        for size in group_sizes:
            batches = np.array_split(range(studies), 1 + size // 20)  # to bound the memory
            each = [outcomes(uptake, (len(batch), size)) for batch in batches if len(batch)]
            on_people, on_trials, d = np.concatenate(each).mean(axis=0)
            rows.append((uptake, size, d, on_people, on_trials))
    columns = ["uptake", "group_size", "d", "power", "power_counting_trials"]
    return pd.DataFrame(rows, columns=columns).assign(simulated=True)
