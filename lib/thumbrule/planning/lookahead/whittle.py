"""Looking one click ahead on Whittle's integral.

Alone against a sure payoff t, a branch is worth V(t). V is convex, so it equals E max(W, t) for a
random W whose CDF is V's slope. No policy earns more than E max of the branches' W. A click's
regret is how much it lowers that bound on average, and so is the regret of stopping.
"""

from itertools import product
from typing import NamedTuple, Self

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import nothing_seen, posteriors_of, worths
from thumbrule.planning.graph import Edges, Graph
from thumbrule.planning.lookahead.branch_table import Outline, locate, solve_branch
from thumbrule.planning.lookahead.outlines import linking_groups, outlines
from thumbrule.planning.lookahead.simpler_models import given, restricted
from thumbrule.planning.model import Model, extremes, prior_moments
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_onward, best_totals
from thumbrule.planning.symmetry import branches

FEWEST_POINTS = 129  # of the grid
PLANNING_POINTS, PROVING_POINTS = 5_000, 500_000  # over all branches and worlds, as room allows
ROOM = np.array([150_000, 800_000])  # for moves and outcomes, over all tables: 150 MB, 0.3 s


class Tables(NamedTuple):
    """All branches' tables, stacked."""

    grid: np.ndarray
    excess: np.ndarray
    move: np.ndarray
    regrets: np.ndarray


class Index(NamedTuple):
    """How to find a state in the tables, in one world."""

    branch: np.ndarray  # [node]
    first_row: np.ndarray  # [branch]
    digit: np.ndarray  # [node]; -1 if it is never worth a click
    stride: np.ndarray  # [node]
    cuts: np.ndarray  # [node, k]: a seen node adds a stride for each that its value has reached
    place: np.ndarray  # [node]: in its queue, if the order matters
    cost: np.ndarray  # [node]


@inner
def _find_rows(index: Index, state: np.ndarray, rows: np.ndarray) -> None:
    for branch in range(len(rows)):
        rows[branch] = index.first_row[branch]
    for node in range(len(state)):
        for cut in index.cuts[node]:
            if not state[node] >= cut:
                break
            rows[index.branch[node]] += index.stride[node]


@inner
def _cdf(
    grid: np.ndarray,
    excess: np.ndarray,
    lag: float,
    cells: np.ndarray,
    shares: np.ndarray,
    cdf: np.ndarray,
) -> None:
    """A branch's CDF on the leader's grid, and where that grid's points fall on its own."""
    cell, before = 0, 0.0
    for j in range(len(grid)):
        cell, share = locate(grid, grid[j] + lag, cell)
        value = excess[cell] + share * (excess[cell + 1] - excess[cell])
        cells[j], shares[j] = cell, min(share, 1.0)
        if j:
            cdf[j - 1] = (value - before) / (grid[j] - grid[j - 1])
        before = value
    cdf[-1] = 1.0


@inner
def _rival_mass(
    earlier: np.ndarray, later: np.ndarray, cells: np.ndarray, shares: np.ndarray, mass: np.ndarray
) -> None:
    """The distribution of the best W among the other branches, on this branch's grid."""
    for j in range(len(mass)):
        mass[j] = 0.0
    below = 0.0
    for j in range(len(mass)):
        p = earlier[j] * later[j] - below
        if p > 1e-12:
            below += p
            mass[cells[j]] += p * (1 - shares[j])
            mass[cells[j] + 1] += p * shares[j]


