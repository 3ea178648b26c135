"""What a task must offer for a network to learn it. Action n, after the n cells, is to stop."""

from typing import NamedTuple, Protocol

import numpy as np

NO_CLICK = -1


class Observation(NamedTuple):
    """All that a network is shown: the description and what has been clicked, one row a game."""

    cells: np.ndarray  # [row, cell, feature]
    overview: np.ndarray  # [row, feature]
    allowed: np.ndarray  # [row, cell]
    last_click: np.ndarray  # or NO_CLICK; only meta-RL is fed this and the next
    last_reward: np.ndarray


class Shape(NamedTuple):
    cells: int
    cell_features: int
    overview_features: int
    group: int  # the paper's convolutions span this many neighbouring cells
    named_cells: bool  # false where any cell could stand in another's place


class Batch(Protocol):
    """Games in play."""

    def cost(self, rows: np.ndarray, cells: np.ndarray) -> np.ndarray: ...

    def observe(self, rows: np.ndarray) -> Observation: ...

    def stop_values(self, rows: np.ndarray) -> np.ndarray:
        """What the player expects to earn by stopping now."""

    def click(self, rows: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """Reveal the cells. Returns the new stop values, or anything with the same expectation."""


class Arena(Protocol):
    """A source of training games."""

    @property
    def shape(self) -> Shape: ...

    @property
    def unit(self) -> float:
        """The points that a network counts as 1."""

    def deal(self, games: int, rng: np.random.Generator) -> Batch: ...


def paper_cells(values: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """The paper's two channels: a cell's value, and a flag of the size that the authors used."""
    return np.stack([values, np.where(hidden, -60, 60)], axis=-1, dtype=np.float32)
