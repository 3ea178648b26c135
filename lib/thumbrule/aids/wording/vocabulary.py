"""A problem's own words for its nodes and numbers, and the facts that a reader must be told."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.predicates import Rank
from thumbrule.planning.words import Words
from thumbrule.planning.worlds import Group

MAX_LISTED = 6


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def a(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


class Vocabulary:
    """Where every value is a cost, amounts are positive and lower is better."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self.problem, self.words = facts, facts.problem, facts.problem.words
        if facts.are_costs and self.words.value == Words().value:
            self.words = replace(self.words, value="cost", values="costs")
        self.best_looking = "cheapest-looking" if facts.are_costs else "best-looking"
        self._classes = {
            members.tobytes(): noun for noun, members in reversed(self._noun_classes())
        }

    @cached_property
    def digits(self) -> int:
        """Decimals that are enough for averages: 2, unless the values hardly vary."""
        return max(2, 2 - int(np.floor(np.log10(self.facts.spread.max() or 1))))

    def size(self, amount: float) -> str:
        """An amount that has no direction, such as a margin."""
        digits = np.format_float_positional(abs(amount), precision=10, fractional=False, trim="-")
        return ("-" if amount < 0 else "") + self.words.unit.replace("{}", digits)

    def amount(self, value: float) -> str:
        return self.size(-value if self.facts.are_costs else value)

    def direction(self, better: bool, up: str, down: str) -> str:
        return up if better != self.facts.are_costs else down

    def beyond(self, value: float, better: bool = True) -> str:
        return f"{self.amount(value)} or {self.direction(better, 'more', 'less')}"

    def short_of(self, value: float) -> str:
        return f"{self.direction(False, 'more', 'less')} than {self.amount(value)}"

    def _noun_classes(self) -> list[tuple[str, np.ndarray]]:
        """Plural nouns for sets of nodes, best first. Small sets are better listed by name."""
        graph, items = self.facts.graph, self.words.items
        nodes, kinds = np.array(self.problem.nodes), np.array(self.problem.description)
        generic = [
            (f"final {items}", graph.is_leaf),
            (f"first {items}", graph.is_root),
            *((f"stage-{d} {items}", graph.depth == d) for d in np.unique(graph.depth)),
            *((f"{items} described as {kind}", kinds == kind) for kind in np.unique(kinds)),
        ]
        named = [(plural, np.isin(nodes, names)) for _, plural, names in self.words.sets]
        return named + [(noun, members) for noun, members in generic if members.sum() > MAX_LISTED]

    def nodes(self, members: np.ndarray, conjunction: str = "and") -> tuple[str, list[str]]:
        """A noun phrase for a set of nodes, and the note that defines it, if it needs one."""
        if members.all() and len(members) > 1:
            return f"the {self.words.items}", []
        if not members.any():
            return "nothing", []
        names = self.facts.names(members)
        if noun := self._classes.get(members.tobytes()):
            return f"the {noun}", [f"The {noun} are {listing(names)}."]
        if len(names) > MAX_LISTED and (
            len(names) > len(members) / 2 or (~members).tobytes() in self._classes
        ):
            others, notes = self.nodes(~members)
            return f"the {self.words.items} other than {others}", notes
        return listing(names, conjunction), []

    def _by_node(self, texts: Sequence[str]) -> str:
        distinct = list(dict.fromkeys(texts))
        if len(distinct) == 1:
            return f"{distinct[0]} for every {self.words.item}"
        by_text = np.array(texts)
        return "; ".join(
            f"{text} for {listing(self.facts.names(by_text == text))}" for text in distinct
        )

    def choice(self) -> str:
        """How to choose at the end."""
        w, means = self.words, self.facts.means
        averages = self._by_node([self.amount(round(mean, self.digits) + 0.0) for mean in means])
        return (
            f"When you have stopped, take the {w.route} with the "
            f"{self.direction(True, 'highest', 'lowest')} total. "
            f"Count each {w.value} that is still hidden as its average: {averages}."
        )

    @cached_property
    def rankings(self) -> dict[Rank, str]:
        """The nodes in each fixed order."""
        return {rank: self._ranking(scores) for rank, scores in self.facts.rankings.items()}

    def _ranking(self, scores: np.ndarray) -> str:
        order = sorted(range(len(scores)), key=lambda node: -round(scores[node], 9))
        ranks = groupby(order, key=lambda node: round(scores[node], 9))
        return "; then ".join(listing(self.problem.nodes[n] for n in nodes) for _, nodes in ranks)

    @cached_property
    def ranges(self) -> str:
        ends = zip(self.facts.low, self.facts.high)
        spans = [
            " to ".join(self.amount(end) for end in sorted(pair, reverse=self.facts.are_costs))
            for pair in ends
        ]
        return f"The possible {self.words.values} run from {self._by_node(spans)}."

    @cached_property
    def worlds(self) -> list[str]:
        """What the values seen can tell about the kinds of other nodes."""
        problem = self.problem
        grouped = {node for group in problem.groups for node in group.nodes}
        sure = {n: kind for n, kind in enumerate(problem.description) if n not in grouped}
        used = {*sure.values(), *(k for g in problem.groups for kinds in g.kinds for k in kinds)}
        laws = (self._law(kind) for kind in problem.distributions if kind in used)
        return [
            f"Each {self.words.item} is of one kind: {'; '.join(laws)}.",
            *([f"These kinds are certain: {self._placed(sure)}."] if sure else []),
            *(note for group in problem.groups for note in self._doubts(group)),
            "As you go, cross out whatever doesn't fit what you have seen, and favour what fits "
            "best.",
        ]

    def _law(self, kind: str) -> str:
        law = self.problem.distributions[kind]
        uneven = len(set(law.probabilities)) > 1
        chances = [f" ({chance:.0%})" * uneven for chance in law.probabilities]
        values = (self.amount(value) + chance for value, chance in zip(law.values, chances))
        return f"{kind} shows {listing(values, 'or')}"

    def _placed(self, kinds: dict[int, str]) -> str:
        return "; ".join(
            f"{kind} at {listing(self.problem.nodes[n] for n in kinds if kinds[n] == kind)}"
            for kind in self.problem.distributions
            if kind in kinds.values()
        )

    def _doubts(self, group: Group) -> list[str]:
        worlds = sorted(zip(group.probabilities, group.kinds), key=lambda world: -world[0])
        if any(len(set(kinds)) > 1 for kinds in group.kinds):
            layouts = ((p, self._placed(dict(zip(group.nodes, kinds)))) for p, kinds in worlds)
            return [f"Possible layout ({chance:.0%}): {layout}." for chance, layout in layouts]
        names = listing(self.problem.nodes[node] for node in group.nodes)
        options = listing((f"{kinds[0]} ({chance:.0%})" for chance, kinds in worlds), "or")
        return [f"The {'shared ' * (len(group.nodes) > 1)}kind of {names} is {options}."]
