"""A DNF as a flowchart of yes/no questions about one candidate click."""

from __future__ import annotations

from dataclasses import dataclass

from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.predicates import (
    HIDDEN,
    Among,
    Dnf,
    Not,
    Observed,
    Predicate,
    is_condition,
    negation,
    unsigned,
)
from thumbrule.aids.wording.boxes import Box
from thumbrule.aids.wording.english import a, sentence
from thumbrule.aids.wording.phrases import Phrases
from thumbrule.aids.wording.vocabulary import Vocabulary


@dataclass(frozen=True)
class Flowchart:
    heading: str
    root: Box
    notes: list[str]  # definitions, and what to choose in the end


def _box(dnf: Dnf, say: Phrases) -> Box:
    """Ask about the first predicate, and go on with what is left of the formula either way."""
    if not dnf or () in dnf:
        text = f"{say.w.verb} it" if dnf else f"don't {say.w.verb} it"
        return Box(sentence(text), outcome=bool(dnf))
    asked = unsigned(dnf[0][0])
    branches = tuple(
        _box(
            tuple(
                tuple(q for q in term if q != true) for term in dnf if negation(true) not in term
            ),
            say,
        )
        for true in (asked, negation(asked))
    )
    claim = say.condition(asked) if is_condition(asked) else f"it {say.clause(asked)}"
    return Box(f"Is it true that {claim}?", branches)


def _about_hidden_nodes(dnf: Dnf) -> Dnf:
    """The formula without the questions that are settled for a node known to be hidden."""

    def simplified(predicate: Predicate) -> Predicate | bool:
        core, sign = unsigned(predicate), not isinstance(predicate, Not)
        if core == Observed():
            return not sign
        if not isinstance(core, Among) or core.selectors:
            return predicate
        rest = Among(tuple(literal for literal in core.literals if literal != HIDDEN))
        return sign if not rest.literals else rest if sign else Not(rest)

    terms = [[simplified(predicate) for predicate in term] for term in dnf]
    return tuple(
        tuple(q for q in term if not isinstance(q, bool)) for term in terms if False not in term
    )


def flowchart(dnf: Dnf, facts: Facts) -> Flowchart:
    say = Phrases(Vocabulary(facts))
    heading = (
        f"Think of {a('hidden ' + say.w.item)}, and follow the arrows. Stop when none gets through."
    )
    root = _box(_about_hidden_nodes(dnf), say)
    return Flowchart(heading, root, [*say.notes, say.v.choice()])
