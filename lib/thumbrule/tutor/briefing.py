"""What people in every condition are told about a planning problem, and are quizzed on."""

from collections import defaultdict
from math import floor, log10

import numpy as np

from thumbrule.aids.wording.english import listing
from thumbrule.planning.amounts import Amounts, in_unit
from thumbrule.planning.model import extremes, prior_moments
from thumbrule.planning.problem import NEVER, Problem
from thumbrule.tutor.design import Screen, paragraphs, question

Facts = tuple[str, ...]


def _minus(amount: str) -> str:
    """With the sign that the board prints."""
    return "\N{MINUS SIGN}" + amount[1:] if amount.startswith("-") else amount


def _rounded(number: float, spread: float) -> float:
    """To the digits that matter beside this spread."""
    return round(float(number), 1 - floor(log10(spread))) if spread > 1e-9 else float(number)


class Briefing:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.amounts = problem, Amounts(problem)
        self.words, self.costs = self.amounts.words, problem.model.cost
        prices = set(self.costs.tolist()) - {NEVER}
        self.flat_cost = prices.pop() if len(prices) == 1 else None
        self.multipliers = self.amounts.scale * (-1 if self.amounts.lower_is_better else 1)
        self.is_weighted = bool((self.multipliers != 1).any())
        self.means, self.spreads = prior_moments(problem.model)
        self.ends = np.column_stack(extremes(problem.model))

    def rules(self) -> list[str]:
        story = paragraphs(self.words.story)
        return [*story, self._choice(), self._looks(), *self._signals(), self._sum(), self._draws()]

    def _choice(self) -> str:
        choice = f"In each round you choose one {self.words.route}"
        if self.problem.table:
            return f"{choice}: a row of a table."
        return f"{choice}, by following the arrows from “{self.problem.start}” to an end."

    def _looks(self) -> str:
        w, limit, clickable = self.words, self.problem.click_limit, self.costs < NEVER
        hidden = f"Every {w.item} has a hidden {w.value}."
        if not limit:
            return f"{hidden} You have to choose without seeing any."
        which = f"any {w.item}" if clickable.all() else f"any {w.item} that shows “?”"
        lines = [hidden, f"Before you choose, you can {w.verb} {which} to see its {w.value}."]
        if self.flat_cost is None:
            lines.append(f"What a look costs is written on each {w.item}.")
        elif self.flat_cost:
            lines.append(f"Each look costs {self.amounts.size(self.flat_cost)}.")
        else:
            lines.append("Looking is free.")
        if limit < clickable.sum():
            lines.append(f"You have {limit} {'look' if limit == 1 else 'looks'} in each round.")
        return " ".join(lines)

    def _signals(self) -> list[str]:
        problem = self.problem
        columns = problem.table.columns if problem.table else ()
        column_of = {cell: column.name for column in columns for cell in column.cells}
        clues = dict.fromkeys(
            f"“{column_of.get(signal, signal)}” shows “{column_of.get(subject, subject)}” "
            f"with an error {self._error(problem.nodes.index(signal))}."
            for signal, subject in problem.signals.items()
        )
        opening = f"Some {self.words.items} are only clues, and add nothing to your result."
        return [" ".join([opening, *clues])] if clues else []

    def _error(self, signal: int) -> str:
        noise = self.problem.distributions[self.problem.description[signal]]
        unit = self.amounts.units[signal]
        if not noise.spreads:
            return f"of up to {in_unit(max(map(abs, noise.values)), unit)}"
        typical = float(np.hypot(noise.mean, noise.sd))
        return f"of typically {in_unit(_rounded(typical, typical), unit)}"

    def _sum(self) -> str:
        """It avoids the word "total", which a card defines in its own way."""
        w, lower = self.words, self.amounts.lower_is_better
        parts = [f"Your result is the sum of your {w.route}'s {w.values}, seen or not"]
        if self.is_weighted:
            parts.append("each multiplied by its weight")
        if self.flat_cost != 0:
            parts.append(f"{'plus' if lower else 'less'} what you paid to look")
        return f"{', '.join(parts)}. {'Lower' if lower else 'Higher'} is better."

    def _draws(self) -> str:
        w, problem = self.words, self.problem
        drawn = f"The {w.values} are drawn anew in each round, within the ranges below."
        if problem.world_count == 1:
            return drawn
        if problem.new_world_each_round:
            return f"{drawn} Which {w.items} run high or low changes from round to round too."
        return (
            f"{drawn} The averages are over everyone who takes part. For you, some {w.items} may "
            "run higher, lower or steadier than that. Your pattern is the same in all test rounds, "
            "and earlier rounds may follow another."
        )

    def facts(self) -> list[Facts]:
        """A header, and a row for each set of nodes that are alike before anything is seen."""
        rows = [
            (self.words.items.capitalize(), "Range", "Average", "Weight"),
            *(self._table_facts() if self.problem.table else self._graph_facts()),
        ]
        return [row if self.is_weighted else row[:-1] for row in rows]

    def _facts_of(self, name: str) -> Facts:
        node = self.problem.nodes.index(name)
        scale = self.amounts.scale[node]
        ends = sorted(set(self.ends[node].tolist()), key=lambda points: points / scale)
        mean = _rounded(self.means[node] / scale, self.spreads[node] / abs(scale))
        weight = f"\N{MULTIPLICATION SIGN} {_minus(in_unit(self.multipliers[node]))}"
        return (
            " to ".join(_minus(self.amounts.shown(node, end)) for end in ends),
            _minus(in_unit(mean + 0.0, self.amounts.units[node])),
            "clue" if name in self.problem.signals else weight,
        )

    def _alike(self, nodes: dict[str, str]) -> dict[Facts, list[str]]:
        """The labels of some nodes, by those nodes' facts."""
        labels = defaultdict(list)
        for node, label in nodes.items():
            labels[self._facts_of(node)].append(label)
        return labels

    def _graph_facts(self) -> list[Facts]:
        nodes = self.problem.nodes
        named = {frozenset(members): plural for _, plural, members in self.words.sets}
        named[frozenset(nodes)] = "all"
        return [
            (named.get(frozenset(names), listing(names)), *facts)
            for facts, names in self._alike({node: node for node in nodes}).items()
        ]

    def _table_facts(self) -> list[Facts]:
        assert self.problem.table
        rows, options = [], self.problem.table.options
        for name, cells, _ in self.problem.table.columns:
            alike = self._alike({cell: option for cell, option in zip(cells, options) if cell})
            for facts, some in alike.items():
                label = name if len(some) == len(options) else f"{name}: {listing(some)}"
                rows.append((label, *facts))
        return rows

    def prompts(self) -> dict[str, str]:
        w = self.words
        choosing = f"Select the {w.items} of your {w.route}, from the start onward."
        return {
            "look": f"{w.verb[0].upper()}{w.verb[1:]} any “?” to see its {w.value}.",
            "choose": f"Choose your {w.route}",
            "choosing": f"Select your {w.route} by name." if self.problem.table else choosing,
            "sum": f"This {w.route} comes to",
        }

    def questions(self) -> list[Screen]:
        w = self.words
        return [
            *self._questions_on_costs(),
            question(
                f"Which of your {w.route}'s {w.values} count toward your result?",
                "Both seen and unseen ones",
                "Only those that I have seen",
                "Only the last one",
            ),
            question(
                f"What happens to the {w.values} between rounds?",
                "They are drawn anew",
                "They stay the same",
            ),
        ]

    def _questions_on_costs(self) -> list[Screen]:
        if not self.problem.click_limit:
            return []
        w, size, cost = self.words, self.amounts.size, float(self.costs[self.costs < NEVER].max())
        if self.flat_cost is None:
            price = question(
                "What does a look cost?",
                f"It depends on the {w.item}",
                "Nothing",
                f"Always {size(cost)}",
            )
        else:
            prices = cost, 0, 2 * cost or 2, 5 * cost or 5
            price = question("What does one look cost?", *map(size, prices))
        if not cost:
            return [price]
        total = 10 * cost * (-1 if self.amounts.lower_is_better else 1)
        result = question(
            f"You pay {size(cost)} to look, and your {w.route} comes to "
            f"{self.amounts.total(total)}. What is your result?",
            *map(self.amounts.total, (total - cost, total, total + cost)),
        )
        return [price, result]
