"""The one interpreter of cards. It serves the search, the scores and `allowed_clicks`."""

from typing import NamedTuple

import numpy as np

from thumbrule import jit
from thumbrule.aids.cards.language import Action, Measure, Pick
from thumbrule.aids.cards.paper_work import (
    CLICKS,
    OPERATIONS,
    TAKEN,
    Paper,
    best_branch,
    change,
    lead,
    new_paper,
    reaches,
    slips,
    total_through,
)
from thumbrule.aids.cards.program import Map, Program
from thumbrule.jit import inner

TAKE, STOP, NEXT_STEP, NEXT_LIST = map(int, Action)
VALUE, TOTAL, LEAD, NOTHING = map(int, Measure)
BY_TOTAL, BY_VALUE, FIXED = map(int, Pick)
GO_ON = 4


@inner
def _begin(g: Program, card: int, p: Paper) -> None:
    m, tally = g.map, g.cards.tally[card]
    for node in range(len(p.worth)):
        p.worth[node], p.touched[node] = 0.0, False
    for node in range(len(p.shown)):
        p.shown[node], p.adds[node] = np.nan, g.tallies.hidden[tally, node]
        p.worth[m.subject[node]] += p.adds[node]
    for branch in range(len(p.stale)):
        p.stale[branch] = True
    p.counters[CLICKS] = 0


@inner
def _set_term(m: Map, p: Paper, node: int, term: float, operations: int) -> None:
    dropped = False
    for _ in range(operations):
        dropped |= slips(p)
    if not dropped:
        change(m, p, node, term - p.adds[node])
        p.adds[node] = term


@inner
def _look(g: Program, card: int, p: Paper, node: int, value: float, misread: float) -> None:
    m, t, tally = g.map, g.tallies, g.cards.tally[card]
    p.shown[node] = (misread if slips(p) else value) / m.scale[node]
    p.clicks[p.counters[CLICKS]] = node
    p.counters[CLICKS] += 1
    if not g.cards.uses_totals[card]:
        return
    p.touched[m.subject[node]] = p.touched[len(p.shown) + m.branch[node]] = True
    times = t.times[tally, node]
    if times != 0:  # note it or add it; take off what it counted as; multiply
        operations = 1 + int(p.adds[node] != 0) + int(abs(times) != 1)
        _set_term(m, p, node, times * p.shown[node], operations)
    for hint in range(t.hints.shape[1]):
        trigger, sign, threshold = t.hints[tally, hint]
        if trigger == node and reaches(p, p.shown[node], sign, threshold):
            for other in range(len(p.shown)):
                if np.isnan(p.shown[other]) and not np.isnan(t.hinted[tally, hint, other]):
                    _set_term(m, p, other, t.hinted[tally, hint, other], 1)


@inner
def _test(g: Program, step: int, p: Paper, node: int) -> int:
    """The action of the first rule that holds. Before a step's first look, `node` is -1."""
    for rule in range(g.steps.rules.shape[1]):
        action, measure, sign, threshold = g.steps.rules[step, rule]
        if measure == LEAD:
            holds = reaches(p, lead(g.map, p), sign, threshold)
        elif measure < 0 or node < 0 or not g.steps.tested[step, rule, node]:
            holds = False
        elif measure == VALUE:
            holds = reaches(p, p.shown[node], sign, threshold)
        else:
            holds = measure == NOTHING or reaches(p, total_through(g.map, p, node), sign, threshold)
        if holds:
            return int(action)
    return GO_ON


@inner
def _on_best_route(g: Program, step: int, p: Paper) -> int:
    """The first position of a step whose node is hidden and on the best route, or its end."""
    m, sequence, best, position = g.map, g.steps.sequence[step], best_branch(g.map, p), 0
    while sequence[position] >= 0:
        node = sequence[position]
        if np.isnan(p.shown[node]) and m.branch[node] == best:
            stop = len(p.shown) + best
            while stop >= 0 and stop != m.subject[node]:
                stop = p.onto[stop]
            if stop >= 0:
                break
        position += 1
    return position


@inner
def _in_order(g: Program, step: int, p: Paper, position: int) -> int:
    """The first position from this one on whose node is hidden and not skipped, or the end."""
    m, margin, top = g.map, g.steps.skip[step], np.nan
    while g.steps.sequence[step, position] >= 0:
        node = g.steps.sequence[step, position]
        if np.isnan(p.shown[node]):
            if margin == np.inf:
                break
            if np.isnan(top):
                top = p.onward[len(p.shown) + best_branch(m, p)]
            if reaches(p, total_through(m, p, node), 1.0, top - margin):
                break
        position += 1
    return position


