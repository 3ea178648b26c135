"""From a procedure to numbered instructions, by templates."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.procedure import Procedure, Step
from thumbrule.aids.wording.english import a, listing, sentence
from thumbrule.aids.wording.phrases import Phrases
from thumbrule.aids.wording.vocabulary import Vocabulary


class Text(NamedTuple):
    steps: list[str]
    notes: list[str]  # definitions and rankings that the steps rely on


class Target(NamedTuple):
    """A conjunction, sorted into the parts of a sentence."""

    members: np.ndarray
    tests: list[p.Predicate]
    selectors: tuple[p.Selector, ...]


def _target(conjunction: p.Conjunction, facts: Facts) -> Target:
    """A selector can order the clicks only if nothing else narrows down what it picks."""
    about_nodes = [q for q in conjunction if not p.is_condition(q)]
    first = about_nodes[0] if len(about_nodes) == 1 else None
    selectors = first.selectors if isinstance(first, p.Among) and p.HIDDEN in first.literals else ()
    members, tests = facts.members(None), []
    for predicate in conjunction:
        plain = isinstance(predicate, p.Among) and predicate.selectors == selectors
        for test in predicate.literals if isinstance(predicate, p.Among) and plain else [predicate]:
            if isinstance(p.unsigned(test), p.Fixed):
                members = members & facts.members(test)
            elif test != p.HIDDEN and test not in tests:
                tests.append(test)
    return Target(members, tests, selectors)


def _requirement(tests: Sequence[p.Predicate], say: Phrases) -> str:
    clauses = " and ".join(say.clause(test) for test in tests if not p.is_condition(test))
    conditions = [say.condition(test) for test in tests if p.is_condition(test)]
    return " and ".join([f"it {clauses}", *conditions] if clauses else conditions) or "it is hidden"


def _any(conditions: tuple[p.Predicate, ...], say: Phrases) -> str:
    return " or ".join(map(say.condition, conditions))


def _choice(step: Step, say: Phrases) -> tuple[np.ndarray, str, tuple[p.Selector, ...]]:
    """The nodes that a step is about, what one must meet to qualify, and how they are ranked."""
    if len(step.allow) > 1:
        return (
            say.facts.members(None),
            ", or if ".join(_requirement(term, say) for term in step.allow),
            (),
        )
    members, tests, selectors = _target(step.allow[0], say.facts)
    return members, _requirement(tests, say) if tests else "", selectors


def _clicks(
    members: np.ndarray,
    requirement: str,
    selectors: tuple[p.Selector, ...],
    once: bool,
    say: Phrases,
) -> list[str]:
    verb, item = say.w.verb, say.w.item
    qualifies = [f"{a(item)} qualifies if {requirement}"] if requirement else []
    lead = (
        f"{verb} just one of {say.nodes(members)}"
        if once
        else f"{verb} {say.nodes(members)} one by one"
    )
    if not selectors:
        return [f"{lead}, {'at random' if once else 'in random order'}", *qualifies]
    if qualifies:
        return [lead, *qualifies, f"of those, take {say.selectors(selectors)}"]
    return [f"{lead}, {'' if once else 'always '}taking {say.selectors(selectors)}"]


def _step(step: Step, is_last: bool, say: Phrases) -> str:
    members, requirement, selectors = _choice(step, say)
    until = _any(step.until, say)
    alone = members.sum() == 1 and not any(isinstance(s, p.RelativeRank) for s in selectors)
    if alone:
        condition = f" if {requirement}" if requirement else ""
        sentences = [f"{say.w.verb} {listing(say.facts.names(members))}{condition}"]
    else:
        sentences = _clicks(members, requirement, selectors, step.once, say)
    if alone or step.once:
        if until:
            sentences.insert(0, f"skip this step if {until}")
        if is_last:
            sentences.append("then stop")
    else:
        early = f"as soon as {until}, or " if until else ""
        ran_out = "none qualifies" if requirement else "none is left"
        sentences.append(f"{'stop' if is_last else 'move on'} {early}when {ran_out}")
    if step.unless:
        sentences.insert(
            0, f"if at any point in this step {_any(step.unless, say)}, stop looking altogether"
        )
    return " ".join(map(sentence, sentences))


class Translator:
    def __init__(self, facts: Facts) -> None:
        self.vocabulary = Vocabulary(facts)
        self._step = cache(self._worded_step)

    def _worded_step(self, step: Step, is_last: bool) -> tuple[str, list[str]]:
        say = Phrases(self.vocabulary)
        return _step(step, is_last, say), list(say.notes)

    def __call__(self, procedure: Procedure) -> Text:
        if not procedure.steps:
            return Text([f"Do not {self.vocabulary.words.verb} anything: choose right away."], [])
        last = len(procedure.steps) - 1 if procedure.loop is None else None
        worded = [self._step(step, index == last) for index, step in enumerate(procedure.steps)]
        if procedure.loop is not None:
            say = Phrases(self.vocabulary)
            guard = f" or if {_any(procedure.loop_unless, say)}" if procedure.loop_unless else ""
            text = (
                f"Stop if that whole round revealed nothing{guard}. Otherwise go back to step "
                f"{procedure.loop + 1}."
            )
            worded.append((text, list(say.notes)))
        notes = dict.fromkeys(note for _, step_notes in worded for note in step_notes)
        return Text([text for text, _ in worded], list(notes))


def instructions(procedure: Procedure, facts: Facts) -> str:
    """The numbered steps, then the final choice, then the definitions that they rely on."""
    translate = Translator(facts)
    steps, notes = translate(procedure)
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, start=1))
    return "\n".join([*numbered, translate.vocabulary.choice(), *notes])
