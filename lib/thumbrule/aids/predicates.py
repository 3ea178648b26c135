"""Becker et al.'s predicates, as typed values. `str` gives a predicate's name in a formula.

Nothing here belongs to one graph: levels and extreme values are looked up in the problem when a
predicate is compiled or worded. A node predicate picks out nodes; a condition is about the state.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Relation(Enum):
    """Which other nodes a predicate about a node looks at."""

    LEAF = "leaf"  # the leaves below it
    ROOT = "root"  # the first-step nodes above it
    PARENT = "parent"
    CHILD = "child"
    SIBLING = "sibling"
    BRANCH = "branch"  # itself, its ancestors and its descendants
    OWN_LEAF = "own_leaf"  # the leaves on its routes, itself included
    OWN_ROOT = "own_root"
    BRANCH_LEAF = "branch_leaf"  # the leaves below it; for a leaf, itself and its sibling leaves


# Tests of a seen value


@dataclass(frozen=True)
class Extreme:
    """The best or worst value possible anywhere, or on the level of the node that shows it."""

    best: bool
    on_level: bool = False

    def __str__(self) -> str:
        return ("max" if self.best else "min") + ("_level" if self.on_level else "")


@dataclass(frozen=True)
class Positive:
    def __str__(self) -> str:
        return "positive"


Value = Extreme | Positive


# Fixed sets of nodes


@dataclass(frozen=True)
class Depth:
    level: int

    def __str__(self) -> str:
        return f"depth({self.level})"


class Place(Enum):
    LEAF = "is_leaf"
    ROOT = "is_root"

    def __str__(self) -> str:
        return self.value


Fixed = Depth | Place


# Other node atoms


@dataclass(frozen=True)
class Observed:
    def __str__(self) -> str:
        return "is_observed"


@dataclass(frozen=True)
class Shows:
    """A relative has been seen to have such a value; or two have."""

    relation: Relation
    value: Value
    twice: bool = False

    def __str__(self) -> str:
        return f"has_{self.relation.value}_{'2' if self.twice else ''}{self.value}"


@dataclass(frozen=True)
class RelativesObserved:
    relation: Relation

    def __str__(self) -> str:
        return f"is_every_{self.relation.value}_observed"


@dataclass(frozen=True)
class LastWas:
    relation: Relation

    def __str__(self) -> str:
        return f"is_previous_observed_{self.relation.value}"


NodeAtom = Fixed | Observed | Shows | RelativesObserved | LastWas


# Conditions


@dataclass(frozen=True)
class LastShowed:
    """The last click, if it was on one of `where`, showed such a value."""

    value: Value
    where: Fixed | Not | None = None

    def __str__(self) -> str:
        return f"is_previous_observed_{self.value}" + (f"[{self.where}]" if self.where else "")


@dataclass(frozen=True)
class Found:
    value: Value

    def __str__(self) -> str:
        return f"has_observed_{self.value}"


@dataclass(frozen=True)
class AllObserved:
    place: Place

    def __str__(self) -> str:
        return f"are_{'leaves' if self.place is Place.LEAF else 'roots'}_observed"


@dataclass(frozen=True)
class Clicks:
    count: int

    def __str__(self) -> str:
        return f"observed_count({self.count})"


@dataclass(frozen=True)
class BestReaches:
    total: float

    def __str__(self) -> str:
        return f"termination_return({self.total:.10g})"


Condition = LastShowed | Found | AllObserved | Clicks | BestReaches
Atom = NodeAtom | Condition


# Selectors rank a set's nodes. Ties all win.


class Rank(Enum):
    DEEPEST = "has_largest_depth"
    SHALLOWEST = "has_smallest_depth"
    MOST_ROUTES = "has_most_branches"
    BEST_ROUTE = "has_best_path"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class RelativeRank:
    """By the best, or the worst, value seen at a relative. A node with none doesn't compete."""

    relation: Relation
    best: bool

    def __str__(self) -> str:
        return f"has_{self.relation.value}_{'highest' if self.best else 'smallest'}_value"


Selector = Rank | RelativeRank


# Combinators


@dataclass(frozen=True)
class Not:
    operand: Atom | Among | AllTie

    def __str__(self) -> str:
        return f"not {self.operand}"


Literal = Atom | Not


@dataclass(frozen=True)
class Among:
    """The nodes that meet every literal and that each selector, in turn, ranks first."""

    literals: tuple[Literal, ...]
    selectors: tuple[Selector, ...] = ()

    def __str__(self) -> str:
        parts = [" and ".join(map(str, self.literals)), *map(str, self.selectors)]
        return f"among({' : '.join(parts)})"


@dataclass(frozen=True)
class AllTie:
    """A condition: the selector ranks first every node that meets the literals."""

    literals: tuple[Literal, ...]
    selector: Selector

    def __str__(self) -> str:
        return f"all_({' and '.join(map(str, self.literals))} : {self.selector})"


Predicate = Atom | Among | AllTie | Not
Conjunction = tuple[Predicate, ...]
Dnf = tuple[Conjunction, ...]

HIDDEN = Not(Observed())


def negation(predicate: Predicate) -> Predicate:
    return predicate.operand if isinstance(predicate, Not) else Not(predicate)


def unsigned(predicate: Predicate) -> Atom | Among | AllTie:
    return predicate.operand if isinstance(predicate, Not) else predicate


def is_condition(predicate: Predicate) -> bool:
    return isinstance(unsigned(predicate), Condition | AllTie)


def parts(predicate: Predicate) -> list[Atom | Selector]:
    """The atoms and selectors that a predicate is made of."""
    match unsigned(predicate):
        case Among(literals, selectors):
            return [*(part for literal in literals for part in parts(literal)), *selectors]
        case AllTie(literals, selector):
            return parts(Among(literals, (selector,)))
        case atom:
            return [atom]


def dnf_text(dnf: Dnf) -> str:
    terms = [" AND ".join(map(str, conjunction)) or "TRUE" for conjunction in dnf]
    if len(dnf) > 1:
        terms = [f"({term})" if len(c) > 1 else term for term, c in zip(terms, dnf)]
    return " OR ".join(terms) or "FALSE"
