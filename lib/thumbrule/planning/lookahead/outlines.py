"""How much of each branch fits in a table, and which worlds get tables of their own."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod

import numpy as np

from thumbrule.planning.graph import Graph
from thumbrule.planning.lookahead.branch_table import Outline
from thumbrule.planning.lookahead.simpler_models import coarsened
from thumbrule.planning.model import Model, most_gains, prior_chances, prior_moments, root_groups

MAX_TOLD_WORLDS = 16
COARSE_BINS = 15, 9, 6


def linking_groups(model: Model, branch: np.ndarray) -> tuple[list[int], bool]:
    """The groups that span branches, as many as can be multiplied out, and whether that is all."""
    root, spread = root_groups(model), prior_moments(model)[1]
    linking = [g for g in np.unique(root[root > 0]).tolist() if np.ptp(branch[root == g]) > 0]
    told: list[int] = []
    for group in sorted(linking, key=lambda g: -spread[root == g].max()):
        if prod(model.world_count[[*told, group]].tolist()) <= MAX_TOLD_WORLDS:
            told.append(group)
    return told, len(told) == len(linking)


def _queues(model: Model, nodes: np.ndarray) -> list[list[int]]:
    """Equal nodes in a queue, and the queues by what they can gain for their cost, most first."""
    chances, (mean, spread) = prior_chances(model), prior_moments(model)
    equal = defaultdict(list)
    for node in sorted(nodes.tolist(), key=lambda n: -spread[n] / (model.cost[n] + 1e-300)):
        deviations = (model.values[node] - mean[node])[chances[node] > 0]
        equal[model.cost[node], deviations.tobytes(), chances[node].tobytes()].append(node)
    return list(equal.values())


def outlines(model: Model, graph: Graph) -> Iterator[Outline]:
    """Ever smaller ways to tabulate a branch. The first loses nothing."""
    root, counts = root_groups(model), np.array(graph.route_counts)
    in_doubt = (model.prior[root] > 0).sum(axis=1) > 1
    teaches = in_doubt & (np.bincount(root)[root] > 1)
    signalled = np.bincount(model.subject)[model.subject] > 1
    must_track = (counts[:-1] != counts[-1]) | signalled
    useful = (model.cost < np.inf) & (teaches | signalled | (most_gains(model) > model.cost))

    def outline(planned: Model, track: np.ndarray, lossless: bool) -> Outline:
        queues = _queues(model, np.flatnonzero(useful & ~track))
        return Outline(planned, graph, np.flatnonzero(useful & track), queues, lossless)

    track = must_track | teaches
    yield outline(model, track, True)
    for bins in COARSE_BINS if track.any() else ():
        yield outline(coarsened(model, np.flatnonzero(track), bins), track, False)
    last = outline(coarsened(model, np.flatnonzero(must_track), COARSE_BINS[-1]), must_track, False)
    yield last
    while len(last.queues) > 1:
        *first, next_to_last, final = last.queues
        yield (last := last._replace(queues=[*first, next_to_last + final]))
