"""The claims table: each published number beside ours, with a computed verdict."""

import math
import operator
import re
from collections.abc import Mapping
from decimal import Decimal
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pandas as pd

from thumbrule.errors import InputError, suggestion

NOISE_LIMIT = 3
ABOUT = 0.1

VERDICTS = {
    "differs": "Outside every tolerance below.",
    "match": "Ours rounds to the printed value, or meets the printed bound. 'About' allows 10%.",
    "last digit": "After rounding, ours is one unit off in the last of two or more printed digits.",
    "within noise": "A sampled figure, within three standard errors of ours.",
    "different method": "Not comparable: this profile doesn't use the paper's networks.",
    "not checked": "The data are public, but could not be reached in this run.",
    "never published": "The data behind it were never made public.",
    "not computable": "A fact of the design, or a figure that the public data can't give.",
}
_BOUNDS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def verdict(paper: str, ours: float | list[float], se: float | None = None) -> str:
    """`paper` is the printed text, whose decimals give its precision."""
    if isinstance(ours, list):
        ends = {verdict(end, value) for end, value in zip(paper.split(" to "), ours, strict=True)}
        return next(v for v in ("differs", "last digit", "match") if v in ends)
    printed = re.fullmatch(r"(<=|>=|<|>|about)?\s*(-?\d*\.?\d+)", paper.strip())
    if not printed:
        raise InputError(f"Can't read the published value '{paper}'.")
    prefix, number = printed[1], float(printed[2])
    gap = abs(ours - number)
    if prefix in _BOUNDS:
        if _BOUNDS[prefix](ours, number):
            return "match"
    elif prefix == "about":
        if gap <= ABOUT * abs(number):
            return "match"
    else:
        units = gap / 10.0 ** int(Decimal(printed[2]).as_tuple().exponent)
        if units <= 0.5 + 1e-9:
            return "match"
        # In a number of one digit, the last digit is all there is.
        if units <= 1.5 + 1e-9 and len(printed[2].lstrip("-0").replace(".", "")) > 1:
            return "last digit"
    return "within noise" if se and gap <= NOISE_LIMIT * se else "differs"


def _shown(value: float | list[float]) -> str:
    if isinstance(value, list):
        return " to ".join(map(_shown, value))
    return f"{value:.6g}" if math.isnan(value) or abs(value) < 1e5 else f"{value:.10g}"


def read_published(folder: Path) -> pd.DataFrame:
    tables = [
        pd.read_csv(path, dtype=str, keep_default_na=False).assign(source=path.stem)
        for path in sorted(folder.glob("*.csv"), reverse=True)
    ]
    published = pd.concat(tables, ignore_index=True)
    for id in published["id"][published["id"].duplicated()]:
        raise InputError(f"{folder.name}: the id '{id}' is repeated.")
    return published


def _outcome(id: str, paper: str, records: Mapping[str, dict[str, Any]]) -> dict[str, str]:
    """The last stage to claim an id decides. Failing that, the last to say why it can't."""
    for notebook, record in reversed(list(records.items())):
        if claim := record["claims"].get(id):
            value = claim["value"]
            found = (
                "different method"
                if claim["different_method"]
                else verdict(paper, value, claim["se"])
            )
            return {
                "ours": _shown(value),
                "verdict": found,
                "note": claim["note"],
                "notebook": notebook,
            }
    for notebook, record in reversed(list(records.items())):
        patterns = [pattern for pattern in record["unchecked"] if fnmatch(id, pattern)]
        if patterns:
            return {"ours": "", **record["unchecked"][max(patterns, key=len)], "notebook": notebook}
    return {
        "ours": "",
        "verdict": "not checked",
        "note": "No notebook computes it.",
        "notebook": "",
    }


def claims_table(published: pd.DataFrame, records: Mapping[str, dict[str, Any]]) -> pd.DataFrame:
    """`records` holds each notebook's record.json, in reading order."""
    ids = set(published["id"])
    for notebook, record in records.items():
        for id in record["claims"].keys() - ids:
            raise InputError(
                f"{notebook} claims '{id}', which is not published. {suggestion(id, ids)}"
            )
    outcomes = [
        _outcome(id, paper, records) for id, paper in zip(published["id"], published["paper"])
    ]
    table = pd.concat([published, pd.DataFrame(outcomes)], axis=1)
    return table[
        ["id", "paper", "ours", "verdict", "note", "source", "section", "quantity", "notebook"]
    ]
