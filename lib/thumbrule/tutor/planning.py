"""The study page for a planning problem."""

from typing import Any

import numpy as np

from thumbrule.aids.aid import make_aid
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.wording.vocabulary import Vocabulary
from thumbrule.errors import InputError
from thumbrule.planning.distributions import Distribution
from thumbrule.planning.io.layout import positions
from thumbrule.planning.policy import NO_CLICK
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import score
from thumbrule.planning.simulation import simulate
from thumbrule.planning.strategies import PlanningStrategy, demonstrator
from thumbrule.tutor.design import CLICK_DELAY_MS, PLANNING, Design, Screen, question
from thumbrule.tutor.page import Page


def planning_page(
    robust: PlanningStrategy,
    non_robust: PlanningStrategy | None = None,
    design: Design = PLANNING,
    seed: int = 0,
) -> Page:
    """A study of the strategies' problem. Each tutor shows its own; both aids explain `robust`."""
    # The page speaks as the aids do: where all values are costs, it shows them as positive.
    problem, say = robust.problem, Vocabulary(Facts(robust.problem))
    words = say.words
    tutors = {"robust": robust}
    if "non_robust" in design.conditions:
        if non_robust is None or non_robust.problem != problem:
            raise InputError("The condition non_robust needs a strategy for the same problem.")
        tutors["non_robust"] = non_robust
    for name, strategy in tutors.items():
        if problem.groups and strategy.robust != (name == "robust"):
            raise InputError(f"The {name} tutor needs discover(..., robust={name == 'robust'}).")
    study = {
        "name": problem.name,
        "task": problem.name,
        "scripts": design.scripts(_rules(say), _questions(say)),
        "demonstrations": {
            name: _demonstrations(strategy, design.demonstrations(), seed)
            for name, strategy in tutors.items()
            if name in design.conditions
        },
        "aids": _aids(robust, design, seed),
        "benchmark": score(robust, problem, seed=seed).mean,
        "clickCost": problem.click_cost,
        "clickLimit": problem.click_limit,
        "clickDelay": CLICK_DELAY_MS,
        "unit": words.unit,
        "showsCosts": bool(say.facts.are_costs),
        "prompts": {
            "look": f"{words.verb.capitalize()} any {words.item} to see its {words.value}.",
            "choose": f"Choose your {words.route}",
            "choosing": f"Select the {words.items} on your {words.route}, from the start onward.",
        },
        **_graph(problem),
    }
    return Page(study, ("planning.js", "aids.js", "rounds.js"))


def _graph(problem: Problem) -> dict[str, Any]:
    """The start comes last in `places` and `children`, after the nodes."""
    return {
        "cells": problem.nodes,
        "start": problem.start,
        "places": positions(problem.graph).round(2).tolist(),
        "children": problem.graph.children,
        "description": problem.description,
        "groups": [vars(group) for group in problem.groups],
        "distributions": [(kind, _law(law)) for kind, law in problem.distributions.items()],
    }


def _law(distribution: Distribution) -> dict[str, Any]:
    values, weights = np.array(distribution.values), distribution.probabilities
    mean = np.average(values, weights=weights)
    variance = np.average((values - mean) ** 2, weights=weights)
    return vars(distribution) | {"mean": mean, "variance": variance}


def _demonstrations(strategy: PlanningStrategy, count: int, seed: int) -> list[dict[str, Any]]:
    """Episodes where the strategy believes it is: the robust one meets a fresh world in each."""
    episodes = simulate(demonstrator(strategy), strategy.believed, count, seed)
    depth = strategy.problem.graph.depth
    return [
        {
            "values": values.tolist(),
            "clicks": clicks[clicks != NO_CLICK].tolist(),
            "choice": sorted(np.flatnonzero(on_route).tolist(), key=depth.item),
        }
        for values, clicks, on_route in zip(episodes.boards, episodes.clicks, episodes.on_route)
    ]


def _aids(strategy: PlanningStrategy, design: Design, seed: int) -> dict[str, Any]:
    """Both formats are of one procedure, and so earn the same."""
    if not {"instructions", "flowchart"} & set(design.conditions):
        return {}
    aid = make_aid(strategy, seed)
    shared = {"notes": aid.notes, "table": aid.table}
    aids = {
        "instructions": shared | {"steps": [*aid.steps, aid.choice]},
        "flowchart": shared | {"boxes": [box._asdict() for box in aid.flowchart]},
    }
    return {name: aids[name] for name in aids if name in design.conditions}


def _rules(say: Vocabulary) -> list[str]:
    problem, words = say.problem, say.words
    cost = problem.click_cost
    price = f"Each look costs {say.size(cost)}." if cost else "Looking is free."
    if problem.click_limit < len(problem.nodes):
        price += f" The number of looks in a round is limited to {problem.click_limit}."
    aim = say.direction(
        True, "Higher is better, and a negative number is a loss.", "Lower is better."
    )
    return [
        f"In each round you choose one {words.route}. It begins at “{problem.start}” and follows "
        "the arrows until there are no more.",
        f"Every {words.item} has a hidden {words.value}, which is drawn anew in each round. "
        f"Before you choose, you can {words.verb} any {words.item} to see its {words.value}. "
        + price,
        f"Your result is the sum of the {words.values} along your {words.route}, whether or not "
        f"you saw them, {say.direction(True, 'less', 'plus')} anything that you paid to look. "
        + aim,
    ]


def _questions(say: Vocabulary) -> list[Screen]:
    words, cost = say.words, say.problem.click_cost
    unit = cost or 1
    first, second = (-10 if say.facts.are_costs else 10) * unit, -4 * unit
    results = (first + second - cost, first - cost, first - second - cost, first + second)
    return [
        question(
            f"What does it cost to {words.verb} one {words.item}?",
            *(say.size(option) for option in (cost, 0, 2 * unit, 5 * unit)),
        ),
        question(
            f"Which {words.values} count toward your result?",
            f"All on my {words.route}, seen or not",
            "Only those that I have seen",
            f"Only the last one on my {words.route}",
        ),
        question(
            f"You look once, and the {words.values} on your {words.route} are {say.amount(first)} "
            f"and {say.amount(second)}. What is your result?",
            *(say.amount(option) for option in results),
        ),
        question(
            f"What happens to the {words.values} between rounds?",
            "They are drawn anew",
            "They stay the same",
        ),
    ]
