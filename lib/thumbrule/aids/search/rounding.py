"""Numbers that a reader can hold in mind."""

from math import floor, log10

import numpy as np

from thumbrule.planning.distributions import tidy


def round_step(size: float) -> float:
    """The largest of 1, 2, 5, 10, 20, ... that is at most `size`."""
    power = 10.0 ** floor(log10(size or 1))
    return max(step for step in (power, 2 * power, 5 * power) if step <= (size or 1) * 1.000001)


def rounded_to(number: float, step: float) -> float:
    return tidy(round(number / step) * step)


def digits(number: float) -> int:
    """The significant ones."""
    return len(f"{abs(number):.9e}".partition("e")[0].replace(".", "").rstrip("0"))


def cut(passing: float, failing: float) -> float:
    """A round threshold that one value meets and its neighbour misses: that value, if short."""
    step, side = 10 * round_step(abs(passing - failing)), np.sign(passing - failing)
    threshold = tidy(passing)
    while digits(threshold) > 2 and step > 1e-3 * abs(passing - failing):
        near = tidy(side * floor(side * passing / step + 1e-9) * step)
        if side * (near - failing) > 1e-9 * abs(passing - failing):
            return near
        step = round_step(step * 0.9)
    return threshold


def spaced(values: list[float], count: int) -> list[float]:
    """At most `count` of the distinct values, evenly spread over their order."""
    distinct = sorted(set(values))
    picks = np.linspace(0, len(distinct) - 1, min(count, len(distinct))).round().astype(int)
    return [distinct[index] for index in picks]
