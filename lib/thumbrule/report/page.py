"""Gathering every stage's results into scores.csv, claims.csv and one self-contained page."""

import base64
import json
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.report.claims import VERDICTS, tally
from thumbrule.report.evidence import gather_evidence
from thumbrule.style import METHOD_NAMES, TASK_NAMES

SCORE_KEY = ["task", "condition", "method", "robust"]
PAPERS = {"mehta2022": "Mehta et al.", "becker2022": "Becker et al."}

TITLES = {
    "mehta2022": "Leveraging machine learning to automatically derive robust decision strategies "
    "from imperfect knowledge of the real world",
    "becker2022": "Boosting human decision-making with AI-generated decision aids",
}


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


def provenance(root: Path, seed: int) -> str:
    """When a report was made, and from what."""
    facts = [f"thumbrule {version('thumbrule')}"]
    if (root / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):  # no git, or no commit yet
            command = ["git", "rev-parse", "--short", "HEAD"]
            facts.append(f"commit {subprocess.check_output(command, cwd=root, text=True).strip()}")
    return f"Made on {date.today()} by {', '.join(facts)}, with seed {seed}."


def _figure_number(picture: Picture) -> int:
    return int("".join(re.findall(r"Fig\. (\d+)", picture.paper)[:1]) or 0)


def _paper(
    source: str,
    claims: list[dict[str, Any]],
    records: Mapping[str, dict[str, Any]],
    central: set[str],
) -> dict[str, Any]:
    """A paper's part of the report. `central` holds the ids that a conclusion rests on."""
    name = PAPERS.get(source, source)
    claims = [claim for claim in claims if claim["source"] == source]
    figures = gather_figures(records)
    about = {n for n, r in records.items() if any(text.startswith(name) for text in r["findings"])}
    redrawn = {key: figure for key, figure in figures.items() if figure.paper.startswith(name)}
    odd = [c for c in claims if c["verdict"] == "differs" or c["consistency"] == "inconsistent"]
    return {
        "name": name,
        "title": TITLES.get(source, ""),
        "claims": claims,
        "notebooks": about
        | {c["notebook"] for c in claims}
        | {f.notebook for f in redrawn.values()},
        "figures": dict(sorted(redrawn.items(), key=lambda item: _figure_number(item[1]))),
        "central": [claim for claim in odd if claim["id"] in central],
        "minor": [claim for claim in odd if claim["id"] not in central],
    }


def render_report(
    profile: str,
    claims: pd.DataFrame | None,
    scores: pd.DataFrame,
    records: Mapping[str, dict[str, Any]],
    conclusions: pd.DataFrame | None = None,
    made: str = "",
) -> str:
    """Without claims, or without any stage that speaks to them, the report is the user's alone."""
    rows, counts = [], []
    if claims is not None and claims["notebook"].ne("").any():
        claims = claims.assign(consistency=claims.get("consistency", ""))
        rows, counts = claims.to_dict("records"), tally(claims).reset_index().to_dict("records")
    judged = conclusions.to_dict("records") if rows and conclusions is not None else []
    central = {id for conclusion in judged for id in conclusion["claims"].split()}
    figures = gather_figures(records)
    sources = dict.fromkeys(row["source"] for row in rows)
    papers = {source: _paper(source, rows, records, central) for source in sources}
    redrawn = {name for paper in papers.values() for name in paper["figures"]}
    of_papers = {notebook for paper in papers.values() for notebook in paper["notebooks"]}
    own = {name: _exhibits(record) for name, record in records.items() if record["own"] or not rows}
    template = (Path(__file__).parent / "report.html.j2").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters["base64"] = lambda path: base64.b64encode(path.read_bytes()).decode()
    return environment.from_string(template).render(
        profile=profile,
        made=made,
        conclusions=judged,
        papers=papers,
        verdicts=VERDICTS,
        tally=counts,
        evidence=gather_evidence(rows, records),
        own=own,
        scores=scores.to_dict("records"),
        names=METHOD_NAMES | TASK_NAMES,
        records=records,
        other_notebooks=[n for n in records if n not in of_papers and records[n]["findings"]],
        other_figures={name: figure for name, figure in figures.items() if name not in redrawn},
    )
