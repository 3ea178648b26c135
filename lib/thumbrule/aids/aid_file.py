"""An aid as a short YAML file that a person can edit. It holds no text, so none can drift."""

import io
import json
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from thumbrule.aids.cards.board import Board
from thumbrule.aids.cards.checks import card_faults, step_faults
from thumbrule.aids.cards.language import Action, Card, CardStep, Count, Hint, Measure, Pick, Rule
from thumbrule.errors import InputError
from thumbrule.files import write_whole
from thumbrule.planning.io.checks import require, validated
from thumbrule.planning.io.schema import MAX_NODES, Format, Name, Names, Number, Section
from thumbrule.planning.io.yaml_text import read_yaml

KEY = "thumbrule_aid"  # its value is the format's version
ACTIONS = {
    "take": Action.TAKE,
    "stop": Action.STOP,
    "next step": Action.NEXT_STEP,
    "next": Action.NEXT_LIST,
}
PICKS = {"best total": Pick.TOTAL, "best value": Pick.VALUE}
_COMPARISON = r"\s*(?P<sign>>=|<=|≥|≤)\s*(?P<number>\S+)"
_RULE = re.compile(
    rf"(?P<action>{'|'.join(ACTIONS)})"
    rf"(?: if (?P<measure>total|lead|value)(?: of (?P<on>.+?))?{_COMPARISON})?"
    r"(?P<end> at the end)?",
    re.IGNORECASE,
)


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_lists(value: Any) -> Any:
    """`a` and `[a, b]` are one list each."""
    value = _as_list(value)
    flat = isinstance(value, list) and all(isinstance(name, str) for name in value)
    return [value] if flat else value


class StepSection(Section):
    look: Annotated[list[Names], BeforeValidator(_as_lists)] = Field(max_length=MAX_NODES)
    for_each: Names = []
    on_best_route: bool = False
    skip_behind: Number | None = None
    rules: Annotated[list[Annotated[str, Field(max_length=400)]], BeforeValidator(_as_list)] = []


class CountSection(Section):
    nodes: Names = []
    hidden: Number = 0
    times: Number = 1


class HintSection(Section):
    when: Name
    nodes: Names = Field(min_length=1)
    hidden: Number


class AidSection(Section):
    thumbrule_aid: Format
    steps: list[StepSection] = Field([], max_length=20)
    take: Names = ["best total"]
    counts: list[CountSection] = Field([CountSection()], max_length=MAX_NODES)
    hints: list[HintSection] = Field([], max_length=20)


def _number(key: str, text: str) -> float:
    return validated(CountSection, {"hidden": text}, key).hidden


def _rule(key: str, text: str, names: list[str]) -> Rule:
    found = _RULE.fullmatch(" ".join(text.split()))
    if not found:
        raise InputError(
            f"{key}: '{text}' is no rule. Write it like `stop if value >= 48`, "
            "`next if total <= -5`, `next if value of rent >= 900` or `take at the end`."
        )
    action, at_end = ACTIONS[found["action"].lower()], bool(found["end"])
    if not found["measure"]:
        return Rule(action, Measure.NOTHING, at_end=at_end)
    require(key, "node or set", filter(None, [found["on"]]), names)
    measure, threshold = Measure[found["measure"].upper()], _number(key, found["number"])
    return Rule(action, measure, found["sign"] in (">=", "≥"), threshold, found["on"] or "", at_end)


def _step(key: str, step: StepSection, board: Board) -> CardStep:
    names = [*board.numbers, *board.sets]
    require(f"{key}.look", "node or set", (name for row in step.look for name in row), names)
    everyone = step.for_each == ["all"] and "all" not in board.branches
    each = list(board.branches) if everyone else step.for_each
    require(f"{key}.for_each", "option or branch", each, board.branches)
    rules = tuple(sorted(_rule(f"{key}.rules", text, names) for text in step.rules))
    read = CardStep(
        tuple(map(tuple, step.look)), rules, tuple(each), step.on_best_route, step.skip_behind
    )
    for fault in step_faults(board, read):
        raise InputError(f"{key}: {fault}")
    return read


def _hint(key: str, hint: HintSection, board: Board) -> Hint:
    found = re.fullmatch(rf"(?P<node>.+?){_COMPARISON}", hint.when.strip())
    if not found:
        raise InputError(f"{key}.when: Write this like `north field >= 40`.")
    require(f"{key}.when", "node", [found["node"]], board.numbers)
    threshold, at_least = _number(key, found["number"]), found["sign"] in (">=", "≥")
    return Hint(found["node"], at_least, threshold, tuple(hint.nodes), hint.hidden)


