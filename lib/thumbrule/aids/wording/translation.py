"""From a procedure to numbered instructions, by Becker et al.'s templates."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from thumbrule.aids import predicates as p
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.procedure import Procedure, Step
from thumbrule.aids.wording.english import a, sentence
from thumbrule.aids.wording.phrases import Phrases
from thumbrule.aids.wording.vocabulary import Vocabulary


class Text(NamedTuple):
    steps: list[str]
    notes: list[str]  # definitions that the steps rely on


class Translator:
    """The templates are the paper's. Our phrases fill them, unless `dictionary` has a predicate."""

    def __init__(
        self, facts: Facts, dictionary: Mapping[p.Predicate, str] | None = None, verb: str = ""
    ) -> None:
        self.vocabulary, self.dictionary = Vocabulary(facts), dictionary or {}
        self.verb, self.item = verb or self.vocabulary.words.verb, self.vocabulary.words.item

    def _any(self, conditions: tuple[p.Predicate, ...], say: Phrases) -> str:
        return " or ".join(self.dictionary.get(c) or say.condition(c) for c in conditions)

    def _object(self, predicates: Sequence[p.Predicate], say: Phrases) -> str:
        """What to act on, and when."""
        about_nodes = [q for q in predicates if not p.is_condition(q)]
        when = [self._any((q,), say) for q in predicates if p.is_condition(q)]
        if len(about_nodes) == 1 and about_nodes[0] in self.dictionary:
            what = self.dictionary[about_nodes[0]]
        elif about_nodes:
            what = f"{a(self.item)} that {' and '.join(map(say.clause, about_nodes))}"
        else:
            what = f"any {self.item}"
        return f"{what}, if {' and '.join(when)}" if when else what

    def _action(self, conjunction: p.Conjunction, say: Phrases) -> str:
        if not conjunction:
            return (
                f"Stop planning right away or {self.verb} some random {self.item} and then stop "
                "planning. "
            )
        wanted = [q for q in conjunction if not isinstance(q, p.Not)]
        banned = [self._object([p.unsigned(q)], say) for q in conjunction if isinstance(q, p.Not)]
        text = sentence(f"{self.verb} {self._object(wanted, say)}") + " "
        if banned:
            text += f"Do not {self.verb}:\n" + "".join(f"- {what}\n" for what in banned)
        return text

    def _unless(self, conditions: tuple[p.Predicate, ...], say: Phrases) -> str:
        if not conditions:
            return ""
        return f"Unless {self._any(conditions, say)}, in which case stop at the previous step: "

    def _step(self, step: Step, say: Phrases) -> str:
        text = self._unless(step.unless, say)
        text += "Or: ".join(self._action(conjunction, say) for conjunction in step.allow)
        if step.until:
            return f"{text}Repeat this step until {self._any(step.until, say)}."
        return text.strip() if step.once else f"{text}Repeat this step as long as possible."

    def __call__(self, procedure: Procedure) -> Text:
        if not procedure.steps:
            return Text([f"Do not {self.verb} anything."], [])
        say = Phrases(self.vocabulary)
        steps = [self._step(step, say) for step in procedure.steps]
        if procedure.loop is not None:
            steps.append(
                f"{self._unless(procedure.loop_unless, say)}GOTO step {procedure.loop + 1}."
            )
        return Text(steps, list(say.notes))


def instructions(procedure: Procedure, facts: Facts) -> str:
    """The numbered steps, then the definitions that they rely on."""
    steps, notes = Translator(facts)(procedure)
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, start=1))
    return "\n".join([*numbered, *notes])
