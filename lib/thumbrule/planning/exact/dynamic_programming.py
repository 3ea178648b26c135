"""Depth-first dynamic programming over belief states, with branch and bound."""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel, step
from thumbrule.planning.beliefs import chance, weigh_worlds
from thumbrule.planning.exact.bounds import GRID, Bounds, click_bounds
from thumbrule.planning.exact.reduction import Routes, Scratch, reduce_state
from thumbrule.planning.model import Model


class Memo(NamedTuple):
    """An open-addressed table from a state's key to its gain: its value less the stop reward."""

    keys: np.ndarray  # [slot, 2]
    gains: np.ndarray  # [slot]; NaN where empty
    counters: np.ndarray  # states stored, work done


def new_memo(slots: int) -> Memo:
    return Memo(np.zeros((slots, 2), np.uint64), np.full(slots, np.nan), np.zeros(2, np.int64))


@inner
def _slot(memo: Memo, first: np.uint64, second: np.uint64) -> int:
    mask = len(memo.gains) - 1
    slot = np.int64(first >> np.uint64(1)) & mask
    while not np.isnan(memo.gains[slot]):
        if memo.keys[slot, 0] == first and memo.keys[slot, 1] == second:
            break
        slot = (slot + 1) & mask
    return int(slot)


@inner
def _store(memo: Memo, first: np.uint64, second: np.uint64, gain: float) -> None:
    slot = _slot(memo, first, second)
    memo.keys[slot, 0], memo.keys[slot, 1], memo.gains[slot] = first, second, gain
    memo.counters[0] += 1


@kernel
def copy_memo(old: Memo, new: Memo) -> None:
    for slot in range(len(old.gains)):
        if not np.isnan(old.gains[slot]):
            _store(new, old.keys[slot, 0], old.keys[slot, 1], old.gains[slot])
    new.counters[1] = old.counters[1]


class Stack(NamedTuple):
    """One frame per click made. Numba can't cache a recursive function, hence this."""

    posterior: np.ndarray  # [frame, group, world]
    live: np.ndarray  # [frame, route]
    limit: np.ndarray  # [frame, node]: a bound on each untried click's value, else -inf
    key: np.ndarray  # [frame, 2]
    live_count: np.ndarray  # [frame]
    node: np.ndarray  # the click being tried, or -1
    outcome: np.ndarray  # the index of its value being tried
    chance: np.ndarray  # that value's probability
    sum: np.ndarray  # the click's value so far
    stop: np.ndarray
    best: np.ndarray
    state: np.ndarray  # [node], shared by all frames
    part_rows: np.ndarray  # working space for click_bounds
    others: np.ndarray


def new_stack(model: Model, routes: Routes, frames: int) -> Stack:
    route_count, n = routes.passes.shape
    return Stack(
        posterior=np.zeros((frames, *model.prior.shape)),
        live=np.zeros((frames, route_count), dtype=np.int64),
        limit=np.zeros((frames, n)),
        key=np.zeros((frames, 2), dtype=np.uint64),
        live_count=np.zeros(frames, dtype=np.int64),
        node=np.zeros(frames, dtype=np.int64),
        outcome=np.zeros(frames, dtype=np.int64),
        chance=np.zeros(frames),
        sum=np.zeros(frames),
        stop=np.zeros(frames),
        best=np.zeros(frames),
        state=np.zeros(n),
        part_rows=np.zeros(n, dtype=np.int64),
        others=np.zeros(GRID),
    )


