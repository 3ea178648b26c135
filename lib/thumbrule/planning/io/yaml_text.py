"""Reading YAML as people write it. Every scalar stays text, so a name may be no, 1 or 1.10."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from thumbrule.errors import InputError, TooLargeError

MAX_BYTES = 1_000_000
MAX_ENTRIES = 1_000_000  # once every alias is written out
MAX_DEPTH = 20
NUMBER_LISTS = "values", "probabilities"


def _line(node: Node) -> str:
    return f"line {node.start_mark.line + 1}"


def _is_split_number(before: Node, after: Node) -> bool:
    """Whether a comma with no space stands between two digits."""
    if not (isinstance(before, ScalarNode) and isinstance(after, ScalarNode)):
        return False
    touching = after.start_mark.index - before.end_mark.index == 1
    return bool(touching and before.value[-1:].isdigit() and after.value[:1].isdigit())


def _refuse_comma(before: Node, after: Node) -> None:
    raise InputError(
        f"{_line(before)}: '{before.value},{after.value}' could be one number or two. Write "
        "numbers like 1000 and 0.5, and put a space after every comma between them."
    )


def _check_commas(items: list[Node]) -> None:
    """[-10,0,10] is plain. [1,500, 2,500] and [1,000] are not."""
    pairs = list(pairwise(items))
    spaced = any(b.start_mark.index - a.end_mark.index > 1 for a, b in pairs)
    for before, after in pairs:
        if _is_split_number(before, after) and (spaced or re.match(r"0\d", after.value)):
            _refuse_comma(before, after)


class _Builder:
    """An alias is built once and shared, but counts in full toward the limit."""

    def __init__(self) -> None:
        self._built: dict[int, tuple[Any, int]] = {}
        self._entries = 0

    def build(self, node: Node, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise InputError(f"{_line(node)}: This is nested too deep, or holds itself.")
        before = self._entries
        if id(node) not in self._built:
            self._built[id(node)] = self._content(node, depth + 1), self._entries - before + 1
        content, size = self._built[id(node)]
        self._entries = before + size
        if self._entries > MAX_ENTRIES:
            raise TooLargeError(f"Its aliases make more entries than the limit of {MAX_ENTRIES:,}.")
        return content

    def _content(self, node: Node, depth: int) -> Any:
        if isinstance(node, SequenceNode):
            return [self.build(item, depth) for item in node.value]
        if isinstance(node, MappingNode):
            return self._mapping(node, depth)
        # JSON writes an emoji as two escapes.
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _mapping(self, node: MappingNode, depth: int) -> dict[str, Any]:
        for (_, before), (after, nothing) in pairwise(node.value):
            if nothing.value == "" and _is_split_number(before, after):
                _refuse_comma(before, after)
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, value = self.build(key_node, depth), self.build(value_node, depth)
            if not isinstance(key, str):
                raise InputError(
                    f"{_line(key_node)}: A key is one name. Quote it if it has brackets."
                )
            if key in own:
                raise InputError(f"{_line(key_node)}: The key '{key}' is repeated. Remove one.")
            if key.lower() in NUMBER_LISTS and isinstance(value_node, SequenceNode):
                _check_commas(value_node.value)
            sources = value if isinstance(value, list) else [value]
            if key == "<<" and not key_node.style and all(isinstance(s, dict) for s in sources):
                for source in sources:
                    merged |= {k: v for k, v in source.items() if k not in merged}
            else:
                own[key] = value
        return merged | own


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise TooLargeError(f"The file is larger than the limit of {MAX_BYTES:,} bytes.")
    yaml = YAML(typ="base", pure=True)
    yaml.max_depth = MAX_DEPTH
    try:
        root = yaml.compose(path.read_bytes())
    except MarkedYAMLError as error:
        cure = (
            "Indent with spaces, use no tabs or no-break spaces, close every bracket, and quote "
            "names that hold : or #."
        )
        line, fault = error.problem_mark.line + 1, error.problem or "too deep"
        raise InputError(f"line {line}: This is not valid YAML ({fault}). {cure}") from None
    except (YAMLError, AssertionError) as error:  # the latter for a %YAML version of the future
        reason = str(error).splitlines()[0]
        raise InputError(f"This is not YAML text ({reason}). Save it as UTF-8.") from None
    return None if root is None else _Builder().build(root)
