"""BMPS's three features: how much the best gamble's value is expected to rise on seeing more.

| Feature | A payoff cell reveals | A probability cell reveals |
| VOI1 | itself | itself |
| VPIsub | its gamble's payoffs | all probabilities, and its event's payoffs |
| VPI | everything | everything |

A payoff's VOI1 is in closed form. The rest average over a Korobov lattice, whose coordinates are
shifted copies of one sequence: one table of quantiles serves every cell, in contiguous windows.
"""

from functools import cache
from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy import special

from thumbrule.jit import inner, kernel
from thumbrule.risky.task import (
    BIN_WIDTH,
    BINS,
    LOWEST,
    MIDPOINTS,
    Task,
    expect_gambles,
    is_blank,
    largest,
)

VOI1, VPI, VPI_SUB = range(3)
DRAWS = 256


class Lattice(NamedTuple):
    ranks: np.ndarray  # draw i of payoff c is the quantile of rank ranks[i + c]
    shares: np.ndarray  # [u, j, i]: the j-th of u hidden probabilities, as a share of their sum
    first_share: np.ndarray  # [u, i]: quantiles of one such share


def _korobov_sequence(draws: int, dimensions: int) -> np.ndarray:
    """0..p-2 in the order of the powers of a primitive root of a prime p > draws.

    The root is the one whose windows of `dimensions` terms fill the cube most evenly.
    """
    prime = draws + 1
    while any(prime % factor == 0 for factor in range(2, isqrt(prime) + 1)):
        prime += 1
    best, lowest = np.empty(0), np.inf
    for root in np.linspace(2, prime - 2, 150).astype(int).tolist():
        powers = np.array([pow(root, exponent, prime) for exponent in range(prime - 1)])
        level = powers / prime
        factors = 1 + 0.5 * (level**2 - level + 1 / 6)
        discrepancy = np.prod([np.roll(factors, shift) for shift in range(dimensions)], 0).mean()
        if discrepancy < lowest and (powers == 1).sum() == 1:
            best, lowest = powers - 1, discrepancy
    return best


@cache
def lattice(task: Task, draws: int = DRAWS) -> Lattice:
    # Half a period on, the sequence mirrors itself, so the windows must stay well short of that.
    ranks = _korobov_sequence(max(draws, 4 * task.cells), task.cells)
    levels = (np.arange(len(ranks)) + 0.5) / len(ranks)
    masses = np.maximum(special.gammaincinv(task.alpha, levels), 1e-300)[ranks]
    masses = np.array([np.roll(masses, 1 + event) for event in range(task.events)])
    shares = np.ones((task.events + 1, task.events, len(ranks)), np.float32)
    first_share = np.ones((task.events + 1, len(ranks)), np.float32)
    for hidden in range(2, task.events + 1):
        shares[hidden, :hidden] = masses[:hidden] / masses[:hidden].sum(axis=0)
        first_share[hidden] = special.betaincinv(task.alpha, (hidden - 1) * task.alpha, levels)
    return Lattice(np.resize(ranks, len(ranks) + task.cells).astype(np.uint32), shares, first_share)


@inner
def expected_excess(law: np.ndarray, threshold: float) -> float:
    """E[max(payoff - threshold, 0)]."""
    excess = 0.0
    for i in range(BINS):
        above = max(LOWEST + BIN_WIDTH * (i + 1) - threshold, 0.0)
        inside = min(above, BIN_WIDTH)
        excess += law[i] * inside * (above - inside / 2)
    return excess / BIN_WIDTH


@inner
def _draw_surprises(
    law: np.ndarray, ranks: np.ndarray, integral: np.ndarray, surprises: np.ndarray
) -> None:
    """The means of equally likely slices of the law, less its own, in the lattice's order.

    They are differences of the integrated quantile function. Plain quantiles would misjudge a
    thin tail, which gets only two or three of them.
    """
    draws, below, area, start = len(integral) - 1, 0.0, 0.0, 0
    for i in range(BINS):
        mass = law[i] * draws
        stop, slope = min(draws, int(np.ceil(below + mass))), BIN_WIDTH / (2 * mass)
        for rank in range(start, stop):
            integral[rank] = area + (rank - below) * (BIN_WIDTH * i + slope * (rank - below))
        below, area, start = below + mass, area + mass * BIN_WIDTH * (i + 0.5), stop
    integral[draws], mean = area, area / draws
    for i in range(len(surprises)):
        surprises[i] = integral[ranks[i] + 1] - integral[ranks[i]] - mean


# The kernels below work on rows of draws. Unsigned indices let their loops be vectorised.


