"""What simulated people would do in each tutor experiment, with and without a tutor's strategy."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from thumbrule.papers.limits import check_counts
from thumbrule.papers.mehta.cohorts import HABIT, Repertoire
from thumbrule.planning.beliefs import draw_boards
from thumbrule.planning.benchmarks import flight_planning
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.policy import NO_CLICK
from thumbrule.planning.simulation import Episodes, play
from thumbrule.planning.strategies import demonstrator
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.games import Chooser, Games, RiskyPolicy, start_games
from thumbrule.risky.task import STOP, Task
from thumbrule.studies.power import Habit

FLIGHT_CONDITIONS, FLIGHT_TRIALS = ("no_help", "practice", "non_robust", "robust"), 15
RISKY_CONDITIONS, RISKY_TRIALS = ("control", "non_robust", "robust"), 10


def _numbering(people: int, trials: int, first: int = 0) -> dict[str, np.ndarray]:
    person, trial = np.divmod(np.arange(people * trials), trials)
    return {"participant": first + person, "trial": trial + 1}


def flight_repertoire(group_size: int, rng: np.random.Generator) -> Repertoire:
    """Each person meets one true environment. The tutors teach the exact strategies.

    The six descriptions differ only in the order of their columns, so one stands for all.
    """
    check_counts(4, flight_group_size=group_size)
    problem, people = flight_planning().problem("LMH"), group_size * len(FLIGHT_CONDITIONS)
    worlds, probabilities = zip(*problem.worlds())
    known = [problem.known(world) for world in worlds]
    met = rng.choice(len(worlds), people, p=probabilities)
    boards = np.concatenate([draw_boards(known[world], FLIGHT_TRIALS, rng) for world in met])
    budgets = rng.integers(len(problem.nodes) + 1, size=people).repeat(FLIGHT_TRIALS)
    policies = {
        HABIT: Habit(problem, budgets),
        "non_robust": demonstrator(ExactStrategy(problem, robust=False)),
        "robust": demonstrator(ExactStrategy(problem, robust=True)),
    }
    return {
        name: _flight_table(play(policy, problem, boards, rng), people)
        for name, policy in policies.items()
    }


def _flight_table(episodes: Episodes, people: int) -> pd.DataFrame:
    """In the authors' layout, whose nodes are numbered from 1, row by row."""
    names = [str(node + 1) for node in range(episodes.boards.shape[1])]
    columns = {
        "task": "flight",
        "score": episodes.returns,
        "clicks": [
            tuple(names[n] for n in row if n != NO_CLICK) for row in episodes.clicks.tolist()
        ],
        "values": [dict(zip(names, board)) for board in episodes.boards.tolist()],
    }
    return pd.DataFrame(_numbering(people, FLIGHT_TRIALS) | columns)


@dataclass(frozen=True)
class _RiskyHabit:
    """Game i opens the first `budgets[i]` cells of `orders[i]`."""

    orders: np.ndarray
    budgets: np.ndarray

    def start(self, games: Games) -> Chooser:
        def choose(rows: np.ndarray) -> np.ndarray:
            turn = games.clicks[rows]
            return np.where(turn < self.budgets[rows], self.orders[rows, turn], STOP)

        return choose


def risky_repertoire(
    group_size: int,
    true_laws: np.ndarray,
    beliefs: Mapping[str, Beliefs],
    policies: Mapping[Task, Mapping[str, RiskyPolicy]],
    rng: np.random.Generator,
) -> Repertoire:
    """Each person meets one benchmark and one task. `beliefs` and `policies` are the tutors'."""
    check_counts(4, risky_group_size=group_size)
    people = group_size * len(RISKY_CONDITIONS) // len(policies)
    beliefs = {HABIT: beliefs["non_robust"], **beliefs}
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in beliefs}
    for number, (task, taught) in enumerate(policies.items()):
        met = rng.integers(len(true_laws), size=people).repeat(RISKY_TRIALS)
        trials = task.draw_trials(true_laws[met], rng)
        orders = rng.permuted(np.tile(np.arange(task.cells), (len(met), 1)), axis=1)
        budgets = rng.integers(task.cells // 2, size=people).repeat(RISKY_TRIALS)
        luck = rng.random((len(met), 1))
        events = (task.split(trials)[0].cumsum(axis=1)[:, :-1] < luck).sum(axis=1)
        for name, policy in {HABIT: _RiskyHabit(orders, budgets), **taught}.items():
            games = start_games(task, trials, beliefs[name], met).play(policy)
            numbering = _numbering(people, RISKY_TRIALS, first=number * people)
            tables[name].append(_risky_table(games, events).assign(**numbering))
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}


def _risky_table(games: Games, events: np.ndarray) -> pd.DataFrame:
    task, names = games.task, games.task.cell_names
    paid = task.split(games.trials)[1][np.arange(len(games)), games.choices(), events]
    columns = {
        "task": "risky",
        "score": paid - task.cost * games.clicks,
        "expected_score": games.returns(),
        "click_cost": task.cost,
        "clicks": [tuple(names[c] for c in row if c != STOP) for row in games.history],
        "key_nodes": [tuple(names[: task.events])] * len(games),
    }
    return pd.DataFrame(columns)
