"""Large planning problems to compare methods on: published environments, and random tables.

The published ones are written from their parameters: those of Consul, Heindrich, Stojcheski and
Lieder (RationalityEnhancement/SSD_Hierarchical), and the five-step task of Callaway et al.
(fredcallaway/ai-for-improving-human-planning).
"""

from typing import Any

import numpy as np
from scipy.stats import norm

from thumbrule.planning.io.problem_file import parse_problem
from thumbrule.planning.problem import Problem

FAMILIES = "plain", "unequal", "rare loss", "rare gain"
Branch = dict[str, tuple[str, list[str]]]  # each node's kind and children


def _normal(sd: float, values: int = 21) -> dict[str, Any]:
    """The means of equally likely slices."""
    edges = norm.ppf(np.linspace(0, 1, values + 1))
    return {"values": (-sd * values * np.diff(norm.pdf(edges))).round(3).tolist()}


def _from_branches(
    name: str, cost: float, branches: list[Branch], kinds: dict[str, Any]
) -> Problem:
    edges, description = {}, {}
    for letter, branch in zip("ABCDE", branches):
        for node, (kind, children) in branch.items():
            description[f"{letter}{node}"] = kind
            edges[f"{letter}{node}"] = [f"{letter}{child}" for child in children]
    below = {child for children in edges.values() for child in children}
    edges["start"] = [node for node in description if node not in below]
    graph = {"start": "start", "edges": edges, "description": description}
    return parse_problem({"name": name, "click_cost": cost, "distributions": kinds} | graph)


def disaster() -> Problem:
    """Four ventures of 15 nodes. Each passes a rare disaster on the way to its prize."""
    onward = {1: [2, 3, 4, 5], 2: [6], 3: [6], 4: [7], 5: [7], 6: [8], 7: [8], 8: [9, 10, 11, 12]}
    onward |= {9: [13], 10: [13], 11: [14], 12: [14], 13: [15], 14: [15], 15: []}
    special = {1: "zero", 8: "risk", 15: "prize"}
    branch = {str(n): (special.get(n, "small"), list(map(str, c))) for n, c in onward.items()}
    kinds = {
        "zero": {"values": [0]},
        "small": {"values": [-10, -5, 5, 10]},
        "risk": {"values": [-1500, 0], "probabilities": [0.1, 0.9]},
        "prize": {"values": [0, 25, 75, 100]},
    }
    return _from_branches("Disaster, 60 nodes", 10, [branch] * 4, kinds)


def goals(count: int) -> Problem:
    """Up to five goals of 18 nodes each, whose spread grows from one goal to the next."""
    ways: Branch = {"in": ("5", ["1", "2", "3"]), "short": ("5", ["goal"])}
    for way in "123":
        ways |= {way: ("10", [f"{way}a", f"{way}b"]), f"{way}a": ("20", ["goal"])}
        ways |= {f"{way}b": ("20", [f"{way}x", f"{way}y"])}
        ways |= {f"{way}x": ("40", ["goal"]), f"{way}y": ("40", ["goal"])}
    sds = [100 + 20 * index for index in range(count)]
    branches: list[Branch] = [ways | {"goal": (str(sd), [])} for sd in sds]
    kinds = {str(sd): _normal(sd) for sd in (5, 10, 20, 40, *sds)}
    return _from_branches(f"Goals, {18 * count} nodes", 1, branches, kinds)


def five_step() -> Problem:
    """A 3-1-1-2-3 tree whose spread grows with each step."""
    branch: Branch = {"1": ("1", ["2"]), "2": ("2", ["3"]), "3": ("4", ["4a", "4b"])}
    for fork in "ab":
        leaves = [f"5{fork}{index}" for index in "123"]
        branch |= {f"4{fork}": ("8", leaves)} | {leaf: ("32", []) for leaf in leaves}
    kinds = {str(sd): _normal(sd) for sd in (1, 2, 4, 8, 32)}
    return _from_branches("Five steps, 33 nodes", 1, [branch] * 3, kinds)


def random_table(seed: int, options: int, attributes: int, family: str) -> Problem:
    """Attributes of unlike spread and skew, in one of `FAMILIES`."""
    rng, names = np.random.default_rng(seed), [f"option {i + 1}" for i in range(options)]
    columns: dict[str, Any] = {}
    for index in range(attributes):
        values = (rng.uniform(3, 12) * rng.standard_normal(4)).round()
        law = {"values": values.tolist(), "probabilities": rng.dirichlet([6] * 4).tolist()}
        by_option = {
            name: law
            | {"values": (rng.uniform(0.5, 1.5) * values + rng.normal(0, 2)).round().tolist()}
            for name in names
        }
        columns[f"attribute {index + 1}"] = {
            "distribution": by_option if family == "unequal" else law
        }
    if family.startswith("rare"):
        chance, size = rng.uniform(0.01, 0.05), int(rng.integers(100, 800))
        values = np.array([0, size if family == "rare gain" else -size])
        rare = {"values": values.tolist(), "probabilities": [1 - chance, chance]}
        columns["attribute 1"] = {"distribution": rare}
    name = f"{family.capitalize()}, {options} x {attributes}"
    return parse_problem({"name": name, "options": names, "attributes": columns})
