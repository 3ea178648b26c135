"""Procedural formulas: steps joined by NEXT, with HOLD, UNTIL, UNLESS and LOOP."""

from dataclasses import dataclass, replace

from thumbrule.aids.predicates import Atom, Dnf, Predicate, Selector, dnf_text, parts


def _either(conditions: tuple[Predicate, ...]) -> str:
    text = " OR ".join(map(str, conditions))
    return f"({text})" if len(conditions) > 1 else text


@dataclass(frozen=True)
class Step:
    """Click hidden nodes that `allow` picks out.

    Before each click, the first included: stop altogether if any of `unless` holds, and move on
    if any of `until` holds or no node is left. A step that is `once` moves on after one click.
    """

    allow: Dnf
    until: tuple[Predicate, ...] = ()
    unless: tuple[Predicate, ...] = ()
    once: bool = False

    def __str__(self) -> str:
        text = dnf_text(self.allow)
        if sum(map(len, self.allow)) > 1:
            text = f"({text})"
        if self.once:
            text = f"ONCE {text}"
        elif not self.until:
            text = f"HOLD {text}"
        text += f" UNTIL {_either(self.until)}" if self.until else ""
        return text + (f" UNLESS {_either(self.unless)}" if self.unless else "")

    def parts(self) -> list[Atom | Selector]:
        predicates = (
            *(p for conjunction in self.allow for p in conjunction),
            *self.until,
            *self.unless,
        )
        return [part for predicate in predicates for part in parts(predicate)]


@dataclass(frozen=True)
class Procedure:
    """After the last step, stop, or go back to step `loop` (from 0) unless a `loop_unless` holds.

    A whole pass of the loop without a click also stops.
    """

    steps: tuple[Step, ...]
    loop: int | None = None
    loop_unless: tuple[Predicate, ...] = ()

    def __str__(self) -> str:
        terms = list(map(str, self.steps))
        if self.loop is not None:
            guard = f" UNLESS {_either(self.loop_unless)}" if self.loop_unless else ""
            terms.append(f"LOOP {self.loop + 1}{guard}")
        return " NEXT ".join(terms) or "FALSE"

    def with_step(self, index: int, step: Step) -> "Procedure":
        return replace(self, steps=(*self.steps[:index], step, *self.steps[index + 1 :]))

    def all_steps(self) -> tuple[Step, ...]:
        """The loop's guard behaves as a last step with nothing to click."""
        return (*self.steps, Step((), unless=self.loop_unless)) if self.loop_unless else self.steps

    def parts(self) -> list[Atom | Selector]:
        return list(dict.fromkeys(part for step in self.all_steps() for part in step.parts()))


def hold(dnf: Dnf) -> Procedure:
    """A static formula as a procedure: click what it allows, for as long as it allows anything."""
    return Procedure((Step(dnf),) if dnf else ())
