"""Reading a problem file, with errors that give the file, the key and the cure."""

from collections.abc import Collection
from dataclasses import replace
from graphlib import CycleError
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError, TooLargeError, suggestion
from thumbrule.planning.distributions import Distribution, discrete, from_percentiles, normal
from thumbrule.planning.doubts import Doubt
from thumbrule.planning.graph import Graph
from thumbrule.planning.io import schema
from thumbrule.planning.io.checks import require, require_once, validated
from thumbrule.planning.io.expansion import Expansion
from thumbrule.planning.io.yaml_text import read_yaml
from thumbrule.planning.problem import Problem
from thumbrule.planning.words import Words, plural
from thumbrule.planning.worlds import Group


def read_problem(path: Path) -> Problem:
    try:
        return parse_problem(read_yaml(path))
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def parse_problem(content: Any) -> Problem:
    expanded = Expansion(validated(schema.ProblemSection, content))
    file, signals = expanded.file, expanded.subjects
    graph = _graph(file, len(signals))
    for node, kind in file.description.items():
        require(f"description.{node}", "distribution", [kind], file.distributions)
    kinds = file.description | expanded.noises
    require("click_costs", "node", file.click_costs, kinds)
    problem = Problem(
        name=file.name,
        start=file.start,
        nodes=tuple(kinds),
        graph=graph,
        distributions={name: _distribution(law) for name, law in file.distributions.items()},
        description=tuple(kinds.values()),
        click_cost=file.click_cost,
        max_clicks=file.max_clicks,
        words=_words(file, kinds),
        click_costs=file.click_costs,
        weights=expanded.weights,
        signals=signals,
        table=expanded.table,
        new_world_each_round=file.new_world_each_round,
    )
    if file.bias:
        groups = [expanded.nodes("bias.groups", names) for names in file.bias.groups]
        problem = replace(problem, groups=_bias_groups(file, file.bias, groups))
    if file.worlds:
        problem = problem.with_worlds(_worlds(file, file.worlds))
    doubts = [
        _doubt(doubt, expanded.nodes(f"doubts.{number}.about", doubt.about), problem)
        for number, doubt in enumerate(file.doubts, start=1)
    ]
    return problem.with_doubts(doubts) if doubts else problem


def _doubt(doubt: schema.DoubtSection, names: list[str], problem: Problem) -> Doubt:
    nodes = tuple(map(problem.nodes.index, dict.fromkeys(names)))
    for node in nodes:
        mean = problem.distributions[problem.description[node]].mean
        if doubt.outcome is not None and (doubt.outcome - mean) * problem.node_weights[node] >= 0:
            raise InputError(
                f"doubts: An outcome of {doubt.outcome:g} is no worse than the usual {mean:g} of "
                f"'{problem.nodes[node]}'. Give the bad value itself, in that node's sign and unit."
            )
    size = doubt.outcome if doubt.by is None else doubt.by
    return Doubt(nodes, doubt.may_be, doubt.chance, size, doubt.rate, doubt.together)


def _graph(file: schema.ProblemSection, signals: int) -> Graph:
    if not file.edges.get(file.start):
        cure = suggestion(file.start, [node for node in file.edges if file.edges[node]])
        raise InputError(f"start: No edge leaves '{file.start}'. {cure}")
    if sum(map(len, file.edges.values())) > schema.MAX_EDGES:
        raise TooLargeError(f"edges: There are more than the limit of {schema.MAX_EDGES:,}.")
    if file.start in file.description:
        raise InputError(f"description.{file.start}: The start has no value. Remove this entry.")
    number = {name: index for index, name in enumerate([*file.description, file.start])}
    for node, children in file.edges.items():
        require_once(f"edges.{node}", children)
        for name in (node, *children):
            if name not in number:
                raise InputError(
                    f"description: '{name}', in edges.{node}, is not described. Add it, or correct "
                    f"the name. {suggestion(name, file.description)}"
                )
    names = list(number)
    graph = Graph(tuple(tuple(sorted(number[c] for c in file.edges.get(n, []))) for n in names))
    try:
        counts = graph.route_counts
    except CycleError as error:
        cycle = " -> ".join(names[node] for node in reversed(error.args[1]))
        raise InputError(f"edges: There is a cycle, {cycle}. Remove one of its edges.") from None
    if 0 in counts:
        raise InputError(
            f"edges: '{names[counts.index(0)]}' is unreachable from '{file.start}'. "
            "Add an edge to it, or remove it."
        )
    *nodes, start = graph.children
    return Graph((*nodes, *[()] * signals, start))


