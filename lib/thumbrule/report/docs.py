"""`python -m thumbrule.report.docs`: rewrite the docs' generated blocks from data/results."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from thumbrule.errors import InputError, suggestion
from thumbrule.files import write_whole
from thumbrule.report.claims import tally
from thumbrule.report.page import PAPERS
from thumbrule.style import METHOD_NAMES, TASK_NAMES

BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _markdown(table: pd.DataFrame) -> str:
    rows = [[name[:1].upper() + name[1:] for name in table], ["---"] * table.shape[1]]
    rows += table.fillna("").astype(str).to_numpy().tolist()
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _conclusions(results: Path) -> str:
    table = pd.read_csv(results / "conclusions.csv")
    table = table.assign(verdict="**" + table["verdict"] + "**")
    return "\n".join(
        _markdown(
            rows[["conclusion", "verdict", "evidence"]].rename(
                columns={"conclusion": PAPERS[str(paper)]}
            )
        )
        for paper, rows in table.groupby("paper", sort=False)
    )


def _tally(results: Path) -> str:
    table = tally(pd.read_csv(results / "claims.csv", keep_default_na=False)).reset_index()
    return _markdown(table.replace({"source": PAPERS}).rename(columns={"source": "paper"}))


def _planning(results: Path) -> str:
    scores = pd.read_csv(results / "planning_scores" / "scores.csv")
    form = scores["robust"].map({True: ", robust", False: ", trusting"})
    scores["column"] = scores["task"].map(TASK_NAMES) + form
    scores["text"] = scores["score"].map("{:.2f}".format)
    table = scores.pivot(index="method", columns="column", values="text")
    return _markdown(table.rename(index=METHOD_NAMES).reset_index())


def _aids(results: Path) -> str:
    rungs = pd.read_csv(results / "aid_search" / "alternatives.csv")
    default = rungs[rungs["chosen"]].set_index("problem")
    percent = "{:.1%}".format
    columns = {
        "words": default["words"],
        "operations": default["operations"].map("{:.0f}".format),
        "share": default["share"].map(percent),
        "with slips": default["slipping_share"].map(percent),
        "best rung": rungs.groupby("problem", sort=False)["share"].max().map(percent),
    }
    return _markdown(pd.DataFrame(columns).reset_index())


def _planners(results: Path) -> str:
    scores = pd.read_csv(results / "large_problems" / "planners.csv")
    shares = scores.pivot_table("share", "problem", "method", sort=False).map("{:.1%}".format)
    return _markdown(shares.rename(columns=METHOD_NAMES).reset_index())


def filled(text: str, blocks: Mapping[str, str]) -> str:
    def replacement(match: re.Match[str]) -> str:
        if match[2] not in blocks:
            raise InputError(f"No block is named '{match[2]}'. {suggestion(match[2], blocks)}")
        return f"{match[1]}\n{blocks[match[2]]}\n{match[3]}"

    return BLOCK.sub(replacement, text)


def main() -> None:
    results = Path("data", "results")
    if not (results / "conclusions.csv").exists():
        raise SystemExit("There are no results here. Run `make` in the project's root first.")
    blocks = {
        "conclusions": _conclusions(results),
        "tally": _tally(results),
        "planning": _planning(results),
        "aids": _aids(results),
        "planners": _planners(results),
    }
    for page in [Path("README.md"), *Path("docs").glob("*.md")]:
        old = page.read_text(encoding="utf-8")
        if (new := filled(old, blocks)) != old:
            write_whole(page, new)
            print(f"Updated {page}")


if __name__ == "__main__":
    main()
