"""How a reader should add up a route, given what a card looks at."""

from collections import defaultdict
from enum import Enum
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.board import Board, Sort
from thumbrule.aids.cards.language import Count
from thumbrule.aids.search.rounding import round_step, rounded_to
from thumbrule.planning.distributions import tidy
from thumbrule.planning.model import prior_chances
from thumbrule.planning.routes import best_totals


class Pooling(Enum):
    """Which hidden nodes count the same."""

    NONE = "each at its own mean"
    SETS = "each attribute or level at its average"
    ALL = "all at their average"
    ZERO = "all at 0"


class Style(NamedTuple):
    pooling: Pooling = Pooling.NONE
    coarseness: float = 0.2  # of the rounding, as a share of what looking gains
    optimism: float = 0.0  # at 1, a hidden node counts as Weitzman's reservation price
    weighted: bool = True
    joint: bool = True  # signals are weighted as if all are seen, or else each as if alone


class Tally(NamedTuple):
    counts: tuple[Count, ...]
    per_point: float  # what a point adds to a total
    start: float  # the best total before any look


class Tallier:
    def __init__(self, board: Board, gain: float) -> None:
        self.board, self.gain = board, gain
        self._prices = cache(partial(_reservation_margins, board))
        layers = (s for s in board.sets.values() if s.sort in (Sort.COLUMN, Sort.LEVEL))
        self._layers = [list(layer.nodes) for layer in layers]
        self.tally = cache(self._tally)

    def _slopes(self, looked: frozenset[int], joint: bool) -> np.ndarray:
        """Each node's weight in the best linear guess at a route. Signals take part of it."""
        model, slopes = self.board.model, self.board.graph.on_a_route.astype(float)
        for subject in np.flatnonzero(np.bincount(model.subject) > 1):
            signals = [n for n in looked if model.subject[n] == subject and n != subject]
            if signals and subject not in looked:
                variance = self.board.spreads[subject] ** 2
                noise = np.diag(self.board.spreads[signals] ** 2 - variance)
                covariance = variance + noise if joint else np.diag(variance + noise.diagonal())
                slopes[signals] = np.linalg.lstsq(covariance, [variance] * len(signals))[0]
                slopes[subject] = 1 - slopes[signals].sum()
        return slopes

    def _hidden(self, looked: frozenset[int], slopes: np.ndarray, style: Style) -> np.ndarray:
        """In points."""
        hidden, seen = self.board.means.copy(), list(looked)
        if style.optimism:
            hidden[seen] += style.optimism * self._prices(tuple(slopes))[seen]
        on_routes = self.board.graph.on_a_route
        if style.pooling is Pooling.SETS:
            for layer in self._layers:
                hidden[layer] = hidden[layer].mean()
        if style.pooling is Pooling.ALL:
            hidden[on_routes] = hidden[on_routes].mean()
        if style.pooling is Pooling.ZERO:
            hidden[on_routes] = 0
        return hidden

    def _idle(self, looked: frozenset[int], terms: np.ndarray) -> np.ndarray:
        """The layers that are never seen, and add the same to every route."""
        idle = np.zeros(len(terms), dtype=bool)
        for layer in self._layers:
            counts = self.board.graph.route_counts
            on_all = sum(counts[node] for node in layer) == counts[-1]
            same = np.ptp(terms[layer]) <= 1e-9 * self.gain
            idle[layer] |= on_all and same and looked.isdisjoint(layer)
        return idle

    def _tally(self, looked: frozenset[int], style: Style) -> Tally:
        board, slopes = self.board, self._slopes(looked, style.joint)
        points = self._hidden(looked, slopes, style)
        slopes[self._idle(looked, slopes * points)] = 0
        times = board.sense * slopes * board.scale
        sizes = np.abs(times[[node for node in looked if times[node]]])
        per_point = 1 / sizes.min() if len(sizes) else 1.0
        if not style.weighted:
            times = np.sign(times) / per_point
        elif len(set(sizes.round(9))) > 1 and sizes.min() >= 0.01:
            per_point = 1.0  # the file's own weights, which the reader may see on the board
        precision = 1 if style.coarseness > 0.3 else 2
        classes = defaultdict(list)
        for node in np.flatnonzero(times):
            multiplier = float(f"{times[node] * per_point:.{precision}g}")
            step = round_step(style.coarseness * self.gain * per_point / abs(multiplier))
            hidden = rounded_to(points[node] / board.scale[node], step)
            classes[hidden, multiplier, board.amounts.units[node]].append(int(node))
        counts = self._counts(classes, has_idle=bool((times == 0)[board.graph.on_a_route].any()))
        hidden_as, multipliers = board.covered(counts)
        worth = np.bincount(board.model.subject, board.sense * hidden_as * multipliers, len(times))
        start = board.sense * best_totals(board.graph.edges, worth[None])[0]
        return Tally(counts, float(per_point), tidy(start))

    def _counts(
        self, classes: dict[tuple[float, float, str], list[int]], has_idle: bool
    ) -> tuple[Count, ...]:
        """In a plain sum, the largest class goes unnamed, and idle nodes may count as it does."""
        board = self.board
        counts = [Count(board.names_for(nodes), *key[:2]) for key, nodes in classes.items()]
        plain = all(count.times == 1 for count in counts) and not board.problem.signals
        if not counts:
            return (Count(()),)
        if plain and len(set(board.amounts.units)) == 1 and len(set(board.scale)) == 1:
            rest = max(counts, key=lambda count: (len(count.names), len(board.nodes(count.names))))
            if not (has_idle and board.problem.table):
                return (*(count for count in counts if count is not rest), rest._replace(names=()))
        return tuple(counts)


def _reservation_margins(board: Board, slopes: tuple[float, ...]) -> np.ndarray:
    """How far above its mean a sure payoff must be for a look at the node alone not to pay."""
    model, chances = board.model, prior_chances(board.model)
    above = model.values - board.means[:, None]
    low, high = np.zeros(len(above)), above.max(axis=1, initial=0, where=chances > 0)
    for _ in range(16):
        middle = (low + high) / 2
        pays = slopes * (chances * (above - middle[:, None]).clip(0)).sum(axis=1) > model.cost
        low, high = np.where(pays, middle, low), np.where(pays, high, middle)
    return low
