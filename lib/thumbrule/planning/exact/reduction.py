"""What still matters in a belief state, so that the exact solver can merge and prune.

The future depends only on the routes that can still win, each as its hidden nodes and the sum of
its seen values relative to the others, and on the posterior of the groups on those routes. Keying
states on that merges seen values into sums and maxima on any graph. Keys are 128-bit hashes, so
the chance that any two of ten million states collide is below 1e-24.
"""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner
from thumbrule.planning.distinct import mix
from thumbrule.planning.model import Model, most_gains, root_groups
from thumbrule.planning.problem import Problem
from thumbrule.planning.symmetry import independent_parts, node_classes

KEY_DIGITS = 1e11
UNSET, IN_DOUBT = -1, -2


class Routes(NamedTuple):
    nodes: np.ndarray  # [route, position]
    length: np.ndarray  # [route]
    passes: np.ndarray  # [route, node]
    low: np.ndarray  # [node, world]: the extremes of a node's worth
    high: np.ndarray
    kind: np.ndarray  # [node, world]: the first world in which the node has the same distribution
    tag: np.ndarray  # [node]: random bits, the same for interchangeable nodes
    part: np.ndarray  # [node]
    root: np.ndarray  # [node]: the group, or the parent of groups, that its value tells about
    resolution: float


class Scratch(NamedTuple):
    """One state's working values."""

    worth: np.ndarray  # [node]
    low: np.ndarray
    high: np.ndarray
    uses: np.ndarray  # [node]: how many live routes pass it
    route_low: np.ndarray  # [route]
    route_high: np.ndarray
    route_worth: np.ndarray
    pivotal: np.ndarray  # [node]: whether its hidden value can decide between routes
    kind: np.ndarray  # [node]: its kind if that is certain, else IN_DOUBT
    at_stake: np.ndarray  # [group]: whether a pivotal node's kind is in doubt
    belief: np.ndarray  # [group]: a hash of its posterior
    part_keys: np.ndarray  # [part, 2]
    key: np.ndarray  # two words


def settled_nodes(model: Model) -> np.ndarray:
    """A node that teaches nothing, and that can never repay a click, is as good as its mean."""
    return np.asarray((model.world_count[model.group] == 1) & (most_gains(model) <= model.cost))


def build_routes(problem: Problem) -> Routes:
    model, routes, n = problem.model, list(problem.graph.routes()), len(problem.nodes)
    nodes = np.full((len(routes), max(map(len, routes))), -1)
    passes = np.zeros((len(routes), n), dtype=bool)
    for index, route in enumerate(routes):
        nodes[index, : len(route)] = route
        passes[index, list(route)] = True
    values = model.values[:, None]
    low = np.where(model.pmf > 0, values, np.inf).min(axis=2)
    high = np.where(model.pmf > 0, values, -np.inf).max(axis=2)
    settled = settled_nodes(model)
    low[settled], high[settled] = model.mean[settled], model.mean[settled]
    kind = np.zeros(low.shape, dtype=np.int64)
    for node in range(n):
        first: dict[bytes, int] = {}
        kind[node] = [first.setdefault(row.tobytes(), w) for w, row in enumerate(model.pmf[node])]
    part = independent_parts(problem)
    tags = np.random.default_rng(0).integers(2**64, size=2 * n, dtype=np.uint64)
    tag = tags[node_classes(problem, part)]
    resolution = KEY_DIGITS / (np.abs(values).max() or 1.0)
    lengths, root = passes.sum(axis=1), root_groups(model)
    return Routes(nodes, lengths, passes, low, high, kind, tag, part, root, resolution)


def new_scratch(model: Model, routes: Routes) -> Scratch:
    (route_count, n), groups = routes.passes.shape, len(model.prior)
    return Scratch(
        worth=np.zeros(n),
        low=np.zeros(n),
        high=np.zeros(n),
        uses=np.zeros(n, dtype=np.int64),
        route_low=np.zeros(route_count),
        route_high=np.zeros(route_count),
        route_worth=np.zeros(route_count),
        pivotal=np.zeros(n, dtype=bool),
        kind=np.zeros(n, dtype=np.int64),
        at_stake=np.zeros(groups, dtype=bool),
        belief=np.zeros(groups, dtype=np.uint64),
        part_keys=np.zeros((routes.part.max() + 1, 2), dtype=np.uint64),
        key=np.zeros(2, dtype=np.uint64),
    )


@inner
def _node_ranges(
    model: Model, routes: Routes, state: np.ndarray, posterior: np.ndarray, s: Scratch
) -> None:
    for node in range(len(state)):
        worth = low = high = state[node]
        kind = UNSET
        if np.isnan(worth):
            group, worth, low, high = model.group[node], 0.0, np.inf, -np.inf
            for world in range(model.world_count[group]):
                if posterior[group, world] > 0:
                    worth += posterior[group, world] * model.mean[node, world]
                    low = min(low, routes.low[node, world])
                    high = max(high, routes.high[node, world])
                    same = (kind == UNSET) | (kind == routes.kind[node, world])
                    kind = routes.kind[node, world] if same else IN_DOUBT
        s.worth[node], s.low[node], s.high[node] = worth, low, high
        s.kind[node], s.uses[node] = kind, 0


