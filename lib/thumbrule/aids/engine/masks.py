"""Predicates evaluated on bit masks: a set of nodes is a row of 64-bit words."""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import chance, weigh_worlds
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.routes import TIE, best_avoiding, best_through

# What a test does. Atoms give masks, and selectors give scores.
FIXED, SHOWS, SHOWS_TWICE, ALL_SEEN, LAST, CLICKS, REACHES, LEADS = range(8)
CONTENDS, COULD_CHANGE, COULD_SHOW = range(8, 11)
RANKED, BEST_ROUTE, PROMISE, UNCERTAINTY, BEST_RELATIVE, WORST_RELATIVE = range(11, 17)

# A predicate is a row of these fields. Tests count from 1, so 0 is none; a minus sign negates.
NEW_TERM, NEGATED, ALL_TIE, SELECTORS, LITERALS, WIDTH = 0, 1, 2, 3, 5, 9
ZERO, ONE = np.uint64(0), np.uint64(1)


class Tests(NamedTuple):
    model: Model
    edges: Edges
    means: np.ndarray  # [node]: what a reader counts it for while it is hidden
    everything: np.ndarray  # [word]
    op: np.ndarray  # [test]
    number: np.ndarray  # [test]
    affects: np.ndarray  # [test, node, word]: the nodes of which this one is the relative
    low: np.ndarray  # [test, node]: the values that pass, or a node's extremes, or its rank
    high: np.ndarray


class View(NamedTuple):
    """One belief state, and what has been worked out about it."""

    state: np.ndarray  # [node]
    worth: np.ndarray
    through: np.ndarray
    onward: np.ndarray  # [node], the start included
    spare: np.ndarray
    posterior: np.ndarray
    last: np.ndarray  # one node, or -1
    clock: np.ndarray  # one count of states viewed
    fresh: np.ndarray  # [test]: the clock when it was computed; [0] is the posterior's
    masks: np.ndarray  # [test, word]
    scores: np.ndarray  # [test, node]
    hidden: np.ndarray  # [word]
    work: np.ndarray  # [4, word]


def new_view(t: Tests) -> View:
    (tests, n), words = t.low.shape, len(t.everything)
    return View(
        state=np.zeros(n),
        worth=np.zeros(n),
        through=np.zeros(n),
        onward=np.zeros(n + 1),
        spare=np.zeros(n + 1),
        posterior=t.model.prior.copy(),
        last=np.zeros(1, dtype=np.int64),
        clock=np.zeros(1, dtype=np.int64),
        fresh=np.zeros(tests, dtype=np.int64),
        masks=np.zeros((tests, words), dtype=np.uint64),
        scores=np.zeros((tests, n)),
        hidden=np.zeros(words, dtype=np.uint64),
        work=np.zeros((4, words), dtype=np.uint64),
    )


