"""The things that a card can ask of its reader. Its numbers are those that the reader sees.

A *name* is that of a node or of a set: an attribute, a level, or a set of the problem file.
"""

from enum import IntEnum
from typing import NamedTuple

MAX_STEPS, MAX_RULES, MAX_HINTS = 3, 4, 2  # the final choice is one more step


class Measure(IntEnum):
    VALUE = 0  # the one just seen
    TOTAL = 1  # of the best route through the node just seen
    LEAD = 2  # of the best total over the next
    NOTHING = 3  # the rule holds whatever was seen


class Action(IntEnum):
    """In order of precedence."""

    TAKE = 0  # stop, and take the route of the node just seen
    STOP = 1
    NEXT_STEP = 2
    NEXT_LIST = 3


class Pick(IntEnum):
    TOTAL = 0  # the route with the best total
    VALUE = 1  # the route with the best value seen
    FIXED = 2  # one named route


class Rule(NamedTuple):
    """Tested after each look of its step."""

    action: Action
    measure: Measure
    at_least: bool = True  # or else at most
    threshold: float = 0.0
    on: str = ""  # only after a look at this name
    at_end: bool = False  # only after the last look of a list


class CardStep(NamedTuple):
    """Look at each list's names in order, one list after another."""

    lists: tuple[tuple[str, ...], ...]
    rules: tuple[Rule, ...] = ()
    each: tuple[str, ...] = ()  # the one list is gone through within each of these branches
    leader: bool = False  # look only on the route with the best total, until it has none left
    skip: float | None = None  # pass over a node whose total trails the best by more than this

    @property
    def rules_in_turn(self) -> list[Rule]:
        """The first that holds is followed."""
        return sorted(self.rules, key=lambda rule: (rule.at_end, rule))


class Count(NamedTuple):
    """What some nodes add to a total: their value, or else `hidden`, multiplied by `times`."""

    names: tuple[str, ...]  # none stands for all other nodes on routes
    hidden: float = 0.0
    times: float = 1.0


class Hint(NamedTuple):
    """If a node shows such a value, other nodes count as `hidden` until they are seen."""

    node: str
    at_least: bool
    threshold: float
    names: tuple[str, ...]
    hidden: float


class Card(NamedTuple):
    steps: tuple[CardStep, ...] = ()
    pick: Pick = Pick.TOTAL  # unless a rule has taken a route
    route: tuple[str, ...] = ()  # for Pick.FIXED
    counts: tuple[Count, ...] = (Count(()),)
    hints: tuple[Hint, ...] = ()

    @property
    def uses_totals(self) -> bool:
        return self.pick is Pick.TOTAL or any(map(step_uses_totals, self.steps))


def step_uses_totals(step: CardStep) -> bool:
    measured = any(rule.measure in (Measure.TOTAL, Measure.LEAD) for rule in step.rules)
    return measured or step.leader or step.skip is not None
