"""Cards as arrays, for the reader's kernels. Totals are turned so that higher is better."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.board import Board
from thumbrule.aids.cards.checks import concerned
from thumbrule.aids.cards.language import (
    MAX_HINTS,
    MAX_RULES,
    MAX_STEPS,
    Card,
    CardStep,
    Count,
    Hint,
    Measure,
)


class Map(NamedTuple):
    """The graph, branch by branch. Branch b's own start is node n + b."""

    order: np.ndarray  # each branch's nodes after their children, and then its start
    first_of: np.ndarray  # [branch]: where it begins in `order`
    first: np.ndarray  # node i leads to child[first[i]:first[i + 1]], in the order shown
    child: np.ndarray
    branch: np.ndarray  # [node]
    is_chain: np.ndarray  # [branch]: whether it is one route
    subject: np.ndarray  # [node]
    scale: np.ndarray  # [node]: points per unit shown
    rank: np.ndarray  # [node]: in the order shown
    click_limit: int


class StepTable(NamedTuple):
    sequence: np.ndarray  # [step, position]: nodes, and then -1
    list_end: np.ndarray  # [step, position]: where the next list begins
    leader: np.ndarray  # [step]
    skip: np.ndarray  # [step]; infinite if it skips nothing
    rules: np.ndarray  # [step, rule, (action, measure, sign, threshold)]; measure -1 after the last
    tested: np.ndarray  # [step, rule, node]


class Tallies(NamedTuple):
    hidden: np.ndarray  # [tally, node]: what it adds while hidden
    times: np.ndarray  # [tally, node]: what it adds for each unit shown
    hints: np.ndarray  # [tally, hint, (node, sign, threshold)]; node -1 if there is none
    hinted: np.ndarray  # [tally, hint, node]: what it then adds while hidden, or NaN


class Cards(NamedTuple):
    steps: np.ndarray  # [card, step], and then -1
    tally: np.ndarray  # [card]
    uses_totals: np.ndarray
    pick: np.ndarray
    route: np.ndarray  # [card, node]


class Program(NamedTuple):
    map: Map
    steps: StepTable
    tallies: Tallies
    cards: Cards


def _map(board: Board) -> Map:
    graph, n = board.graph, len(board.means)
    branch = np.zeros(n, dtype=np.int64)
    children, orders = [board.in_order(below) for below in graph.children[:-1]], []
    for index, nodes in enumerate(board.branches.values()):
        branch[list(nodes)] = index
        on_routes = [node for node in nodes if graph.on_a_route[node]]
        children.append(tuple(node for node in nodes if graph.is_root[node]))
        orders.append([*sorted(on_routes, key=lambda node: -graph.depth[node]), n + index])
    return Map(
        order=np.concatenate(orders),
        first_of=np.cumsum([0, *map(len, orders)]),
        first=np.cumsum([0, *map(len, children)]),
        child=np.array([node for below in children for node in below], dtype=np.int64),
        branch=branch,
        is_chain=np.array([all(len(children[node]) <= 1 for node in nodes) for nodes in orders]),
        subject=board.model.subject,
        scale=board.scale,
        rank=board.rank,
        click_limit=board.problem.click_limit,
    )


class CardCompiler:
    """Compiles each step and tally once, however many cards use it."""

    def __init__(self, board: Board) -> None:
        self.board, self.map, self.n = board, _map(board), len(board.means)
        self._step, self._tally = cache(self._compile_step), cache(self._compile_tally)

    def _compile_step(self, step: CardStep) -> tuple[object, ...]:
        lists, (sequence, list_end) = (
            self.board.lists(step.lists, step.each),
            np.full((2, self.n + 1), -1),
        )
        done = 0
        for nodes in lists:
            end = done + len(nodes)
            sequence[done:end], list_end[done:end], done = nodes, end, end
        rules, tested = np.full((MAX_RULES, 4), -1.0), np.zeros((MAX_RULES, self.n), dtype=bool)
        for index, rule in enumerate(step.rules_in_turn):
            turn = self.board.sense if rule.measure is Measure.TOTAL else 1
            sign = turn if rule.at_least else -turn
            rules[index] = rule.action, rule.measure, sign, turn * rule.threshold
            tested[index, concerned(self.board, step, rule)] = True
        skip = np.inf if step.skip is None else float(step.skip)
        return sequence, list_end, step.leader, skip, rules, tested

    def _compile_tally(
        self, counts: tuple[Count, ...], hints: tuple[Hint, ...]
    ) -> tuple[object, ...]:
        board, (hidden, times) = self.board, self.board.covered(counts)
        tests, hinted = np.full((MAX_HINTS, 3), -1.0), np.full((MAX_HINTS, self.n), np.nan)
        for index, hint in enumerate(hints):
            tests[index] = board.numbers[hint.node], 1 if hint.at_least else -1, hint.threshold
            nodes = list(board.nodes(hint.names))
            hinted[index, nodes] = board.sense * times[nodes] * hint.hidden
        return board.sense * times * hidden, board.sense * times, tests, hinted

    def __call__(self, cards: Sequence[Card]) -> Program:
        steps: dict[CardStep, int] = {CardStep(()): 0}
        tallies: dict[tuple[tuple[Count, ...], tuple[Hint, ...]], int] = {}
        rows, routes = [], np.zeros((len(cards), self.n), dtype=bool)
        for index, card in enumerate(cards):
            numbers = [steps.setdefault(step, len(steps)) for step in card.steps]
            tally = tallies.setdefault((card.counts, card.hints), len(tallies))
            padding = [-1] * (MAX_STEPS - len(numbers))
            rows.append((numbers + padding, tally, card.uses_totals, int(card.pick)))
            if card.route:
                routes[index, self.board.nodes(card.route)] = True
        return Program(
            self.map,
            StepTable(*map(np.array, zip(*map(self._step, steps)))),
            Tallies(*map(np.array, zip(*(self._tally(*key) for key in tallies)))),
            Cards._make([*map(np.array, zip(*rows)), routes]),
        )
