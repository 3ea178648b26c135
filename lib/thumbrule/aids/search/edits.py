"""Where the search for cards starts, and the edits by which it moves."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from thumbrule.aids.cards.checks import concerned
from thumbrule.aids.cards.language import Action, Card, CardStep, Measure, Pick, Rule
from thumbrule.aids.search.pieces import Pieces
from thumbrule.aids.search.rounding import round_step, rounded_to, spaced
from thumbrule.aids.search.tallies import Pooling, Style, Tally
from thumbrule.planning.routes import best_routes

T = TypeVar("T")


class Draft(NamedTuple):
    """A card, and how its tally follows from what it looks at."""

    card: Card
    style: Style
    tally: Tally


def _put(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    """With the item at `index` replaced by any number of others."""
    return (*items[:index], *new, *items[index + 1 :])


class Editor:
    def __init__(self, pieces: Pieces, seed: int) -> None:
        self.pieces, self.board, self.rng = pieces, pieces.board, Random(seed)
        self.routes = self._likely_routes()
        self._step_edits: list[Callable[[CardStep, Tally], CardStep]] = [
            *[self._move_threshold] * 5,
            *[self._add_rule] * 5,
            *[self._edit_looks] * 6,
            self._drop_rule,
            self._replace_rule,
            self._replace_rule,
            self._change_action,
            self._change_action,
            self._change_skip,
            self._change_shape,
            self._change_branches,
        ]

    def _likely_routes(self) -> list[tuple[str, ...]]:
        """The best routes before any look, and once one node or another has turned out badly."""
        board, n = self.board, len(self.board.means)
        worths = np.vstack([board.means, board.means - 3 * np.diag(board.spreads + 1e-9)])
        worths = np.vstack([worths, board.means - 1e6 * (board.spreads + 1) * np.eye(n)])
        routes = (np.flatnonzero(row) for row in best_routes(board.graph.edges, worths))
        ordered = (sorted(route, key=board.graph.depth.item) for route in routes)
        return list(dict.fromkeys(tuple(board.problem.nodes[n] for n in r) for r in ordered))[:12]

    def drafted(self, card: Card, style: Style, before: Tally | None = None) -> Draft:
        """Give a card its tally. Thresholds that were set for another keep their meaning."""
        if not any(step.leader or step.skip is not None for step in card.steps):
            style = style._replace(optimism=0)  # it only serves to steer the looks
        tally = self.pieces.tallier.tally(self.board.looked_at(card), style)
        if before is not None and before[1:] != tally[1:]:
            card = card._replace(steps=tuple(self._rebased(s, before, tally) for s in card.steps))
        return Draft(card._replace(counts=tally.counts), style, tally)

    def _rebased(self, step: CardStep, old: Tally, new: Tally) -> CardStep:
        ratio, size = new.per_point / old.per_point, self.pieces.step_of(new)

        def moved(rule: Rule) -> Rule:
            if rule.measure is Measure.TOTAL:
                threshold = new.start + ratio * (rule.threshold - old.start)
                return rule._replace(threshold=rounded_to(threshold, size))
            if rule.measure is Measure.LEAD:
                return rule._replace(threshold=rounded_to(ratio * rule.threshold, size))
            return rule

        skip = step.skip and rounded_to(ratio * step.skip, size)
        return step._replace(rules=tuple(map(moved, step.rules)), skip=skip)

    def shapes(self) -> list[CardStep]:
        """Ways to look, without rules."""
        pieces, board = self.pieces, self.board
        nodes, sets = tuple(pieces.nodes), tuple(pieces.sets)
        lengths = [int(count) for count in spaced([*range(1, len(nodes) + 1)], 8)] if nodes else []
        steps = [CardStep((nodes[:count],)) for count in lengths]
        steps += [CardStep((nodes[:count],), leader=True) for count in lengths[1:5]]
        for place in pieces.orders[:2]:
            steps += [CardStep((tuple(sorted(nodes[:count], key=place)),)) for count in lengths[2:]]
        sequences = [sets[:count] for count in map(int, spaced([*range(len(sets) + 1)], 6))]
        sequences += [tuple(pieces.sets_in_order), *zip(sets[1:4]), *zip(pieces.everything)]
        for names in filter(None, dict.fromkeys(sequences)):
            steps += [
                CardStep((names,)),
                CardStep((names,), leader=True),
                CardStep((names,), skip=0.0),
            ]
            steps += [CardStep((names,), each=order) for order in pieces.branch_orders]
        groupings = [[*map(board.members, pieces.sets_in_order)], [*board.branches.values()]]
        for groups, count in product(groupings, lengths[-3::2]):
            lists = (tuple(x for x in nodes[:count] if board.numbers[x] in g) for g in groups)
            steps.append(CardStep(tuple(filter(None, lists))))
            steps.append(
                CardStep(tuple(tuple(sorted(x, key=board.place_of)) for x in steps[-1].lists))
            )
        return list(dict.fromkeys(step for step in steps if step.lists))

    def openings(self, step: CardStep) -> Iterator[Draft]:
        """One shape, bare and with the usual rules: stop at good news, move on at good or bad."""
        for optimism in (1, 0.5, 0.25, 0) if step.leader else (0,):
            yield (bare := self.drafted(Card((step,)), Style(optimism=optimism)))
        if step.leader or step.skip is not None:
            return
        good, tally = bool(self.board.sense > 0), bare.tally
        high = bool(self.board.scale[self.board.of_step(step)[0]] > 0)
        stops = self._spread(step, Rule(Action.STOP, Measure.VALUE, high), tally, 3)
        by_total = self._spread(step, Rule(Action.STOP, Measure.TOTAL, good), tally, 3)
        menus: list[tuple[Rule, ...]] = [(), *zip(stops), *zip(by_total)]
        if len(self.board.lists(step.lists, step.each)) > 1:
            onward = self._spread(step, Rule(Action.NEXT_LIST, Measure.VALUE, high), tally, 5)
            drops = self._spread(step, Rule(Action.NEXT_LIST, Measure.TOTAL, not good), tally, 3)
            by_total += [rule._replace(at_end=True) for rule in by_total if step.each]
            menus += [*zip(onward), *product(by_total, drops)]
        for rules in menus:
            yield bare._replace(
                card=_tidied(bare.card._replace(steps=(step._replace(rules=rules),)))
            )
        yield bare._replace(
            card=_tidied(Card((step._replace(rules=tuple(stops[-1:])),), Pick.VALUE))
        )

    def _spread(self, step: CardStep, rule: Rule, tally: Tally, count: int) -> list[Rule]:
        """A rule at a few thresholds, from middling to rare."""
        options = self._thresholds(step, rule, tally)[:: 1 if rule.at_least else -1]
        half = len(options) // 2
        rare = options[half:] if rule.measure is Measure.VALUE else options[half - 3 : -2]
        picks = spaced(rare, count)[:: 1 if rule.at_least else -1]
        return [rule._replace(threshold=threshold) for threshold in picks]

    def simpler(self, draft: Draft) -> Iterator[Draft]:
        """The card with any one thing left out, or put in its natural order."""
        card, style, tally = draft
        cards = [card._replace(hints=_put(card.hints, i)) for i in range(len(card.hints))]
        cards.append(card._replace(pick=Pick.VALUE, route=()))
        for index, step in enumerate(card.steps):
            plainer = [step._replace(rules=_put(step.rules, i)) for i in range(len(step.rules))]
            plainer += [step._replace(skip=None), *self._in_natural_order(step)]
            for i, names in enumerate(step.lists):
                shorter = (_put(step.lists, i, _put(names, j)) for j in range(len(names)))
                plainer += [step._replace(lists=tuple(filter(None, lists))) for lists in shorter]
            cards.append(card._replace(steps=_put(card.steps, index)))
            cards += [card._replace(steps=_put(card.steps, index, s)) for s in plainer if s.lists]
        yield from (self.drafted(_tidied(other), style, tally) for other in cards)
        styles = [style._replace(coarseness=1.0), style._replace(weighted=False)]
        styles += [style._replace(pooling=pooling) for pooling in Pooling]
        yield from (self.drafted(card, other, tally) for other in styles)

    def _in_natural_order(self, step: CardStep) -> Iterator[CardStep]:
        board = self.board
        for place in self.pieces.orders:
            lists = tuple(tuple(sorted(names, key=place)) for names in step.lists)
            yield step._replace(lists=lists)
            yield step._replace(lists=tuple(sorted(lists, key=lambda x: board.place_of(x[0]))))
        yield step._replace(each=tuple(board.branches) if step.each else ())
        yield step._replace(lists=(board.names_for(board.of_step(step)),), each=())

    def _thresholds(self, step: CardStep, rule: Rule, tally: Tally) -> list[float]:
        if rule.measure is Measure.VALUE:
            nodes = concerned(self.board, step, rule)
            return self.pieces.values(nodes, rule.at_least) if nodes else []
        return (
            self.pieces.totals(tally)
            if rule.measure is Measure.TOTAL
            else self.pieces.margins(tally)
        )

    def _new_rule(self, step: CardStep, tally: Tally, action: Action | None = None) -> Rule:
        rng, several = self.rng, len(self.board.lists(step.lists, step.each)) > 1
        measure = rng.choices(list(Measure), (5, 4, 1, 0.4 if step.each else 0))[0]
        action = action or rng.choices(list(Action), (2, 4, 1, 6 if several else 0))[0]
        if measure is Measure.NOTHING:
            return Rule(Action.TAKE, measure, at_end=True)
        if measure is Measure.LEAD:
            return Rule(Action.STOP, measure, True, rng.choice(self.pieces.margins(tally)))
        names = [name for names in step.lists for name in names]
        by_name = measure is Measure.VALUE and len(names) > 1 and rng.random() < 0.4
        on, nodes = rng.choice(names) if by_name else "", self.board.of_step(step)
        sign = self.board.scale[self.board.members(on)[0] if on else nodes[0]]
        higher_is_better = (sign if measure is Measure.VALUE else self.board.sense) > 0
        # Mostly, good news stops the looking and bad news moves it on.
        good = (action is not Action.NEXT_LIST) == (rng.random() < 0.8 or action is Action.TAKE)
        at_end = bool(step.each) and measure is Measure.TOTAL and good and rng.random() < 0.3
        rule = Rule(action, measure, bool(good == higher_is_better), on=on, at_end=at_end)
        return rule._replace(threshold=rng.choice(self._thresholds(step, rule, tally) or [0.0]))

    def _add_rule(self, step: CardStep, tally: Tally) -> CardStep:
        return step._replace(rules=(*step.rules, self._new_rule(step, tally)))

    def _drop_rule(self, step: CardStep, tally: Tally) -> CardStep:
        return step._replace(rules=_put(step.rules, self._any(step.rules)))

    def _replace_rule(self, step: CardStep, tally: Tally) -> CardStep:
        return self._add_rule(self._drop_rule(step, tally), tally)

    def _any(self, items: Sequence[object]) -> int:
        return self.rng.randrange(len(items) or 1)

    def _nudged(self, number: float, options: list[float], tally: Tally) -> float:
        size = round_step(self.pieces.step_of(tally) * self.rng.choice([1, 1, 2, 5, 10]))
        if self.rng.random() < 0.25:
            return self.rng.choice(options)
        return rounded_to(number + self.rng.choice([-2, -1, -1, 0, 1, 1, 2]) * size, size)

    def _move_threshold(self, step: CardStep, tally: Tally) -> CardStep:
        if not step.rules:
            return self._change_skip(step, tally)
        rule = step.rules[index := self._any(step.rules)]
        options = self._thresholds(step, rule, tally) or [rule.threshold]
        if rule.measure is Measure.VALUE:
            nearest = sorted(options, key=lambda option: abs(option - rule.threshold))
            threshold = self.rng.choice(nearest[: self.rng.choice([3, 3, 24])])
        else:
            threshold = self._nudged(rule.threshold, options, tally)
        if rule.measure is Measure.NOTHING:
            rule = rule._replace(measure=Measure.TOTAL, at_least=self.board.sense > 0)
        return step._replace(rules=_put(step.rules, index, rule._replace(threshold=threshold)))

    def _change_action(self, step: CardStep, tally: Tally) -> CardStep:
        if not step.rules:
            return step
        rule = step.rules[index := self._any(step.rules)]
        changes = [rule._replace(action=action) for action in Action]
        changes += [rule._replace(on=""), rule._replace(at_end=not rule.at_end)]
        return step._replace(rules=_put(step.rules, index, self.rng.choice(changes)))

    def _change_skip(self, step: CardStep, tally: Tally) -> CardStep:
        margins = self.pieces.margins(tally)
        if step.skip is None:
            return step._replace(skip=self.rng.choice(margins))
        return step._replace(
            skip=self.rng.choice([None, *[self._nudged(step.skip, margins, tally)] * 3])
        )

    def _change_shape(self, step: CardStep, tally: Tally) -> CardStep:
        names = tuple(name for names in step.lists for name in names)
        onward = (*step.rules, self._new_rule(step, tally, Action.NEXT_LIST))
        split = 1 + self._any(names[1:])
        spelt = tuple(
            tuple(self.board.problem.nodes[node] for node in nodes)
            for nodes in self.board.lists(step.lists, step.each)
        )
        return self.rng.choice(
            [
                CardStep((names,), step.rules, leader=not step.leader),
                CardStep((names,), step.rules, each=self.rng.choice(self.pieces.branch_orders)),
                *self._in_natural_order(step),
                CardStep((names[:split], names[split:]), onward, skip=step.skip),
                step._replace(lists=(names,), each=()),
                step._replace(lists=spelt, each=()),
                step._replace(lists=(self.board.names_for(self.board.of_step(step)),), each=()),
            ]
        )

    def _change_branches(self, step: CardStep, tally: Tally) -> CardStep:
        if not step.each:
            return step._replace(lists=tuple(self.rng.sample(step.lists, len(step.lists))))
        if self.pieces.branches_are_alike:
            return step
        order = self.rng.choice(self.pieces.branch_orders)
        options = [order, order[: 1 + self._any(order)], self._edited(step.each, order)]
        return step._replace(each=self.rng.choice(options))

    def _edited(self, names: tuple[str, ...], pool: Sequence[str]) -> tuple[str, ...]:
        """With one name dropped, moved, added or replaced."""
        rest, dice = _put(names, self._any(names)), self.rng.random()
        if dice < 0.25:
            return rest
        name = self.rng.choice(names if dice < 0.5 or not pool else pool)
        others = [other for other in (rest if dice > 0.85 else names) if other != name]
        others.insert(self.rng.randrange(len(others) + 1), name)
        return tuple(others)

    def _edit_looks(self, step: CardStep, tally: Tally) -> CardStep:
        names = step.lists[index := self._any(step.lists)]
        by_sets = step.each or self.rng.random() < (0.8 if names[0] in self.board.sets else 0.1)
        names = self._edited(names, self.pieces.sets if by_sets else self.pieces.nodes)
        others = (tuple(x for x in other if x not in names) for other in step.lists)
        lists = tuple(filter(None, _put(tuple(others), index, names)))
        listed = {name for names in lists for name in names}
        return step._replace(
            lists=lists, rules=tuple(r for r in step.rules if not r.on or r.on in listed)
        )

    def _new_step(self, tally: Tally) -> CardStep:
        rng, pieces = self.rng, self.pieces
        pool = (
            pieces.sets
            if pieces.sets and (rng.random() < 0.5 or not pieces.nodes)
            else pieces.nodes
        )
        step = CardStep((tuple(rng.sample(pool, min(len(pool), rng.choice([1, 1, 1, 2, 3])))),))
        dice = rng.random()
        if dice < 0.25:
            return step._replace(leader=True)
        if dice < 0.5:
            return self._change_skip(step, tally)
        return self._add_rule(step, tally) if dice < 0.8 else step

    def _edit_steps(self, steps: tuple[CardStep, ...], tally: Tally) -> tuple[CardStep, ...]:
        rng, index, dice = self.rng, self._any(steps), self.rng.random()
        if not steps or dice < 0.14:
            at = rng.choice([len(steps), len(steps), index])
            return (*steps[:at], self._new_step(tally), *steps[at:])
        step = steps[index]
        if dice < 0.17:
            return _put(steps, index)
        if dice < 0.22 and len(step.lists) > 1:
            return _put(
                steps,
                index,
                *(step._replace(lists=lists) for lists in (step.lists[:1], step.lists[1:])),
            )
        if dice < 0.22 and len(names := step.lists[0]) > 1:
            at = 1 + self._any(names[1:])
            return _put(
                steps, index, *(step._replace(lists=(x,)) for x in (names[:at], names[at:]))
            )
        step = rng.choice(self._step_edits)(step, tally)
        return _put(steps, index, step) if step.lists else _put(steps, index)

    def _new_style(self, style: Style) -> Style:
        rng = self.rng
        return rng.choice(
            [
                style._replace(pooling=rng.choice(list(Pooling))),
                style._replace(coarseness=rng.choice([0.03, 0.2, 0.5, 1.0])),
                style._replace(optimism=rng.choice([0, 0, 0.15, 0.3, 0.5, 0.75, 1])),
                style._replace(weighted=not style.weighted),
                style._replace(joint=not style.joint),
            ]
        )

    def _new_hints(self, card: Card) -> Card:
        looked = sorted(self.board.looked_at(card))
        options = self.pieces.hints(self.rng.choice(looked)) if looked else []
        kept = _put(card.hints, self._any(card.hints)) if self.rng.random() < 0.5 else card.hints
        added = [self.rng.choice(options)] if options and self.rng.random() < 0.8 else []
        return card._replace(hints=(*kept, *added))

    def _new_pick(self, card: Card) -> Card:
        pick = self.rng.choice(list(Pick))
        if pick is not Pick.FIXED:
            return card._replace(pick=pick, route=())
        # A fixed route only makes sense where stopping takes another.
        steps = tuple(
            step._replace(
                rules=tuple(
                    rule._replace(action=Action.TAKE) if rule.action is Action.STOP else rule
                    for rule in step.rules
                )
            )
            for step in card.steps
        )
        return card._replace(steps=steps, pick=pick, route=self.rng.choice(self.routes))

    def neighbour(self, draft: Draft) -> Draft:
        (card, style, tally), dice = draft, self.rng.random()
        if dice < 0.08:
            style = self._new_style(style)
        elif dice < 0.14:
            card = self._new_pick(card)
        elif dice < 0.20 and self.board.problem.groups:
            card = self._new_hints(card)
        else:
            card = card._replace(steps=self._edit_steps(card.steps, tally))
        return self.drafted(_tidied(card), style, tally)


def _tidied(card: Card) -> Card:
    """One form for cards that mean the same. After the last step, to move on is to stop."""
    steps = []
    for number, step in enumerate(card.steps, start=1):
        rules = set(step.rules)
        if number == len(card.steps):
            rules = {
                r._replace(action=Action.STOP) if r.action is Action.NEXT_STEP else r for r in rules
            }
        if not any(rule.action is Action.NEXT_LIST for rule in rules):
            names = dict.fromkeys(name for names in step.lists for name in names)
            step = step._replace(lists=(tuple(names),))
        if sum(map(len, step.lists)) == 1:
            rules = {rule._replace(on="") for rule in rules}
        steps.append(step._replace(rules=tuple(sorted(rules))))
    return card._replace(steps=tuple(steps))
