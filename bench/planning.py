"""Planning: the authors' units of work, and seeded problems of growing size."""

from collections.abc import Iterator
from functools import partial

import thumbrule
from bench.harness import Case
from bench.problems import tree
from bench.random_problems import random_problem
from thumbrule.learners.bmps.planning_bmps import BmpsStrategy
from thumbrule.learners.bmps.weights import Weights
from thumbrule.papers.environments import random_table
from thumbrule.planning.benchmarks import flight_planning, web_of_cash
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import simulated_score
from thumbrule.planning.strategies import RandomStrategy


def _two_one_two() -> Problem:
    edges = {"start": ["a", "e"], "a": "b", "b": ["c", "d"], "e": "f", "f": ["g", "h"]}
    increasing = thumbrule.load("increasing").distributions
    laws = {kind: {"values": law.values} for kind, law in increasing.items()}
    kinds = dict(zip("abcdefgh", ["low", "medium", "high", "high"] * 2))
    return thumbrule.load(
        {"start": "start", "edges": edges, "distributions": laws, "description": kinds}
    )


def _bmps_episodes(problem: Problem, robust: bool) -> None:
    # A new strategy each time, so that it remembers no features.
    simulated_score(BmpsStrategy(problem, robust, Weights(0.4, 0.3, 0.3, 1)), problem, 1000)


def _discover_and_score(problem: Problem) -> None:
    thumbrule.score(thumbrule.discover(problem))


def cases() -> Iterator[Case]:
    flight, web = flight_planning(), web_of_cash()
    lmh = flight.problem("LMH")
    yield Case("Exact, 2-1-2 tree", partial(ExactStrategy, _two_one_two()), 1, 3.2, 100)
    yield Case(
        "Exact, Flight Planning, known",
        partial(ExactStrategy, flight.environment("LMH")),
        1,
        170,
        100,
    )
    for name in ("increasing", "constant"):
        yield Case(
            f"Exact, 3-1-2 tree, {name}", partial(ExactStrategy, thumbrule.load(name)), 1, 700, 350
        )
    yield Case("Exact, Flight Planning, robust", partial(ExactStrategy, lmh), limit_s=2)
    yield Case(
        "Exact, Web of Cash MMH, robust", partial(ExactStrategy, web.problem("MMH")), limit_s=2
    )
    for episodes in (100_000, 1_000_000):
        run = partial(simulated_score, RandomStrategy(lmh, False), lmh, episodes)
        yield Case(f"Random policy, {episodes:,} flight episodes", run, episodes, 0.22e-3, 100)
    for name, problem, robust, authors_s, goal in (
        ("Non-robust BMPS, 1,000 flight episodes", lmh, False, 1.09, 10_000),
        ("Robust BMPS, 1,000 flight episodes", lmh, True, 10.5, 10_000),
        ("Non-robust BMPS, 1,000 web episodes", web.problem("HHH"), False, 5.2e-3, 20),
    ):
        yield Case(name, partial(_bmps_episodes, problem, robust), 1000, authors_s, goal)
    yield Case(
        "discover and score, 10 random nodes",
        partial(_discover_and_score, random_problem(9, 10, groups=2)),
    )
    for groups in (5, 20):
        yield Case(
            f"discover and score, 105 nodes, {groups} groups",
            partial(_discover_and_score, tree(groups)),
            limit_s=20,
        )
    for options in (10, 100):
        run = partial(_discover_and_score, random_table(0, options, 4, "unequal"))
        yield Case(f"discover and score, {options} unequal options", run)
    yield Case(
        "discover, 400 random nodes", partial(thumbrule.discover, random_problem(1, 400, groups=20))
    )
