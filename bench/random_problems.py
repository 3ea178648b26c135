"""Seeded random problems, for tests and benchmarks on inputs that nobody has tuned to."""

from typing import Any

import numpy as np

from thumbrule.planning.io.problem_file import parse_problem
from thumbrule.planning.problem import Problem


def _random_kind(rng: np.random.Generator, most_values: int) -> dict[str, Any]:
    scale, count = int(rng.choice([4, 10, 25, 50])), rng.integers(2, most_values + 1)
    values = rng.choice(np.arange(-scale, scale + 1), count, replace=False)
    return {"values": values.tolist(), "probabilities": rng.dirichlet([4] * count).tolist()}


def _random_edges(
    names: list[str], merging: float, rng: np.random.Generator
) -> dict[str, list[str]]:
    edges: dict[str, list[str]] = {"start": names[:2]}
    for index, name in enumerate(names[2:], start=2):
        count = 1 + (rng.random() < merging)
        for parent in rng.choice(["start", *names[:index]], count, replace=False):
            edges.setdefault(str(parent), []).append(name)
    return edges


def _random_bias(
    groups: list[list[str]], kinds: list[str], rng: np.random.Generator
) -> dict[str, Any]:
    def chances(favoured: str | None) -> dict[str, float]:
        return dict(
            zip(kinds, rng.dirichlet([2 + 4 * (kind == favoured) for kind in kinds]).tolist())
        )

    return {"groups": groups, "prior": chances(None), "confusion": {k: chances(k) for k in kinds}}


def random_problem(
    seed: int,
    nodes: int,
    kinds: int = 3,
    groups: int = 0,
    merging: float = 0.2,
    most_values: int = 4,
) -> Problem:
    """Uneven depths, merging routes, non-zero means, overlapping supports, doubtful groups."""
    rng = np.random.default_rng(seed)
    names = [f"n{index}" for index in range(1, nodes + 1)]
    laws = {f"k{index}": _random_kind(rng, most_values) for index in range(1, kinds + 1)}
    description = {name: str(rng.choice(list(laws))) for name in names}
    file = {
        "name": f"Random problem {seed}",
        "click_cost": float(rng.choice([0.5, 1, 2])),
        "start": "start",
        "edges": _random_edges(names, merging, rng),
        "distributions": laws,
        "description": description,
    }
    if groups:
        doubted = rng.permutation(names)[: max(groups, nodes // 2)]
        members = [group.tolist() for group in np.array_split(doubted, groups)]
        description |= {name: description[group[0]] for group in members for name in group}
        file["bias"] = _random_bias(members, list(laws), rng)
    return parse_problem(file)
