"""The main conclusions of both papers, each judged from the result tables.

A rule splits a conclusion into parts, and returns whether each holds, with a sentence of evidence.
"""

from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from typing import NamedTuple

import numpy as np
import pandas as pd

from thumbrule.papers.mehta.episode_tests import Z_95
from thumbrule.report.claims import NoCell

ALPHA = 0.05
NEAR_OPTIMAL = 0.98  # the lower of the two shares that the paper claims
NETWORKS = ["drqn", "meta_rl"]
LOW_AND_COSTLY = "alpha=10 cost=2"
UNCHECKABLE = "can't be checked"

Tables = Callable[[str, str], pd.DataFrame]  # from a stage and a table's name; raises NoCell
Outcome = tuple[list[bool], str]


class Conclusion(NamedTuple):
    id: str
    paper: str
    text: str
    claims: str  # patterns of ids
    rule: Callable[[Tables], Outcome]


def verdict(parts: Iterable[bool]) -> str:
    outcomes = set(map(bool, parts))
    if not outcomes:
        return UNCHECKABLE
    if len(outcomes) == 2:
        return "holds in part"
    return "holds" if True in outcomes else "does not hold"


def _scores(table: Tables, task: str, condition: str = "all") -> pd.DataFrame:
    """The scores of the paper's methods, by method and robustness."""
    networks = table("neural_scores", "scores")
    if task == "risky":
        rows = pd.concat([table("risky_strategies", "scores"), networks])
    else:
        networks = networks[networks["method"].str.startswith("paper_")]
        networks = networks.assign(method=networks["method"].str.removeprefix("paper_"))
        rows = pd.concat([table("planning_scores", "scores"), networks])
    rows = rows[(rows["task"] == task) & (rows["condition"] == condition)]
    if task == "risky" and (rows["descriptions"] != "human").any():
        raise NoCell("People's descriptions could not be downloaded, so they were simulated.")
    rows = rows[rows["method"].isin(["bmps", "random", *NETWORKS])]
    return rows.set_index(["method", "robust"]).sort_index()


def _ahead(first: pd.Series, second: pd.Series) -> bool:
    return bool(first["score"] - second["score"] > Z_95 * np.hypot(first["se"], second["se"]))


def _lead(scores: pd.DataFrame, method: str) -> tuple[bool, float]:
    """Whether a robust method beats every other, and its lead over the best of them."""
    leader, others = scores.loc[method, True], scores.drop([(method, True)])
    beats_all = all(_ahead(leader, other) for _, other in others.iterrows())
    return beats_all, leader["score"] - others["score"].max()


def _gain(scores: pd.DataFrame, method: str) -> float:
    return float(scores["score"][method, True] - scores["score"][method, False])


def _whose(table: Tables) -> str:
    """The networks behind a conclusion about risky choice."""
    if table("neural_scores", "risky_lead")["different_method"].any():
        return "With our networks, which are not the paper's"
    return "With the paper's networks, on one seed"


def _frozen(table: Tables) -> str:
    """The networks behind a conclusion about planning."""
    changed = table("neural_scores", "paper_run")["changed"].any()
    return f"With the paper's networks, on one seed{' and earlier code' if changed else ''}"


def _robust_planning(table: Tables) -> Outcome:
    tasks = [_scores(table, task) for task in ("flight", "web")]
    methods = ["bmps", *NETWORKS]
    parts = [_ahead(s.loc[m, True], s.loc[m, False]) for s in tasks for m in methods]
    flight, web = ([_gain(scores, method) for method in methods] for scores in tasks)
    return parts, (
        f"{_frozen(table)}, inference adds {flight[0]:.1f} points for BMPS, "
        f"{flight[1]:.1f} for DRQN and {flight[2]:.1f} for meta-RL in Flight Planning, and "
        f"{web[0]:.1f}, {web[1]:.1f} and {web[2]:.1f} in Web of Cash."
    )


