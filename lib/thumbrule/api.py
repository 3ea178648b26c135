"""The library's front door: load, discover, score, explain."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thumbrule.errors import InputError, TooLargeError
from thumbrule.learners.methods import Training, for_planning
from thumbrule.learnt import Learnt
from thumbrule.planning import scoring
from thumbrule.planning.catalogue import load_problem
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.io import display  # noqa: F401  (registers the pictures)
from thumbrule.planning.io.saving import problem_from_json
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.storage import read_strategy
from thumbrule.strategy import Strategy

if TYPE_CHECKING:
    from thumbrule.aids.aid import Aid


def load(source: str | Path | Mapping[str, Any]) -> Problem:
    """A problem, from a path, the name of a shipped example, or a dictionary of a file's keys."""
    return load_problem(source)


def discover(
    problem: Problem,
    method: str | None = None,
    robust: bool = True,
    *,
    seed: int = 0,
    device: str = "cpu",
) -> PlanningStrategy:
    """A strategy that plans under the posterior if `robust`, and else trusts the description.

    By default it is exact where that fits, and BMPS where not: `strategy.method` says which.
    `device` is where the neural methods train.
    """
    if not isinstance(problem, Problem):
        raise InputError("discover needs a problem. Make one with thumbrule.load.")
    training = Training(seed, device)
    if method is not None:
        return for_planning(method).train(problem, robust, training)
    try:
        return ExactStrategy(problem, robust)
    except TooLargeError:
        return for_planning("bmps").train(problem, robust, training)


def score(
    strategy: Policy, problem: Problem | None = None, *, episodes: int | None = None, seed: int = 0
) -> scoring.Score:
    """The expected score of a strategy or an aid over `problem`'s worlds (by default, its own).

    It is exact, with `se` 0, where the strategy's tree fits. Otherwise `episodes` are simulated.
    """
    if not isinstance(strategy, Policy):
        raise InputError("score needs a planning strategy or an aid. A risky one has `.score()`.")
    if episodes is not None and episodes < 2:
        raise InputError("A standard error needs at least 2 episodes.")
    return scoring.score(
        strategy, _renumbered(problem or strategy.problem, strategy.problem), episodes, seed
    )


def _renumbered(problem: Problem, like: Problem) -> Problem:
    """The same problem with its nodes in `like`'s order."""

    def edges(p: Problem) -> set[tuple[str | None, str]]:
        names = (*p.nodes, None)
        return {(a, p.nodes[b]) for a, children in zip(names, p.graph.children) for b in children}

    if edges(problem) != edges(like):
        raise InputError(f"'{problem.name}' doesn't have the nodes and edges of '{like.name}'.")
    number, kinds = (
        [like.nodes.index(n) for n in problem.nodes],
        dict(zip(problem.nodes, problem.description)),
    )
    return replace(
        problem,
        nodes=like.nodes,
        graph=like.graph,
        description=tuple(kinds[node] for node in like.nodes),
        groups=tuple(replace(g, nodes=tuple(number[n] for n in g.nodes)) for g in problem.groups),
    )


def explain(strategy: PlanningStrategy, *, seed: int = 0, effort: float = 1.0) -> Aid:
    """The shortest instructions found that come close to the best ones found.

    `effort` scales the search's budget.
    """
    from thumbrule.aids.aid import make_aid

    if not isinstance(strategy, PlanningStrategy):
        raise InputError("explain needs a planning strategy. Make one with thumbrule.discover.")
    return make_aid(strategy, seed, effort)


def load_strategy(path: str | Path) -> Strategy:
    """A planning or risky-choice strategy that `strategy.save(path)` wrote."""
    task, settings, arrays = read_strategy(Path(path))
    if task == "risky":
        from thumbrule.learners.risky import restore

        return restore(settings, arrays)
    if task != "planning":
        raise InputError(f"{path} holds a {task}, not a finished strategy.")
    problem, learnt = problem_from_json(settings["problem"]), Learnt(settings["learnt"], arrays)
    return for_planning(settings["method"]).restore(problem, settings["robust"], learnt)
