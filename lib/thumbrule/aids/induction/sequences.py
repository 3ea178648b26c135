"""Demonstrations as sequences of a DNF's conjunctions, and the plans that they follow."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from thumbrule.aids.demonstrations import Demonstrations
from thumbrule.aids.predicates import Conjunction

MAX_PATHS = 500  # their number can grow as the factorial of that of the conjunctions
Labels = tuple[Conjunction, ...]


class Segment(NamedTuple):
    label: Conjunction
    decisions: list[int]
    after: int | None  # the decision that follows; None if the clicks ran out


class Plan(NamedTuple):
    """An equivalence class: an order of steps, and the trajectories that keep to it."""

    labels: Labels
    loop: int | None
    trajectories: list[list[Segment]]


def segment(
    shown: Demonstrations, labels: Sequence[Conjunction], allows: list[np.ndarray]
) -> list[list[Segment]]:
    """Stay with a conjunction while it holds of the clicks. Clicks that none allows are skipped."""
    trajectories = []
    for episode in np.unique(shown.episode):
        decisions, current = np.flatnonzero(shown.episode == episode).tolist(), -1
        runs: list[tuple[Conjunction, list[int]]] = []
        for d in decisions:
            node = shown.action[d]
            true = [
                i
                for i, allowed in enumerate(allows)
                if node < allowed.shape[1] and allowed[d, node]
            ]
            if true:
                current = current if current in true else true[0]
                if not runs or runs[-1][0] != labels[current]:
                    runs.append((labels[current], []))
                runs[-1][1].append(d)
        ends = [run[-1] + 1 if run[-1] < decisions[-1] else None for _, run in runs]
        trajectories.append([Segment(*run, end) for run, end in zip(runs, ends)])
    return [trajectory for trajectory in trajectories if trajectory]


def _paths(
    follows: dict[Conjunction, list[Conjunction]], path: Labels
) -> Iterator[tuple[Labels, int | None]]:
    """Extensions of `path` that end in a sink, or in an edge back onto the path."""
    if not follows[path[-1]]:
        yield path, None
    for label in follows[path[-1]]:
        if label in path:
            yield path, path.index(label)
        else:
            yield from _paths(follows, (*path, label))


def _keeps_to(labels: Sequence[Conjunction], path: Labels, loop: int | None) -> bool:
    unrolled = iter(path if loop is None else path + path[loop:] * len(labels))
    return all(label in unrolled for label in labels)


def plans(trajectories: list[list[Segment]]) -> list[Plan]:
    """The plans that trajectories keep to, from the graph of transitions between labels."""
    sequences = [[s.label for s in trajectory] for trajectory in trajectories]
    follows: dict[Conjunction, list[Conjunction]] = defaultdict(list)
    for (a, b), _ in Counter(pair for s in sequences for pair in pairwise(s)).most_common():
        follows[a].append(b)
    starts = [label for label, _ in Counter(s[0] for s in sequences).most_common()]
    paths = islice((path for start in starts for path in _paths(follows, (start,))), MAX_PATHS)
    found = [
        Plan(path, loop, [t for t, s in zip(trajectories, sequences) if _keeps_to(s, path, loop)])
        for path, loop in paths
    ]
    used = [
        plan
        for plan in found
        if {s.label for t in plan.trajectories for s in t} == set(plan.labels)
    ]
    return sorted(used, key=lambda plan: (-len(plan.trajectories), len(plan.labels)))
