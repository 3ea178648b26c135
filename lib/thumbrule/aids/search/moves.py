"""Where the search for procedures starts, and the edits by which it moves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.grammar import levels, rounded, route_totals, spaced
from thumbrule.aids.predicates import Rank, Relation
from thumbrule.aids.procedure import Procedure, Step
from thumbrule.planning.symmetry import has_equal_parts

MAX_STEPS, MAX_FILTERS, MAX_ORDERED = 3, 2, 8
MAX_LISTED_WORLDS = 48  # beyond this, nobody could keep track of which worlds are left
T = TypeVar("T")


def _step(
    literals: Sequence[p.Literal],
    selectors: Sequence[p.Selector] = (),
    until: tuple[p.Predicate, ...] = (),
    once: bool = False,
) -> Step:
    return Step(((p.Among((p.HIDDEN, *literals), tuple(selectors)),),), until, once=once)


def _edits(items: tuple[T, ...], options: Sequence[T], most: int) -> Iterator[tuple[T, ...]]:
    """`items` with one removed, replaced or added."""
    fresh = [option for option in options if option not in items]
    for index in range(len(items)):
        yield items[:index] + items[index + 1 :]
        yield from ((*items[:index], option, *items[index + 1 :]) for option in fresh)
    if len(items) < most:
        yield from ((*items, option) for option in fresh)


class Moves:
    """The search's vocabulary. Every threshold comes from the problem."""

    def __init__(self, facts: Facts) -> None:
        self.facts, problem = facts, facts.problem
        values = spaced(problem.model.values[facts.chances > 0], 10)
        scale = facts.spread.max()
        margins = np.unique(
            rounded(scale * np.array([0, 0.04, 0.1, 0.2, 0.35, 0.55, 0.8, 1.1, 1.5, 2]), 2 * scale)
        ).tolist()
        tracks_worlds = 0 < sum(len(group.kinds) for group in problem.groups) <= MAX_LISTED_WORLDS
        gains, losses = [p.Beyond(v) for v in values[1:]], [p.Beyond(v, False) for v in values[:-1]]
        self.sets = self._sets()
        self.ranks: list[p.Selector] = [
            Rank.WIDEST,
            Rank.BEST_ROUTE,
            Rank.MOST_PROMISING,
            Rank.PRIORITY,
            Rank.DEEPEST,
            Rank.SHALLOWEST,
        ]
        self.ranks += [Rank.MOST_UNCERTAIN] * tracks_worlds
        self.filters: list[p.Literal] = [
            *map(p.Contends, margins),
            *map(p.CouldChange, margins[:7]),
            p.Not(p.Contends()),
            p.Not(p.RelativesObserved(Relation.SIBLING)),
            *(
                p.Not(p.Shows(r, v))
                for r in (Relation.RIVAL, Relation.SIBLING, Relation.BRANCH)
                for v in gains
            ),
            *(p.Not(p.Shows(Relation.BRANCH, v)) for v in losses),
            *(p.Shows(Relation.BRANCH, v) for v in gains),
            *(p.CouldShow(v) for v in values[1:] if tracks_worlds),
        ]
        self.exits: list[p.Predicate] = [
            *map(p.Leads, margins),
            *map(p.BestReaches, route_totals(facts, 20)),
            *map(p.Found, gains),
        ]
        self.rare_exits: list[p.Predicate] = [
            *map(p.Found, losses),
            *map(p.LastShowed, gains + losses),
            *map(p.Clicks, range(2, min(problem.click_limit, 9))),
        ]
        by_gain = np.argsort(-facts.rankings[Rank.PRIORITY] - 1e-3 * facts.spread, kind="stable")
        # Where the problem has equal parts, naming single nodes would only break ties at random.
        self.notable = [] if has_equal_parts(problem) else [problem.nodes[n] for n in by_gain[:12]]

    def _sets(self) -> list[p.Literal]:
        facts, kinds = self.facts, np.array(self.facts.problem.description)
        chosen = [
            *(kinds == kind for kind in np.unique(kinds)[:8]),
            *(facts.spread >= s - 1e-9 for s in spaced(facts.spread, 6)),
            *(np.isin(facts.problem.nodes, names) for *_, names in facts.problem.words.sets[:8]),
        ]
        options: list[p.Literal] = [*p.Place, *map(p.Not, p.Place), *map(p.Depth, levels(facts))]
        options += [p.OneOf(facts.names(members)) for members in chosen]
        distinct = {facts.members(option).tobytes(): option for option in reversed(options)}
        return [
            option for option in distinct.values() if 0 < facts.members(option).sum() < len(kinds)
        ]

    def openings(self) -> list[Procedure]:
        """One-step procedures."""
        exits = [(), *zip(self.exits[::2])]
        wheres: list[list[p.Literal]] = [
            [],
            [p.Contends()],
            [p.CouldChange()],
            *([s] for s in self.sets),
        ]
        steps = [_step(where, until=until) for where, until in product(wheres, exits)]
        steps += [
            _step(where, [rank], until)
            for where, rank, until in product(wheres[:3], self.ranks, exits)
        ]
        steps += [_step([where], [rank]) for where, rank in product(self.filters, self.ranks)]
        orders = [
            p.InOrder(tuple(self.notable[:count]))
            for count in range(1, min(MAX_ORDERED, len(self.notable)) + 1)
        ]
        steps += [_step([], [order], until) for order, until in product(orders, exits)]
        return [Procedure((step,)) for step in dict.fromkeys(steps)]

    def _orders(self, names: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        for name in self.notable:
            rest = tuple(other for other in names if other != name)
            yield rest
            if len(rest) < MAX_ORDERED:
                yield from ((*rest[:index], name, *rest[index:]) for index in range(len(rest) + 1))

    def _choices(self, among: p.Among) -> Iterator[p.Among]:
        """Other ways to say which node to click."""
        fixed = tuple(lit for lit in among.literals if isinstance(p.unsigned(lit), p.Fixed))[:1]
        filters = tuple(lit for lit in among.literals if lit != p.HIDDEN and lit not in fixed)
        yield from (
            replace(among, literals=(p.HIDDEN, *fixed, *other))
            for other in _edits(filters, self.filters, MAX_FILTERS)
        )
        first = among.selectors[0] if among.selectors else None
        if isinstance(first, p.InOrder):
            yield from (
                replace(among, selectors=(p.InOrder(o),)) for o in self._orders(first.names) if o
            )
            yield from (
                p.Among((p.HIDDEN, p.OneOf(tuple(sorted(first.names))), *filters), s)
                for s in [(), *zip(self.ranks)]
            )
            return
        yield from (
            replace(among, selectors=other) for other in _edits(among.selectors, self.ranks, 2)
        )
        sets = list(self.sets)
        members = set(self.facts.names(self.facts.members(fixed[0] if fixed else None)))
        if len(members) <= 12:
            sets += [
                p.OneOf(tuple(sorted(members ^ {name})))
                for name in self.notable
                if members != {name}
            ]
            order = p.InOrder(tuple(name for name in self.notable if name in members)[:MAX_ORDERED])
            yield from [p.Among((p.HIDDEN, *filters), (order,))] * bool(order.names)
        yield from (
            replace(among, literals=(p.HIDDEN, *other, *filters))
            for other in _edits(fixed, sets, 1)
        )

    def _variants(self, step: Step) -> Iterator[Step]:
        yield replace(step, once=not step.once)
        yield replace(step, unless=())
        for until in _edits(step.until, self.exits + self.rare_exits, 2):
            yield replace(step, until=until)
        match step.allow:
            case ((p.Among() as among,),) if p.HIDDEN in among.literals:
                yield from (replace(step, allow=((other,),)) for other in self._choices(among))

    def _further_steps(self, before: Step) -> Iterator[Step]:
        wheres: list[list[p.Literal]] = [[], [p.Contends()], [p.CouldChange()]]
        choices: list[tuple[list[p.Literal], list[p.Selector]]] = [
            *((where, [rank]) for where in wheres for rank in self.ranks),
            *((where, []) for where in wheres),
            *(([fixed, *where], []) for fixed in self.sets for where in wheres),
        ]
        choices += [([], [p.InOrder((name,))]) for name in self.notable]
        for literals, selectors in choices:
            for until in dict.fromkeys(
                [(), before.until, (p.Leads(),), (self.exits[2 % len(self.exits)],)]
            ):
                yield _step(literals, selectors, until)
            yield _step(literals, selectors, before.until, once=True)

    def neighbours(self, procedure: Procedure) -> list[Procedure]:
        steps, lists = procedure.steps, []
        for index, step in enumerate(steps):
            head, tail = steps[:index], steps[index + 1 :]
            lists += [head + tail, *((*head, other, *tail) for other in self._variants(step))]
        if 0 < len(steps) < MAX_STEPS:
            lists += [(*steps, step) for step in self._further_steps(steps[-1])]
            lists += [(_step([], [p.InOrder((name,))]), *steps) for name in self.notable]
            lists += [
                (_step([fixed], until=until), *steps)
                for fixed in self.sets
                for until in ((), steps[0].until)
            ]
        keeps_loop = [
            replace(procedure, steps=s)
            for s in lists
            if len(s) == len(steps) and procedure.loop is not None
        ]
        return [*map(Procedure, lists), *keeps_loop]
