"""Aids for the papers' problems, as tables."""

from functools import cache
from typing import Any

import pandas as pd
from pydantic import PositiveFloat, PositiveInt, validate_call

from thumbrule.aids import predicates as p
from thumbrule.aids.aid import make_aid
from thumbrule.aids.demonstrations import replay
from thumbrule.aids.engine.compiler import Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.dnf2ltl import RULES, dnf2ltl
from thumbrule.aids.paper_method import derive
from thumbrule.aids.procedure import Procedure, Step
from thumbrule.aids.wording.english import aligned
from thumbrule.parallel import run_jobs
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.catalogue import load_problem
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import no_click_score, score, share_of_optimum

DEEPEST = p.Among((p.HIDDEN,), (p.Rank.DEEPEST,))
LEAVES_SEEN, SAW_BEST = p.AllObserved(p.Place.LEAF), p.LastShowed(p.Extreme(True))
EQUATION_3 = Procedure((Step(((DEEPEST,),), until=(LEAVES_SEEN, SAW_BEST)),))


@cache
def _formula_score(example: str, procedure: Procedure) -> float:
    """Most seeds and rules end in one of a few formulas."""
    problem = load_problem(example)
    return score(Reader(procedure, Facts(problem)), problem).mean


def _derived(example: str, seed: int, demonstrations: int, totals: bool) -> list[dict[str, Any]]:
    """A row per rule. A formula counts as Eq. 3 if it allows the same at each decision shown."""
    problem = load_problem(example)
    found = derive(ExactStrategy(problem), seed, demonstrations, totals=totals)
    published = replay(Reader(EQUATION_3, found.facts), *found.shown[:4])
    rows = []
    for rule in RULES:
        procedure = dnf2ltl(found.static.dnf, found.shown, found.facts, rule)
        reader, mean = Reader(procedure, found.facts), _formula_score(example, procedure)
        rows.append(
            {
                "seed": seed,
                "totals": totals,
                "rule": rule,
                "formula": str(procedure),
                "equation_3": (replay(reader, *found.shown[:4]) == published).all(),
                "score": mean,
                "share": share_of_optimum(mean, found.expert.mean, problem),
            }
        )
    return rows


@validate_call
def repeated_derivations(
    example: str, demonstrations: PositiveInt, repeats: PositiveInt, seed: int
) -> pd.DataFrame:
    """The paper's pipeline on fresh demonstrations, once per seed, grammar and rule."""
    seeds = range(seed, seed + repeats)
    jobs = [(example, each, demonstrations, totals) for totals in (True, False) for each in seeds]
    return pd.DataFrame([row for rows in run_jobs(_derived, jobs, "Derivations") for row in rows])


def _searched(
    problem: Problem, labels: dict[str, Any], seed: int, effort: float
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    aid = make_aid(ExactStrategy(problem), seed, effort)
    row = {key: getattr(aid, key) for key in ("card", "score", "se", "optimal", "share")}
    row |= {"no_click": no_click_score(problem), "table": aligned(aid.table)}
    figures = "words", "operations", "share", "slipping_share"
    ladder = [
        labels | {key: getattr(rung, key) for key in figures} | {"chosen": rung is aid}
        for rung in aid.alternatives
    ]
    return labels | row, ladder


@validate_call
def search_aids(
    examples: list[str], effort: PositiveFloat, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """An aid per example and per set of symmetric descriptions, and the ladder of each."""
    jobs = []
    for task, make in BENCHMARKS.items():
        benchmark = make()
        for names in benchmark.symmetric_descriptions():
            problem, weight = (
                benchmark.problem(names[0]),
                sum(map(benchmark.descriptions.__getitem__, names)),
            )
            jobs.append(
                (
                    problem,
                    {"task": task, "problem": f"{problem.name}, {names[0]}", "weight": weight},
                )
            )
    for example in examples:
        problem = load_problem(example)
        jobs.append((problem, {"task": example, "problem": problem.name, "weight": 1.0}))
    results = run_jobs(_searched, [(*job, seed, effort) for job in jobs], "Aids")
    return pd.DataFrame([row for row, _ in results]), pd.DataFrame(
        [c for _, front in results for c in front]
    )


def by_task(aids: pd.DataFrame) -> pd.DataFrame:
    """Average a benchmark's descriptions by their probabilities."""
    weighted = aids[["score", "se", "optimal", "no_click"]].mul(aids["weight"], axis=0)
    table = weighted.assign(se=weighted["se"] ** 2).groupby(aids["task"], sort=False).sum()
    share = (table["score"] - table["no_click"]) / (table["optimal"] - table["no_click"])
    return table.assign(se=table["se"] ** 0.5, share_of_optimum=share)
