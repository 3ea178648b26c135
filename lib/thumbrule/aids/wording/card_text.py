"""A card in words."""

from functools import cache
from typing import NamedTuple

from thumbrule.aids.cards.board import Board
from thumbrule.aids.cards.language import Action, Card, CardStep, Count, Measure, Pick, Rule
from thumbrule.aids.wording.card_phrases import CardPhrases
from thumbrule.aids.wording.english import a, capital, listing, sentence
from thumbrule.planning.amounts import in_unit

MAX_WORDS, MAX_TABLE_WORDS = 90, 110
MAX_INLINE_COUNTS = 2
Table = tuple[tuple[str, ...], ...]  # the header, and then the rows


class CardText(NamedTuple):
    steps: tuple[str, ...]
    choice: str
    notes: tuple[str, ...]
    table: Table

    def __str__(self) -> str:
        lines = (*self.steps, self.choice)
        numbered = [f"{number}. {line}" for number, line in enumerate(lines, start=1)]
        return "\n".join([*numbered, *self.notes])

    @property
    def words(self) -> int:
        return len(str(self).split())

    @property
    def length(self) -> int:
        """With the table's words."""
        return self.words + sum(len(cell.split()) for row in self.table for cell in row)

    @property
    def fits(self) -> bool:
        return self.words <= MAX_WORDS and self.length - self.words <= MAX_TABLE_WORDS


