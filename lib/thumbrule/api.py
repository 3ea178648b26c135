"""The library's front door."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from thumbrule.errors import InputError, TooLargeError
from thumbrule.learners.methods import TrainingOptions, for_planning
from thumbrule.learnt import Learnt
from thumbrule.planning import scoring, simulation
from thumbrule.planning.catalogue import load_problem
from thumbrule.planning.io import display  # noqa: F401  (registers the pictures)
from thumbrule.planning.io.saving import problem_from_json
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.renumbering import renumbered
from thumbrule.planning.rules import Function, FunctionPolicy
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.planning.yardstick import Yardstick, default_strategy
from thumbrule.storage import read_strategy, restoring
from thumbrule.strategy import Strategy

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure
    from numpy import ndarray

    from thumbrule.aids.aid import Aid
    from thumbrule.learners.risky import RiskyStrategy

MAX_SIMULATED_CELLS = 20_000_000  # episodes x nodes, in a table
MAX_DRAWN = 24


def load(source: str | Path | Mapping[str, Any]) -> Problem:
    """Read a planning problem.

    Parameters
    ----------
    source : str, Path or mapping
        A problem file, the name of a shipped example, or a dictionary with a file's keys.

    Returns
    -------
    Problem

    Examples
    --------
    >>> import thumbrule
    >>> thumbrule.load("increasing")
    <Problem 'Increasing variance': 12 nodes, 1 world(s)>
    """
    return load_problem(source)


@overload
def discover(
    problem: Problem, method: str | None = None, robust: bool = True, **options: Any
) -> PlanningStrategy: ...
@overload
def discover(
    problem: Sequence[float] | ndarray,
    method: str | None = None,
    robust: bool = True,
    **options: Any,
) -> RiskyStrategy: ...
def discover(
    problem: Any,
    method: str | None = None,
    robust: bool = True,
    *,
    seed: int = 0,
    device: str = "cpu",
    **risky: Any,
) -> Strategy:
    """Find a strategy: what to look at, when to stop, and what to take.

    Parameters
    ----------
    problem : Problem, or ten counts
        Counts describe the payoffs of risky choice.
    method : {"exact", "best", "bmps", "myopic", "random", "drqn", "meta_rl"}, optional
        By default `exact` where that fits, and `best` where not.
    robust : bool
        Plan under the posterior over worlds, or else take the description as true.
    seed : int
    device : str
        Where the neural methods train.
    **risky
        For counts: `task`, `prior`, `biases` and `length`, as in `learners.risky.discover`.

    Returns
    -------
    Strategy
        Its `method` says how it was found.

    Examples
    --------
    >>> import thumbrule
    >>> strategy = thumbrule.discover(thumbrule.load("increasing"))
    >>> strategy.method, strategy.next_click({})
    ('exact', 'A3')
    """
    if not isinstance(problem, Problem | str | Path | Mapping):
        from thumbrule.learners.risky import discover as for_counts

        return for_counts(
            problem, method=method or "best", robust=robust, seed=seed, device=device, **risky
        )
    if not isinstance(problem, Problem):
        raise InputError("discover needs ten counts, or a problem. Make one with thumbrule.load.")
    if risky:
        raise InputError(f"A planning problem has no option '{next(iter(risky))}'.")
    if method is None:
        return default_strategy(problem, robust, seed)
    return for_planning(method).train(problem, robust, TrainingOptions(seed, device))


def _playing(rule: Policy | Function, problem: Problem | None) -> tuple[Policy, Problem]:
    """The rule as a policy, and the problem that it is played in."""
    if not isinstance(problem, Problem | None):
        raise InputError("Give a problem that thumbrule.load has made.")
    if isinstance(rule, Policy):
        return rule, renumbered(problem, rule.problem) if problem else rule.problem
    if not callable(rule):
        raise InputError(
            "Give a planning strategy, an aid or a function. A risky strategy has `.score()`."
        )
    if problem is None:
        raise InputError("A function needs its problem too, as the next argument.")
    return FunctionPolicy(rule, problem), problem


def score(
    strategy: Policy | Function,
    problem: Problem | None = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
) -> scoring.Score:
    """The expected score: the route's values, less what the clicks cost.

    Parameters
    ----------
    strategy : Strategy, Aid or callable
        A function maps `seen` to a node's name, or to None to stop. It then takes the route with
        the highest expected total.
    problem : Problem, optional
        Whose worlds to average over. By default, the strategy's own.
    episodes : int, optional
        How many to simulate if the score can't be exact. By default, enough for a standard error
        of about 0.3% of what the clicks gain.
    seed : int
        Strategies scored with one seed meet the same boards.

    Returns
    -------
    Score
        With `mean`, and `se`, which is 0 if the score is exact.

    Examples
    --------
    >>> import thumbrule
    >>> thumbrule.score(lambda seen: None if seen else "A3", thumbrule.load("increasing"))
    Score(mean=17.0, se=0.0)
    """
    if episodes is not None and episodes < 2:
        raise InputError("A standard error needs at least 2 episodes.")
    return scoring.score(*_playing(strategy, problem), episodes, seed)


def bound(problem: Problem) -> float:
    """A score that no strategy beats: the optimum where the exact solver fits, else a proof.

    Parameters
    ----------
    problem : Problem

    Returns
    -------
    float

    Examples
    --------
    >>> import thumbrule
    >>> round(thumbrule.bound(thumbrule.load("increasing")), 4)
    39.9653
    """
    if not isinstance(problem, Problem):
        raise InputError("bound needs a problem. Make one with thumbrule.load.")
    return Yardstick(problem).bound


def _episodes(
    policy: Policy, problem: Problem, count: int, most: int, seed: int
) -> simulation.Episodes:
    if not isinstance(count, int) or count < 1:
        raise InputError(f"episodes must be a whole number from 1 up, not {count!r}.")
    if count > most:
        raise TooLargeError(f"The limit here is {most:,} episodes.")
    return simulation.simulate(policy, problem, count, seed)


def simulate(
    strategy: Policy | Function,
    problem: Problem | None = None,
    *,
    episodes: int = 100,
    trials: int = 10,
    condition: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Play episodes, each in a fresh world, and give them as a trial table.

    Parameters
    ----------
    strategy, problem
        As for `score`.
    episodes : int
        The number of rows.
    trials : int
        How many of them each simulated person plays.
    condition : str, optional
        By default `robust`, `non_robust` or, for an aid or a function, `rule`.
    seed : int

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> import thumbrule
    >>> table = thumbrule.simulate(thumbrule.discover(thumbrule.load("web")), episodes=30)
    >>> len(table), table["participant"].nunique()
    (30, 3)
    """
    from thumbrule.planning.trial_rows import trial_rows

    policy, problem = _playing(strategy, problem)
    if not isinstance(trials, int) or trials < 1:
        raise InputError(f"trials must be a whole number from 1 up, not {trials!r}.")
    if condition is None and isinstance(policy, PlanningStrategy):
        condition = "robust" if policy.robust else "non_robust"
    played = _episodes(policy, problem, episodes, MAX_SIMULATED_CELLS // len(problem.nodes), seed)
    return trial_rows(problem, played, condition or "rule", trials)


def draw_clicks(
    strategy: Policy | Function, problem: Problem | None = None, *, episodes: int = 3, seed: int = 0
) -> Figure:
    """Draw a few episodes: the clicks in order, what they showed, and the route taken.

    Parameters
    ----------
    strategy, problem
        As for `score`.
    episodes : int
    seed : int

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import thumbrule
    >>> thumbrule.draw_clicks(thumbrule.discover(thumbrule.load("web"))).savefig("clicks.png")
    """
    from thumbrule.planning.io.board_figure import episodes_figure

    policy, problem = _playing(strategy, problem)
    return episodes_figure(problem, _episodes(policy, problem, episodes, MAX_DRAWN, seed))


def explain(
    strategy: Policy | Function,
    problem: Problem | None = None,
    *,
    faithful: bool = False,
    seed: int = 0,
    effort: float = 1.0,
) -> Aid:
    """The best simple aid under a strategy's beliefs. It need not click as the strategy does.

    Parameters
    ----------
    strategy : Strategy, Aid or callable
    problem : Problem, optional
        For a function.
    faithful : bool
        Imitate the strategy's clicks instead, however well they do.
    seed : int
    effort : float
        Scales the search's budget.

    Returns
    -------
    Aid
        The simplest rung of its `alternatives` that is within 2 points of share of the best, for
        a reader who slips now and then.

    Examples
    --------
    >>> import thumbrule
    >>> aid = thumbrule.explain(thumbrule.discover(thumbrule.load("increasing")))
    >>> print(aid.steps[0])
    Click A3, A4, B3, B4, C3 and C4, in that order. As soon as one shows 48 or more, stop looking.
    """
    from thumbrule.aids.aid import make_aid

    policy, played_in = _playing(strategy, problem)
    if played_in != policy.problem:
        raise InputError("An aid is for the strategy's own problem. Discover one for this problem.")
    return make_aid(policy, seed, effort, faithful)


def load_aid(path: str | Path, problem: Problem) -> Aid:
    """Read an aid that `aid.save` wrote, or that was written by hand. It is worded and scored anew.

    Parameters
    ----------
    path : str or Path
    problem : Problem

    Returns
    -------
    Aid

    Examples
    --------
    >>> import pathlib, thumbrule
    >>> _ = pathlib.Path("mine.yaml").write_text("{thumbrule_aid: 1, steps: [look: A3]}")
    >>> thumbrule.load_aid("mine.yaml", thumbrule.load("increasing")).score
    17.0
    """
    from thumbrule.aids.aid import read_aid

    if not isinstance(problem, Problem):
        raise InputError("load_aid needs the aid's problem. Make one with thumbrule.load.")
    return read_aid(Path(path).expanduser(), problem)


def load_strategy(path: str | Path) -> Strategy:
    """Read a planning or risky-choice strategy that `strategy.save` wrote.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Strategy

    Examples
    --------
    >>> import thumbrule
    >>> thumbrule.discover(thumbrule.load("increasing")).save("strategy.safetensors")
    >>> thumbrule.load_strategy("strategy.safetensors").next_click({})
    'A3'
    """
    task, settings, arrays = read_strategy(Path(path))
    with restoring(path):
        if task == "risky":
            from thumbrule.learners.risky import restore

            return restore(settings, arrays)
        if task != "planning":
            raise InputError(f"{path} holds a {task}, not a finished strategy.")
        problem, learnt = problem_from_json(settings["problem"]), Learnt(settings["learnt"], arrays)
        return for_planning(settings["method"]).restore(problem, settings["robust"], learnt)
