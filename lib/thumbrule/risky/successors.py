"""One step of lookahead: the beliefs that a click can lead to, each summed up in a few numbers.

The summary doesn't depend on the order of gambles or events, nor its length on their number. A
payoff seen updates the belief about the law too, so the lookahead values what a click teaches.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from thumbrule.jit import inner, kernel
from thumbrule.risky.features import expected_excess
from thumbrule.risky.games import Games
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

OUTCOMES = 12  # of a click; a payoff has up to one more for each bin
RIVALS = 3
_THRESHOLDS = np.array([-30.0, 10.0, 30.0, 50.0])
# The mean of a law, and its expected excess over each threshold, are linear in its shares.
_MOMENTS = 1 + len(_THRESHOLDS)
_GENERAL, _PER_GAMBLE = _MOMENTS + 8, 4
SUMMARY = _GENERAL + _PER_GAMBLE * (1 + RIVALS)


class Lookahead(NamedTuple):
    """One row for each outcome of each click that is worth considering."""

    summaries: np.ndarray
    stop_values: np.ndarray
    chances: np.ndarray
    clicks: np.ndarray  # the belief's row · cells + the cell


@cache
def _bin_moments() -> np.ndarray:
    excesses = [[expected_excess(law, t) for t in _THRESHOLDS] for law in np.eye(BINS)]
    return np.column_stack([MIDPOINTS, excesses])


@cache
def _share_slices(task: Task) -> np.ndarray:
    """[u, i]: the mean of the i-th equally likely slice of one of u hidden probabilities' share."""
    slices = np.ones((task.events + 1, OUTCOMES))
    for hidden in range(2, task.events + 1):
        a, b = task.alpha, (hidden - 1) * task.alpha
        edges = special.betaincinv(a, b, np.linspace(0, 1, OUTCOMES + 1))
        slices[hidden] = np.diff(special.betainc(a + 1, b, edges)) * OUTCOMES / hidden
    return slices


@inner
def _describe_gamble(
    seen: np.ndarray, gamble: int, mean: float, chances: np.ndarray, out: np.ndarray
) -> None:
    """How much of its value is still open, at all and in one cell, and how much hangs on hidden
    probabilities.
    """
    events = len(chances)
    open_weight = likeliest = total = squares = hidden = 0.0
    for event in range(events):
        payoff = seen[events * (1 + gamble) + event]
        if np.isnan(payoff):
            open_weight += chances[event] ** 2
            likeliest = max(likeliest, chances[event])
        if np.isnan(seen[event]):
            stake = 0.0 if np.isnan(payoff) else chances[event] * (payoff - mean)
            total, squares, hidden = total + stake, squares + stake**2, hidden + 1
    out[1], out[2] = np.sqrt(open_weight), likeliest
    out[3] = np.sqrt(max(squares - total**2 / max(hidden, 1.0), 0.0))


@inner
def _summarise(
    seen: np.ndarray,
    moments: np.ndarray,
    chances: np.ndarray,
    values: np.ndarray,
    gambles: np.ndarray,
    out: np.ndarray,
) -> float:
    """Fill `out`, and return the value of stopping."""
    for i in range(SUMMARY):
        out[i] = 0
    mean, hidden = moments[0], expect_gambles(seen, moments[0], chances, values)
    best = largest(values)
    stop_value, untouched = values[best], 0
    # A rival's promise is its value and about one standard deviation of what is still open.
    for gamble in range(len(values)):
        if gamble != best and is_blank(seen, gamble, len(chances)):
            untouched, values[gamble] = untouched + 1, -np.inf
            continue
        _describe_gamble(seen, gamble, mean, chances, gambles[gamble])
        gambles[gamble, 0] = stop_value - values[gamble]
        values[gamble] += 20 * gambles[gamble, 1]
    values[best] = -np.inf
    for place in range(1 + RIVALS):
        gamble = best if place == 0 else largest(values)
        at = _GENERAL + _PER_GAMBLE * place
        if place == 0 or values[gamble] > -np.inf:
            # Closeness is 0 for a hopeless rival, the same as for none.
            closeness = 1 / (1 + gambles[gamble, 0] / 10)
            out[at] = closeness if place else 10 / (10 + abs(stop_value - mean))
            for i in range(1, _PER_GAMBLE):
                out[at + i] = closeness * gambles[gamble, i]
            values[gamble] = -np.inf
    first = second = known = squares = left = 0.0
    for event, chance in enumerate(chances):
        first, second = max(first, chance), max(second, min(first, chance))
        squares += chance**2
        if np.isnan(seen[event]) and hidden > 1:
            left += chance
        else:
            known = max(known, chance)
    general = (stop_value - mean, np.sqrt(untouched), first, second, known, np.sqrt(squares), left)
    for i, value in enumerate((*general, left * hidden)):
        out[i] = value
    for i in range(_MOMENTS):
        out[_GENERAL - _MOMENTS + i] = moments[i]
    return float(stop_value)