@inner
def _best_value_seen(m: Map, p: Paper) -> int:
    best = p.clicks[0]
    for node in p.clicks[1 : p.counters[CLICKS]]:
        gap = (p.shown[node] - p.shown[best]) * m.scale[node]
        if (gap > 0 or (gap == 0 and m.rank[node] < m.rank[best])) != slips(p):
            best = node
    return int(best)


@inner
def _choose(g: Program, card: int, p: Paper, route: np.ndarray) -> None:
    m, n, taken = g.map, len(route), p.counters[TAKEN]
    for node in range(n):
        route[node] = taken < 0 and g.cards.route[card, node]
    if taken < 0 and g.cards.pick[card] == FIXED:
        return
    if taken < 0 and g.cards.pick[card] == BY_VALUE and p.counters[CLICKS]:
        taken = _best_value_seen(m, p)
    if taken < 0:
        node = p.onto[n + best_branch(m, p)]
    else:  # it lies on one route, which takes no work to find
        for other in range(len(p.touched)):
            p.touched[other] = False
        total_through(m, p, taken)
        node = p.onto[n + m.branch[taken]]
    while node >= 0:
        route[node], node = True, p.onto[node]


@inner
def _follow(g: Program, card: int, p: Paper, board: np.ndarray, decoy: np.ndarray) -> int:
    """Play a card until it asks for a node that is NaN on `board`, and return that node.

    A finished card returns the number of nodes. A misread value is taken from `decoy`.
    """
    _begin(g, card, p)
    action, node, wanted = GO_ON, -1, len(board)
    for step in g.cards.steps[card]:
        if step < 0 or action <= STOP:
            break
        node, position = -1, -1
        while True:
            action = _test(g, step, p, node)
            if action <= NEXT_STEP or p.counters[CLICKS] >= g.map.click_limit:
                break
            skips = action == NEXT_LIST and node >= 0
            position = g.steps.list_end[step, position] if skips else position + 1
            if g.steps.leader[step]:
                position = _on_best_route(g, step, p)
            else:
                position = _in_order(g, step, p, position)
            node = g.steps.sequence[step, position]
            if node < 0:
                break
            if np.isnan(board[node]):
                action, wanted = STOP, node
                break
            _look(g, card, p, node, board[node], decoy[node])
    p.counters[TAKEN] = node if action == TAKE else -1
    return wanted


class Rounds(NamedTuple):
    """What each card does on each board."""

    wanted: np.ndarray  # [card, board]: the node to click next, or the number of nodes to stop
    click_count: np.ndarray  # [card, board]
    clicks: np.ndarray  # [card, board, turn], as far as `click_count`
    routes: np.ndarray  # [card, board, node]
    operations: np.ndarray  # [card], summed over the boards


@jit.step
def _read(
    g: Program,
    cards: np.ndarray,
    p: Paper,
    boards: np.ndarray,
    decoys: np.ndarray,
    own_looks: bool,
    out: Rounds,
) -> None:
    for index in range(len(cards)):
        card, p.counters[OPERATIONS] = cards[index], 0
        for row in range(len(boards)):
            board = boards[row]
            out.wanted[index, row] = _follow(g, card, p, board, decoys[row])
            if own_looks:
                for node in range(len(board)):
                    if np.isnan(p.shown[node]) and not np.isnan(board[node]):
                        _look(g, card, p, node, board[node], board[node])
            _choose(g, card, p, out.routes[index, row])
            out.click_count[index, row] = p.counters[CLICKS]
            for turn in range(p.counters[CLICKS]):
                out.clicks[index, row, turn] = p.clicks[turn]
        out.operations[index] = p.counters[OPERATIONS]


def _new_rounds(cards: int, boards: int, n: int) -> Rounds:
    return Rounds(
        wanted=np.empty((cards, boards), np.int64),
        click_count=np.empty((cards, boards), np.int64),
        clicks=np.empty((cards, boards, n), np.int16),
        routes=np.empty((cards, boards, n), bool),
        operations=np.empty(cards, np.int64),
    )


def next_moves(g: Program, seen: np.ndarray) -> Rounds:
    """Every card in every state. Looks that a card didn't ask for count for its choice."""
    cards, seen = np.arange(len(g.cards.pick)), np.ascontiguousarray(seen)
    rounds = _new_rounds(len(cards), *seen.shape)
    _read(g, cards, new_paper(g.map), seen, seen, True, rounds)
    return rounds


def whole_rounds(
    g: Program, cards: np.ndarray, p: Paper, boards: np.ndarray, decoys: np.ndarray
) -> Rounds:
    """Some of the cards on boards with every value. A misread value is taken from `decoys`."""
    rounds = _new_rounds(len(cards), *boards.shape)
    _read(g, cards, p, boards, decoys, False, rounds)
    return rounds