def pack(members: np.ndarray) -> np.ndarray:
    """Booleans along the last axis, as words."""
    padded = np.zeros((*members.shape[:-1], -(-members.shape[-1] // 64) * 64), dtype=bool)
    padded[..., : members.shape[-1]] = members
    return np.packbits(padded, axis=-1, bitorder="little").view(np.uint64)


def unpack(masks: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(masks.view(np.uint8), axis=-1, count=count, bitorder="little").view(bool)


@inner
def has(mask: np.ndarray, node: int) -> bool:
    return mask[node >> 6] >> np.uint64(node & 63) & ONE != ZERO


@inner
def _put(mask: np.ndarray, node: int, truth: bool) -> None:
    mask[node >> 6] |= np.uint64(truth) << np.uint64(node & 63)


@inner
def is_empty(mask: np.ndarray) -> bool:
    bits = ZERO
    for word in mask:
        bits |= word
    return bits == ZERO


@inner
def look(t: Tests, v: View) -> float:
    """Take in a new `v.state` and `v.last`. Returns the total of the best-looking route."""
    v.clock[0] += 1
    for word in range(len(v.hidden)):
        v.hidden[word] = 0
    for node in range(len(v.state)):
        hidden = np.isnan(v.state[node])
        v.worth[node] = t.means[node] if hidden else v.state[node]
        _put(v.hidden, node, hidden)
    return best_through(t.edges, v.worth, v.onward, v.through)


@inner
def _update_posterior(t: Tests, v: View) -> None:
    if v.fresh[0] != v.clock[0]:
        v.fresh[0] = v.clock[0]
        weigh_worlds(t.model, v.state, v.posterior)


@inner
def _lead(edges: Edges, v: View) -> float:
    """How far the second-best route is behind: the least loss from one turn off a best route."""
    n, lead = len(v.state), np.inf
    for node in range(n + 1):
        if node == n or v.through[node] >= v.onward[n] - TIE:
            first = second = -np.inf
            for edge in range(edges.first[node], edges.first[node + 1]):
                total = v.onward[edges.child[edge]]
                first, second = max(first, total), max(second, min(first, total))
            if second > -np.inf:
                lead = min(lead, first - second)
    return lead


@inner
def _node_test(t: Tests, v: View, test: int, node: int) -> bool:
    op, best, margin = t.op[test], v.onward[-1], t.number[test]
    if op == CONTENDS:
        return v.through[node] >= best - margin - TIE
    if not np.isnan(v.state[node]):
        return False
    if op == COULD_SHOW:
        possible = False
        _update_posterior(t, v)
        for k in range(t.model.value_count[node]):
            if t.model.values[node, k] >= t.number[test]:
                possible = possible or chance(t.model, v.posterior, node, k) > 0
        return possible
    rest, rival = v.through[node] - v.worth[node], best
    if v.through[node] >= best - TIE:
        rival = best_avoiding(t.edges, v.worth, node, v.spare)
        if rival - (rest + t.low[test, node]) > margin + TIE:
            return True
    return rival >= best - TIE and rest + t.high[test, node] - best > margin + TIE


@inner
def _atom(t: Tests, v: View, test: int) -> None:
    op, out, earlier, holds = t.op[test], v.masks[test], v.work[0], False
    for word in range(len(out)):
        out[word], earlier[word] = t.affects[test, 0, word] if op == FIXED else ZERO, ZERO
    if SHOWS <= op <= LAST:
        for node in range(len(v.state)):
            counts = t.low[test, node] <= v.state[node] <= t.high[test, node]
            if not counts if op == ALL_SEEN else counts and (op != LAST or node == v.last[0]):
                for word in range(len(out)):
                    bits = t.affects[test, node, word]
                    out[word] |= bits & earlier[word] if op == SHOWS_TWICE else bits
                    earlier[word] |= bits
    elif op == CLICKS:
        clicks = 0
        for value in v.state:
            clicks += not np.isnan(value)
        holds = clicks >= t.number[test]
    elif op == REACHES:
        holds = v.onward[-1] >= t.number[test] - TIE
    elif op == LEADS:
        holds = _lead(t.edges, v) > t.number[test] + TIE
    elif op != FIXED:
        for node in range(len(v.state)):
            _put(out, node, _node_test(t, v, test, node))
    if holds or op == ALL_SEEN:
        for word in range(len(out)):
            out[word] ^= t.everything[word]


@inner
def _scores(t: Tests, v: View, test: int) -> None:
    op, model = t.op[test], t.model
    for node in range(len(v.state)):
        score = -np.inf
        if op == RANKED:
            score = t.low[test, node]
        elif op == BEST_ROUTE:
            score = v.through[node]
        elif op == PROMISE:
            score = v.through[node] + (t.high[test, node] - v.worth[node]) * has(v.hidden, node)
        elif op == UNCERTAINTY:
            mean = square = 0.0
            _update_posterior(t, v)
            for k in range(model.value_count[node] * has(v.hidden, node)):
                p, x = chance(model, v.posterior, node, k), model.values[node, k] - t.means[node]
                mean, square = mean + p * x, square + p * x * x
            score = np.sqrt(max(0.0, square - mean * mean))
        v.scores[test, node] = score
    for other in range(len(v.state) * (op >= BEST_RELATIVE)):
        if not has(v.hidden, other):
            signed = v.state[other] if op == BEST_RELATIVE else -v.state[other]
            for node in range(len(v.state)):
                if has(t.affects[test, other], node):
                    v.scores[test, node] = max(v.scores[test, node], signed)


@inner
def _keep_winners(scores: np.ndarray, members: np.ndarray) -> bool:
    """Narrow `members` to those ranked first. Returns whether they all were."""
    top, all_tie = -np.inf, True
    for node in range(len(scores)):
        top = max(top, scores[node] if has(members, node) else -np.inf)
    for node in range(len(scores)):
        loses = has(members, node) & ((scores[node] < top - TIE) | (top == -np.inf))
        members[node >> 6] ^= np.uint64(loses) << np.uint64(node & 63)
        all_tie &= not loses
    return all_tie


@inner
def evaluate(t: Tests, v: View, row: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` with the nodes that a predicate holds of. A condition holds of all or of none."""
    for word in range(len(out)):
        out[word] = t.everything[word]
    for literal in row[LITERALS:]:
        test = abs(literal)
        if test:
            if v.fresh[test] != v.clock[0]:
                v.fresh[test] = v.clock[0]
                _atom(t, v, test)
            for word in range(len(out)):
                out[word] &= v.masks[test, word] if literal > 0 else ~v.masks[test, word]
    all_tie = True
    for test in row[SELECTORS:LITERALS]:
        if test and not is_empty(out):
            if v.fresh[test] != v.clock[0]:
                v.fresh[test] = v.clock[0]
                _scores(t, v, test)
            all_tie = _keep_winners(v.scores[test], out)
    for word in range(len(out)):
        if row[ALL_TIE]:
            out[word] = t.everything[word] if all_tie else ZERO
        if row[NEGATED]:
            out[word] ^= t.everything[word]


@kernel
def evaluate_all(
    t: Tests, v: View, rows: np.ndarray, seen: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """[predicate, state, word]."""
    out = np.empty((len(rows), len(seen), len(t.everything)), dtype=np.uint64)
    for index in range(len(seen)):
        for node in range(len(v.state)):
            v.state[node] = seen[index, node]
        v.last[0] = last[index]
        look(t, v)
        for predicate in range(len(rows)):
            evaluate(t, v, rows[predicate], out[predicate, index])
    return out
