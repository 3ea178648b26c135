"""The phrases that a card's text and its flowchart share, in the problem's own words."""

from typing import NamedTuple

from thumbrule.aids.cards.board import Board, Sort
from thumbrule.aids.cards.checks import concerned
from thumbrule.aids.cards.language import (
    Action,
    Card,
    CardStep,
    Count,
    Hint,
    Measure,
    Pick,
    Rule,
    step_uses_totals,
)
from thumbrule.aids.wording.english import a, listing
from thumbrule.planning.amounts import in_unit

MAX_LISTED = 6  # a set with no more nodes than this is spelt out
MAX_ORDERED = 6  # a longer order of branches goes into the table


class Condition(NamedTuple):
    statement: str
    question: str


def beyond(amount: str, at_least: bool) -> str:
    return f"{amount} or {'more' if at_least else 'less'}"


class CardPhrases:
    def __init__(self, board: Board) -> None:
        self.board, self.w, self.is_table = board, board.words, board.problem.table is not None
        self.branch = self.w.route if board.routes_are_branches else "branch"
        depth = board.graph.depth
        next_level = (depth[:, None] + 1 == depth) & board.graph.on_a_route[:, None]
        full = (board.graph.leads_to == next_level).all() and (
            board.graph.is_root == (depth == 1)
        ).all()
        self._is_layered = bool(full and depth.max() > 1)
        self._its = "its own" if self.is_table else "on it"
        self.best, self.worse = ("lowest", "above") if board.sense < 0 else ("highest", "below")

    def value(self, node: int, number: float) -> str:
        return in_unit(number, self.board.amounts.units[node])

    def total(self, number: float) -> str:
        """With multipliers, a total is in no unit."""
        weighted = self.is_table and (
            self.board.problem.signals or set(abs(self.board.scale)) != {1}
        )
        return in_unit(number, "{}" if weighted else self.w.unit)

    def branch_name(self, name: str) -> str:
        return name if self.is_table else f"the {self.branch} through {name}"

    def spelt_out(self, name: str) -> list[str] | None:
        """A name's nodes, unless they are too many, or the board shows them under that name."""
        nodes, found = self.board.members(name), self.board.sets.get(name)
        if found and (found.sort in (Sort.COLUMN, Sort.OPTION) or len(nodes) > MAX_LISTED):
            return None
        return [self.board.problem.nodes[node] for node in nodes]

    def set_name(self, name: str) -> str:
        found = self.board.sets[name]
        if found.sort is Sort.COLUMN:
            return f"each {self.w.route}'s {name}"
        if found.sort is Sort.OPTION:
            return f"the {self.w.items} of {name}"
        if found.sort is Sort.NAMED:
            return f"the {found.plural}"
        if self.board.routes_are_branches:
            return f"each {self.w.route}'s {name}"
        return f"the {self.w.routes}' {found.plural}"

    def names(self, names: tuple[str, ...], conjunction: str = "and") -> str:
        """In no particular order."""
        parts = [part for name in names for part in self.spelt_out(name) or [self.set_name(name)]]
        return listing(parts, conjunction)

    def is_listed(self, names: tuple[str, ...]) -> bool:
        """Whether a list is worded as its nodes, one by one."""
        in_sets = sum(len(self.board.members(name)) for name in names if name in self.board.sets)
        return all(map(self.spelt_out, names)) and in_sets <= 2 * MAX_LISTED

    def sequence(self, names: tuple[str, ...]) -> str:
        """In looking order."""
        sets = self.board.sets
        if not self.is_listed(names):
            return ", then ".join(self.set_name(name) if name in sets else name for name in names)
        nodes = [self.board.problem.nodes[node] for node in self.board.nodes(names)]
        named = len(names) == 1 and names[0] in sets and sets[names[0]].sort is Sort.NAMED
        return f"the {sets[names[0]].plural} {listing(nodes)}" if named else listing(nodes)

    def order(self, step: CardStep) -> str:
        """How to go through a step's one list."""
        (names,), nodes = step.lists, self.board.of_step(step)
        if len(nodes) == 1:
            return ""
        if self.is_listed(names):
            return ", in that order"
        first = self.option_of(nodes[0]) if self.is_table else self.board.problem.nodes[nodes[0]]
        return f", in the order shown ({first} first)"

    def option_of(self, node: int) -> str:
        return next(name for name, nodes in self.board.branches.items() if node in nodes)

    def within(self, step: CardStep) -> str:
        """What to look at on one route or branch, in order."""
        (names,), sets = step.lists, self.board.sets
        if any(name not in sets for name in names):
            return f"{self.sequence(names)}, in that order"
        if sets[names[0]].sort is Sort.EVERYTHING:
            several = (
                ""
                if step.leader or self.board.routes_are_branches
                else ", each level in the order shown"
            )
            return f"its {self.w.items}, from first to last{several}"
        parts = [self._part_of_branch(step, name) for name in names]
        its = "" if self.is_table else "its "  # an option may be a person
        if len(parts) > 2 and not any("order shown" in part for part in parts):
            return f"{its}{listing(parts)}, in that order"
        return ", then ".join(its + part for part in parts)

    def _part_of_branch(self, step: CardStep, name: str) -> str:
        found, branches = self.board.sets[name], self.board.branches.values()
        if step.leader and found.sort is not Sort.NAMED:
            return name
        several = any(len(set(found.nodes) & set(nodes)) > 1 for nodes in branches)
        return f"{found.plural or name} (in the order shown)" if several else name

    def is_in_order_shown(self, step: CardStep) -> bool:
        return step.each == tuple(self.board.branches)

    def needs_table(self, step: CardStep) -> bool:
        return len(step.each) > MAX_ORDERED and not self.is_in_order_shown(step)

    def branch_order(self, step: CardStep) -> str:
        """To follow "start with"."""
        first, *others = step.each
        if self.is_in_order_shown(step):
            others = [f"each other {self.branch} in the order shown"]
        elif self.needs_table(step):
            others = [f"each other {self.branch} listed below, in turn"]
        elif not self.is_table:
            others = [f"the one through {name}" for name in others]
        return ", then ".join([self.branch_name(first), *others])

    def its_total(self, step: CardStep, nodes: tuple[int, ...]) -> str:
        if not self.board.on_one_route[list(nodes)].all():
            return f"the total of that {self.w.item}'s best {self.w.route}"
        return f"that {self.w.route}'s total"

    def looked_at(self, step: CardStep, name: str) -> str:
        """The subject of a rule that is about one name."""
        found = self.board.sets.get(name)
        if found is None:
            return name
        if step.each or step.leader:
            alone = self._part_of_branch(step, name) == name
            return f"the {name}" if alone else f"one of the {found.plural or name}"
        return self.names((name,), "or") if self.spelt_out(name) else f"any {name}"

    def condition(self, step: CardStep, rule: Rule) -> Condition:
        nodes = concerned(self.board, step, rule)
        if rule.measure is Measure.LEAD:
            margin = f"every other by {self.total(rule.threshold)} or more"
            one = f"one {self.w.route}'s total"
            return Condition(f"{one} beats {margin}", f"Does {one} beat {margin}?")
        if rule.measure is Measure.VALUE:
            amount = beyond(self.value(nodes[0], rule.threshold), rule.at_least)
            if not rule.on:
                return Condition(f"one shows {amount}", f"Did that look show {amount}?")
            subject = self.looked_at(step, rule.on)
            asked = f"Was that {subject}, showing {amount}?"
            return Condition(f"{subject} shows {amount}", asked)
        skips = any(other.action is Action.NEXT_LIST for other in step.rules)
        ending = f"you finish {a(self.branch)}{' without skipping' if skips else ''}"
        if rule.measure is Measure.NOTHING:
            return Condition(ending, "Did you finish it?")
        total, amount = (
            self.its_total(step, nodes),
            beyond(self.total(rule.threshold), rule.at_least),
        )
        if rule.at_end:
            return Condition(f"{ending} and {total} is {amount}", f"Is {total} {amount}?")
        return Condition(f"a look leaves {total} at {amount}", f"Is {total} {amount}?")

    def action(self, step: CardStep, rule: Rule) -> str:
        if rule.action is Action.TAKE:
            return f"stop and take that {self.w.route}"
        if rule.action is Action.NEXT_LIST:
            return f"skip to the next {self.branch}" if step.each else "go to the next list"
        return "stop looking" if rule.action is Action.STOP else "go to the next step"

    def _trailing(self, step: CardStep) -> tuple[str, str]:
        """What makes a node one to skip: its subject, if that is a total, and its predicate."""
        single = self.board.on_one_route[list(self.board.of_step(step))].all()
        if not step.skip and not single:
            return "", f"on no {self.w.route} with the {self.best} total"
        gap = f"more than {self.total(step.skip)} " if step.skip else ""
        total = f"{self.w.route}'s total" if single else f"best {self.w.route}'s total"
        return total, f"{gap}{self.worse} the {self.best}"

    def skipped(self, step: CardStep) -> str:
        total, behind = self._trailing(step)
        if len(self.board.of_step(step)) == 1:
            return f"it if {f'its {total}' if total else 'it'} is {behind}"
        return f"any {f'whose {total}' if total else 'that'} is by then {behind}"

    def skip_question(self, step: CardStep) -> str:
        total, behind = self._trailing(step)
        return f"Is {f'its {total}' if total else 'it'} {behind}?"

    def leader(self) -> str:
        return f"the {self.w.route} with the {self.best} total (the first shown, if tied)"

    def next_on_route(self, step: CardStep) -> str:
        (names,), sets = step.lists, self.board.sets
        if names[0] in sets and sets[names[0]].sort is Sort.EVERYTHING:
            return f"its first hidden {self.w.item}"
        if names[0] in sets and len(names) == 1:
            return f"its {names[0]}, if hidden"
        if names[0] in sets:
            return f"its first hidden one in this order: {', '.join(names)}"
        return f"the first of these that is {self._its} and hidden: {', '.join(names)}"

    def none_left(self, step: CardStep) -> str:
        """What ends a step that follows the best route, to follow "has"."""
        (names,), sets = step.lists, self.board.sets
        if names[0] in sets and sets[names[0]].sort is Sort.EVERYTHING:
            return f"no hidden {self.w.item}"
        return (
            f"its {names[0]} showing"
            if len(names) == 1 and names[0] in sets
            else "none of these hidden"
        )

    def left_on_route(self, step: CardStep) -> tuple[str, str]:
        """Whether the best route has something to look at, and what that is."""
        (names,), sets = step.lists, self.board.sets
        if names[0] in sets and sets[names[0]].sort is Sort.EVERYTHING:
            return f"Does it have a hidden {self.w.item}?", self.next_on_route(step)
        if names[0] in sets and len(names) == 1:
            return f"Is its {names[0]} hidden?", f"its {names[0]}"
        return f"Is any of these {self._its} and hidden: {', '.join(names)}?", "the first such one"

    def picks_level_by_level(self, card: Card) -> bool:
        """Where any node leads to any of the next level, the best route takes no adding up."""
        plain = len(card.counts) == 1 and card.counts[0]._replace(hidden=0) == Count(())
        needs_totals = card.hints or any(map(step_uses_totals, card.steps))
        return self._is_layered and card.pick is Pick.TOTAL and plain and not needs_totals

    def pick(self, card: Card) -> str:
        """What to take in the end."""
        board = self.board
        if self.picks_level_by_level(card):
            hidden = f"counting hidden ones as {self.total(card.counts[0].hidden)}"
            best = f"the {self.w.item} with the {self.best} {self.w.value}"
            return f"{best} at each move (the first shown, if tied), {hidden}"
        if card.pick is Pick.TOTAL:
            return self.leader()
        if card.pick is Pick.VALUE:
            node = min(board.looked_at(card))
            best = "highest" if board.scale[node] > 0 else "lowest"
            seen = f"the {best} {self.w.value} you saw"
            return f"the {self.w.route} with {seen} (the first shown, if tied)"
        nodes = board.nodes(card.route)
        if self.is_table:
            return self.option_of(nodes[0])
        telling = [board.problem.nodes[node] for node in nodes if board.on_one_route[node]]
        return f"the {self.w.route} through {telling[0] if telling else listing(card.route)}"

    def hint(self, hint: Hint) -> str:
        amount = beyond(self.value(self.board.numbers[hint.node], hint.threshold), hint.at_least)
        counted = self.value(self.board.nodes(hint.names)[0], hint.hidden)
        names = self.names(hint.names)
        return f"if {hint.node} shows {amount}, count {names} as {counted} while hidden"
