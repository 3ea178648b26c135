"""The cells and tables behind the published numbers, to be shown inside the report."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd


class Evidence(NamedTuple):
    notebook: str
    table: str
    code: str
    columns: list[str]
    rows: list[list[str]]


def _code(notebook: str, record: Mapping[str, Any], table: str) -> str:
    """The first cell that names the table."""
    executed = record["folder"].parent / "notebooks" / f"{notebook}.ipynb"
    cells = json.loads(executed.read_bytes())["cells"]
    sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return next((source for source in sources if f'("{table}",' in source), "")


def _short(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return "" if pd.isna(value) else f"{value:.6g}"


def gather_evidence(
    claims: Iterable[Mapping[str, Any]], records: Mapping[str, dict[str, Any]]
) -> list[Evidence]:
    found = []
    for notebook, name in sorted({(c["notebook"], c["table"]) for c in claims if c["table"]}):
        record = records[notebook]
        table = pd.read_csv(record["folder"] / f"{name}.csv").drop(columns="note", errors="ignore")
        rows = [list(map(_short, row)) for row in table.itertuples(index=False)]
        found.append(Evidence(notebook, name, _code(notebook, record, name), list(table), rows))
    return found
