"""What a cell of a table can hold, however it was typed or saved.

Each parser takes a cell that is not empty, and raises ValueError with the cure.
"""

import json
import math
import re
from typing import Any
from unicodedata import normalize

MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null"}
_TRUTH = {"true": True, "yes": True, "y": True, "1": True}
_TRUTH |= {"false": False, "no": False, "n": False, "0": False}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


def text(cell: str) -> str:
    """Text, without the quote that keeps a spreadsheet from running it as a formula."""
    return " ".join(re.sub(r"^'(?=[=+\-@\s])", "", cell).split())


def label(cell: str) -> str:
    """A name in one spelling, so that `Non-robust` and `non robust` are the same group."""
    plain = text(normalize("NFKC", cell)).lower().removesuffix(".")
    return re.sub(r"(?<=\w)[ \-]+(?=\w)", "_", plain)


def number(cell: Any) -> float:
    if type(cell) in (int, float) and abs(cell) < 1e300:  # already parsed, as part of some JSON
        return float(cell)
    written = str(cell).strip().removeprefix("'").replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(written) or not math.isfinite(float(written)):
        raise ValueError("write a plain number, such as -12.5, with no unit or thousands mark")
    return float(written)


def whole_number(cell: Any) -> int:
    value = number(cell)
    if not value.is_integer():
        raise ValueError("write a whole number")
    return int(value)


def flag(cell: str) -> bool:
    if cell.lower() not in _TRUTH:
        raise ValueError("write true or false")
    return _TRUTH[cell.lower()]


def unpack(value: Any) -> Any:
    """A value that may have been stored as JSON, any number of times over."""
    while isinstance(value, str) and value.lstrip()[:1] in ("[", "{", '"'):
        try:
            value = json.loads(value)
        except (json.JSONDecodeError, RecursionError):
            raise ValueError("this JSON is cut off or damaged") from None
    return value


def _items(cell: Any) -> list[Any]:
    """The items of a JSON list, a Python list of numbers, or a typed `1, 4, 7` or `1 4 7`."""
    if isinstance(cell, str) and re.fullmatch(r"\[[\d\s,.'-]*\]", cell):
        cell = cell.replace("'", '"')
    value = unpack(cell)
    if isinstance(value, dict) or (isinstance(value, str) and "[" in value):
        raise ValueError('write a list, such as ["north", "south"]')
    if isinstance(value, str):
        separator = r"[,;|\s]+" if re.fullmatch(r"[-\d.,;|\s]*", value) else r"[,;|]"
        return [item.strip() for item in re.split(separator, text(value)) if item.strip()]
    return value if isinstance(value, list) else [value]


def names(cell: Any) -> tuple[str, ...]:
    """Node names in order. The node 4 is the same as "4" and 4.0."""
    items = _items(cell)
    if not all(isinstance(item, str | int | float) for item in items):
        raise ValueError('write a list of names, such as ["north", "south"]')
    return tuple(item if isinstance(item, str) else str(whole_number(item)) for item in items)


def numbers(cell: Any) -> tuple[float, ...]:
    return tuple(map(number, _items(cell)))


def node_values(cell: Any) -> dict[str, float]:
    """A JSON object from node to value, or a list of the values of the nodes 1, 2, 3, ..."""
    if isinstance(mapping := unpack(cell), dict):
        return {node: number(value) for node, value in mapping.items()}
    return {str(node): value for node, value in enumerate(numbers(mapping), start=1)}
