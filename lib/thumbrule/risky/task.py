"""The risky-choice task: its trials, and the expected payoff of a gamble.

A trial is a row of cells: the events' probabilities, then each gamble's payoffs in turn. A belief
is the same row with NaN in each hidden cell. A *law* is ten shares, one for each bin of payoffs.
"""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from thumbrule.errors import InputError, TooLargeError
from thumbrule.jit import inner, kernel

BINS, LOWEST, BIN_WIDTH = 10, -100.0, 20.0
MIDPOINTS = LOWEST + BIN_WIDTH * (np.arange(BINS) + 0.5)
STOP = -1
TIE = 1e-9
MAX_EVENTS, MAX_GAMBLES = 12, 40


@dataclass(frozen=True)
class Task:
    """Probabilities are Dirichlet(alpha): a small alpha makes one event far the likeliest.

    Parameters
    ----------
    alpha : float
    cost : float
        Of a click.
    events, gambles : int

    Examples
    --------
    >>> Task(events=2, gambles=2).cell_names
    ['p1', 'p2', 'g1e1', 'g1e2', 'g2e1', 'g2e2']
    """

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
    return np.asarray(np.clip((payoffs - LOWEST) // BIN_WIDTH, 0, BINS - 1).astype(np.int64))


@inner
def expect_gambles(seen: np.ndarray, mean: float, chances: np.ndarray, values: np.ndarray) -> int:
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
def is_blank(seen: np.ndarray, gamble: int, events: int) -> bool:
    """Whether none of a gamble's payoffs has been seen."""
    blank = True
    for event in range(events):
        blank &= np.isnan(seen[events * (1 + gamble) + event])
    return blank


@inner
def largest(values: np.ndarray) -> int:
    """`argmax`, which Numba's own is slow at for so few values."""
    best = 0
    for index in range(1, len(values)):
        best = index if values[index] > values[best] else best
    return best


@kernel
def expectations(seen: np.ndarray, means: np.ndarray, events: int) -> tuple[np.ndarray, np.ndarray]:
    """`expect_gambles` for each row of `seen`."""
    chances = np.empty((len(seen), events))
    values = np.empty((len(seen), seen.shape[1] // events - 1))
    for row in range(len(seen)):
        expect_gambles(seen[row], means[row], chances[row], values[row])
    return chances, values


Rows = np.ndarray | slice
ALL = slice(None)
