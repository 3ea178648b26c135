"""What cards for one problem can be made of. Every threshold comes from the problem."""

from collections.abc import Callable
from functools import cache

import numpy as np

from thumbrule.aids.cards.board import Board, Sort
from thumbrule.aids.cards.language import Hint
from thumbrule.aids.search.rounding import cut, round_step, rounded_to, spaced
from thumbrule.aids.search.tallies import Tallier, Tally
from thumbrule.planning.beliefs import draw_boards, nothing_seen, successors, worths
from thumbrule.planning.model import most_gains, prior_chances
from thumbrule.planning.routes import best_routes, best_totals
from thumbrule.planning.simulation import Episodes
from thumbrule.planning.symmetry import has_equal_parts, independent_parts, node_classes

MAX_NAMED_NODES, THRESHOLDS = 16, 12


class Pieces:
    """`shown` are a good policy's episodes: they say which nodes matter, and in what order."""

    def __init__(self, board: Board, shown: Episodes, gain: float) -> None:
        self.board, self.gain, self.tallier = board, gain, Tallier(board, gain)
        episodes, turns = np.nonzero(shown.clicks >= 0)
        clicked, n = shown.clicks[episodes, turns], len(board.means)
        # A node matters more the more often, and the earlier, it is clicked.
        self.merit = np.bincount(clicked, 1 / (2 + turns), n) / len(shown.clicks)
        hunch = most_gains(board.model) / (board.model.cost + 1e-3 * gain)
        self.merit = self.merit + 1e-4 * hunch / (hunch.max() or 1)
        alike = node_classes(board.problem, independent_parts(board.problem))
        self.merit = (np.bincount(alike, self.merit) / np.bincount(alike).clip(1))[alike]
        shapes = {tuple(alike[list(nodes)]) for nodes in board.branches.values()}
        self.branches_are_alike = len(shapes) == 1
        useful = np.flatnonzero(board.clickable & (board.spreads > 0))
        ranked = sorted(useful, key=lambda node: -self.merit[node])[:MAX_NAMED_NODES]
        # Among many equal branches, naming single nodes would only break ties at random.
        if n > MAX_NAMED_NODES and has_equal_parts(board.problem):
            ranked = []
        self.nodes = [board.problem.nodes[node] for node in ranked]
        sets = [
            name
            for name, found in board.sets.items()
            if found.sort in (Sort.COLUMN, Sort.LEVEL, Sort.NAMED)
            and board.clickable[list(found.nodes)].all()
        ]
        # Of two names for one set, the problem's own comes later, and is kept.
        sets = list({board.members(name): name for name in sets}.values())
        self.sets_in_order = sets
        self.sets = sorted(sets, key=lambda name: -self.merit[list(board.members(name))].sum())
        self.everything = [n for n, s in board.sets.items() if s.sort is Sort.EVERYTHING]
        self.branch_orders = self._branch_orders()
        across = {n: i for nodes in board.branches.values() for i, n in enumerate(sorted(nodes))}
        # Natural orders of names: as the author lists them, across the branches, and by merit.
        self.orders: list[Callable[[str], float]] = [
            board.place_of,
            lambda name: across[board.place_of(name)] * n + board.place_of(name),
            lambda name: 1e-12 * board.place_of(name) - self.merit[list(board.members(name))].sum(),
        ]
        self._offsets = self._total_offsets()
        self._chances = prior_chances(board.model)
        self.values, self.totals = cache(self._values), cache(self._totals)
        self.margins, self.hints = cache(self._margins), cache(self._hints)

    def _branch_orders(self) -> list[tuple[str, ...]]:
        branches, board = self.board.branches, self.board
        means = board.means * board.graph.on_a_route
        keys = (
            lambda name: 0.0,
            lambda name: -self.merit[list(branches[name])].sum(),
            lambda name: -means[list(branches[name])].sum().round(9),
            lambda name: -(means + board.spreads / 2)[list(branches[name])].sum().round(9),
        )
        return list(dict.fromkeys(tuple(sorted(branches, key=key)) for key in keys))

    def _total_offsets(self) -> np.ndarray:
        """How far partly seen routes can be from the best total before any look, in points."""
        board, rng = self.board, np.random.default_rng(0)
        boards, edges = draw_boards(board.problem, 600, rng), board.graph.edges
        seen = rng.random(boards.shape) < rng.uniform(0.2, 1, (len(boards), 1))
        worth = np.where(seen, boards, board.means)
        best, by_chance = best_routes(edges, worth), best_routes(edges, rng.permutation(worth))
        totals = np.concatenate([(worth * best).sum(axis=1), (worth * by_chance).sum(axis=1)])
        offsets = totals - best_totals(edges, board.means[None])
        return np.asarray(np.quantile(offsets, np.linspace(0.04, 0.98, 16)))

    def _values(self, nodes: tuple[int, ...], at_least: bool) -> list[float]:
        """Thresholds that tell apart what these nodes can show."""
        rows = list(nodes)
        possible = self._chances[rows] > 0.002
        shown = self.board.model.values[rows] / self.board.scale[rows, None]
        values = np.unique(shown[possible].round(9)).tolist()
        if self.board.model.smooth[rows].any():
            step = round_step(float(np.std(values)) / 4)
            return spaced([rounded_to(value, step) for value in values[1:-1]], 2 * THRESHOLDS)
        pairs = zip(values[1:], values) if at_least else zip(values, values[1:])
        return spaced([cut(*pair) for pair in pairs], THRESHOLDS)

    def step_of(self, tally: Tally) -> float:
        """The finest step of a threshold on totals."""
        return round_step(self.gain * tally.per_point / 10)

    def _totals(self, tally: Tally) -> list[float]:
        totals = tally.start + self.board.sense * tally.per_point * self._offsets
        return spaced([rounded_to(total, self.step_of(tally)) for total in totals], 16)

    def _margins(self, tally: Tally) -> list[float]:
        spread = tally.per_point * self.board.spreads[self.board.graph.on_a_route].max()
        sizes = spread * np.array([0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2])
        return spaced([0.0, *(rounded_to(size, round_step(size / 3)) for size in sizes)], 11)

    def _hints(self, node: int) -> list[Hint]:
        """What a look at this node can say about the means of others."""
        board, start = self.board, nothing_seen(self.board.problem)
        after = successors(board.model, start, np.array([0]), np.array([node]))
        means, shown = worths(board.model, after.seen), after.seen[:, node] / board.scale[node]
        hints = []
        for at_least in (True, False):
            for threshold in self.values((node,), at_least):
                met = shown >= threshold - 1e-9 if at_least else shown <= threshold + 1e-9
                if not met.any():
                    continue
                then = np.average(means[met], axis=0, weights=after.chance[met])
                moved = np.abs(then - board.means) * board.graph.on_a_route
                moved[node] = 0
                if moved.max() > 0.05 * self.gain:
                    most = int(moved.argmax())
                    alike = np.flatnonzero((moved > 0) & np.isclose(then, then[most]))
                    scale = board.scale[most]
                    hidden = rounded_to(
                        then[most] / scale, round_step(moved[most] / abs(scale) / 5)
                    )
                    names = board.names_for(alike)
                    hints.append(
                        Hint(board.problem.nodes[node], at_least, threshold, names, hidden)
                    )
        return hints