class Writer:
    """Words each step and tally once, however many cards use it."""

    def __init__(self, board: Board) -> None:
        self.board, self.say, self.w = board, CardPhrases(board), board.words
        self._longest_name = max(board.problem.nodes, key=lambda name: len(name.split()))
        self._step, self.totals = cache(self._worded_step), cache(self._totals)

    def _looks(self, step: CardStep, opening: str, revisits: bool) -> list[str]:
        say, verb = self.say, self.w.verb
        if step.leader:
            return [
                *([f"start with {opening}"] if opening else []),
                f"each time, find {say.leader()}, and {verb} {say.next_on_route(step)}",
                f"repeat until the {self.w.route} you find has {say.none_left(step)}",
            ]
        if step.each:
            text = f"start with {say.branch_order(step)}. For each, {verb} {say.within(step)}"
        elif len(step.lists) > 1:
            lists = "; then ".join(map(say.sequence, step.lists))
            listed = all(map(say.is_listed, step.lists))
            text = f"{verb} {lists}; each list in {'that order' if listed else 'the order shown'}"
        else:
            text = f"{verb} {say.sequence(step.lists[0])}{say.order(step)}"
        sentences = [f"{text}, if still hidden" if revisits else text]
        if step.skip is not None:
            sentences.append(f"skip {say.skipped(step)}")
        return sentences

    def _worded_step(self, step: CardStep, opening: str, revisits: bool) -> str:
        sentences = self._looks(step, opening, revisits)
        once = len(self.board.of_step(step)) == 1
        earlier: list[Rule] = []
        for rule in step.rules_in_turn:
            condition, action = (
                self.say.condition(step, rule).statement,
                self.say.action(step, rule),
            )
            if once and rule.measure is Measure.VALUE:
                condition = f"it shows {condition.rpartition(' shows ')[2]}"
            plain_if = (once or rule.at_end) and rule.measure is not Measure.LEAD
            text = f"{'if' if plain_if else 'as soon as'} {condition}, {action}"
            # Where one look could meet two rules, the words must say which one wins.
            rival = any(r.action != rule.action and r.at_least == rule.at_least for r in earlier)
            sentences.append(f"otherwise, {text}" if rival else text)
            earlier.append(rule)
        return " ".join(map(sentence, sentences))

    def _label(self, count: Count) -> str:
        if not count.names:
            return "any other"
        problem, labels = self.board.problem, []
        for name in count.names:
            for label in self.say.spelt_out(name) or [name]:
                apart = label in problem.signals and not problem.table
                labels.append(
                    f"{label} (added on {self.w.routes} through {problem.signals[label]})"
                    if apart
                    else label
                )
        return ", ".join(labels)

    def _hidden(self, count: Count) -> str:
        nodes = self.board.nodes(count.names)
        return self.say.value(nodes[0], count.hidden) if nodes else self.say.total(count.hidden)

    def _inline(self, counts: tuple[Count, ...]) -> str:
        """What follows "the sum of its values", where no value has a multiplier."""
        *named, rest = sorted(counts, key=lambda count: not count.names)
        if not named:
            return f", with hidden ones counted as {self._hidden(rest)}."
        parts = [f"{self.say.names(count.names)} as {self._hidden(count)}" for count in named]
        return f". While hidden, count {listing([*parts, f'any other as {self._hidden(rest)}'])}."

    def _totals(self, counts: tuple[Count, ...], may_tabulate: bool) -> tuple[str, Table]:
        """What a total is."""
        w, plain = self.w, all(count.times == 1 for count in counts)
        whole = any(not count.names for count in counts)
        start = f"{capital(a(w.route))}'s total is the sum of its {w.values}"
        few = len(counts) <= MAX_INLINE_COUNTS or not may_tabulate
        if plain and whole and few and not self.board.problem.signals:
            return start + self._inline(counts), ()
        what = capital(w.value) if self.board.problem.table else "Name"
        header = what, "While hidden, count as", *([] if plain else ["Multiplier"])
        rows = [(self._label(c), self._hidden(c), in_unit(c.times))[: len(header)] for c in counts]
        which, how = (
            "" if whole else " listed below",
            "" if plain else ", each times its multiplier",
        )
        text = f"{start}{which}{how}. Count hidden ones as shown below."
        return text, (header, *rows)

    def choice(self, card: Card) -> str:
        pick = f"take {self.say.pick(card)}"
        if any(rule.action is Action.TAKE for step in card.steps for rule in step.rules):
            return f"If you have taken none by the end, {pick}."
        last = card.steps[-1] if card.steps else CardStep(())
        if last.leader and not last.rules and card.pick is Pick.TOTAL and len(card.steps) == 1:
            return (
                f"Take the {self.w.route} that you found last."
                if not self.limit(card)
                else sentence(pick)
            )
        return sentence(pick)

    def limit(self, card: Card) -> list[str]:
        most = self.board.problem.click_limit
        binds = len(self.board.looked_at(card)) > most
        return [f"Stop after {most} {'look' if most == 1 else 'looks'} in all."] if binds else []

    def _in_looking_order(self, card: Card) -> tuple[Count, ...]:
        if len(card.counts) == 1:
            return card.counts
        looks = [node for step in card.steps for node in self.board.of_step(step)]

        def first_look(count: Count) -> tuple[bool, int]:
            nodes = self.board.nodes(count.names)
            return not nodes, next((i for i, n in enumerate(looks) if n in nodes), len(looks))

        return tuple(sorted(card.counts, key=first_look))

    def notes(self, card: Card) -> tuple[tuple[str, ...], Table] | None:
        """None if the card would need two tables."""
        orders = {step.each for step in card.steps if self.say.needs_table(step)}
        order: Table = ((capital(self.say.branch),), *zip(min(orders))) if orders else ()
        if not card.uses_totals or self.say.picks_level_by_level(card):
            return (tuple(self.limit(card)), order) if len(orders) < 2 else None
        text, table = self.totals(self._in_looking_order(card), not orders)
        if len(orders) + bool(table) > 1:
            return None
        hints = (sentence(self.say.hint(hint)) for hint in card.hints)
        return (text, *hints, *self.limit(card)), table or order

    def __call__(self, card: Card, opening: str = "") -> CardText | None:
        """None if it would need two tables.

        `opening` is the first node looked at. Without it, the longest name keeps its room.
        """
        opening = opening or self._longest_name
        steps, earlier = list[str](), set[int]()
        for step in card.steps:
            nodes = self.board.of_step(step)
            revisits = not earlier.isdisjoint(nodes)
            steps.append(self._step(step, "" if steps else opening, revisits))
            earlier.update(nodes)
        notes, steps = self.notes(card), steps or [f"Do not {self.w.verb} anything."]
        return notes and CardText(tuple(steps), self.choice(card), *notes)