@inner(fastmath={"reassoc", "contract"})
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@kernel
def _regrets(
    t: Tables, index: Index, edges: Edges, seen: np.ndarray, means: np.ndarray, clicks: bool
) -> np.ndarray:
    """[state, action]. Branches that are alike in table and in lag are worked out once."""
    (count, n), size, points = seen.shape, len(index.first_row), len(t.grid)
    result, onward, mass = np.zeros((count, n + 1)), np.empty(n + 1), np.empty(points)
    rows, stop, like = np.empty(size, np.int64), np.empty(size), np.empty(size, np.int64)
    cells, shares = np.empty((size, points), np.int64), np.empty((size, points))
    cdf, earlier = np.empty((size, points)), np.ones((size + 1, points))
    later, by_digit = np.empty(points), np.empty((size, t.move.shape[1]))
    for state in range(count):
        best = best_onward(edges, means[state], onward)
        _find_rows(index, seen[state], rows)
        for branch in range(size):
            stop[branch] = -np.inf
        for root in edges.child[edges.first[n] :]:
            stop[index.branch[root]] = max(stop[index.branch[root]], onward[root])
        for b in range(size):
            like[b] = b
            for other in range(max(0, b - 8), b):
                if rows[other] == rows[b] and stop[other] == stop[b]:
                    like[b] = like[other]
            if like[b] == b:
                _cdf(t.grid, t.excess[rows[b]], best - stop[b], cells[b], shares[b], cdf[b])
            for j in range(points):
                earlier[b + 1, j] = earlier[b, j] * cdf[like[b], j]
        result[state, n] = t.grid[-1]
        for j in range(points):
            later[j] = 1.0
            if j:
                result[state, n] -= earlier[size, j - 1] * (t.grid[j] - t.grid[j - 1])
        if not clicks:
            continue
        for b in range(size - 1, -1, -1):
            if like[b] == b:
                _rival_mass(earlier[b], later, cells[b], shares[b], mass)
                for digit in range(t.move.shape[1]):
                    move = t.move[rows[b], digit]
                    by_digit[b, digit] = _dot(mass, t.regrets[move]) if move >= 0 else np.inf
            for j in range(points):
                later[j] *= cdf[like[b], j]
        for node in range(n):
            result[state, node] = index.cost[node] if np.isnan(seen[state, node]) else np.inf
            if index.digit[node] >= 0 and np.isnan(seen[state, node]):
                regret = by_digit[like[index.branch[node]], index.digit[node]]
                result[state, node] = regret + 1e-7 * index.place[node]
    return result


