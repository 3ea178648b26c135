"""A wording for every predicate, in both signs, so that no sentence needs a double negative."""

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.predicates import Rank, Relation
from thumbrule.aids.wording.english import a, listing
from thumbrule.aids.wording.vocabulary import Vocabulary


class Phrases:
    """`notes` collects what a reader must be told in order to apply the phrases asked for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.v, self.w, self.facts = vocabulary, vocabulary.words, vocabulary.facts
        self.notes: dict[str, None] = {}

    def _note(self, *notes: str) -> None:
        self.notes |= dict.fromkeys(notes)

    def nodes(self, members: np.ndarray, conjunction: str = "and") -> str:
        phrase, notes = self.v.nodes(members, conjunction)
        self._note(*notes)
        return phrase

    def one_of(self, members: np.ndarray) -> str:
        phrase = self.nodes(members, "or")
        return f"one of {phrase}" if phrase.startswith("the ") and members.sum() > 1 else phrase

    def _best_route(self) -> str:
        self._note(
            f"How good a {self.w.route} looks is its total so far, with each hidden {self.w.value} "
            "counted as its average."
        )
        return f"{self.v.best_looking} {self.w.route}"

    def value(self, value: p.Value) -> str:
        extremes = {True: self.facts.high.max(), False: self.facts.low.min()}
        match value:
            case p.Extreme(best, on_level):
                phrase = (
                    f"the {self.v.direction(best, 'highest', 'lowest')} possible {self.w.value}"
                )
                if not on_level:
                    return f"{phrase} ({self.v.amount(extremes[best])})"
                self._note(self.v.ranges, self._stages())
                return f"{phrase} for its stage"
        return f"{self.v.direction(True, 'more', 'less')} than {self.v.amount(0)}"

    def _stages(self) -> str:
        return f"From nearest to most distant, the stages are: {self.v.rankings[Rank.SHALLOWEST]}."

    def relative(self, relation: Relation) -> str:
        item, routes = self.w.item, self.w.routes
        if relation in (Relation.SIBLING, Relation.BRANCH_LEAF):
            self._note(
                f"Two {self.w.items} are neighbours if one move from the same place leads to each."
            )
        return {
            Relation.LEAF: f"final {item} after it",
            Relation.ROOT: f"first {item} before it",
            Relation.PARENT: f"{item} just before it",
            Relation.CHILD: f"{item} just after it",
            Relation.SIBLING: "neighbour",
            Relation.BRANCH: f"{item} on its {routes}",
            Relation.OWN_LEAF: f"final {item} on its {routes}",
            Relation.OWN_ROOT: f"first {item} on its {routes}",
            Relation.BRANCH_LEAF: f"final {item} after it (or, if it is final, final neighbour)",
        }[relation]

    def selector(self, selector: p.Selector) -> str:
        """The node that it ranks first."""
        v, w = self.v, self.w
        match selector:
            case p.RelativeRank(relation, best):
                extreme = v.direction(best, "highest", "lowest")
                return f"the one with the {extreme} {w.value} seen at {a(self.relative(relation))}"
            case Rank.DEEPEST | Rank.SHALLOWEST:
                self._note(self._stages())
                return "the most distant" if selector is Rank.DEEPEST else "the nearest"
            case Rank.MOST_ROUTES:
                return f"the one on the most {w.routes}"
        return f"the one with the {self._best_route()}"

    def selectors(self, selectors: tuple[p.Selector, ...]) -> str:
        return " and, among equals, ".join(map(self.selector, selectors))

    def _peers(self, literals: tuple[p.Literal, ...]) -> str:
        hidden, rest = p.HIDDEN in literals, [lit for lit in literals if lit != p.HIDDEN]
        noun = f"hidden {self.w.item}" if hidden else f"{self.w.item} (hidden or revealed)"
        return f"every {noun}" + (f" that {listing(map(self.clause, rest))}" if rest else "")

    def clause(self, predicate: p.Predicate) -> str:
        """What is true of a node, to follow "one that"."""
        negated = isinstance(predicate, p.Not)
        match p.unsigned(predicate):
            case p.Among(literals, ()) if negated:
                options = [self.clause(p.negation(literal)) for literal in dict.fromkeys(literals)]
                return f"either {listing(options, 'or')}" if len(options) > 1 else options[0]
            case p.Among(literals, ()):
                return listing(map(self.clause, dict.fromkeys(literals)))
            case p.Among(literals, selectors):
                return (
                    f"is{' other than' if negated else ''} {self.selectors(selectors)}, out of "
                    f"{self._peers(literals)}"
                )
            case p.Depth() | p.Place():
                return f"is {self.one_of(self.facts.members(predicate))}"
            case atom:
                return self._both_clauses(atom)[negated]

    def _both_clauses(self, atom: p.Predicate) -> tuple[str, str]:
        match atom:
            case p.Shows(relation, value, twice):
                tail = f"{self.relative(relation)} showing {self.value(value)}"
                return (
                    (f"has more than one {tail}", f"has at most one {tail}")
                    if twice
                    else (f"has {a(tail)}", f"has no {tail}")
                )
            case p.RelativesObserved(relation):
                relative = self.relative(relation)
                if relation is Relation.BRANCH_LEAF:
                    return (
                        f"is revealed if final, and has no hidden {relative}",
                        f"is final and hidden, or has a hidden {relative}",
                    )
                return f"has no hidden {relative}", f"has a hidden {relative}"
            case p.LastWas(relation):
                tail = f"{self.relative(relation)} that you revealed last"
                return f"has {a(tail)}", f"has no {tail}"
        assert atom == p.Observed(), f"{atom} is not about a node"
        return "is revealed", "is hidden"

    def condition(self, predicate: p.Predicate) -> str:
        """What is true of the state, as a clause of its own."""
        return self._both_conditions(p.unsigned(predicate))[isinstance(predicate, p.Not)]

    def _both_conditions(self, atom: p.Predicate) -> tuple[str, str]:
        v = self.v
        match atom:
            case p.LastShowed(value, where):
                what = self.value(value) + (
                    f" at {self.one_of(self.facts.members(where))}" if where else ""
                )
                return (
                    f"your last look showed {what}",
                    f"your last look, if any, failed to show {what}",
                )
            case p.Found(value):
                return (
                    f"you have seen {self.value(value)}",
                    f"you have yet to see {self.value(value)}",
                )
            case p.AllObserved(place):
                members = self.facts.members(place)
                every = "all of " if members.sum() > 2 else ""
                return (
                    f"you have revealed {every}{self.nodes(members)}",
                    f"{self.one_of(members)} is still hidden",
                )
            case p.Clicks(count):
                looks = f"{count} {'look' if count == 1 else 'looks'} in all"
                return f"you have taken at least {looks}", f"you have taken fewer than {looks}"
            case p.BestReaches(total):
                subject = f"the {self._best_route()} totals"
                return f"{subject} {v.beyond(total)}", f"{subject} {v.short_of(total)}"
        assert isinstance(atom, p.AllTie), f"{atom} is not a condition"
        peers, top = self._peers(atom.literals), self.selector(atom.selector)
        return (
            f"{peers} ties as {top}",
            f"{peers.replace('every', 'some', 1)} falls short of being {top}",
        )
