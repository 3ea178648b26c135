"""The batched simulator that every risky-choice strategy plays in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from thumbrule.jit import kernel
from thumbrule.learnt import Learnt
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.task import (
    ALL,
    MIDPOINTS,
    STOP,
    TIE,
    Rows,
    Task,
    bin_of,
    expectations,
    largest,
)


@kernel
def first_best(values: np.ndarray) -> np.ndarray:
    """The first column of each row that ties with its largest."""
    columns = np.zeros(len(values), np.int64)
    for row in range(len(values)):
        least = values[row, largest(values[row])] - TIE
        while values[row, columns[row]] < least:
            columns[row] += 1
    return columns


def best_clicks(gains: np.ndarray) -> np.ndarray:
    """The cell with the highest gain over stopping, or STOP where none has any."""
    cells = first_best(gains)
    return np.where(gains[np.arange(len(gains)), cells] > TIE, cells, STOP)


class Games:
    """A batch of trials in play, each with its own row of beliefs, which clicks update."""

    def __init__(self, task: Task, trials: np.ndarray, beliefs: Beliefs) -> None:
        self.task, self.trials, self.beliefs = task, trials, beliefs
        self.seen = np.full(trials.shape, np.nan)
        self.clicks = np.zeros(len(trials), np.int64)
        self.history = np.full(trials.shape, STOP, np.int16)

    def __len__(self) -> int:
        return len(self.trials)

    def gamble_values(self, rows: Rows = ALL) -> np.ndarray:
        means = self.beliefs.laws(rows) @ MIDPOINTS
        return expectations(self.seen[rows], means, self.task.events)[1]

    def last_clicks(self, rows: np.ndarray) -> np.ndarray:
        """STOP before the first click: that reads the end of the history, which is still empty."""
        return np.asarray(self.history[rows, self.clicks[rows] - 1])

    def click(self, rows: np.ndarray, cells: np.ndarray) -> None:
        self.seen[rows, cells] = values = self.trials[rows, cells]
        self.history[rows, self.clicks[rows]] = cells
        self.clicks[rows] += 1
        is_payoff = cells >= self.task.events
        self.beliefs.observe(rows[is_payoff], bin_of(values[is_payoff]))

    def play(self, policy: "RiskyPolicy") -> "Games":
        """Click until the policy has stopped in every game."""
        choose, rows = policy.start(self), np.arange(len(self))
        while len(rows):
            cells = choose(rows)
            rows, cells = rows[cells != STOP], cells[cells != STOP]
            self.click(rows, cells)
        return self

    def choices(self) -> np.ndarray:
        """The gamble that each player believes best. Ties go to the first."""
        return first_best(self.gamble_values())

    def returns(self) -> np.ndarray:
        """The chosen gamble's true expected payoff, less the cost of the clicks."""
        probabilities, payoffs = self.task.split(self.trials)
        chosen = payoffs[np.arange(len(self)), self.choices()]
        return np.asarray((probabilities * chosen).sum(axis=1) - self.task.cost * self.clicks)

    def expected_returns(self, true_laws: np.ndarray) -> np.ndarray:
        """`returns`, averaged over the cells that stayed hidden: the same mean with less noise."""
        values = expectations(self.seen, true_laws @ MIDPOINTS, self.task.events)[1]
        return np.asarray(
            values[np.arange(len(self)), self.choices()] - self.task.cost * self.clicks
        )


def start_games(task: Task, trials: np.ndarray, beliefs: Beliefs, described: np.ndarray) -> Games:
    """Trial i starts from a fresh copy of row `described[i]` of the beliefs."""
    return Games(task, trials, beliefs.take(described))


def deal(
    task: Task, beliefs: Beliefs, games: int, rng: np.random.Generator
) -> tuple[Games, np.ndarray]:
    """Games to train on, and the law that each was drawn from. No true law enters."""
    dealt = beliefs.take(rng.integers(len(beliefs), size=games))
    laws = dealt.draw_laws(rng)
    return Games(task, task.draw_trials(laws, rng), dealt), laws


Chooser = Callable[[np.ndarray], np.ndarray]


class RiskyPolicy(Protocol):
    def start(self, games: Games) -> Chooser:
        """A function from the rows still in play to a hidden cell or STOP for each.

        It is called once before each click, so it may keep a memory.
        """


class LearntPolicy(RiskyPolicy, Protocol):
    def stored(self) -> Learnt:
        """What a saved strategy must hold to play like this again."""


@dataclass(frozen=True)
class RandomPolicy:
    """Uniform over the hidden cells and stopping."""

    seed: int = 0

    def start(self, games: Games) -> Chooser:
        # Seeded by the trials too, so that two batches don't repeat each other's clicks.
        rng = np.random.default_rng([self.seed, *games.trials[:1, -1].view(np.uint64)])
        turns = rng.random((len(games), 1 + games.task.cells), np.float32)  # column 0 is to stop

        def choose(rows: np.ndarray) -> np.ndarray:
            turns[rows, 1 + games.last_clicks(rows)] += games.clicks[rows] > 0
            return np.asarray(turns[rows].argmin(axis=1) - 1)

        return choose

    def stored(self) -> Learnt:
        return Learnt({"seed": self.seed}, {})
