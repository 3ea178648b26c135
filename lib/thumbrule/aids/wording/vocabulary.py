"""A problem's own words for its nodes and numbers, and the facts that a reader must be told."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.predicates import Rank
from thumbrule.aids.wording.english import listing
from thumbrule.planning.amounts import Amounts, in_unit

MAX_LISTED = 6


class Vocabulary:
    """Where every value is a cost, amounts are positive and lower is better."""

    def __init__(self, facts: Facts) -> None:
        self.facts, self.problem, self.words = facts, facts.problem, Amounts(facts.problem).words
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
        return in_unit(amount, self.words.unit)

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