def _near_optimal(table: Tables) -> Outcome:
    bmps = table("planning_scores", "scores").query("method == 'bmps' and robust").set_index("task")
    blind = table("planning_benchmarks", "no_description").set_index("task")["score"]
    best, share = bmps["bayes_optimum"], bmps["share_of_optimum"]
    return list(share >= NEAR_OPTIMAL), (
        f"It earns {share['flight']:.1%} of the best possible {best['flight']:.2f} in Flight "
        f"Planning and {share['web']:.1%} of {best['web']:.2f} in Web of Cash, though "
        f"{blind['flight']:.2f} and {blind['web']:.2f} can be had with no description at all."
    )


def _flight_lead(table: Tables) -> Outcome:
    beats_all, lead = _lead(_scores(table, "flight"), "bmps")
    p = table("neural_scores", "flight_lead")["p"].item()
    return [beats_all and p < ALPHA], (
        f"{_frozen(table)}, it leads the best of the others by {lead:.2f} points; at the paper's "
        f"number of episodes, p {'< .0001' if p < 1e-4 else f'= {p:.2g}'}."
    )


def _inflexible(table: Tables) -> Outcome:
    shares = table("neural_scores", "misplaced").set_index("task")
    drqn, bmps = shares["drqn"], shares["bmps"]
    return list(drqn < bmps / 2), (
        f"{_frozen(table)}, it clicks {drqn['flight']:.0%} of them in Flight Planning and "
        f"{drqn['web']:.0%} in Web of Cash, and robust BMPS {bmps['flight']:.0%} and "
        f"{bmps['web']:.0%}; we would call less than half as many missing them."
    )


def _robust_risky(table: Tables) -> Outcome:
    scores = _scores(table, "risky")
    differences = table("risky_strategies", "differences").query("condition == 'all'")
    prior = differences.query("method == 'bmps_prior'").iloc[0]
    trusting = differences.query("method == 'bmps'").iloc[0]
    parts = [
        -trusting["difference"] > Z_95 * trusting["se_describers"],
        _ahead(scores.loc["drqn", True], scores.loc["drqn", False]),
    ]
    return parts, (
        f"{_whose(table)}, it adds {_gain(scores, 'drqn'):.2f} points for DRQN, and "
        f"{_gain(scores, 'bmps'):.2f} for the paper's BMPS (standard error over describers: "
        f"{trusting['se_describers']:.2f}); but BMPS with no description at all scores "
        f"{prior['difference']:+.2f} ({prior['se_describers']:.2f}) against robust BMPS."
    )


def _meta_rl_hurt(table: Tables) -> Outcome:
    scores = _scores(table, "risky")
    trusting, robust = scores.loc["meta_rl", False], scores.loc["meta_rl", True]
    return [_ahead(trusting, robust)], (
        f"{_whose(table)}, meta-RL scores {robust['score']:.2f} with inference and "
        f"{trusting['score']:.2f} without it."
    )


def _risky_lead(table: Tables) -> Outcome:
    conditions = ["alpha=0.15 cost=1", "alpha=0.15 cost=2", "alpha=10 cost=1"]
    parts, leads = zip(*(_lead(_scores(table, "risky", name), "bmps") for name in conditions))
    return list(parts), (
        f"{_whose(table)}, it is reliably ahead in {sum(parts)} of the {len(parts)}, and its lead "
        f"runs from {min(leads):+.2f} to {max(leads):+.2f} points."
    )


def _drqn_lead(table: Tables) -> Outcome:
    scores = _scores(table, "risky", LOW_AND_COSTLY)
    score = scores["score"]
    return [_lead(scores, "drqn")[0]], (
        f"{_whose(table)}, robust DRQN scores {score['drqn', True]:.2f} there, robust meta-RL "
        f"{score['meta_rl', True]:.2f} and robust BMPS {score['bmps', True]:.2f}."
    )


def _ignores_chances(table: Tables) -> Outcome:
    clicks = _scores(table, "risky", "alpha=0.15 cost=2")["probability_clicks"]
    drqn, bmps = clicks["drqn", False], clicks["bmps", True]
    return [drqn < bmps / 2], (
        f"{_whose(table)}, it reads {drqn:.1f} probabilities a trial at high dispersion and high "
        f"cost, and robust BMPS {bmps:.1f}; we would call less than half as many ignoring them."
    )


