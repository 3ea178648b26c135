"""Predicates evaluated on bit masks: a set of nodes is a row of 64-bit words."""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.routes import TIE, best_through

# What a test does. Atoms give masks, and selectors give scores.
FIXED, SHOWS, SHOWS_TWICE, ALL_SEEN, LAST, CLICKS, REACHES = range(7)
RANKED, BEST_ROUTE, BEST_RELATIVE, WORST_RELATIVE = range(7, 11)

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
    low: np.ndarray  # [test, node]: the values that pass, or a node's rank
    high: np.ndarray


class View(NamedTuple):
    """One belief state, and what has been worked out about it."""

    state: np.ndarray  # [node]
    worth: np.ndarray
    through: np.ndarray
    onward: np.ndarray  # [node], the start included
    spare: np.ndarray
    last: np.ndarray  # one node, or -1
    clock: np.ndarray  # one count of states viewed
    fresh: np.ndarray  # [test]: the clock when it was computed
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
    return bool(mask[node >> 6] >> np.uint64(node & 63) & ONE != ZERO)


@inner
def _put(mask: np.ndarray, node: int, truth: bool) -> None:
    mask[node >> 6] |= np.uint64(truth) << np.uint64(node & 63)


@inner
def is_empty(mask: np.ndarray) -> bool:
    bits = ZERO
    for word in mask:
        bits |= word
    return bool(bits == ZERO)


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
def _counts(t: Tests, v: View, test: int, node: int) -> bool:
    """Whether a node marks its relatives: by passing the test, or for ALL_SEEN by being hidden."""
    passes = bool(t.low[test, node] <= v.state[node] <= t.high[test, node])
    if t.op[test] == ALL_SEEN:
        return not passes
    if t.op[test] == LAST:
        return passes and bool(node == v.last[0])
    return passes


@inner
def _atom(t: Tests, v: View, test: int) -> None:
    op, out, earlier, holds = t.op[test], v.masks[test], v.work[0], False
    for word in range(len(out)):
        out[word], earlier[word] = t.affects[test, 0, word] if op == FIXED else ZERO, ZERO
    if SHOWS <= op <= LAST:
        for node in range(len(v.state)):
            if _counts(t, v, test, node):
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
    if holds or op == ALL_SEEN:
        for word in range(len(out)):
            out[word] ^= t.everything[word]


@inner
def _scores(t: Tests, v: View, test: int) -> None:
    op = t.op[test]
    if op < BEST_RELATIVE:
        for node in range(len(v.state)):
            v.scores[test, node] = t.low[test, node] if op == RANKED else v.through[node]
        return
    for node in range(len(v.state)):
        v.scores[test, node] = -np.inf
    for other in range(len(v.state)):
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
