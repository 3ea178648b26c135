"""The risky-choice task, and the batched simulator that every strategy plays in.

A trial is a row of cells: the events' probabilities, then each gamble's payoffs in turn. A belief
is the same row with NaN in each hidden cell. A *law* is ten shares, one for each bin of payoffs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Protocol

import numpy as np

from thumbrule.errors import InputError, TooLargeError
from thumbrule.jit import inner, kernel

if TYPE_CHECKING:
    from thumbrule.risky.beliefs import Beliefs

BINS, LOWEST, BIN_WIDTH = 10, -100.0, 20.0
MIDPOINTS = LOWEST + BIN_WIDTH * (np.arange(BINS) + 0.5)
STOP = -1
TIE = 1e-9
MAX_EVENTS, MAX_GAMBLES = 12, 40


@dataclass(frozen=True)
class Task:
    """Probabilities are Dirichlet(alpha): a small alpha makes one event far the likeliest."""

    alpha: float = 0.15
    cost: float = 1.0
    events: int = 4
    gambles: int = 7

    def __post_init__(self) -> None:
        if not (isinstance(self.alpha, Real) and 0.01 <= self.alpha <= 1e6):
            raise InputError(f"alpha must be a number from 0.01 to 1e6, not {self.alpha!r}.")
        if not (isinstance(self.cost, Real) and 0 <= self.cost < np.inf):
            raise InputError(f"The cost of a click must be 0 or more, not {self.cost!r}.")
        for name, least, most in ("events", 1, MAX_EVENTS), ("gambles", 2, MAX_GAMBLES):
            size = getattr(self, name)
            if not isinstance(size, Integral) or int(size) < least:
                raise InputError(f"{name} must be a whole number from {least} up, not {size!r}.")
            if int(size) > most:
                raise TooLargeError(f"A task can have at most {most} {name}, not {size}.")

    @property
    def cells(self) -> int:
        return self.events * (1 + self.gambles)

    @property
    def condition(self) -> str:
        return f"alpha={self.alpha:g} cost={self.cost:g}"

    @property
    def cell_names(self) -> list[str]:
        """`p2` is the probability of event 2, and `g5e2` what gamble 5 pays in that event."""
        events, gambles = range(1, self.events + 1), range(1, self.gambles + 1)
        return [f"p{e}" for e in events] + [f"g{g}e{e}" for g in gambles for e in events]

    def split(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Views of the probabilities (..., events) and the payoffs (..., gambles, events)."""
        payoffs = cells[..., self.events :].reshape(*cells.shape[:-1], self.gambles, self.events)
        return cells[..., : self.events], payoffs

    def draw_trials(self, laws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One trial for each row of `laws`."""
        probabilities = rng.dirichlet(np.full(self.events, float(self.alpha)), len(laws))
        levels = rng.random((len(laws), self.events * self.gambles))
        return np.hstack([probabilities, _payoffs(np.array(laws, dtype=float), levels)])


CONDITIONS = tuple(Task(alpha, cost) for alpha in (0.15, 10.0) for cost in (1.0, 2.0))


@kernel
def _payoffs(laws: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """The quantiles of each law, which is uniform within a bin, at its row of levels."""
    payoffs = np.empty_like(levels)
    for row in range(len(levels)):
        for cell in range(levels.shape[1]):
            level, index = levels[row, cell], 0
            while index < BINS - 1 and level >= laws[row, index]:
                level -= laws[row, index]
                index += 1
            payoffs[row, cell] = LOWEST + BIN_WIDTH * (index + min(level / laws[row, index], 1.0))
    return payoffs


def bin_of(payoffs: np.ndarray) -> np.ndarray:
    return np.clip((payoffs - LOWEST) // BIN_WIDTH, 0, BINS - 1).astype(np.int64)


@inner
def expect(seen: np.ndarray, mean: float, chances: np.ndarray, values: np.ndarray) -> int:
    """Fill in each event's expected probability and each gamble's expected payoff (Eq. 11).

    Hidden probabilities share what is left, and a hidden payoff counts `mean`. Returns the
    number of hidden probabilities.
    """
    events, left, hidden = len(chances), 1.0, 0
    for event in range(events):
        if np.isnan(seen[event]):
            hidden += 1
        else:
            left -= seen[event]
    for event in range(events):
        chances[event] = max(left, 0.0) / hidden if np.isnan(seen[event]) else seen[event]
    for gamble in range(len(values)):
        value = mean
        for event in range(events):
            payoff = seen[events * (1 + gamble) + event]
            if not np.isnan(payoff):
                value += chances[event] * (payoff - mean)
        values[gamble] = value
    return hidden


@inner
def largest(values: np.ndarray) -> int:
    """`argmax`, which Numba's own is slow at for so few values."""
    best = 0
    for index in range(1, len(values)):
        best = index if values[index] > values[best] else best
    return best


@kernel
def expectations(seen: np.ndarray, means: np.ndarray, events: int) -> tuple[np.ndarray, np.ndarray]:
    """`expect` for each row of `seen`."""
    chances = np.empty((len(seen), events))
    values = np.empty((len(seen), seen.shape[1] // events - 1))
    for row in range(len(seen)):
        expect(seen[row], means[row], chances[row], values[row])
    return chances, values


def first_best(values: np.ndarray) -> np.ndarray:
    """The first column of each row that ties with its largest."""
    return (values >= values.max(axis=1, keepdims=True) - TIE).argmax(axis=1)


def best_clicks(gains: np.ndarray) -> np.ndarray:
    """The cell with the highest gain over stopping, or STOP where none has any."""
    return np.where(gains.max(axis=1) > TIE, first_best(gains), STOP)


Rows = np.ndarray | slice
ALL = slice(None)


class Games:
    """A batch of trials in play, each with its own row of beliefs, which clicks update."""

    def __init__(self, task: Task, trials: np.ndarray, beliefs: "Beliefs") -> None:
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
        return self.history[rows, self.clicks[rows] - 1]

    def click(self, rows: np.ndarray, cells: np.ndarray) -> None:
        self.seen[rows, cells] = values = self.trials[rows, cells]
        self.history[rows, self.clicks[rows]] = cells
        self.clicks[rows] += 1
        is_payoff = cells >= self.task.events
        self.beliefs.observe(rows[is_payoff], bin_of(values[is_payoff]))

    def play(self, policy: "Policy") -> "Games":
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
        return (probabilities * chosen).sum(axis=1) - self.task.cost * self.clicks

    def expected_returns(self, true_laws: np.ndarray) -> np.ndarray:
        """`returns`, averaged over the cells that stayed hidden: the same mean with less noise."""
        values = expectations(self.seen, true_laws @ MIDPOINTS, self.task.events)[1]
        return values[np.arange(len(self)), self.choices()] - self.task.cost * self.clicks


Chooser = Callable[[np.ndarray], np.ndarray]


class Policy(Protocol):
    def start(self, games: Games) -> Chooser:
        """A function from the rows still in play to a hidden cell or STOP for each.

        It is called once before each click, so it may keep a memory.
        """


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
            return turns[rows].argmin(axis=1) - 1

        return choose