def _planning_tutor(table: Tables) -> Outcome:
    pairs = table("planning_tutor", "preliminary_contrasts").query("sample == 'everyone'")
    test = pairs.set_index(["A", "B"]).loc["control", "robust"]
    side = "ahead of" if test["T"] < 0 else "behind"
    return [], (
        "The study's data were never published, but in the authors' preliminary study the robust "
        f"tutor's group is {side} the control group (p = {test['p_corr']:.1g}, after Holm's "
        "correction)."
    )


def _risky_tutor(table: Tables) -> Outcome:
    try:
        pairs = table("risky_tutor", "contrasts").query("measure == 'score' and B == 'robust'")
    except NoCell:
        p = table("consistency", "risky_tutor_on_people").set_index("against")["p"]
        return [], (
            "Its data were not downloaded. The paper's tests count trials as people; its own means "
            f"give p = {p['control']:.2f} against control and {p['non_robust']:.2f} against the "
            "non-robust tutor on people, though the authors' unprinted rank tests favour the tutor."
        )
    p = pairs.set_index("A")["p_unc"]
    return list((pairs["p_unc"] < ALPHA) & (pairs["T"] < 0)), (
        f"On people, where the paper counts trials, p = {p['control']:.2g} against control and "
        f"{p['non_robust']:.2g} against the non-robust tutor."
    )


def _instructions(table: Tables) -> Outcome:
    p = table("aid_formats", "tests").set_index("measure")["p_val"]
    mean = table("aid_formats", "groups").pivot(index="measure", columns="condition", values="mean")
    steps, chart = mean["procedural"], mean["static"]
    parts = [
        p["agreement"] < ALPHA and steps["agreement"] > chart["agreement"],
        p["seconds"] < ALPHA and steps["seconds"] < chart["seconds"],
    ]
    return parts, (
        f"Click agreement is {steps['agreement']:.0%} against {chart['agreement']:.0%} "
        f"(p = {p['agreement']:.3f}) and a trial takes {steps['seconds']:.0f} s against "
        f"{chart['seconds']:.0f} s (p = {p['seconds']:.3f}); for the score, p = {p['score']:.2f}."
    )


def _either_aid(table: Tables) -> Outcome:
    try:
        tests = table("aid_formats", "control_tests")
    except NoCell:
        checks = table("consistency", "checks")
        fits = checks.loc[checks["id"].str.startswith("e1_control"), "consistent"]
        return [], (
            f"The control group's data were not downloaded; {fits.sum()} of the {len(fits)} "
            "printed statistics that can be tested fit the paper's other numbers."
        )
    parts = (tests["p_val"] < ALPHA) & ((tests["A"] > 0.5) | (tests["T"] > 0))
    return list(parts), (
        f"The aided group is ahead in {parts.sum()} of {len(parts)} tests, against a control group "
        "from an earlier study."
    )


def _equation_3(table: Tables) -> Outcome:
    runs = table("aid_derivation", "derivations")
    count, seeds = runs.groupby(["rule", "totals"])["equation_3"].sum(), runs["seed"].nunique()
    as_coded, as_printed = count["code", False], count["printed", True]
    # A lucky seed shows that the formula can come out, and not that it does.
    return [as_coded > seeds / 2, as_printed > seeds / 2], (
        f"It comes out in {as_coded} of {seeds} runs with the rule and the predicates of the "
        f"authors' code, and in {as_printed} as printed; every formula earns at least "
        f"{runs['share'].min():.1%} of the optimum."
    )


def _transfer(*measures: str) -> Callable[[Tables], Outcome]:
    def rule(table: Tables) -> Outcome:
        tests = table("aid_transfer", "tests")
        tests = tests[tests["measure"].isin(measures)]
        parts = (tests["p_val"] < ALPHA) & (tests["A"] > 0.5)
        return list(parts), (
            f"The aided group is ahead in {parts.sum()} of {len(parts)} tests on "
            f"{(tests['n_control'] + tests['n_aid']).max()} people (largest p: "
            f"{tests['p_val'].max():.2g})."
        )

    return rule


