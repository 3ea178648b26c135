"""One branch alone against a sure payoff, solved for every state and every payoff.

With s for what stopping on the branch is worth, and s + d for the sure payoff,

    U(d) = max(0, d, max over clicks of E[change in s + U'(d - change in s)] - cost)

is the optimal reward beyond s. A *plain* node lies on all of the branch's routes and tells nothing
about others. Its value only moves s, so a state need only record that it was seen.
"""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import outcomes, worths
from thumbrule.planning.graph import Graph
from thumbrule.planning.model import Model, prior_chances
from thumbrule.planning.routes import best_totals


class Outline(NamedTuple):
    """What a branch's states record. Each node of `tracked` and each queue is a digit of a row."""

    model: Model
    graph: Graph
    tracked: np.ndarray  # nodes whose value is recorded
    queues: list[list[int]]  # plain nodes, taken in order within a queue
    lossless: bool  # whether the table is still an upper bound

    @property
    def radix(self) -> np.ndarray:
        counts = [*self.model.value_count[self.tracked], *map(len, self.queues)]
        return np.array(counts, dtype=np.int64) + 1

    @property
    def strides(self) -> np.ndarray:
        return np.cumprod([1, *self.radix])[:-1]

    @property
    def size(self) -> tuple[float, float]:
        """The number of moves, and of their outcomes."""
        radix, counts = self.radix.astype(float), self.model.value_count
        rows, tracked = np.exp(min(np.log(radix).sum(), 100)), len(self.tracked)
        moves = rows * np.append(1 / radix[:tracked], 1 - 1 / radix[tracked:])
        sizes = [*counts[self.tracked], *(counts[queue].mean() for queue in self.queues)]
        return float(rows + moves.sum()), float(moves @ sizes)


class Moves(NamedTuple):
    """Each possible click in each state, by ascending row."""

    row: np.ndarray  # [move]
    digit: np.ndarray
    cost: np.ndarray
    chance: np.ndarray  # [move, k]
    change: np.ndarray  # [move, k]: in s
    after: np.ndarray  # [move, k]: the next row


class BranchTable(NamedTuple):
    excess: np.ndarray  # [row, d]: U
    move: np.ndarray  # [row, digit]: where its regrets are, or -1
    regrets: np.ndarray  # [move, d]: U less the value of that click


def _moves(outline: Outline) -> Moves:
    model, radix, strides = outline.model, outline.radix, outline.strides
    codes = np.arange(radix.prod())[:, None] // strides % radix
    count = len(outline.tracked)
    configurations = radix[:count].prod()
    states = np.full((configurations, len(model.cost)), np.nan)
    for shown, code in zip(outline.tracked, codes[:configurations].T):
        states[:, shown] = np.append(np.nan, model.values[shown])[code]
    means = worths(model, states)
    stop = best_totals(outline.graph.edges, means)
    is_tracked = np.arange(len(radix)) < count
    row, digit = (a.copy() for a in np.nonzero(np.where(is_tracked, codes == 0, codes < radix - 1)))
    lines = [*([node] for node in outline.tracked), *outline.queues]
    first = np.cumsum([0, *map(len, lines)])
    node = np.array([n for line in lines for n in line], np.int64)[first[digit] + codes[row, digit]]
    chance = prior_chances(model)[node]
    change = model.values[node] - means[0, node, None]
    after = np.repeat((row + strides[digit])[:, None], chance.shape[1], axis=1)
    tracked, k = is_tracked[digit], np.arange(chance.shape[1])
    here = row[tracked] % configurations
    jump = strides[digit[tracked], None] * (1 + np.minimum(k, radix[digit[tracked], None] - 2))
    chance[tracked] = outcomes(model, states, here, node[tracked])
    change[tracked] = stop[here[:, None] + jump] - stop[here, None]
    after[tracked] = row[tracked, None] + jump
    return Moves(row, digit, model.cost[node], chance, change, after)


@inner
def locate(grid: np.ndarray, x: float, cell: int) -> tuple[int, float]:
    """The cell, from `cell` on, that holds `x`, and how far into it. Past the end, more than 1."""
    while cell < len(grid) - 2 and grid[cell + 1] <= x:
        cell += 1
    return cell, max(0.0, (x - grid[cell]) / (grid[cell + 1] - grid[cell]))


@kernel
def _solve(moves: Moves, grid: np.ndarray, excess: np.ndarray, regrets: np.ndarray) -> None:
    """Backward induction. U is convex, so its chords keep the result an upper bound."""
    value, end = np.empty(len(grid)), len(moves.row)
    for move in range(len(moves.row) - 1, -1, -1):
        row = moves.row[move]
        for j in range(len(grid)):
            value[j] = -moves.cost[move]
        for k in range(moves.chance.shape[1]):
            p, change, cell = moves.chance[move, k], moves.change[move, k], 0
            if p > 0:
                later = excess[moves.after[move, k]]
                for j in range(len(grid)):
                    cell, share = locate(grid, grid[j] - change, cell)
                    value[j] += p * (change + later[cell] + share * (later[cell + 1] - later[cell]))
        for j in range(len(grid)):
            excess[row, j] = max(excess[row, j], value[j])
            regrets[move, j] = max(0.0, grid[j]) - value[j]  # small, so that float32 holds it
        if move == 0 or moves.row[move - 1] != row:
            for finished in range(move, end):
                for j in range(len(grid)):
                    regrets[finished, j] += excess[row, j] - max(0.0, grid[j])
            end = move


def solve_branch(outline: Outline, grid: np.ndarray) -> BranchTable:
    """`grid` is of d, and must reach past all that clicks can change s by."""
    moves, rows = _moves(outline), outline.radix.prod()
    excess = np.tile(grid.clip(0), (rows, 1))
    regrets = np.empty((len(moves.row), len(grid)), np.float32)
    _solve(moves, grid, excess, regrets)
    move = np.full((rows, len(outline.radix)), -1)
    move[moves.row, moves.digit] = np.arange(len(moves.row))
    return BranchTable(excess, move, regrets)
