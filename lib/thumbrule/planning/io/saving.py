"""A planning strategy's file holds its problem too, so that it opens on its own."""

from dataclasses import asdict
from typing import Any

from thumbrule.planning.distributions import Distribution
from thumbrule.planning.graph import Graph
from thumbrule.planning.problem import NEVER, Problem
from thumbrule.planning.table import Table, TableColumn
from thumbrule.planning.words import Words
from thumbrule.planning.worlds import Group


def problem_to_json(problem: Problem) -> dict[str, Any]:
    """Much like a problem file's graph, but with the posterior as its independent `groups`."""
    names = (*problem.nodes, problem.start)
    sets = {name: {"plural": plural, "nodes": nodes} for name, plural, nodes in problem.words.sets}
    return {
        "name": problem.name,
        "click_cost": problem.click_cost,
        "click_costs": {n: None if c == NEVER else c for n, c in problem.click_costs.items()},
        "max_clicks": problem.max_clicks,
        "start": problem.start,
        "edges": {name: [names[c] for c in cs] for name, cs in zip(names, problem.graph.children)},
        "distributions": {kind: asdict(law) for kind, law in problem.distributions.items()},
        "description": dict(zip(problem.nodes, problem.description)),
        "words": asdict(problem.words) | {"sets": sets},
        "groups": [asdict(group) for group in problem.groups],
        "weights": problem.weights,
        "signals": problem.signals,
        "table": problem.table,
        "new_world_each_round": problem.new_world_each_round,
    }


def _frozen(value: Any) -> Any:
    """JSON's lists as tuples."""
    if isinstance(value, dict):
        return {key: _frozen(entry) for key, entry in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def problem_from_json(content: dict[str, Any]) -> Problem:
    """Files of release 0.1.0 lack the keys that have a default here."""
    saved = _frozen(content)
    names = [*saved["description"], saved["start"]]
    sets = tuple((name, s["plural"], s["nodes"]) for name, s in saved["words"]["sets"].items())
    options, columns = saved.get("table") or ((), ())
    return Problem(
        name=saved["name"],
        start=saved["start"],
        nodes=tuple(saved["description"]),
        graph=Graph(tuple(tuple(map(names.index, saved["edges"][name])) for name in names)),
        distributions={kind: Distribution(**law) for kind, law in saved["distributions"].items()},
        description=tuple(saved["description"].values()),
        groups=tuple(Group(**group) for group in saved["groups"]),
        click_cost=saved["click_cost"],
        max_clicks=saved["max_clicks"],
        words=Words(**saved["words"] | {"sets": sets}),
        click_costs={n: NEVER if c is None else c for n, c in saved.get("click_costs", {}).items()},
        weights=saved.get("weights", {}),
        signals=saved.get("signals", {}),
        table=Table(options, tuple(TableColumn(*column) for column in columns))
        if options
        else None,
        new_world_each_round=saved.get("new_world_each_round", False),
    )