def _distribution(law: schema.DistributionSection) -> Distribution:
    if law.mean is not None and law.sd is not None:
        return normal(law.mean, law.sd)
    if law.low is not None and law.typical is not None and law.high is not None:
        return from_percentiles(law.low, law.typical, law.high)
    return discrete(law.values, law.probabilities or [])


def _bias_groups(
    file: schema.ProblemSection, bias: schema.BiasSection, sets: list[list[str]]
) -> tuple[Group, ...]:
    require("bias.confusion", "distribution", bias.confusion, file.distributions)
    for true, row in bias.confusion.items():
        require(f"bias.confusion.{true}", "distribution", row, file.distributions)
    prior = bias.prior or dict.fromkeys(bias.confusion, 1.0)
    require("bias.prior", "distribution", prior, file.distributions)
    require("bias.confusion", "row for", (k for k in prior if prior[k]), bias.confusion)
    members = [node for nodes in sets for node in nodes]
    require_once("bias.groups", members)
    groups, numbers = [], list(file.description)
    for nodes in filter(None, sets):
        described = {file.description[node] for node in nodes}
        if len(described) > 1:
            raise InputError(
                f"bias.groups: {', '.join(nodes)} share one kind, so the bias model can't describe "
                f"them as {' and '.join(sorted(described))}. Describe them alike, or split them."
            )
        (kind,) = described
        joint = {
            k: p * bias.confusion[k][kind]
            for k, p in prior.items()
            if p and bias.confusion[k].get(kind)
        }
        if not joint:
            raise InputError(
                f"bias.confusion: The bias model can't produce the description of '{nodes[0]}' as "
                f"'{kind}'. Give '{kind}' a probability above 0 in the row of a possible kind."
            )
        posterior = tuple(p / sum(joint.values()) for p in joint.values())
        kinds = tuple((true,) * len(nodes) for true in joint)
        groups.append(Group(tuple(map(numbers.index, nodes)), kinds, posterior))
    return tuple(groups)


def _worlds(
    file: schema.ProblemSection, worlds: list[schema.WorldSection]
) -> list[tuple[dict[str, str], float]]:
    for number, world in enumerate(worlds, start=1):
        require(f"worlds.{number}.nodes", "node", world.nodes, file.description)
        require(f"worlds.{number}.nodes", "distribution", world.nodes.values(), file.distributions)
    try:
        probabilities = schema.normalised((w.probability for w in worlds), "Their probabilities")
    except ValueError as error:
        raise InputError(f"worlds: {error}") from None
    return [(world.nodes, p) for world, p in zip(worlds, probabilities)]


def _words(file: schema.ProblemSection, nodes: Collection[str]) -> Words:
    w = file.words
    item = w.item or ("cell" if file.options else "option")
    route = w.route or ("option" if file.options else "route")
    for name, named in w.sets.items():
        require(f"words.sets.{name}.nodes", "node", named.nodes, nodes)
    return Words(
        verb=w.verb,
        item=item,
        items=w.items or plural(item),
        value=w.value,
        values=w.values or plural(w.value),
        route=route,
        routes=w.routes or plural(route),
        unit=w.unit,
        story=w.story,
        sets=tuple((name, s.plural or plural(name), tuple(s.nodes)) for name, s in w.sets.items()),
    )
