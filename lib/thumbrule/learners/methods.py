"""The table of methods: how each one learns a task, and comes back from a saved file."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import NamedTuple

from thumbrule.errors import InputError, suggestion
from thumbrule.learners.bmps.planning_bmps import (
    BmpsStrategy,
    MyopicStrategy,
    train_bmps,
    train_myopic,
)
from thumbrule.learners.bmps.risky_bmps import EPISODES, BmpsPolicy, fit_bmps
from thumbrule.learners.bmps.weights import Weights
from thumbrule.learners.fitted_values import ROUNDS, LookaheadPolicy, fit_lookahead
from thumbrule.learners.neural.recipes import check_length, recipe_for
from thumbrule.learnt import Learnt
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.lookahead.best import BestStrategy
from thumbrule.planning.problem import Problem
from thumbrule.planning.strategies import PlanningStrategy, RandomStrategy
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.games import LearntPolicy, RandomPolicy
from thumbrule.risky.task import Task


class TrainingOptions(NamedTuple):
    seed: int = 0
    device: str = "cpu"
    length: float = 1.0  # scales the training


class ForPlanning(NamedTuple):
    train: Callable[[Problem, bool, TrainingOptions], PlanningStrategy]
    restore: Callable[[Problem, bool, Learnt], PlanningStrategy]


class ForRisky(NamedTuple):
    train: Callable[[Task, Beliefs, TrainingOptions], LearntPolicy]
    restore: Callable[[Learnt], LearntPolicy]


class Method(NamedTuple):
    planning: ForPlanning | None
    risky: ForRisky | None


def _from_settings(
    kind: type[PlanningStrategy],
) -> Callable[[Problem, bool, Learnt], PlanningStrategy]:
    return lambda problem, robust, learnt: kind(problem, robust, **learnt.settings)


def _fit_best(task: Task, beliefs: Beliefs, training: TrainingOptions) -> LearntPolicy:
    return fit_lookahead(task, beliefs, training.seed, rounds=ceil(ROUNDS * training.length))


def _restore_best(learnt: Learnt) -> LearntPolicy:
    return LookaheadPolicy(tuple(learnt.arrays[str(i)] for i in range(learnt.settings["layers"])))


def _fit_bmps(
    task: Task, beliefs: Beliefs, training: TrainingOptions, myopic: bool
) -> LearntPolicy:
    return fit_bmps(task, beliefs, training.seed, ceil(EPISODES * training.length), myopic=myopic)


def _restore_bmps(learnt: Learnt) -> LearntPolicy:
    return BmpsPolicy(Weights(*learnt.settings["weights"]), learnt.settings["draws"])


def _neural(name: str) -> Method:
    """torch takes seconds to import, so that waits until a network is asked for."""

    def train_planner(
        problem: Problem, robust: bool, training: TrainingOptions
    ) -> PlanningStrategy:
        from thumbrule.learners.neural.planning import train_strategy

        seed, device, length = training
        return train_strategy(problem, name, robust, seed, device, length=length)

    def restore_planner(problem: Problem, robust: bool, learnt: Learnt) -> PlanningStrategy:
        from thumbrule.learners.neural.networks import restore_network
        from thumbrule.learners.neural.planning import network_strategy

        return network_strategy(problem, robust, restore_network(*learnt))

    def train_gambler(task: Task, beliefs: Beliefs, training: TrainingOptions) -> LearntPolicy:
        from thumbrule.learners.neural.risky import NetworkPolicy, RiskyArena
        from thumbrule.learners.neural.training import train

        seed, device, length = training
        recipe = recipe_for(name, "risky", length=length).fitted_to(task.cells, task.cells)
        return NetworkPolicy(train(RiskyArena([task], beliefs), recipe, seed, device).network)

    def restore_gambler(learnt: Learnt) -> LearntPolicy:
        from thumbrule.learners.neural.networks import restore_network
        from thumbrule.learners.neural.risky import NetworkPolicy

        return NetworkPolicy(restore_network(*learnt))

    return Method(
        ForPlanning(train_planner, restore_planner), ForRisky(train_gambler, restore_gambler)
    )


METHODS = {
    "exact": Method(
        ForPlanning(lambda p, robust, _: ExactStrategy(p, robust), _from_settings(ExactStrategy)),
        None,
    ),
    "best": Method(
        ForPlanning(
            lambda p, robust, t: BestStrategy.chosen(p, robust, t.seed),
            _from_settings(BestStrategy),
        ),
        ForRisky(_fit_best, _restore_best),
    ),
    "bmps": Method(
        ForPlanning(
            lambda p, robust, t: train_bmps(p, robust, t.seed), _from_settings(BmpsStrategy)
        ),
        ForRisky(partial(_fit_bmps, myopic=False), _restore_bmps),
    ),
    "myopic": Method(
        ForPlanning(
            lambda p, robust, t: train_myopic(p, robust, t.seed), _from_settings(MyopicStrategy)
        ),
        ForRisky(partial(_fit_bmps, myopic=True), _restore_bmps),
    ),
    "random": Method(
        ForPlanning(
            lambda p, robust, t: RandomStrategy(p, robust, t.seed), _from_settings(RandomStrategy)
        ),
        ForRisky(
            lambda task, beliefs, t: RandomPolicy(t.seed),
            lambda learnt: RandomPolicy(**learnt.settings),
        ),
    ),
    "drqn": _neural("drqn"),
    "meta_rl": _neural("meta_rl"),
}
PLANNING = {name: method.planning for name, method in METHODS.items() if method.planning}
RISKY = {name: method.risky for name, method in METHODS.items() if method.risky}


def for_planning(name: str) -> ForPlanning:
    if name not in PLANNING:
        raise InputError(f"There is no method '{name}'. {suggestion(name, PLANNING)}")
    return PLANNING[name]


def for_risky(name: str) -> ForRisky:
    if name not in RISKY:
        raise InputError(f"There is no method '{name}'. {suggestion(name, RISKY)}")
    return RISKY[name]


def train_policy(
    method: str, task: Task, beliefs: Beliefs, training: TrainingOptions
) -> LearntPolicy:
    """One risky-choice policy for all the rows of `beliefs`."""
    check_length(training.length)
    return for_risky(method).train(task, beliefs, training)
