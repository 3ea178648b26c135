"""Becker et al.'s pipeline: demonstrations, AI-Interpret, DNF2LTL."""

from typing import NamedTuple

from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.ai_interpret import Interpretation, ai_interpret
from thumbrule.aids.induction.demonstrations import Demonstrations, demonstrate
from thumbrule.aids.induction.dnf2ltl import dnf2ltl
from thumbrule.aids.procedure import Procedure
from thumbrule.planning.policy import Policy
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
) -> Derivation:
    """Describe a strategy, in the problem as the strategy believes it to be."""
    facts, expert = Facts(strategy.believed), score(strategy, strategy.believed, seed=seed)
    teacher: Policy = demonstrator(strategy)
    shown = demonstrate(teacher, strategy.believed, demonstrations, seed)
    static = ai_interpret(shown, facts, expert.mean, seed, clusterings=clusterings)
    return Derivation(facts, expert, shown, static, dnf2ltl(static.dnf, shown, facts))
