"""What our networks are shown of each cell in risky choice, and which cells they may click."""

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.risky.features import best_rival
from thumbrule.risky.task import is_blank

UNIT = 20.0  # points
FEATURES = 10
# Of every cell, of a probability, and of a payoff.
CHANCE, UNCERTAINTY = 0, 1
IS_PROBABILITY, SWING, STAKES = 2, 3, 4
LEAD, GAP, LEVERAGE, OPEN_WEIGHT, BLANK = 5, 6, 7, 8, 9


@inner
def _describe_events(
    seen: np.ndarray, mean: float, chances: np.ndarray, dispersion: float, out: np.ndarray
) -> None:
    events, hidden = len(chances), 0
    for event in range(events):
        hidden += np.isnan(seen[event])
    hidden *= hidden > 1  # the last hidden probability is what the others leave
    for event in range(events):
        uncertainty, squares = dispersion * (hidden > 0 and np.isnan(seen[event])), 0.0
        for cell in range(event, len(seen), events):
            out[cell, CHANCE], out[cell, UNCERTAINTY] = 2 * chances[event], uncertainty
            if cell >= events and not np.isnan(seen[cell]):
                squares += (seen[cell] - mean) ** 2
        out[event, IS_PROBABILITY] = 1
        out[event, SWING] = 2 * dispersion * chances[event] * hidden
        out[event, STAKES] = np.sqrt(squares) / UNIT / 2


@inner
def _describe_gambles(
    seen: np.ndarray, chances: np.ndarray, values: np.ndarray, out: np.ndarray
) -> None:
    events = len(chances)
    for gamble in range(len(values)):
        lead = (values[gamble] - best_rival(values, gamble)) / UNIT
        first, squares, blank = events * (1 + gamble), 0.0, is_blank(seen, gamble, events)
        for event in range(events):
            squares += np.isnan(seen[first + event]) * chances[event] ** 2
        for event in range(events):
            cell, chance = first + event, chances[event]
            out[cell, LEAD], out[cell, GAP] = lead, abs(lead)
            out[cell, LEVERAGE] = 2 * chance / (chance + abs(lead) + 1e-6)
            out[cell, OPEN_WEIGHT], out[cell, BLANK] = 2 * np.sqrt(squares), blank


@inner
def _allow_distinct(seen: np.ndarray, events: int, allowed: np.ndarray) -> None:
    """Gambles of which nothing is seen are all alike, as are such events: one of each will do.

    Nor does the last hidden probability tell anything.
    """
    hidden, blanks = 0, 0
    for event in range(events):
        blank, hidden = True, hidden + np.isnan(seen[event])
        for cell in range(event, len(seen), events):
            blank &= np.isnan(seen[cell])
        blanks += blank
        for cell in range(event, len(seen), events):
            allowed[cell] = np.isnan(seen[cell]) and not (blank and blanks > 1)
    blanks = 0
    for gamble in range(len(seen) // events - 1):
        blank = is_blank(seen, gamble, events)
        blanks += blank
        for event in range(events):
            allowed[events * (1 + gamble) + event] &= not (blank and blanks > 1)
    for event in range(events):
        allowed[event] &= hidden > 1


@kernel
def describe_cells(
    seen: np.ndarray,
    means: np.ndarray,
    chances: np.ndarray,
    values: np.ndarray,
    dispersion: np.ndarray,
    features: np.ndarray,
    allowed: np.ndarray,
) -> None:
    """Fill in `features`, which starts as zeros of [row, cell, feature], and `allowed`."""
    for row in range(len(seen)):
        _describe_events(seen[row], means[row], chances[row], dispersion[row], features[row])
        _describe_gambles(seen[row], chances[row], values[row], features[row])
        _allow_distinct(seen[row], chances.shape[1], allowed[row])
