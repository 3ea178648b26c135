"""Reading a problem file, with errors that give the file, the key and the cure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from graphlib import CycleError
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError

from thumbrule.errors import InputError, TooLargeError, suggestion
from thumbrule.planning.graph import Graph
from thumbrule.planning.io import schema
from thumbrule.planning.model import Distribution
from thumbrule.planning.problem import Problem
from thumbrule.planning.words import Words, plural
from thumbrule.planning.worlds import Group

MAX_BYTES = 1_000_000


def read_problem(path: Path) -> Problem:
    try:
        return parse_problem(_read_yaml(path))
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _read_yaml(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise TooLargeError(f"The file is larger than the limit of {MAX_BYTES:,} bytes.")
    # The base loader leaves every scalar as text, so a node may be called no, 1 or 1.10.
    yaml = YAML(typ="base", pure=True)
    yaml.max_depth = 20
    try:
        return yaml.load(path.read_bytes())
    except MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}"
        if isinstance(error, DuplicateKeyError):
            key = error.problem.split('"')[1]
            raise InputError(f"{line}: The key '{key}' is repeated. Remove one.") from None
        cure = (
            "Indent with spaces, use no tabs or no-break spaces, close every bracket, and quote "
            "names that hold : or #."
        )
        raise InputError(
            f"{line}: This is not valid YAML ({error.problem or 'too deep'}). {cure}"
        ) from None
    except (YAMLError, TypeError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"This is not YAML text ({reason}). Save it as UTF-8.") from None


def _explained(error: ErrorDetails) -> InputError:
    key = ".".join(str(p + 1 if isinstance(p, int) else p) for p in error["loc"])
    where, context = f"{key}: " if key else "", error.get("ctx", {})
    if error["type"] == "too_long":
        return TooLargeError(
            f"{where}There are more entries than the limit of {context['max_length']}."
        )
    messages = {
        "value_error": str(context.get("error")),
        "missing": "This key is missing. Add it.",
        "finite_number": "NaN and infinity are not allowed. Give a finite number.",
        "dict_type": "Write this as `name: value` pairs.",
        "list_type": "Write this as a list, like [a, b].",
        "string_type": "Give one name here. Quote it if it holds brackets or a colon.",
        "literal_error": "This format is newer than this release reads. Upgrade thumbrule.",
    }
    if context.get("ge") == 0:
        return InputError(f"{where}This can't be negative. Give 0 or more.")
    return InputError(where + messages.get(error["type"], f"{error['msg']}."))


def parse_problem(content: Any) -> Problem:
    try:
        file = schema.ProblemSection.model_validate(content)
    except ValidationError as error:
        raise _explained(error.errors(include_input=False)[0]) from None
    if file.bias and file.worlds:
        raise InputError("worlds: A file has `bias` or `worlds`, not both. Remove one.")
    graph = _graph(file)
    for node, kind in file.description.items():
        _require(f"description.{node}", "distribution", [kind], file.distributions)
    problem = Problem(
        name=file.name,
        start=file.start,
        nodes=tuple(file.description),
        graph=graph,
        distributions={name: _distribution(law) for name, law in file.distributions.items()},
        description=tuple(file.description.values()),
        click_cost=file.click_cost,
        max_clicks=file.max_clicks,
        words=_words(file),
    )
    if file.bias:
        return replace(problem, groups=_bias_groups(file, file.bias))
    return problem.with_worlds(_worlds(file, file.worlds)) if file.worlds else problem


def _require(key: str, noun: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{key}: There is no {noun} '{name}'. {suggestion(name, known)}")


def _require_once(key: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{key}: '{name}' is listed twice. Remove one.")


def _graph(file: schema.ProblemSection) -> Graph:
    if not file.edges.get(file.start):
        cure = suggestion(file.start, [node for node in file.edges if file.edges[node]])
        raise InputError(f"start: No edge leaves '{file.start}'. {cure}")
    if sum(map(len, file.edges.values())) > schema.MAX_EDGES:
        raise TooLargeError(f"edges: There are more than the limit of {schema.MAX_EDGES:,}.")
    if file.start in file.description:
        raise InputError(f"description.{file.start}: The start has no value. Remove this entry.")
    number = {name: index for index, name in enumerate([*file.description, file.start])}
    for node, children in file.edges.items():
        _require_once(f"edges.{node}", children)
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
    return graph


def _distribution(law: schema.DistributionSection) -> Distribution:
    mass: dict[float, float] = defaultdict(float)
    for value, probability in sorted(zip(law.values, law.probabilities or [])):
        if probability > 0:
            mass[value + 0.0] += probability
    return Distribution(tuple(mass), tuple(mass.values()))


def _bias_groups(file: schema.ProblemSection, bias: schema.BiasSection) -> tuple[Group, ...]:
    _require("bias.confusion", "distribution", bias.confusion, file.distributions)
    for true, row in bias.confusion.items():
        _require(f"bias.confusion.{true}", "distribution", row, file.distributions)
    prior = bias.prior or dict.fromkeys(bias.confusion, 1.0)
    _require("bias.prior", "distribution", prior, file.distributions)
    _require("bias.confusion", "row for", (k for k in prior if prior[k]), bias.confusion)
    members = [node for nodes in bias.groups for node in nodes]
    _require("bias.groups", "node", members, file.description)
    _require_once("bias.groups", members)
    groups, numbers = [], list(file.description)
    for nodes in filter(None, bias.groups):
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
        _require(f"worlds.{number}.nodes", "node", world.nodes, file.description)
        _require(f"worlds.{number}.nodes", "distribution", world.nodes.values(), file.distributions)
    try:
        probabilities = schema.normalised((w.probability for w in worlds), "Their probabilities")
    except ValueError as error:
        raise InputError(f"worlds: {error}") from None
    return [(world.nodes, p) for world, p in zip(worlds, probabilities)]


def _words(file: schema.ProblemSection) -> Words:
    w = file.words
    for name, named in w.sets.items():
        _require(f"words.sets.{name}.nodes", "node", named.nodes, file.description)
    return Words(
        verb=w.verb,
        item=w.item,
        items=w.items or plural(w.item),
        value=w.value,
        values=w.values or plural(w.value),
        route=w.route,
        routes=w.routes or plural(w.route),
        unit=w.unit,
        sets=tuple((name, s.plural or plural(name), tuple(s.nodes)) for name, s in w.sets.items()),
    )