def _card(content: Any, board: Board) -> Card:
    if not (isinstance(content, dict) and KEY in content):
        raise InputError(f"This is not an aid: it lacks the line `{KEY}: 1`.")
    file, names = validated(AidSection, content), [*board.numbers, *board.sets]
    for key, entries in (("counts", file.counts), ("hints", file.hints)):
        require(key, "node or set", (name for entry in entries for name in entry.nodes), names)
    counted = [node for count in file.counts for node in board.nodes(tuple(count.nodes)) or [-1]]
    if len(set(counted)) < len(counted):
        raise InputError("counts: A node is counted twice. Keep one of its lines.")
    pick = PICKS.get(" ".join(file.take).lower(), Pick.FIXED)
    route = tuple(file.take) if pick is Pick.FIXED else ()
    if len(route) == 1 and board.problem.table and route[0] in board.branches:
        row = (node for node in board.branches[route[0]] if board.graph.on_a_route[node])
        route = tuple(board.problem.nodes[node] for node in row)
    require("take", "node", route, [*PICKS, *board.numbers] if len(route) == 1 else board.numbers)
    card = Card(
        tuple(_step(f"steps.{i}", step, board) for i, step in enumerate(file.steps, start=1)),
        pick,
        route,
        tuple(Count(tuple(count.nodes), count.hidden, count.times) for count in file.counts),
        tuple(_hint(f"hints.{i}", hint, board) for i, hint in enumerate(file.hints, start=1)),
    )
    for fault in card_faults(board, card):
        raise InputError(fault)
    return card


def read_card(path: Path, board: Board) -> Card:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    try:
        return _card(read_yaml(path), board)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _inline(entries: Any) -> Any:
    inline = CommentedMap(entries) if isinstance(entries, dict) else CommentedSeq(entries)
    inline.fa.set_flow_style()
    return inline


def _plain(number: float) -> float:
    return int(number) if number == int(number) else float(number)


def _comparison(at_least: bool, threshold: float) -> str:
    return f"{'>=' if at_least else '<='} {_plain(threshold)}"


def _rule_text(rule: Rule) -> str:
    parts = [next(name for name, action in ACTIONS.items() if action is rule.action)]
    if rule.measure is not Measure.NOTHING:
        subject = rule.measure.name.lower() + (f" of {rule.on}" if rule.on else "")
        parts += ["if", subject, _comparison(rule.at_least, rule.threshold)]
    return " ".join([*parts, "at the end"] if rule.at_end else parts)


def _step_entry(step: CardStep, board: Board) -> dict[str, Any]:
    lists = [_inline(names) for names in step.lists]
    entry: dict[str, Any] = {}
    if step.each:
        everyone = step.each == tuple(board.branches) and "all" not in board.branches
        entry["for_each"] = "all" if everyone else _inline(step.each)
    entry["look"] = lists[0] if len(lists) == 1 else lists
    if step.leader:
        entry["on_best_route"] = True
    if step.skip is not None:
        entry["skip_behind"] = _plain(step.skip)
    return entry | ({"rules": list(map(_rule_text, step.rules))} if step.rules else {})


def _count_entry(count: Count) -> Any:
    entry: dict[str, Any] = {"nodes": _inline(count.names)} if count.names else {}
    entry["hidden"] = _plain(count.hidden)
    return _inline(entry | ({} if count.times == 1 else {"times": _plain(count.times)}))


def _hint_entry(hint: Hint) -> Any:
    when = f"{hint.node} {_comparison(hint.at_least, hint.threshold)}"
    return _inline({"when": when, "nodes": _inline(hint.names), "hidden": _plain(hint.hidden)})


def check_aid_destination(path: Path) -> None:
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"{path}: name a file in a folder that exists.")
    if path.exists() and path.stat().st_size:
        try:
            content = read_yaml(path)
        except InputError:
            content = None
        if not (isinstance(content, dict) and KEY in content):
            raise InputError(f"{path} exists and is not an aid. Choose another name.")


def card_content(card: Card, board: Board) -> dict[str, Any]:
    """What its file holds. A study page saves the same as JSON."""
    picks = {pick: name for name, pick in PICKS.items()}
    content = {KEY: 1, "steps": [_step_entry(step, board) for step in card.steps]}
    content["take"] = picks.get(card.pick) or _inline(card.route)
    if card.uses_totals:
        content["counts"] = list(map(_count_entry, card.counts))
    if card.hints:
        content["hints"] = list(map(_hint_entry, card.hints))
    return content


def card_from_json(text: str, board: Board) -> Card:
    try:
        return _card(json.loads(text), board)
    except (json.JSONDecodeError, RecursionError):
        raise InputError("It is cut off or damaged.") from None


def write_card(path: Path, card: Card, board: Board) -> None:
    check_aid_destination(path)
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 100
    yaml.dump(card_content(card, board), text)
    write_whole(path, text.getvalue())
