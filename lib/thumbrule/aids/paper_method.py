"""Becker et al.'s pipeline: demonstrations, AI-Interpret, DNF2LTL."""

from typing import NamedTuple

from thumbrule.aids.demonstrations import Demonstrations, demonstrate
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.ai_interpret import Interpretation, ai_interpret
from thumbrule.aids.induction.dnf2ltl import Rule, dnf2ltl
from thumbrule.aids.procedure import Procedure
from thumbrule.errors import InputError
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import NEVER
from thumbrule.planning.scoring import Score, score
from thumbrule.planning.strategies import PlanningStrategy, demonstrator

DEMONSTRATIONS = 64


class Derivation(NamedTuple):
    facts: Facts
    expert: Score
    shown: Demonstrations
    static: Interpretation
    procedure: Procedure


def derive(
    strategy: PlanningStrategy,
    seed: int = 0,
    demonstrations: int = DEMONSTRATIONS,
    clusterings: int = 4,
    rule: Rule = "printed",
    totals: bool = True,
) -> Derivation:
    """Describe a strategy by Becker et al.'s method, in the problem as it believes it to be.

    Parameters
    ----------
    strategy : Strategy
        For a graph in which every node can be clicked. The paper's predicates know no signals.
    seed : int
    demonstrations : int
    clusterings : int
        How many numbers of clusters AI-Interpret tries.
    rule : {"printed", "loose", "code"}
        How DNF2LTL finds its conditions: the likeliest of those that match every trajectory, the
        likeliest of those that match some, or by votes, as in the authors' code.
    totals : bool
        Whether a formula may test the best route's total. The authors' code has that predicate,
        `termination_return`, but it never changes there, so False is nearer to their results.

    Returns
    -------
    Derivation
        With AI-Interpret's formula as `static`, and DNF2LTL's as `procedure`.

    Examples
    --------
    >>> import thumbrule
    >>> found = derive(thumbrule.discover(thumbrule.load("increasing")), clusterings=1)
    >>> found.static.accepted
    True
    """
    if strategy.problem.signals or NEVER in strategy.problem.click_costs.values():
        raise InputError("The paper's predicates know no signals or closed nodes. Use `explain`.")
    facts, expert = Facts(strategy.believed, totals), score(strategy, strategy.believed, seed=seed)
    teacher: Policy = demonstrator(strategy)
    shown = demonstrate(teacher, strategy.believed, demonstrations, seed)
    static = ai_interpret(shown, facts, expert.mean, seed, clusterings=clusterings)
    return Derivation(facts, expert, shown, static, dnf2ltl(static.dnf, shown, facts, rule))
