"""The claims table: each published number beside ours, with a computed verdict."""

import math
import operator
import re
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pandas as pd

from thumbrule.errors import InputError, suggestion

NOISE_LIMIT = 3
ABOUT = 0.1

# The columns of data/published/*.csv: what the paper prints, and where our value is.
PRINTED = ["id", "study", "section", "quantity", "paper", "source"]
POINTER = ["stage", "table", "row", "column", "scale", "se", "unchecked", "note"]
UNCHECKED = ("not checked", "never published", "not computable")
UNCLAIMED = "No notebook computes it."

VERDICTS = {
    "differs": "Outside every tolerance below.",
    "match": "Ours rounds to the printed value, or meets the printed bound. 'About' allows 10%.",
    "last digit": "Rounded, ours is one unit off in the last of two or more significant digits.",
    "within noise": "A sampled figure, within three standard errors of ours.",
    "different method": "Not comparable: in risky choice, our networks stand in for the paper's.",
    "not checked": "The data are public, but were not downloaded.",
    "never published": "The data behind it were never made public.",
    "not computable": "A setting taken from the paper, or a figure that the data can't give.",
}
_BOUNDS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def read_number(paper: str) -> tuple[str, str]:
    """A printed value's prefix, such as "<" or none, and its digits."""
    printed = re.fullmatch(r"(<=|>=|<|>|about|)\s*(-?\d*\.?\d+)", paper.strip())
    if not printed:
        raise InputError(f"Can't read the published value '{paper}'.")
    return printed[1], printed[2]


def half_unit(digits: str) -> float:
    """How far a value can lie from these digits, and still round to them."""
    return 0.5 * 10.0 ** -len(digits.partition(".")[2])


def verdict(paper: str, ours: float | list[float], se: float | None = None) -> str:
    """`paper` is the printed text, whose decimals give its precision."""
    if isinstance(ours, list):
        ends = {verdict(end, value) for end, value in zip(paper.split(" to "), ours, strict=True)}
        return next(v for v in ("differs", "last digit", "match") if v in ends)
    prefix, digits = read_number(paper)
    number = float(digits)
    gap = abs(ours - number)
    if prefix in _BOUNDS:
        if _BOUNDS[prefix](ours, number):
            return "match"
    elif prefix == "about":
        if gap <= ABOUT * abs(number):
            return "match"
    else:
        units = gap / (2 * half_unit(digits))
        if units <= 0.5 + 1e-9:
            return "match"
        # In a number of one digit, the last digit is all there is.
        if units <= 1.5 + 1e-9 and len(digits.replace(".", "").lstrip("-0")) > 1:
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


class NoCell(LookupError):
    """A stage's results lack the cell that a published row names. The message says what."""


def stage_table(records: Mapping[str, dict[str, Any]], stage: str, table: str) -> pd.DataFrame:
    """A table that a stage wrote. Raises `NoCell`, with the stage's reason, if there is none."""
    for notebook, record in records.items():
        if notebook.partition("_")[2] == stage:
            if (path := record["folder"] / f"{table}.csv").is_file():
                return pd.read_csv(path)
            raise NoCell(record["ended"] or f"The stage '{stage}' wrote no table '{table}'.")
    raise NoCell(f"There is no stage '{stage}'.")


def _row(folder: Path, table: str, row: str) -> pd.Series:
    """The row of a stage's table that `row` picks out, as in "task=web; method=bmps"."""
    path = folder / f"{table}.csv"
    if not path.is_file():
        raise NoCell(f"The stage wrote no table '{table}'.")
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    for condition in filter(None, row.split(";")):
        column, _, value = map(str.strip, condition.partition("="))
        if column not in rows:
            raise NoCell(f"The table '{table}' has no column '{column}'.")
        rows = rows[rows[column] == value]
    if len(rows) != 1:
        raise NoCell(f"The table '{table}' has {len(rows)} rows with '{row}'.")
    return rows.iloc[0]


def _number(row: pd.Series, column: str) -> float:
    if column not in row:
        raise NoCell(f"The table has no column '{column}'.")
    try:
        return float(row[column] or "nan")
    except ValueError:
        raise NoCell(f"The column '{column}' holds text, and no number.") from None


