"""What a reader keeps on paper, and the elementary operations that keeping it takes.

After Bettman, Johnson and Payne, each read, comparison, addition and product is one operation. Any
of them can slip: a value is misread, a comparison is reversed, or a term is dropped.

Each call is inlined, so every further call of `total_of` is another copy of `work_out` to compile.
"""

from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.program import Map
from thumbrule.jit import inner
from thumbrule.planning.routes import TIE

OPERATIONS, CLICKS, TAKEN, SLIP_BELOW, DICE = range(5)


class Paper(NamedTuple):
    shown: np.ndarray  # [node]: as the reader read it, or NaN
    adds: np.ndarray  # [node]: its term in a total
    worth: np.ndarray  # [node and branch start]: its own term and those of its signals
    onward: np.ndarray  # the best total from there on
    onto: np.ndarray  # the next node of that best way, or -1
    touched: np.ndarray  # whether anything from there on was seen
    stale: np.ndarray  # [branch]: whether `onward` must be worked out again
    clicks: np.ndarray
    counters: np.ndarray


def new_paper(m: Map, slip_rate: float = 0.0) -> Paper:
    n, size = len(m.branch), len(m.first) - 1
    return Paper(
        shown=np.zeros(n),
        adds=np.zeros(n),
        worth=np.zeros(size),
        onward=np.zeros(size),
        onto=np.zeros(size, dtype=np.int64),
        touched=np.zeros(size, dtype=bool),
        stale=np.ones(size - n, dtype=bool),
        clicks=np.zeros(n, dtype=np.int64),
        counters=np.array([0, 0, -1, slip_rate * 2**31, 1], dtype=np.int64),
    )


@inner
def slips(p: Paper) -> bool:
    """Count one operation, and say whether it goes wrong."""
    p.counters[OPERATIONS] += 1
    if p.counters[SLIP_BELOW] == 0:
        return False
    p.counters[DICE] = p.counters[DICE] * 48271 % (2**31 - 1)
    return bool(p.counters[DICE] < p.counters[SLIP_BELOW])


@inner
def reaches(p: Paper, number: float, sign: float, threshold: float) -> bool:
    """At least the threshold, or at most if `sign` is -1."""
    holds = sign * (number - threshold) >= -TIE * (1 + abs(threshold))
    return holds != slips(p)


@inner
def work_out(m: Map, p: Paper, branch: int) -> float:
    """A branch's best total, from its ends back. Only ways with something seen on them are work."""
    n, previous = len(m.branch), -1
    for node in m.order[m.first_of[branch] : m.first_of[branch + 1]]:
        begin, end = m.first[node], m.first[node + 1]
        repeats = previous >= 0 and end - begin == m.first[previous + 1] - m.first[previous]
        best, touched = -1, False
        for edge in range(begin, end):
            touched |= p.touched[m.child[edge]]
            repeats = repeats and m.child[edge] == m.child[m.first[previous] + edge - begin]
        if repeats:  # as in a full layer: the same fork needs no second thought
            best = p.onto[previous]
        else:
            for child in m.child[begin:end]:
                better = best < 0 or p.onward[child] > p.onward[best] + TIE
                if best >= 0 and (p.touched[child] or p.touched[best]):
                    better = better != slips(p)
                if better:
                    best = child
        term = p.worth[node]
        p.touched[node] = touched or p.touched[node]
        if best >= 0 and term != 0 and p.touched[node] and not m.is_chain[branch] and slips(p):
            term = 0.0
        p.onward[node] = term + (p.onward[best] if best >= 0 else 0.0)
        p.onto[node], previous = best, node
    p.stale[branch] = False
    return float(p.onward[n + branch])


@inner
def total_of(m: Map, p: Paper, branch: int) -> float:
    return work_out(m, p, branch) if p.stale[branch] else float(p.onward[len(m.branch) + branch])


@inner
def change(m: Map, p: Paper, node: int, amount: float) -> None:
    """Add to a node's worth. A branch that is one route keeps a running total."""
    branch = m.branch[node]
    p.worth[m.subject[node]] += amount
    p.onward[len(m.branch) + branch] += amount
    p.stale[branch] |= not m.is_chain[branch]


@inner
def total_through(m: Map, p: Paper, node: int) -> float:
    """Of the best route through a node, or through a signal's subject."""
    branch, subject = m.branch[node], m.subject[node]
    kept, bonus = p.worth[subject], 0.0
    if not m.is_chain[branch]:
        bonus = 1.0  # enough to draw the best route through it
        for other in m.order[m.first_of[branch] : m.first_of[branch + 1]]:
            bonus += 2 * abs(p.worth[other])
        p.worth[subject], p.stale[branch] = kept + bonus, True
    total = total_of(m, p, branch)
    p.worth[subject], p.stale[branch] = kept, not m.is_chain[branch]
    return total - bonus


@inner
def best_branch(m: Map, p: Paper) -> int:
    """The first of equals. The branches with nothing seen take one comparison between them."""
    n, best, top, untouched = len(m.branch), 0, 0.0, 0
    for branch in range(len(m.is_chain)):
        total = total_of(m, p, branch)
        if branch == 0:
            top = total
            continue
        better = total > top + TIE
        untouched += not p.touched[n + branch]
        if p.touched[n + branch] or untouched == 1:
            better = better != slips(p)
        if better:
            best, top = branch, total
    return best


@inner
def lead(m: Map, p: Paper) -> float:
    """How far the next route is behind the best: the least loss from one turn off it."""
    n, best, gap = len(m.branch), best_branch(m, p), np.inf
    for branch in range(len(m.is_chain)):
        if branch != best:
            p.counters[OPERATIONS] += p.touched[n + branch]
            gap = min(gap, p.onward[n + best] - p.onward[n + branch])
    node = n + best
    while node >= 0:
        for child in m.child[m.first[node] : m.first[node + 1]]:
            if child != p.onto[node]:
                p.counters[OPERATIONS] += 1
                gap = min(gap, p.onward[p.onto[node]] - p.onward[child])
        node = p.onto[node]
    return gap