MEHTA, BECKER = "mehta2022", "becker2022"
CONCLUSIONS = [
    Conclusion(
        "robust_planning",
        MEHTA,
        "In planning, every learner does better if it allows for a biased description.",
        "fs0[89] fs[12]? fs3[01] wc4[5-9] wc[56]?",
        _robust_planning,
    ),
    Conclusion(
        "near_optimal",
        MEHTA,
        "Robust BMPS comes close to the best possible score in planning.",
        "fs05 wc43",
        _near_optimal,
    ),
    Conclusion(
        "flight_lead",
        MEHTA,
        "Robust BMPS beats every other method in Flight Planning.",
        "fs07",
        _flight_lead,
    ),
    Conclusion(
        "inflexible",
        MEHTA,
        "Non-robust DRQN misses the high-variance nodes that the description has misplaced.",
        "",
        _inflexible,
    ),
    Conclusion(
        "planning_tutor",
        MEHTA,
        "The robust tutor improves people's planning.",
        "fp2[7-9] fp[3-6]?",
        _planning_tutor,
    ),
    Conclusion(
        "robust_risky",
        MEHTA,
        "In risky choice, inference helps BMPS and DRQN.",
        "rs0[2-9] rs1[0-7]",
        _robust_risky,
    ),
    Conclusion(
        "meta_rl_hurt",
        MEHTA,
        "In risky choice, inference hurts meta-RL.",
        "rs1[89] rs2?",
        _meta_rl_hurt,
    ),
    Conclusion(
        "risky_lead",
        MEHTA,
        "Robust BMPS beats every other method in three of the four risky conditions.",
        "rs01",
        _risky_lead,
    ),
    Conclusion(
        "drqn_lead",
        MEHTA,
        "Robust DRQN is best where dispersion is low and clicks are costly.",
        "rs01",
        _drqn_lead,
    ),
    Conclusion(
        "ignores_chances",
        MEHTA,
        "Non-robust DRQN ignores the probabilities of events.",
        "",
        _ignores_chances,
    ),
    Conclusion(
        "risky_tutor",
        MEHTA,
        "The robust tutor improves people's risky choices.",
        "rp1[7-9] rp2? rp3[01]",
        _risky_tutor,
    ),
    Conclusion(
        "instructions",
        BECKER,
        "Instructions are followed more closely, and faster, than a flowchart.",
        "e1_ca_* e1_time_*",
        _instructions,
    ),
    Conclusion(
        "either_aid",
        BECKER,
        "Either aid improves planning over no aid.",
        "e1_control_*",
        _either_aid,
    ),
    Conclusion(
        "equation_3",
        BECKER,
        "The algorithm DNF2LTL turns the optimal strategy into the formula behind the aids, Eq. 3.",
        "",
        _equation_3,
    ),
    Conclusion(
        "far_sighted",
        BECKER,
        "The aids make people more far-sighted in Road Trip and Mortgage.",
        "e2_roadtrip_fsq_* e2_mortgage_fsq_* e2_*_ca_*",
        _transfer("fsq", "agreement"),
    ),
    Conclusion(
        "better_decisions",
        BECKER,
        "The aids lead to better decisions in Road Trip and Mortgage.",
        "e2_*_score_*",
        _transfer("score"),
    ),
]


def conclusions_table(table: Tables, ids: Iterable[str]) -> pd.DataFrame:
    """A row per conclusion. One whose tables are missing can't be checked, and says why."""
    ids, rows = list(ids), []
    for conclusion in CONCLUSIONS:
        try:
            parts, evidence = conclusion.rule(table)
        except NoCell as missing:
            parts, evidence = [], str(missing)
        patterns = conclusion.claims.split()
        rows.append(
            {
                "id": conclusion.id,
                "paper": conclusion.paper,
                "conclusion": conclusion.text,
                "verdict": verdict(parts),
                "evidence": evidence,
                "claims": " ".join(id for id in ids if any(fnmatch(id, p) for p in patterns)),
            }
        )
    return pd.DataFrame(rows)
