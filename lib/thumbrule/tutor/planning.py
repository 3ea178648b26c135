"""The study page for a planning problem."""

from typing import Any

import numpy as np

from thumbrule.aids.aid import Aid, make_aid
from thumbrule.aids.aid_file import card_content
from thumbrule.errors import InputError
from thumbrule.planning.amounts import Amounts
from thumbrule.planning.distributions import tidy
from thumbrule.planning.io.layout import order_shown, places
from thumbrule.planning.policy import NO_CLICK
from thumbrule.planning.problem import NEVER, Problem
from thumbrule.planning.scoring import score
from thumbrule.planning.simulation import simulate
from thumbrule.planning.strategies import PlanningStrategy, demonstrator
from thumbrule.tutor.briefing import Briefing
from thumbrule.tutor.design import AIDS, CLICK_DELAY_MS, PLANNING, Design
from thumbrule.tutor.page import Page

SCRIPTS = ("worlds.js", "graph.js", "table.js", "planning.js", "aids.js", "rounds.js")


def planning_page(
    robust: PlanningStrategy,
    non_robust: PlanningStrategy | None = None,
    design: Design = PLANNING,
    seed: int = 0,
    aid: Aid | None = None,
) -> Page:
    """A study of the strategies' problem.

    Parameters
    ----------
    robust, non_robust : strategies from `thumbrule.discover`
        Each tutor shows its own. Only the condition `non_robust` needs the second.
    design : Design
    seed : int
    aid : Aid, optional
        What the conditions `instructions` and `flowchart` show. By default, it explains `robust`.

    Returns
    -------
    Page

    Examples
    --------
    >>> import thumbrule
    >>> strategy = thumbrule.discover(thumbrule.load("mortgage"))
    >>> planning_page(strategy, design=Design(["practice", "robust"])).conditions
    ['practice', 'robust']
    """
    problem, tutors = robust.problem, _tutors(robust, non_robust, design)
    briefing = Briefing(problem)
    study = {
        "name": problem.name,
        "task": problem.name,
        "scripts": design.scripts(briefing.rules(), briefing.questions()),
        "facts": briefing.facts(),
        "prompts": briefing.prompts(),
        "aid": _advice(robust, aid, design, seed),
        "demonstrations": {
            name: _demonstrations(strategy, design.demonstrations(), seed)
            for name, strategy in tutors.items()
            if name in design.conditions
        },
        "benchmark": score(robust, problem, seed=seed).mean,
        "clickCost": briefing.flat_cost,
        "clickLimit": problem.click_limit,
        "clickDelay": CLICK_DELAY_MS,
        **_board(problem),
        **_worlds(problem),
    }
    return Page(study, SCRIPTS)


def _tutors(
    robust: PlanningStrategy, non_robust: PlanningStrategy | None, design: Design
) -> dict[str, PlanningStrategy]:
    tutors = {"robust": robust}
    if "non_robust" in design.conditions:
        if non_robust is None or non_robust.problem != robust.problem:
            raise InputError("The condition non_robust needs a strategy for the same problem.")
        tutors["non_robust"] = non_robust
    for name, strategy in tutors.items():
        if robust.problem.groups and strategy.robust != (name == "robust"):
            raise InputError(f"The {name} tutor needs discover(..., robust={name == 'robust'}).")
    return tutors


def _board(problem: Problem) -> dict[str, Any]:
    """The start comes last in `places` and `children`, after the nodes."""
    amounts, table = Amounts(problem), problem.table
    number = {name: node for node, name in enumerate(problem.nodes)}
    columns = [
        {"name": name, "cells": [number[cell] if cell else None for cell in cells]}
        for name, cells, _ in (table.columns if table else ())
    ]
    return {
        "cells": problem.nodes,
        "start": problem.start,
        "places": places(problem).round(2).tolist(),
        "order": order_shown(problem).tolist(),
        "children": problem.graph.children,
        "table": {"options": table.options, "columns": columns} if table else None,
        "sets": [
            {"name": name, "plural": plural, "nodes": [number[node] for node in nodes]}
            for name, plural, nodes in problem.words.sets
        ],
        "subjects": problem.model.subject.tolist(),
        "costs": [None if cost == NEVER else cost for cost in problem.model.cost.tolist()],
        "weights": problem.node_weights,
        "signs": (problem.node_weights / amounts.scale).tolist(),  # from typed to shown
        "units": amounts.units,
        "unit": amounts.words.unit,
        "showsCosts": amounts.lower_is_better,
    }


def _worlds(problem: Problem) -> dict[str, Any]:
    return {
        "description": problem.description,
        "groups": [{"nodes": group.nodes, "kinds": group.kinds} for group in problem.groups],
        "newWorldEachRound": problem.new_world_each_round,
        "model": _model(problem),
        "described": _model(problem.as_described()) if problem.groups else None,
    }


def _model(problem: Problem) -> dict[str, Any]:
    """`problem.model` without its padding, and with values as they were typed."""
    model, worlds = problem.model, problem.model.world_count
    nodes = [
        {
            "group": int(group),
            "values": _typed(model.values[node, :count], problem.node_weights[node]),
            "pmf": _short(model.pmf[node, : worlds[group], :count]),
        }
        for node, (group, count) in enumerate(zip(model.group, model.value_count))
    ]
    groups = [
        {
            "prior": _short(model.prior[group, :count]),
            "parent": int(parent),
            "link": _short(model.link[group, : worlds[parent], :count]) if parent else None,
        }
        for group, (parent, count) in enumerate(zip(model.parent, worlds))
    ]
    # The groups of kinds come first, after the sure one. The rest hold the values behind signals.
    return {"nodes": nodes, "groups": groups, "kindGroups": 1 + len(problem.groups)}


def _typed(points: np.ndarray, weights: float | tuple[float, ...]) -> list[float]:
    return [tidy(value) for value in points / np.array(weights)]


def _short(chances: np.ndarray) -> Any:
    return np.vectorize(tidy)(chances).tolist()


def _demonstrations(strategy: PlanningStrategy, count: int, seed: int) -> list[dict[str, Any]]:
    """Episodes where the strategy believes it is: the robust one meets a fresh world in each."""
    episodes = simulate(demonstrator(strategy), strategy.believed, count, seed)
    problem = strategy.problem
    return [
        {
            "values": _typed(points, problem.node_weights),
            "clicks": clicks[clicks != NO_CLICK].tolist(),
            "choice": sorted(np.flatnonzero(on_route).tolist(), key=problem.graph.depth.item),
        }
        for points, clicks, on_route in zip(episodes.boards, episodes.clicks, episodes.on_route)
    ]


def _advice(
    strategy: PlanningStrategy, aid: Aid | None, design: Design, seed: int
) -> dict[str, Any] | None:
    """Both formats are of one procedure, and so earn the same."""
    if not set(AIDS) & set(design.conditions):
        if aid is not None:
            raise InputError(f"No condition shows the aid. Add {' or '.join(AIDS)}.")
        return None
    if aid is None:
        aid = make_aid(strategy, seed)
    if not isinstance(aid, Aid) or aid.problem.as_described() != strategy.problem.as_described():
        raise InputError("Give an aid for this problem, from thumbrule.explain or load_aid.")
    return {
        "steps": [*aid.steps, aid.choice],
        "boxes": [box._asdict() for box in aid.flowchart],
        "notes": aid.notes,
        "table": aid.table,
        "rules": card_content(aid.rules, aid.setting.board),
    }
