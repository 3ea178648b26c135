"""Our value for each number that Mehta et al. print about people, by its id in data/published."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from thumbrule.studies.sample import Sample, demographics

if TYPE_CHECKING:
    from thumbrule.studies.tutoring import Analysis

Claims = dict[str, float]

# The first of three consecutive ids (F, its residual df, p), and the model and term that they test.
_RISKY_TERMS = {
    23: ("all groups", "robust"),
    26: ("all groups", "non_robust"),
    29: ("last two", "robust"),
    32: ("all groups", "robust x cost"),
    35: ("all groups", "non_robust x cost"),
    38: ("last two", "robust x cost"),
}

# Only those who were kept are public, so these two counts are the paper's.
RECRUITED_FOR_BENCHMARKS, RECRUITED_FOR_BIAS_STUDY = 60, 58


def benchmark_study(kept: Sample) -> Claims:
    days = kept.trials["report"].map(sum).mean()
    share = 100 * len(kept.people) / RECRUITED_FOR_BENCHMARKS
    return {"el16": days, "el17": len(kept.people), "el18": len(kept.trials), "el19": share}


def bias_study(kept: Sample) -> Claims:
    return {"bm14": 100 * (1 - len(kept.people) / RECRUITED_FOR_BIAS_STUDY)}


def high_variance_clicks(analysis: Analysis) -> Claims:
    share = 100 * analysis.trials.groupby("condition")["all_key_nodes"].mean()
    test = analysis.tables["clicks"].loc["all_key_nodes", "trials"]
    shares = {"fp57": share["robust"], "fp58": share["non_robust"], "fp59": share["control"]}
    return shares | {"fp60": test["value"], "fp61": test["df"], "fp62": test["p"]}


def risky_sample(recruited: Sample, analysis: Analysis) -> Claims:
    people, who = recruited.people, demographics(recruited.people)
    claims = {
        "rp01": who["n"],
        "rp02": people["click_cost"].eq(1).sum(),
        "rp03": people["click_cost"].eq(2).sum(),
        "rp04": who["age_mean"],
        "rp05": who["age_min"],
        "rp06": who["age_max"],
        "rp07": who["n_female"],
        "rp09": people["bonus"].mean(),
        "rp10": who["minutes"],
        "rp11": people.groupby(["condition", "click_cost"]).size().mean(),
        "rp12": 100 * (1 - len(analysis.people) / who["n"]),
    }
    return {id: value for id, value in claims.items() if pd.notna(value)}


def risky_results(analysis: Analysis) -> Claims:
    medians = analysis.trials.groupby("condition")["key_clicks"].median()
    clicks = analysis.tables["clicks"].loc["key_clicks", "trials"]
    claims = {"rp13": medians["robust"], "rp14": medians["non_robust"]}
    claims |= {"rp15": clicks["value"], "rp16": clicks["p"]}
    for first, condition in ((17, "robust"), (19, "control"), (21, "non_robust")):
        scores = analysis.people.loc[analysis.people["condition"] == condition, "score"]
        claims |= {f"rp{first}": scores.mean(), f"rp{first + 1}": scores.sem(ddof=0)}
    tests = analysis.tables["models"].sort_index().loc["score", "trials"]
    for first, term in _RISKY_TERMS.items():
        claims |= {f"rp{first + i}": v for i, v in enumerate(tests.loc[term, ["value", "df", "p"]])}
    return claims
