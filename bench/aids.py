"""Aids: the authors' units of work, and whole aids."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import thumbrule
from bench.harness import Case
from bench.problems import tree
from bench.random_problems import random_problem
from thumbrule.aids.engine.compiler import Reader
from thumbrule.aids.induction.examples import build_examples
from thumbrule.aids.paper_method import derive
from thumbrule.aids.wording.translation import Translator
from thumbrule.papers.environments import random_table
from thumbrule.planning.strategies import PlanningStrategy

PAIRS = 2931  # of state and action, in the authors' 64 demonstrations


def _instructions(strategy: PlanningStrategy) -> None:
    found = derive(strategy)
    Translator(found.facts)(found.procedure)


def cases() -> Iterator[Case]:
    expert = thumbrule.discover(thumbrule.load("increasing"))
    yield Case(
        "From 64 demonstrations to instructions", partial(_instructions, expert), 1, 1.4 * 3600, 250
    )
    found = derive(expert)
    run = partial(build_examples, found.shown, found.facts, np.random.default_rng(0))
    yield Case("14,206 predicates on 64 demonstrations", run, PAIRS, 0.2, 1000)
    yield Case(
        "The return of one formula",
        lambda: thumbrule.score(Reader(found.procedure, found.facts)),
        1,
        79,
        1000,
    )
    problems = {name: thumbrule.load(name) for name in ("increasing", "constant", "flight", "web")}
    problems |= {"10 random nodes": random_problem(9, 10, groups=2), "105 nodes": tree(5)}
    problems |= {"100 nodes in a table": random_table(0, 20, 5, "unequal")}
    for name, problem in problems.items():
        strategy = thumbrule.discover(problem)
        limit = 15 if len(problem.nodes) > 12 else 3
        yield Case(f"explain, {name}", partial(thumbrule.explain, strategy), limit_s=limit)