@inner
def _candidates(seen: np.ndarray, chances: np.ndarray, hidden: int, cells: np.ndarray) -> int:
    """Each hidden probability, and each gamble's likeliest hidden payoff. Of the events or gambles
    with no payoff seen, which are all alike, only the first. Returns how many cells there are.
    """
    events, found, blank_event, blank_gamble = len(chances), 0, False, False
    for event in range(events):
        if np.isnan(seen[event]) and hidden > 1:
            blank = True
            for cell in range(events + event, len(seen), events):
                blank &= np.isnan(seen[cell])
            if not (blank and blank_event):
                cells[found], found = event, found + 1
            blank_event |= blank
    for first in range(events, len(seen), events):
        blank, likeliest = True, -1
        for event in range(events):
            if not np.isnan(seen[first + event]):
                blank = False
            elif likeliest < 0 or chances[event] > chances[likeliest]:
                likeliest = event
        if likeliest >= 0 and not (blank and blank_gamble):
            cells[found], found = first + likeliest, found + 1
        blank_gamble |= blank
    return found


@inner
def _payoff_outcomes(law: np.ndarray, outcomes: np.ndarray) -> int:
    """Rows of (payoff, chance, bin), spaced evenly within each bin. Returns their number."""
    found = 0
    for i in range(BINS):
        points = int(np.ceil(OUTCOMES * law[i]))
        for point in range(points):
            outcomes[found, 0] = LOWEST + BIN_WIDTH * (i + (point + 0.5) / points)
            outcomes[found, 1], outcomes[found, 2], found = law[i] / points, i, found + 1
    return found


@kernel
def _successors(
    beliefs: np.ndarray,
    laws: np.ndarray,
    law_moments: np.ndarray,
    moments_after: np.ndarray,
    share_slices: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    events, cells = len(share_slices) - 1, beliefs.shape[1]
    gambles = cells // events - 1
    most = len(beliefs) * (events + gambles) * (OUTCOMES + BINS)
    summaries, stop_values = np.empty((most, SUMMARY), np.float32), np.empty(most)
    weights, clicks, found = np.empty(most), np.empty(most, np.int64), 0
    chances, values, table = np.empty(events), np.empty(gambles), np.empty((gambles, _PER_GAMBLE))
    candidates, outcomes = np.empty(cells, np.int64), np.empty((OUTCOMES + BINS, 3))
    for row in range(len(beliefs)):
        seen, before = beliefs[row].copy(), law_moments[row]
        hidden = expect_gambles(seen, before[0], chances, values)
        payoffs = _payoff_outcomes(laws[row], outcomes)
        left = 0.0
        for event in range(events):
            left += chances[event] if np.isnan(seen[event]) else 0.0
        for cell in candidates[: _candidates(seen, chances, hidden, candidates)]:
            for outcome in range(OUTCOMES if cell < events else payoffs):
                moments = before
                if cell < events:
                    seen[cell], weights[found] = left * share_slices[hidden, outcome], 1 / OUTCOMES
                else:
                    seen[cell], weights[found] = outcomes[outcome, 0], outcomes[outcome, 1]
                    moments = moments_after[row, int(outcomes[outcome, 2])]
                out = summaries[found]
                stop_values[found] = _summarise(seen, moments, chances, values, table, out)
                clicks[found], found = row * cells + cell, found + 1
            seen[cell] = np.nan
    return summaries[:found], stop_values[:found], weights[:found], clicks[:found]


@kernel
def _summaries(beliefs: np.ndarray, law_moments: np.ndarray, events: int) -> np.ndarray:
    gambles = beliefs.shape[1] // events - 1
    summaries = np.empty((len(beliefs), SUMMARY), np.float32)
    chances, values, table = np.empty(events), np.empty(gambles), np.empty((gambles, _PER_GAMBLE))
    for row in range(len(beliefs)):
        _summarise(beliefs[row], law_moments[row], chances, values, table, summaries[row])
    return summaries


def summaries(games: Games, rows: np.ndarray) -> np.ndarray:
    moments = games.beliefs.laws(rows) @ _bin_moments()
    return _summaries(games.seen[rows], moments, games.task.events)


def look_ahead(games: Games, rows: np.ndarray) -> Lookahead:
    laws, moments, slices = games.beliefs.laws(rows), _bin_moments(), _share_slices(games.task)
    moments_after = games.beliefs.laws_after(rows) @ moments
    return Lookahead(*_successors(games.seen[rows], laws, laws @ moments, moments_after, slices))
