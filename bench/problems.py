"""A large problem for the benchmarks."""

from typing import Any

import numpy as np

import thumbrule
from thumbrule.planning.problem import Problem


def tree_file(groups: int) -> dict[str, Any]:
    """5 x 4 x 4 branching, 105 nodes, with the leaves split into `groups` uncertain groups."""
    edges = {"start": [f"a{i}" for i in range(5)]}
    edges |= {f"a{i}": [f"b{4 * i + j}" for j in range(4)] for i in range(5)}
    edges |= {f"b{i}": [f"c{4 * i + j}" for j in range(4)] for i in range(20)}
    leaves = [[f"c{i}" for i in part] for part in np.array_split(range(80), groups)]
    description = {node: "small" for children in edges.values() for node in children}
    description |= {leaf: "large" for group in leaves[::2] for leaf in group}
    return {
        "name": "A large tree",
        "start": "start",
        "edges": edges,
        "distributions": {
            "small": {"values": [-6, -1, 2, 5]},
            "large": {"values": [-45, -12, 17, 38]},
        },
        "description": description,
        "bias": {
            "groups": leaves,
            "confusion": {
                "small": {"small": 0.7, "large": 0.3},
                "large": {"small": 0.25, "large": 0.75},
            },
        },
    }


def tree(groups: int) -> Problem:
    return thumbrule.load(tree_file(groups))


def table_file(options: int, attributes: int) -> dict[str, Any]:
    """Equal options, whose attributes differ in spread."""
    laws = ({"values": [-2 * size, -size, size, 2 * size]} for size in range(3, 3 + attributes))
    columns = {f"attribute {i}": {"distribution": law} for i, law in enumerate(laws)}
    return {"options": [f"option {i}" for i in range(options)], "attributes": columns}
