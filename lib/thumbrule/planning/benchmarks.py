"""Mehta et al.'s planning benchmarks, generated from a prior over worlds and a bias model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, permutations, product
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from thumbrule.planning.io.problem_file import parse_problem
from thumbrule.planning.problem import Problem, World

if TYPE_CHECKING:
    import pandas as pd

MEDIUM, HIGH = [-8, -4, 4, 8], [-48, -24, 24, 48]


@dataclass(frozen=True)
class Benchmark:
    """Equally likely true environments, and `likelihood(description, environment)`."""

    task: str
    template: Problem
    environments: dict[str, World]
    likelihood: Callable[[World, World], float]

    @cached_property
    def joint(self) -> np.ndarray:
        """P(environment, description). Descriptions are listed as the environments are."""
        worlds = list(self.environments.values())
        return np.asarray(
            np.array([[self.likelihood(d, e) for d in worlds] for e in worlds]) / len(worlds)
        )

    @cached_property
    def descriptions(self) -> dict[str, float]:
        """The probability of each description that can occur."""
        return {name: float(p) for name, p in zip(self.environments, self.joint.sum(axis=0)) if p}

    def symmetric_descriptions(self) -> list[list[str]]:
        """Sets of descriptions that differ only in the order of the columns or branches."""
        ordered = sorted(self.descriptions, key=sorted)
        return [list(names) for _, names in groupby(ordered, key=sorted)]

    def pairs(self) -> "pd.DataFrame":
        """One row per benchmark: a true environment, and a description that it can give."""
        import pandas as pd  # not at the top: loading a problem should not wait for it

        true, described = np.nonzero(self.joint)
        names, joint = np.array(list(self.environments)), self.joint[true, described]
        return pd.DataFrame(
            {
                "true": names[true],
                "description": names[described],
                "probability": joint,
                "likelihood": joint * len(names),
                "posterior": joint / self.joint.sum(axis=0)[described],
            }
        )

    def problem(self, description: str) -> Problem:
        """What someone who was given this description faces."""
        prior = [(world, 1.0) for world in self.environments.values()]
        return self.environment(description).with_bias(prior, self.likelihood)

    def environment(self, name: str) -> Problem:
        """One environment, known for what it is."""
        return self.template.known(self.environments[name])


def _template(name: str, edges: dict[str, list[str]], low: list[int], world: World) -> Problem:
    laws = {"L": {"values": low}, "M": {"values": MEDIUM}, "H": {"values": HIGH}}
    return parse_problem(
        {
            "name": name,
            "start": "start",
            "edges": edges,
            "distributions": laws,
            "description": world,
            "words": {"verb": "click", "item": "node"},
        }
    )


FLIGHT_ROWS = [[f"{column}{row}" for column in "ABC"] for row in (1, 2, 3)]


def _flight_world(*rows: Sequence[str]) -> World:
    return {node: kind for nodes, row in zip(FLIGHT_ROWS, rows) for node, kind in zip(nodes, row)}


def recency_or_underestimation(description: World, world: World) -> float:
    """Half the time every row is remembered like the last one, and else like the commonest."""
    rows = [tuple(world[node] for node in nodes) for nodes in FLIGHT_ROWS]
    remembered = (rows[-1], max(rows, key=rows.count))
    return sum(0.5 for row in remembered if description == _flight_world(row, row, row))


def flight_planning() -> Benchmark:
    """Three rows that each order L, M and H; "LMH-HML" has two rows LMH and a last row HML.

    Returns
    -------
    Benchmark
        `problem(name)` is what a description leaves one facing, and `environment(name)` the truth.

    Examples
    --------
    >>> flight_planning().problem("LMH")
    <Problem 'Flight Planning': 9 nodes, 11 world(s)>
    """
    orders = ["".join(order) for order in permutations("LMH")]
    worlds = {
        a if a == b else f"{a}-{b}": _flight_world(a, a, b) for a, b in product(orders, orders)
    }
    edges = {"start": FLIGHT_ROWS[0]}
    edges |= {node: after for row, after in zip(FLIGHT_ROWS, FLIGHT_ROWS[1:]) for node in row}
    template = _template("Flight Planning", edges, [-2, -1, 1, 2], worlds["LMH"])
    return Benchmark("flight", template, worlds, recency_or_underestimation)


DESCRIBED_AS_HIGH = {"M": 0.55, "H": 0.90}


def exaggerated_expectation(description: World, world: World) -> float:
    """Each branch's leaves tend to be described as more extreme than they are."""
    chances = ((DESCRIBED_AS_HIGH[world[f"{b}3"]], description[f"{b}3"]) for b in "ABC")
    return prod(high if described == "H" else 1 - high for high, described in chances)


def web_of_cash() -> Benchmark:
    """A 3-1-2 tree; "MHH" names the kind of each branch's two leaves."""
    edges = {"start": [f"{b}1" for b in "ABC"]}
    for b in "ABC":
        edges |= {f"{b}1": [f"{b}2"], f"{b}2": [f"{b}3", f"{b}4"]}
    worlds: dict[str, World] = {
        "".join(leaves): {
            f"{b}{index}": kind
            for b, leaf in zip("ABC", leaves)
            for index, kind in enumerate(("L", "M", leaf, leaf), start=1)
        }
        for leaves in product("MH", repeat=3)
    }
    template = _template("Web of Cash", edges, [-4, -2, 2, 4], worlds["MMM"])
    return Benchmark("web", template, worlds, exaggerated_expectation)


BENCHMARKS = {"flight": flight_planning, "web": web_of_cash}
