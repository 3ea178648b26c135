"""The one interpreter of procedural formulas."""

from typing import NamedTuple

import numpy as np

from thumbrule.aids.engine.masks import NEW_TERM, ZERO, Tests, View, evaluate, has, is_empty, look
from thumbrule.jit import inner, kernel
from thumbrule.planning.routes import TIE, best_avoiding, next_on_best_route

UNLESS, UNTIL, ALLOW, END, ONCE = range(5)
STOPPED = -1


class Steps(NamedTuple):
    """Compiled steps. A procedure is a row: its length, its loop target or -1, then its steps."""

    rows: np.ndarray  # [predicate, field]
    spans: np.ndarray  # [step, 5]: the first row of each of its three DNFs, their end, and ONCE


@inner
def _holds(t: Tests, v: View, rows: np.ndarray) -> bool:
    """Leave in `v.work[3]` the hidden nodes that a DNF holds of. Returns whether there are any."""
    one, term, result = v.work[1], v.work[2], v.work[3]
    for word in range(len(result)):
        result[word] = term[word] = ZERO
    for row in rows:
        if row[NEW_TERM]:
            for word in range(len(result)):
                result[word] |= term[word]
                term[word] = v.hidden[word]
        evaluate(t, v, row, one)
        for word in range(len(result)):
            term[word] &= one[word]
    for word in range(len(result)):
        result[word] |= term[word]
    return not is_empty(result)


@inner
def decide(t: Tests, v: View, steps: Steps, procedure: np.ndarray, position: int) -> int:
    """Leave the nodes allowed in `v.work[3]`. Returns the position after the click, or STOPPED."""
    length, loop = procedure[0], procedure[1]
    for _ in range(0 if position == STOPPED else 2 * length):
        if position == length:
            if loop < 0:
                break
            position = loop
        span = steps.spans[procedure[2 + position]]
        role = UNLESS
        while role < END and not _holds(t, v, steps.rows[span[role] : span[role + 1]]):
            role += 1
        if role == UNLESS:
            break
        if role == ALLOW:
            return int(position + span[ONCE])
        position += 1
    return STOPPED


@kernel
def decide_all(
    t: Tests,
    v: View,
    steps: Steps,
    procedure: np.ndarray,
    seen: np.ndarray,
    last: np.ndarray,
    positions: np.ndarray,
) -> np.ndarray:
    """[state, action]: what is allowed. Advances `positions`."""
    n = seen.shape[1]
    allowed = np.empty((len(seen), n + 1), dtype=np.bool_)
    for index in range(len(seen)):
        for node in range(n):
            v.state[node] = seen[index, node]
        v.last[0] = last[index]
        look(t, v)
        positions[index] = decide(t, v, steps, procedure, positions[index])
        allowed[index, n] = positions[index] == STOPPED
        for node in range(n):
            allowed[index, node] = has(v.work[3], node) and not allowed[index, n]
    return allowed


class Trials(NamedTuple):
    """Episodes that every candidate meets."""

    boards: np.ndarray  # [episode, node]
    worlds: np.ndarray  # [episode, group]
    clocks: np.ndarray  # [episode, node]: exponential waiting times


@inner
def _pick(allowed: np.ndarray, clocks: np.ndarray) -> int:
    """The allowed node whose clock runs out first: uniform, yet alike in similar procedures."""
    chosen, wait = 0, np.inf
    for node in range(len(clocks)):
        if has(allowed, node) and clocks[node] < wait:
            chosen, wait = node, clocks[node]
    for node in range(len(clocks)):
        if has(allowed, node):
            clocks[node] -= wait
    return chosen


@inner
def _best_after(t: Tests, v: View, node: int, world: int) -> float:
    """The expected total of the best-looking route once `node` is seen."""
    rival, total = v.onward[-1], 0.0
    if v.through[node] >= rival - TIE:
        rival = best_avoiding(t.edges, v.worth, node, v.spare)
    for k in range(t.model.value_count[node]):
        through = v.through[node] - v.worth[node] + t.model.values[node, k]
        total += t.model.pmf[node, world, k] * max(through, rival)
    return total


@kernel
def try_out(
    t: Tests,
    v: View,
    steps: Steps,
    procedures: np.ndarray,
    trials: Trials,
    click_limit: int,
) -> np.ndarray:
    """[procedure, episode] returns.

    Each click's luck, which averages zero, is taken off, so that the returns vary far less.
    """
    episodes, n = trials.boards.shape
    returns, clocks = np.empty((len(procedures), episodes)), np.empty(n)
    for index in range(len(procedures)):
        for episode in range(episodes):
            for node in range(n):
                v.state[node], clocks[node] = np.nan, trials.clocks[episode, node]
            v.last[0], position, total = -1, 0, 0.0
            look(t, v)
            for _ in range(click_limit):
                position = decide(t, v, steps, procedures[index], position)
                if position == STOPPED:
                    break
                node = v.last[0] = _pick(v.work[3], clocks)
                expected = _best_after(t, v, node, trials.worlds[episode, t.model.group[node]])
                v.state[node] = trials.boards[episode, node]
                total += expected - look(t, v) - t.model.cost[node]
            node = next_on_best_route(t.edges, v.onward, n)
            while node >= 0:
                mean = t.model.mean[node, trials.worlds[episode, t.model.group[node]]]
                total += mean if np.isnan(v.state[node]) else v.state[node]
                node = next_on_best_route(t.edges, v.onward, node)
            returns[index, episode] = total
    return returns