@inner
def _descend(model: Model, t: Stack, frame: int) -> bool:
    """Reveal the next outcome of the most promising click. False when no click can improve."""
    while True:
        node = t.node[frame]
        if node < 0:
            node = 0
            for other in range(len(t.state)):
                node = other if t.limit[frame, other] > t.limit[frame, node] else node
            if t.limit[frame, node] <= t.best[frame]:
                return False
            t.limit[frame, node], t.node[frame], t.outcome[frame] = -np.inf, node, -1
            t.sum[frame] = -model.cost[node]
        t.outcome[frame] += 1
        k = t.outcome[frame]
        if k == model.value_count[node]:
            t.state[node], t.node[frame] = np.nan, -1
            return True
        t.chance[frame] = chance(model, t.posterior[frame], node, k)
        if t.chance[frame] > 0:
            break
    t.state[node] = model.values[node, k]
    if model.link.size:
        weigh_worlds(model, t.state, t.posterior[frame + 1])
    else:  # groups are independent, and only the node's own changes
        for group in range(len(model.prior)):
            for world in range(model.world_count[group]):
                p = t.posterior[frame, group, world]
                if group == model.group[node]:
                    p = p * model.pmf[node, world, k] / t.chance[frame]
                t.posterior[frame + 1, group, world] = p
    for index in range(t.live_count[frame]):
        t.live[frame + 1, index] = t.live[frame, index]
    t.live_count[frame + 1] = t.live_count[frame]
    return True


@step
def solve_states(
    model: Model,
    routes: Routes,
    bounds: Bounds,
    click_limit: int,
    seen: np.ndarray,
    values: np.ndarray,
    memo: Memo,
    t: Stack,
    s: Scratch,
    max_work: int,
) -> int:
    """Fill in each state's optimal value. Returns how many, fewer if memo or work ran out."""
    part_rows = t.part_rows[: len(bounds.first_row)]
    beliefs_work = model.prior.size + 2 * model.link.size
    for row in range(len(seen)):
        clicks_left, frame, entering = click_limit, 0, True
        for node in range(len(t.state)):
            t.state[node] = seen[row, node]
            clicks_left -= not np.isnan(seen[row, node])
        weigh_worlds(model, t.state, t.posterior[0])
        t.live_count[0] = len(routes.nodes)
        for route in range(len(routes.nodes)):
            t.live[0, route] = route
        while frame >= 0:
            value = np.nan
            if entering:
                memo.counters[1] += (
                    40 + 2 * len(t.state) + t.live_count[frame] ** 2 // 8 + beliefs_work
                )
                if 2 * memo.counters[0] > len(memo.gains) or memo.counters[1] > max_work:
                    return row
                posterior, limit, left = t.posterior[frame], t.limit[frame], clicks_left - frame
                t.live_count[frame], stop = reduce_state(
                    model,
                    routes,
                    t.state,
                    posterior,
                    t.live[frame],
                    t.live_count[frame],
                    left,
                    s,
                    limit,
                )
                value = stop
                if t.live_count[frame] > 1 and left > 0:
                    value += memo.gains[_slot(memo, s.key[0], s.key[1])]
                if np.isnan(value):
                    click_bounds(model, bounds, t.state, posterior, part_rows, t.others, limit)
                    t.key[frame, 0], t.key[frame, 1] = s.key[0], s.key[1]
                    t.stop[frame], t.best[frame], t.node[frame] = stop, stop, -1
            if np.isnan(value):
                going = _descend(model, t, frame)
                entering = going and t.node[frame] >= 0
                if entering:
                    frame += 1
                elif going:  # all of a click's outcomes are in
                    t.best[frame] = max(t.best[frame], t.sum[frame])
                if going:
                    continue
                value = t.best[frame]
                _store(memo, t.key[frame, 0], t.key[frame, 1], value - t.stop[frame])
            frame, entering = frame - 1, False
            if frame >= 0:
                t.sum[frame] += t.chance[frame] * value
            else:
                values[row] = value
    return len(seen)


@kernel
def all_click_bounds(
    model: Model, bounds: Bounds, seen: np.ndarray, t: Stack, limits: np.ndarray
) -> None:
    part_rows = t.part_rows[: len(bounds.first_row)]
    for row in range(len(seen)):
        weigh_worlds(model, seen[row], t.posterior[0])
        click_bounds(model, bounds, seen[row], t.posterior[0], part_rows, t.others, limits[row])