@inner(fastmath=True)
def _fill(table: np.ndarray, row: int, value: float) -> None:
    for i in range(table.shape[1]):
        table[row, i] = value


@inner(fastmath=True)
def _add_scaled(table: np.ndarray, row: int, scale: float, draws: np.ndarray, start: int) -> None:
    for i in range(table.shape[1]):
        table[row, i] += np.float32(scale) * draws[np.uint64(start + i)]


@inner(fastmath=True)
def _raise_to(leads: np.ndarray, i: int, lead: np.float32) -> None:
    # A plain max would compile to a masked store, which takes several times as long.
    leads[0, i] += max(lead - leads[0, i], np.float32(0))


@inner(fastmath=True)
def _gain(leads: np.ndarray) -> float:
    """What switching adds, if `leads[0]` are draws of the best rival's lead over the favourite.

    Taken draw by draw, that is never negative and has little noise.
    """
    total = np.float32(0)
    for i in range(leads.shape[1]):
        total += max(leads[0, i], np.float32(0))
    return np.float64(total) / len(leads[0])


@inner
def best_rival(values: np.ndarray, gamble: int) -> float:
    rival = -np.inf
    for other in range(len(values)):
        if other != gamble:
            rival = max(rival, values[other])
    return rival


@inner
def _known_surprise(seen: np.ndarray, cell: int, mean: float) -> float:
    return 0.0 if np.isnan(seen[cell]) else seen[cell] - mean


@inner
def _payoff_voi1(
    seen: np.ndarray,
    law: np.ndarray,
    mean: float,
    chances: np.ndarray,
    values: np.ndarray,
    out: np.ndarray,
) -> None:
    events = len(chances)
    for gamble in range(len(values)):
        behind = best_rival(values, gamble) - values[gamble]
        for event in range(events):
            cell, chance = events * (1 + gamble) + event, chances[event]
            if np.isnan(seen[cell]) and 200 * chance > abs(behind):
                excess = chance * expected_excess(law, mean + behind / chance)
                out[cell, VOI1] = excess - max(-behind, 0.0)


@inner
def _slope(
    seen: np.ndarray, mean: float, events: int, hidden: int, gamble: int, event: int
) -> float:
    """Of a gamble's value in one hidden probability. The other hidden ones share the rest."""
    slope = 0.0
    for other in range(events):
        if np.isnan(seen[other]):
            share = 1.0 if other == event else -1 / (hidden - 1)
            slope += share * _known_surprise(seen, events * (1 + gamble) + other, mean)
    return slope


@inner(fastmath={"contract"})
def _probability_voi1(
    seen: np.ndarray,
    mean: float,
    chances: np.ndarray,
    values: np.ndarray,
    hidden: int,
    first_share: np.ndarray,
    leads: np.ndarray,
    out: np.ndarray,
) -> None:
    """A rival's lead is linear in the share revealed, so it matters only if positive at 0 or 1."""
    events, best = len(chances), largest(values)
    for event in range(events):
        if np.isnan(seen[event]):
            _fill(leads, 0, 0.0)
            own = _slope(seen, mean, events, hidden, best, event)
            for gamble in range(len(values)):
                slope = chances[event] * (_slope(seen, mean, events, hidden, gamble, event) - own)
                at_0, rise = values[gamble] - values[best] - slope, slope * hidden
                if max(at_0, at_0 + rise) > 0:
                    for i in range(len(first_share)):
                        _raise_to(leads, i, np.float32(at_0) + np.float32(rise) * first_share[i])
            out[event, VOI1] = _gain(leads)


@inner
def _payoff_vpi_sub(
    seen: np.ndarray,
    chances: np.ndarray,
    values: np.ndarray,
    surprises: np.ndarray,
    leads: np.ndarray,
    out: np.ndarray,
) -> None:
    events, gain_if_blank = len(chances), np.nan
    for gamble in range(len(values)):
        first, blank = events * (1 + gamble), is_blank(seen, gamble, events)
        gain = gain_if_blank if blank else np.nan  # blank gambles are all alike
        if np.isnan(gain):
            behind = best_rival(values, gamble) - values[gamble]
            sign = 1.0 if behind > 0 else -1.0
            _fill(leads, 0, -abs(behind))
            for event in range(events):
                if np.isnan(seen[first + event]):
                    _add_scaled(leads, 0, sign * chances[event], surprises, event)
            gain = _gain(leads)
        if blank:
            gain_if_blank = gain
        for event in range(events):
            out[first + event, VPI_SUB] = gain