def _grid(model: Model, members: list[np.ndarray], points: int) -> np.ndarray:
    """Finest near a tie, and out to the most that a branch can change by."""
    (low, high), spread = extremes(model), prior_moments(model)[1]
    reach = 1.01 * max((high - low)[nodes].sum() for nodes in members) or 1.0
    scale = np.quantile(spread[spread > 0], 0.4) if spread.any() else 1.0
    half = scale * np.sinh(np.linspace(0, np.arcsinh(reach / scale), points // 2 + 1))
    return np.concatenate([-half[:0:-1], half])


class Whittle:
    """Where worlds link the branches, each world has its own tables, and regrets are averaged."""

    def __init__(
        self,
        problem: Problem,
        told: list[int],
        models: dict[tuple[int, ...], Model],
        chosen: list[list[Outline]],
        lossless: bool,
        most_points: int,
    ) -> None:
        self.problem, self.told, self.models, self.lossless = problem, told, models, lossless
        branch = branches(problem)
        members = [np.flatnonzero(branch == b) for b in range(branch.max() + 1)]
        distinct = {id(outline): outline for row in chosen for outline in row}
        room = np.min(ROOM / (1 + np.sum([outline.size for outline in distinct.values()], axis=0)))
        each = most_points / len(models) / max(10, len(members))
        points = int(max(FEWEST_POINTS, min(FEWEST_POINTS * room, each)))
        grid = _grid(problem.model, members, points)
        solved = [solve_branch(outline, grid) for outline in distinct.values()]
        first_rows = dict(zip(distinct, np.cumsum([0, *(len(s.excess) for s in solved)])))
        first_moves = np.cumsum([0, *(len(s.regrets) for s in solved)])
        move = np.full((sum(len(s.move) for s in solved), max(s.move.shape[1] for s in solved)), -1)
        for table, row, first in zip(solved, first_rows.values(), first_moves):
            rows, digits = np.nonzero(table.move >= 0)
            move[row + rows, digits] = first + table.move[rows, digits]
        excess, _, regrets = zip(*solved)
        self.tables = Tables(grid, np.concatenate(excess), move, np.concatenate(regrets))
        self.indices = [
            _index(branch, row, np.array([first_rows[id(outline)] for outline in row]))
            for row in chosen
        ]
        self.work = 3 * len(models) * len(members) * points

    @classmethod
    def if_it_fits(
        cls, problem: Problem, surcharge: float = 0.0, most_points: int = PLANNING_POINTS
    ) -> Self | None:
        """`surcharge` is added to each cost, as the price of using up a limited click."""
        model, branch = problem.model, branches(problem)
        model = model._replace(cost=model.cost + surcharge)
        told, lossless = linking_groups(model, branch)
        worlds = product(*(range(model.world_count[group]) for group in told))
        models = {world: given(model, dict(zip(told, world))) for world in worlds}
        members = [np.flatnonzero(branch == b) for b in range(branch.max() + 1)]
        graphs = [problem.graph.restricted(nodes.tolist()) for nodes in members]
        pieces: dict[tuple[object, ...], tuple[Model, Graph]] = {}
        keys: list[list[tuple[object, ...]]] = []
        for known in models.values():
            keys.append([])
            for nodes, graph in zip(members, graphs):
                piece = restricted(known, nodes)
                keys[-1].append(key := (graph, *(hash(array.tobytes()) for array in piece)))
                pieces.setdefault(key, (piece, graph))
        most, fitting = ROOM / len(pieces), {}
        for key, (piece, graph) in pieces.items():
            outline = next((o for o in outlines(piece, graph) if (o.size <= most).all()), None)
            if outline is None:
                return None
            fitting[key], lossless = outline, lossless and outline.lossless
        chosen = [[fitting[key] for key in row] for row in keys]
        return cls(problem, told, models, chosen, lossless, most_points)

    def _chances(self, seen: np.ndarray) -> np.ndarray:
        """[state, world]."""
        if not self.told:
            return np.ones((len(seen), 1))
        posteriors = posteriors_of(self.problem.model, seen)
        return np.asarray(posteriors[:, self.told, np.array(list(self.models))].prod(axis=2))

    def regrets(self, seen: np.ndarray, clicks: bool = True) -> np.ndarray:
        """[state, action]; infinite for a click that can't be made.

        Without `clicks`, only the regret of stopping is worked out.
        """
        result, edges = np.zeros((len(seen), seen.shape[1] + 1)), self.problem.graph.edges
        for chances, model, index in zip(self._chances(seen).T, self.models.values(), self.indices):
            rows = np.flatnonzero(chances > 0)
            states = seen[rows]
            regrets = _regrets(self.tables, index, edges, states, worths(model, states), clicks)
            result[rows] += chances[rows, None] * regrets
        return result

    def gains(self, seen: np.ndarray) -> np.ndarray:
        """[state, node]: each click's estimated value, less that of stopping."""
        regrets = self.regrets(seen)
        return np.asarray(regrets[:, -1:] - regrets[:, :-1])

    def promise(self, seen: np.ndarray) -> np.ndarray:
        return self.regrets(seen, clicks=False)[:, -1]

    def bound(self) -> float:
        """What no policy beats, even if it is told the linking worlds. Infinite if unproven."""
        if not self.lossless:
            return np.inf
        start, edges = nothing_seen(self.problem), self.problem.graph.edges
        stops = [best_totals(edges, worths(model, start))[0] for model in self.models.values()]
        return float(self._chances(start)[0] @ stops + self.promise(start)[0])


def _index(branch: np.ndarray, chosen: list[Outline], first_rows: np.ndarray) -> Index:
    digit, stride, place = np.full(len(branch), -1), np.zeros_like(branch), np.zeros_like(branch)
    cuts = np.full((len(branch), chosen[0].model.values.shape[1]), np.inf)
    cuts[:, 0], cost = -np.inf, np.empty(len(branch))
    for b, outline in enumerate(chosen):
        nodes = np.flatnonzero(branch == b)
        cost[nodes] = outline.model.cost
        for d, line in enumerate([*([node] for node in outline.tracked), *outline.queues]):
            digit[nodes[line]], stride[nodes[line]] = d, outline.strides[d]
            place[nodes[line]] = 0 if outline.lossless else np.arange(len(line))
        for node in outline.tracked:
            values = outline.model.values[node, : outline.model.value_count[node]]
            cuts[nodes[node], 1 : len(values)] = (values[1:] + values[:-1]) / 2
    return Index(branch, first_rows, digit, stride, cuts, place, cost)
