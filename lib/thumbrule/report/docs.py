"""`python -m thumbrule.report.docs`: rewrite the docs' generated blocks from data/results."""

import json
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
OURS = {"drqn": "Our DRQN", "meta_rl": "Our meta-RL"}
BASELINES = {
    "random": "Random",
    "best": "`best`",
    "bmps_prior": "BMPS, given only the prior",
    "bmps_stable": "BMPS, with `best`'s beliefs",
    "bmps_true": "BMPS, told the true law",
}


def _markdown(table: pd.DataFrame) -> str:
    rows = [
        [re.sub("^[a-z]", lambda first: first[0].upper(), name) for name in table],
        ["---"] * table.shape[1],
    ]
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
    scores = pd.read_csv(results / "scores.csv")
    methods = ["exact", "bmps", "myopic", "paper_drqn", "paper_meta_rl", *OURS, "random"]
    scores = scores.query("task in ['flight', 'web'] and condition == 'all'").copy()
    form = scores["robust"].map({True: ", robust", False: ", trusting"})
    scores["column"] = scores["task"].map(TASK_NAMES) + form
    scores["text"] = scores["score"].map("{:.2f}".format)
    table = scores.pivot(index="method", columns="column", values="text").loc[methods]
    return _markdown(table.rename(index=METHOD_NAMES | OURS).reset_index())


def _risky(results: Path) -> str:
    scores = pd.read_csv(results / "scores.csv").query("task == 'risky'")
    table = scores.pivot(index=["method", "robust"], columns="condition", values="score")
    table = table.sort_values("all")[[*table.columns.drop("all"), "all"]].map("{:.2f}".format)
    paired = pd.read_csv(results / "risky_strategies" / "differences.csv").query(
        "condition == 'all'"
    )
    table["against robust BMPS"] = paired.set_index(["method", "robust"]).apply(
        "{0[difference]:+.2f} ± {0[se_describers]:.2f}".format, axis="columns"
    )
    names = METHOD_NAMES | OURS
    table.index = [
        BASELINES.get(method) or f"{names[method]}, {'robust' if robust else 'trusting'}"
        for method, robust in table.index
    ]
    table.columns = table.columns.str.replace("alpha=", "α ").str.replace(" cost=", ", cost ")
    return _markdown(table.rename_axis("method").reset_index())


def _biases(results: Path) -> str:
    models = pd.read_csv(results / "bias_model" / "models.csv").drop(columns="people").round(1)
    return _markdown(models.rename(columns={"nll": "NLL", "aic": "AIC", "best_for": "best for"}))


def _findings(results: Path, *stages: str) -> str:
    records = (json.loads((results / stage / "record.json").read_bytes()) for stage in stages)
    return "".join(f"- {finding}\n" for record in records for finding in record["findings"])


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
        "risky": _risky(results),
        "biases": _biases(results),
        "risky_findings": _findings(results, "risky_posterior", "risky_strategies"),
        "neural_findings": _findings(
            results, "neural_scores", "neural_training", "neural_posterior"
        ),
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
