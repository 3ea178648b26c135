"""Gathering every stage's results into scores.csv, claims.csv and one self-contained page."""

import base64
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.report.claims import VERDICTS
from thumbrule.style import METHOD_NAMES, TASK_NAMES

SCORE_KEY = ["task", "condition", "method", "robust"]
PAPERS = {"mehta2022": "Mehta et al.", "becker2022": "Becker et al."}


class Picture(NamedTuple):
    path: Path
    caption: str
    paper: str
    notebook: str


def read_records(stages: Mapping[Path, Path]) -> dict[str, dict[str, Any]]:
    """What each notebook reported, given its folder of results."""
    records = {}
    for notebook, folder in stages.items():
        # A stage may have been frozen by a release that wrote none of these.
        record: dict[str, Any] = {"tables": [], "ended": None, "own": False, "folder": folder}
        records[notebook.stem] = record | json.loads((folder / "record.json").read_bytes())
    return records


def gather_scores(records: Mapping[str, dict[str, Any]]) -> pd.DataFrame:
    paths = (record["folder"] / "scores.csv" for record in records.values())
    tables = [pd.read_csv(path) for path in paths if path.exists()]
    first = [*SCORE_KEY, "score", "se"]
    scores = pd.concat(tables) if tables else pd.DataFrame(columns=first)
    if (twice := scores.duplicated(SCORE_KEY)).any():
        raise InputError(
            f"Two stages give a score for {scores[twice].iloc[0][SCORE_KEY].tolist()}."
        )
    scores["robust"] = scores["robust"].astype(str).str.lower()
    return scores[first + [c for c in scores if c not in first]].sort_values(
        SCORE_KEY, ignore_index=True
    )


def gather_figures(records: Mapping[str, dict[str, Any]]) -> dict[str, Picture]:
    """A later stage's figure replaces an earlier one of the same name."""
    return {
        name: Picture(record["folder"] / f"{name}.png", **about, notebook=notebook)
        for notebook, record in records.items()
        for name, about in record["figures"].items()
    }


def _exhibits(record: Mapping[str, Any]) -> dict[str, Any]:
    """The texts and tables of a user's own stage, which the report shows."""
    folder = record["folder"]
    texts = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt"))]
    tables = {}
    for name in record["tables"]:
        with suppress(pd.errors.EmptyDataError):
            table = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
            tables[name] = table.to_html(
                index=False, border=0, max_rows=100, na_rep="", float_format="{:.4g}".format
            )
    return {"texts": texts, "tables": tables, "ended": record["ended"]}


def render_report(
    profile: str,
    claims: pd.DataFrame | None,
    scores: pd.DataFrame,
    records: Mapping[str, dict[str, Any]],
) -> str:
    """Without claims, or without any stage that speaks to them, the report is the user's alone."""
    rows = [] if claims is None else claims.to_dict("records")
    if not any(row["notebook"] for row in rows):
        rows = []
    own = {name: _exhibits(record) for name, record in records.items() if record["own"] or not rows}
    template = (Path(__file__).parent / "report.html.j2").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters["base64"] = lambda path: base64.b64encode(path.read_bytes()).decode()
    return environment.from_string(template).render(
        profile=profile,
        verdicts=VERDICTS,
        sources={source: PAPERS.get(source, source) for source in (row["source"] for row in rows)},
        claims=rows,
        own=own,
        scores=scores.to_dict("records"),
        names=METHOD_NAMES | TASK_NAMES,
        records=records,
        figures=gather_figures(records),
    )
