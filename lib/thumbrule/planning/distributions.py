"""The law of one node's value: sure values, bells, or a mixture of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import pi, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z_90 = NormalDist().inv_cdf(0.9)


class Component(NamedTuple):
    """Two halves of normal curves that meet at their median. With no spread, a sure value."""

    centre: float
    below: float = 0.0  # the standard deviation of the lower half
    above: float = 0.0

    @property
    def is_bell(self) -> bool:
        return self.below > 0 or self.above > 0

    @property
    def mean(self) -> float:
        return self.centre + (self.above - self.below) / sqrt(2 * pi)

    @property
    def variance(self) -> float:
        return (self.below**2 + self.above**2) / 2 - (self.mean - self.centre) ** 2


@dataclass(frozen=True)
class Distribution:
    """`spreads` is empty for a discrete law. Otherwise each value is the centre of a component."""

    values: tuple[float, ...]
    probabilities: tuple[float, ...]
    spreads: tuple[tuple[float, float], ...] = ()

    def components(self) -> Iterator[tuple[Component, float]]:
        spreads = self.spreads or [(0.0, 0.0)] * len(self.values)
        for value, spread, probability in zip(self.values, spreads, self.probabilities):
            yield Component(value, *spread), probability

    @property
    def mean(self) -> float:
        return sum(p * part.mean for part, p in self.components())

    @property
    def sd(self) -> float:
        mean = self.mean
        return sqrt(sum(p * (c.variance + (c.mean - mean) ** 2) for c, p in self.components()))

    def shifted(self, amount: float) -> Distribution:
        return mixture(
            (c._replace(centre=tidy(c.centre + amount)), p) for c, p in self.components()
        )

    def widened(self, factor: float) -> Distribution:
        """Every outcome `factor` times as far from the mean."""
        mean = self.mean
        return mixture(
            (
                Component(
                    tidy(mean + factor * (c.centre - mean)), factor * c.below, factor * c.above
                ),
                p,
            )
            for c, p in self.components()
        )

    def mixed_with(self, other: Distribution, chance: float) -> Distribution:
        """`other` with that chance, and else this."""
        own = [(part, p * (1 - chance)) for part, p in self.components()]
        return mixture(own + [(part, p * chance) for part, p in other.components()])


def tidy(number: float) -> float:
    """Without the dust of floating point, so that 0.1 + 0.2 is the 0.3 that a user types."""
    return float(f"{number:.12g}") + 0.0


def mixture(components: Iterable[tuple[Component, float]]) -> Distribution:
    mass: dict[Component, float] = defaultdict(float)
    for part, probability in sorted(components):
        if probability > 0:
            mass[part] += probability
    smooth = any(part.is_bell for part in mass)
    return Distribution(
        tuple(part.centre + 0.0 for part in mass),
        tuple(mass.values()),
        tuple((part.below, part.above) for part in mass if smooth),
    )


def discrete(values: Iterable[float], probabilities: Iterable[float]) -> Distribution:
    return mixture(zip(map(Component, values), probabilities))


def normal(mean: float, sd: float) -> Distribution:
    return mixture([(Component(mean, sd, sd), 1.0)])


def from_percentiles(low: float, typical: float, high: float) -> Distribution:
    """The 10th, the 50th and the 90th."""
    return mixture([(Component(typical, (typical - low) / Z_90, (high - typical) / Z_90), 1.0)])