@inner
def _drop_beaten(routes: Routes, live: np.ndarray, count: int, s: Scratch) -> int:
    """Remove from `live[:count]` each route that another matches or beats whatever is hidden."""
    for index in range(count):
        route, worth, low, high = live[index], 0.0, 0.0, 0.0
        for node in routes.nodes[route, : routes.length[route]]:
            worth, low, high = worth + s.worth[node], low + s.low[node], high + s.high[node]
        s.route_worth[route], s.route_low[route], s.route_high[route] = worth, low, high
    for index in range(count - 1, -1, -1):
        route = live[index]
        for other in range(count):
            rival = live[other]
            ahead = (s.route_low[route] > s.route_low[rival]) | (
                s.route_high[route] > s.route_high[rival]
            )
            if ahead | (rival == route):
                continue
            lead = s.route_high[route] - s.route_low[rival]
            for node in routes.nodes[route, : routes.length[route]]:
                lead -= routes.passes[rival, node] * (s.high[node] - s.low[node])
            if lead * routes.resolution <= 0.01:
                count -= 1
                live[index] = live[count]
                break
    return count


@inner
def _absorb(key: np.ndarray, tag: np.uint64, bits: np.uint64) -> None:
    """Add a (tag, bits) pair to the 128-bit key of a set of pairs."""
    key[0] += mix(tag ^ mix(bits + np.uint64(0x9E3779B97F4A7C15)))
    key[1] += mix(mix(tag + np.uint64(0xD1B54A32D192ED03)) + bits)


@inner
def _mark_useful(routes: Routes, count: int, s: Scratch, limit: np.ndarray) -> int:
    """A click can help if its node is pivotal, or if it tells about a pivotal node's kind."""
    for group in range(len(s.at_stake)):
        s.at_stake[group] = False
    for node in range(len(limit)):
        s.pivotal[node] = (s.low[node] < s.high[node]) & (s.uses[node] > 0) & (s.uses[node] < count)
        s.at_stake[routes.root[node]] |= s.pivotal[node] & (s.kind[node] == IN_DOUBT)
    total = 0
    for node in range(len(limit)):
        tells = (s.kind[node] == IN_DOUBT) & s.at_stake[routes.root[node]]
        limit[node] = np.inf if s.pivotal[node] | tells else -np.inf
        total += limit[node] > 0
    return total


@inner
def _absorb_beliefs(
    model: Model, routes: Routes, posterior: np.ndarray, s: Scratch, limit: np.ndarray
) -> None:
    for group in range(len(posterior)):
        s.belief[group] = 0
        parent = model.parent[group]
        if s.at_stake[parent or group]:
            for world in range(model.world_count[group]):
                digits = np.uint64(posterior[group, world] * KEY_DIGITS * 100 + 0.5)
                s.belief[group] += mix(digits << np.uint64(20) | np.uint64(world))
            if parent:  # the two marginals fix the joint posterior
                s.belief[group] += mix(s.belief[parent])
    for node in range(len(limit)):
        group = model.group[node]
        if limit[node] > 0 and model.world_count[group] > 1:
            belief = s.belief[group] if s.kind[node] == IN_DOUBT else np.uint64(s.kind[node])
            _absorb(s.part_keys[routes.part[node]], ~routes.tag[node], belief)


@inner
def reduce_state(
    model: Model,
    routes: Routes,
    state: np.ndarray,
    posterior: np.ndarray,
    live: np.ndarray,
    count: int,
    clicks_left: int,
    s: Scratch,
    limit: np.ndarray,
) -> tuple[int, float]:
    """Narrow `live[:count]`, set `s.key`, and set `limit` to +inf for clicks that may be useful.

    Returns the new count and the reward for stopping.
    """
    _node_ranges(model, routes, state, posterior, s)
    count = _drop_beaten(routes, live, count, s)
    stop = -np.inf
    for route in live[:count]:
        stop = max(stop, s.route_worth[route])
        for node in routes.nodes[route, : routes.length[route]]:
            s.uses[node] += 1
    useful = _mark_useful(routes, count, s, limit)
    for part in range(len(s.part_keys)):
        s.part_keys[part, 0] = s.part_keys[part, 1] = 0
    for route in live[:count]:
        tag = np.uint64(0)
        for node in routes.nodes[route, : routes.length[route]]:
            tag += routes.tag[node] * np.uint64(s.pivotal[node])
        behind = np.uint64((stop - s.route_worth[route]) * routes.resolution + 0.5)
        _absorb(s.part_keys[routes.part[routes.nodes[route, 0]]], tag, behind)
    _absorb_beliefs(model, routes, posterior, s, limit)
    for node in range(len(limit)):
        if model.cost[node] == np.inf:
            limit[node] = -np.inf
    # A sum forgets the order of the parts, which is what merges symmetric states.
    s.key[0] = s.key[1] = mix(np.uint64(min(useful, clicks_left)))
    for part in range(len(s.part_keys)):
        s.key[0] += mix(s.part_keys[part, 0])
        s.key[1] += mix(s.part_keys[part, 1])
    return count, stop