@inner
def _draw_probabilities(
    seen: np.ndarray,
    mean: float,
    chances: np.ndarray,
    hidden: int,
    shares: np.ndarray,
    drawn: np.ndarray,
    table: np.ndarray,
) -> None:
    """Draws of all probabilities, and of each gamble's value given them, less the mean payoff."""
    events, slot = len(chances), 0
    for event in range(events):
        _fill(drawn, event, 0.0 if np.isnan(seen[event]) else chances[event])
        if np.isnan(seen[event]):
            _add_scaled(drawn, event, chances[event] * hidden, shares[slot], 0)
            slot += 1
    for gamble in range(len(table)):
        _fill(table, gamble, 0.0)
        for event in range(events):
            cell = events * (1 + gamble) + event
            if not np.isnan(seen[cell]):
                _add_scaled(table, gamble, seen[cell] - mean, drawn[event], 0)


@inner(fastmath=True)
def _reveal_event(
    hidden: np.ndarray, event: int, drawn: np.ndarray, surprises: np.ndarray, table: np.ndarray
) -> None:
    """Add to the draws of each gamble's value what this event's hidden payoffs turn out to be."""
    events = len(drawn)
    for gamble in range(len(table)):
        start = events * gamble + event
        if hidden[events + start]:
            for i in range(table.shape[1]):
                table[gamble, i] += drawn[event, i] * surprises[np.uint64(start + i)]


@inner(fastmath=True)
def _gain_from_event(
    hidden: np.ndarray,
    event: int,
    drawn: np.ndarray,
    surprises: np.ndarray,
    table: np.ndarray,
    best: int,
    leads: np.ndarray,
    own: np.ndarray,
) -> float:
    """The gain over the gamble `best` after `_reveal_event`, but leaving the table as it is."""
    events = len(drawn)
    _fill(leads, 0, 0.0)
    for turn in range(len(table)):
        gamble = (best + turn) % len(table)
        start = events * gamble + event
        scale = np.float32(hidden[events + start])
        for i in range(table.shape[1]):
            value = table[gamble, i] + drawn[event, i] * scale * surprises[np.uint64(start + i)]
            if turn == 0:
                own[i] = value
            else:
                _raise_to(leads, i, value - own[i])
    return _gain(leads)


@kernel
def _features(
    beliefs: np.ndarray,
    laws: np.ndarray,
    ranks: np.ndarray,
    shares: np.ndarray,
    first_share: np.ndarray,
    myopic: bool,
) -> np.ndarray:
    events, draws = shares.shape[1:]
    gambles = beliefs.shape[1] // events - 1
    features = np.zeros((len(beliefs), beliefs.shape[1], 3))
    chances, values, covered = np.empty(events), np.empty(gambles), np.isnan(beliefs)
    table, leads = np.empty((gambles, draws), np.float32), np.empty((1, draws), np.float32)
    drawn, own = np.empty((events, draws), np.float32), np.empty(draws, np.float32)
    surprises, integral = np.empty(len(ranks), np.float32), np.empty(draws + 1)
    for row in range(len(beliefs)):
        seen, law, out, mean = beliefs[row], laws[row], features[row], 0.0
        for i in range(BINS):
            mean += law[i] * MIDPOINTS[i]
        hidden = expect_gambles(seen, mean, chances, values)
        _payoff_voi1(seen, law, mean, chances, values, out)
        if hidden > 1:
            quantiles = first_share[hidden]
            _probability_voi1(seen, mean, chances, values, hidden, quantiles, leads, out)
        if myopic:
            continue
        _draw_surprises(law, ranks, integral, surprises)
        _payoff_vpi_sub(seen, chances, values, surprises, leads, out)
        _draw_probabilities(seen, mean, chances, hidden, shares[hidden], drawn, table)
        best, last = largest(values), events - 1
        for event in range(events):
            if covered[row, event]:
                out[event, VPI_SUB] = _gain_from_event(
                    covered[row], event, drawn, surprises, table, best, leads, own
                )
        for event in range(last):
            _reveal_event(covered[row], event, drawn, surprises, table)
        vpi = _gain_from_event(covered[row], last, drawn, surprises, table, best, leads, own)
        for cell in range(len(out)):
            out[cell, VPI] = vpi
    return features


def voc_features(
    task: Task, seen: np.ndarray, laws: np.ndarray, draws: int = DRAWS, myopic: bool = False
) -> np.ndarray:
    """(beliefs, cells, 3): VOI1, VPI and VPIsub of each hidden cell; only VOI1 if `myopic`."""
    return _features(seen, laws, *lattice(task, draws), myopic)
