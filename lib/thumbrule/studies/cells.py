"""What a cell of a table can hold, however it was typed or saved.

Each parser takes a cell that is not empty, and raises ValueError with the cure.
"""

import ast
import json
import math
import re
from contextlib import suppress
from typing import Any
from unicodedata import normalize

MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null"} | {".", "#null!", "<na>"}
_TRUTH = {"true": True, "yes": True, "y": True, "t": True, "1": True}
_TRUTH |= {"false": False, "no": False, "n": False, "f": False, "0": False}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_WHOLE = re.compile(r"^(-?\d+)[.,]0+$")
_DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
# Lists as Python, NumPy and R print them.
_OPENING = re.compile(r"(?:c|list|array)?\(|[\[{]")
_PRINTED = re.compile(r"array\(\[(.*)\](?:, dtype=.*)?\)|(?:c|list)?\((.*)\)|\[(.*)\]", re.DOTALL)
_NOTHING = re.compile(r"(?:integer|numeric|character|logical)\(0\)")
_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)")
_ITEM = re.compile(r"""(?P<quoted>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?P<bare>[^,\s]+)""")
_R_RANGE = re.compile(r"(\d{1,3}):(\d{1,3})")
_LIST_CURE = 'write a list, such as ["north", "south"]'


def text(cell: str) -> str:
    return " ".join(cell.split())


def identifier(cell: str) -> str:
    """A name in one spelling, but for its letter case. The code `1.0` is the code `1`."""
    plain = _WHOLE.sub(r"\1", text(normalize("NFKC", cell))).removesuffix(".")
    return re.sub(r"(?<=\w)[ \-]+(?=\w)", "_", plain)


def label(cell: str) -> str:
    """A name in one spelling, so that `Non-robust` and `non robust` are the same group."""
    return identifier(cell).lower()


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
    if label(cell) not in _TRUTH:
        raise ValueError("write true or false")
    return _TRUTH[label(cell)]


def unpack(value: Any) -> Any:
    """A value that may have been stored as JSON, any number of times over."""
    while isinstance(value, str) and value.lstrip()[:1] in ("[", "{", '"'):
        try:
            value = json.loads(value)
        except (json.JSONDecodeError, RecursionError):
            raise ValueError("this JSON is cut off or damaged") from None
    return value


def _items(cell: Any) -> list[Any]:
    """The items of a list in JSON, as Python or R print it, or typed as `1, 4, 7` or `1 4 7`."""
    with suppress(ValueError):
        cell = unpack(cell)
    if isinstance(cell, dict):
        raise ValueError(_LIST_CURE)
    if not isinstance(cell, str):
        return cell if isinstance(cell, list) else [cell]
    written = cell.strip()
    if _NOTHING.fullmatch(written):
        return []
    if ends := _R_RANGE.fullmatch(written):
        first, last = int(ends[1]), int(ends[2])
        return list(range(first, last + 1) or range(first, last - 1, -1))
    if printed := _PRINTED.fullmatch(_NUMPY_SCALAR.sub(r"\1", written)):
        inside = "".join(printed.groups(""))
        return [_printed_item(item) for item in _ITEM.finditer(inside)]
    if _OPENING.match(written) or written.startswith('"') or "[" in written:
        raise ValueError(f"this list is cut off or damaged; {_LIST_CURE}")
    if _DATE.fullmatch(written):
        raise ValueError(f"a spreadsheet has made a date of this; {_LIST_CURE}")
    separator = r"[,;|\s]+" if re.fullmatch(r"[-\d.,;|\s]*", written) else r"[,;|]"
    items = (item.strip() for item in re.split(separator, text(written)))
    return [_WHOLE.sub(r"\1", item) for item in items if item]


def _printed_item(item: re.Match[str]) -> Any:
    try:
        if item["quoted"]:
            return ast.literal_eval(item["quoted"])
        return number(item["bare"].removesuffix("L"))  # R's mark of an integer
    except (SyntaxError, ValueError):
        raise ValueError(_LIST_CURE) from None


def names(cell: Any) -> tuple[str, ...]:
    """Node names in order. The node 4 is the same as "4" and 4.0."""
    items = _items(cell)
    if not all(isinstance(item, str | int | float) for item in items):
        raise ValueError('write a list of names, such as ["north", "south"]')
    return tuple(item if isinstance(item, str) else str(whole_number(item)) for item in items)


def numbers(cell: Any) -> tuple[float, ...]:
    return tuple(map(number, _items(cell)))


def node_values(cell: Any) -> dict[str, float]:
    """A JSON or Python mapping from node to value, or the values of the nodes 1, 2, 3, ..."""
    with suppress(ValueError):
        cell = unpack(cell)
    if isinstance(cell, str) and cell.startswith("{"):
        with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
            cell = ast.literal_eval(_NUMPY_SCALAR.sub(r"\1", cell))
    if isinstance(cell, dict):
        return {str(node): number(value) for node, value in cell.items()}
    return {str(node): value for node, value in enumerate(numbers(cell), start=1)}
