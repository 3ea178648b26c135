"""The values that a node can show, and their chances under each law that it may have.

Continuous laws are cut onto a grid. Laws that can be confused share theirs, or else one look would
give the world away.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import erfc, floor, hypot, log10, sqrt
from typing import NamedTuple

import numpy as np

from thumbrule.planning.distributions import Component, Distribution, discrete, tidy

POINTS = 41
STRETCH = sqrt(3)  # points as dense as the cube root of a normal density lose the least
_erfc = np.vectorize(erfc, otypes=[float])


class Grid(NamedTuple):
    values: np.ndarray  # [k], ascending
    smooth: np.ndarray  # [k]: whether it stands for the real numbers around it
    chances: np.ndarray  # [law, k]


def _tail(bell: Component, x: np.ndarray) -> np.ndarray:
    """The mass beyond `x`, on its side of the centre."""
    spread = np.where(x < bell.centre, bell.below, bell.above).clip(1e-100)
    return np.asarray(_erfc(np.abs(x - bell.centre) / spread / sqrt(2)) / 2)


def _binned(bell: Component, points: np.ndarray) -> np.ndarray:
    """The mass nearest to each point. Working from both tails keeps tiny masses exact."""
    edges = np.concatenate([[-np.inf], (points[1:] + points[:-1]) / 2, [np.inf]])
    tail, upper = _tail(bell, edges), edges >= bell.centre
    return np.diff(np.where(upper, -tail, tail)) + np.diff(upper.astype(float))


def _points(bells: Sequence[Component]) -> np.ndarray:
    """Evenly spaced quantiles of all the bells together, stretched, as numbers fit to show."""
    wide = [Component(b.centre, STRETCH * b.below, STRETCH * b.above) for b in bells]
    z = np.linspace(-4, 4, 20 + 400 // len(wide))
    x = np.unique([b.centre + z * np.where(z < 0, b.below, b.above) for b in wide])
    cdf = np.mean([np.where(x < b.centre, _tail(b, x), 1 - _tail(b, x)) for b in wide], axis=0)
    points = np.interp((np.arange(POINTS) + 0.5) / POINTS, cdf, x)
    narrowest = min(max(b.below, b.above) for b in bells)
    return np.unique(points.round(2 - floor(log10(3 * narrowest))) + 0.0)


def _with_moments(bell: Component, points: np.ndarray) -> np.ndarray:
    """Binned chances, tilted by Newton's method to the bell's own mean and variance."""
    chances, z = _binned(bell, points), (points - bell.mean) / sqrt(bell.variance)
    powers, wanted = np.vander(z, 3, increasing=True), np.array([1.0, 0.0, 1.0])
    for _ in range(6):
        curvature = powers.T @ (chances[:, None] * powers)
        step = np.linalg.lstsq(curvature, wanted - chances @ powers)[0]
        chances = chances * np.exp((powers @ step).clip(-1, 1))
    return np.asarray(chances / chances.sum())


@lru_cache(1024)
def shared_grid(laws: tuple[Distribution, ...]) -> Grid:
    parts = sorted({part for law in laws for part, _ in law.components()})
    bells = [part for part in parts if part.is_bell]
    sure = np.array([part.centre for part in parts if not part.is_bell])
    points = np.setdiff1d(_points(bells), sure) if bells else np.empty(0)
    values = np.union1d(points, sure)
    smooth, chances = np.isin(values, points), np.zeros((len(laws), len(values)))
    cut = {bell: _with_moments(bell, points) for bell in bells}
    for row, law in zip(chances, laws):
        for part, probability in law.components():
            if part.is_bell:
                row[smooth] += probability * cut[part]
            else:
                row[np.searchsorted(values, part.centre)] += probability
    return Grid(values, smooth, chances)


def _split(value: float, points: np.ndarray) -> np.ndarray:
    """A sure value, shared between the two points beside it."""
    place = np.interp(value, points, np.arange(len(points)))
    return np.asarray((1 - np.abs(np.arange(len(points)) - place)).clip(0))


@lru_cache(1024)
def signal_grid(laws: tuple[Distribution, ...], noise: Distribution) -> Grid:
    """What a signal shows, with a row of chances for each value of the node that it is about."""
    truths = shared_grid(laws).values
    if not any(law.spreads for law in (*laws, noise)):
        sums = ([tidy(truth + error) for error in noise.values] for truth in truths)
        return shared_grid(tuple(discrete(values, noise.probabilities) for values in sums))
    pairs = product({part for law in laws for part, _ in law.components()}, noise.components())
    blurred = {
        Component(a.centre + b.centre, hypot(a.below, b.below), hypot(a.above, b.above))
        for a, (b, _) in pairs
    }
    sure = [part.centre for part in blurred if not part.is_bell]
    points = np.union1d(_points(sorted(part for part in blurred if part.is_bell)), sure)
    chances = np.zeros((len(truths), len(points)))
    for row, truth in zip(chances, truths):
        for error, probability in noise.components():
            moved = error._replace(centre=truth + error.centre)
            spread = _binned(moved, points) if error.is_bell else _split(moved.centre, points)
            row += probability * spread
    return Grid(points, np.ones(len(points), dtype=bool), chances)