def _look_up(published: Mapping[str, str], folder: Path) -> dict[str, str]:
    """Judge a published number by the cell that it names."""
    row = _row(folder, published["table"], published["row"])
    scale = float(published["scale"] or 1)
    ends = [scale * _number(row, column) for column in published["column"].split(" to ")]
    if any(map(math.isnan, ends)):
        return {"ours": "", "verdict": "not computable", "note": "The data do not record it."}
    claim = {
        "value": ends if len(ends) > 1 else ends[0],
        "se": abs(scale) * _number(row, published["se"]) if published["se"] else None,
        "note": f"{published['note']} {row.get('note', '')}".strip(),
        "different_method": row.get("different_method") == "True",
    }
    cell = {"table": published["table"], "table_row": str(row.name)}
    return _judged(published["paper"], claim) | cell


def _judged(paper: str, claim: Mapping[str, Any]) -> dict[str, str]:
    if claim["different_method"]:
        found = "different method"
    else:
        found = verdict(paper, claim["value"], claim["se"])
    se = f"{claim['se']:.2g}" if claim["se"] and not math.isnan(claim["se"]) else ""
    return {"ours": _shown(claim["value"]), "se": se, "verdict": found, "note": claim["note"]}


def _excuse(record: Mapping[str, Any], *names: str) -> dict[str, str] | None:
    """What `stage.unchecked` said of an id or a table. The longest pattern decides."""
    patterns = [p for p in record["unchecked"] if any(fnmatch(name, p) for name in names)]
    if not patterns:
        return None
    return {"ours": "", **record["unchecked"][max(patterns, key=len)]}


def _from_own_stage(published: Mapping[str, str], record: Mapping[str, Any]) -> dict[str, str]:
    if published["unchecked"]:
        return {"ours": "", "verdict": published["unchecked"], "note": published["note"]}
    try:
        return _look_up(published, record["folder"])
    except NoCell as missing:
        why = record.get("ended") or f"{UNCLAIMED} {missing}"
        excuse = _excuse(record, published["id"], published["table"])
        return excuse or {"ours": "", "verdict": "not checked", "note": why}


def _outcome(published: Mapping[str, str], records: Mapping[str, dict[str, Any]]) -> dict[str, str]:
    """The last `stage.claim` of an id decides; failing that, the stage that its row names."""
    latest_first = list(reversed(list(records.items())))
    for notebook, record in latest_first:
        if claim := record["claims"].get(published["id"]):
            return _judged(published["paper"], claim) | {"notebook": notebook}
    for notebook, record in latest_first:
        if published["stage"] and notebook.partition("_")[2] == published["stage"]:
            return _from_own_stage(published, record) | {"notebook": notebook}
    for notebook, record in latest_first:
        if excuse := _excuse(record, published["id"]):
            return excuse | {"notebook": notebook}
    return {"ours": "", "verdict": "not checked", "note": UNCLAIMED, "notebook": ""}


def claims_table(published: pd.DataFrame, records: Mapping[str, dict[str, Any]]) -> pd.DataFrame:
    """`records` holds each notebook's record.json, in reading order."""
    ids = set(published["id"])
    for notebook, record in records.items():
        for id in record["claims"].keys() - ids:
            raise InputError(
                f"{notebook} claims '{id}', which is not published. {suggestion(id, ids)}"
            )
    published = published.reindex(columns=[*PRINTED, *POINTER], fill_value="").fillna("")
    for row in published[~published["unchecked"].isin(["", *UNCHECKED])].itertuples():
        raise InputError(f"{row.id}: unchecked must be empty, or one of {', '.join(UNCHECKED)}.")
    outcomes = [_outcome(row, records) for row in published.to_dict("records")]
    found = ["ours", "verdict", "note", "notebook", "se", "table", "table_row"]
    rows = [dict.fromkeys(found, "") | outcome for outcome in outcomes]
    table = published[PRINTED].join(pd.DataFrame(rows, published.index, found))
    first = ["id", "paper", "ours", "verdict", "note", "source", "section", "quantity", "notebook"]
    return table[first + [column for column in table if column not in first]]


def tally(claims: pd.DataFrame) -> pd.DataFrame:
    """How many numbers of each study agree, differ, or were not compared."""
    verdicts = claims["verdict"]
    counts = {
        "numbers": verdicts.notna(),
        "match": verdicts == "match",
        "close": verdicts.isin(["last digit", "within noise"]),
        "differ": verdicts == "differs",
        "not compared": verdicts.isin(["different method", *UNCHECKED]),
        "inconsistent": claims["consistency"] == "inconsistent",
    }
    return pd.DataFrame(counts).groupby([claims["source"], claims["study"]], sort=False).sum()
