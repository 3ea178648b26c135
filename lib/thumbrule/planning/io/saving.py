"""A planning strategy's file holds its problem too, so that it opens on its own."""

from dataclasses import asdict, replace
from typing import Any

from thumbrule.planning.io.problem_file import parse_problem
from thumbrule.planning.problem import Problem
from thumbrule.planning.worlds import Group


def problem_to_json(problem: Problem) -> dict[str, Any]:
    """A problem file's keys, but with the posterior as its independent `groups`."""
    names = (*problem.nodes, problem.start)
    sets = {name: {"plural": plural, "nodes": nodes} for name, plural, nodes in problem.words.sets}
    return {
        "name": problem.name,
        "click_cost": problem.click_cost,
        "max_clicks": problem.max_clicks,
        "start": problem.start,
        "edges": {name: [names[c] for c in cs] for name, cs in zip(names, problem.graph.children)},
        "distributions": {kind: asdict(law) for kind, law in problem.distributions.items()},
        "description": dict(zip(problem.nodes, problem.description)),
        "words": asdict(problem.words) | {"sets": sets},
        "groups": [asdict(group) for group in problem.groups],
    }


def problem_from_json(content: dict[str, Any]) -> Problem:
    groups = tuple(
        Group(tuple(g["nodes"]), tuple(map(tuple, g["kinds"])), tuple(g["probabilities"]))
        for g in content["groups"]
    )
    file = {key: value for key, value in content.items() if key != "groups"}
    return replace(parse_problem(file), groups=groups)
