"""Becker et al.'s grammar of predicates and its prior, with thresholds from the problem."""

from collections.abc import Iterator
from itertools import combinations
from math import log

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.predicates import Rank, Relation
from thumbrule.planning.beliefs import draw_boards
from thumbrule.planning.routes import best_routes

FORMS = 20  # three combinators x six first classes, a bare literal, a general atom
THRESHOLDS = 9


def levels(facts: Facts) -> list[int]:
    """In a very deep graph, only the first three and the last three."""
    every = list(range(1, facts.graph.depth.max() + 1))
    return sorted({*every[:3], *every[-3:]})


def rounded(values: np.ndarray, scale: float) -> np.ndarray:
    """To numbers that a reader can remember: about two digits of `scale`."""
    return np.asarray(np.round(values, 1 - int(np.floor(np.log10(scale or 1)))) + 0.0)


def route_totals(facts: Facts, count: int) -> list[float]:
    """Totals that the best-looking route can reach, when any share of the nodes is seen."""
    rng = np.random.default_rng(0)
    boards = draw_boards(facts.problem, 2000, rng)
    worths = np.where(rng.random(boards.shape) < rng.random((len(boards), 1)), boards, facts.means)
    totals = (worths * best_routes(facts.graph.edges, worths)).sum(axis=1)
    low, high = np.quantile(totals, [0.02, 0.99])
    return list(map(float, np.unique(rounded(np.linspace(low, high, count), high - low))))


def _signed(*atoms: p.Atom) -> list[p.Literal]:
    return [literal for atom in atoms for literal in (atom, p.Not(atom))]


def literal_classes(facts: Facts) -> list[list[p.Literal]]:
    """DEPTH, LEAF, ROOT, PARENT, CHILD and PRED."""
    extremes = p.Extreme(True, on_level=True), p.Extreme(False, on_level=True)
    relations = Relation.LEAF, Relation.ROOT, Relation.PARENT, Relation.CHILD
    in_branch = (p.Shows(Relation.BRANCH, p.Extreme(True), twice) for twice in (False, True))
    others = _signed(*p.Place, *in_branch, p.RelativesObserved(Relation.BRANCH_LEAF))
    return [
        _signed(*map(p.Depth, levels(facts))),
        *(_signed(*(p.Shows(relation, value) for value in extremes)) for relation in relations),
        [p.HIDDEN, *others],
    ]


def _by_relatives(relation: Relation) -> list[p.Selector]:
    return [p.RelativeRank(relation, best) for best in (True, False)]


SELECTOR_GROUPS: list[list[p.Selector]] = [
    [Rank.DEEPEST, Rank.SHALLOWEST, Rank.BEST_ROUTE, Rank.MOST_ROUTES],
    *map(_by_relatives, (Relation.OWN_LEAF, Relation.OWN_ROOT, Relation.PARENT, Relation.CHILD)),
]


def general_atoms(facts: Facts) -> list[list[p.Atom]]:
    """A list for each name, with an entry for each of its parameters."""
    best, worst = p.Extreme(True), p.Extreme(False)
    singles: list[p.Atom] = [
        *(p.LastShowed(value) for value in (best, worst, p.Positive())),
        *(p.LastShowed(best, place) for place in p.Place),
        p.LastShowed(p.Extreme(True, on_level=True), p.Not(p.Place.LEAF)),
        p.LastWas(Relation.PARENT),
        p.LastWas(Relation.SIBLING),
        p.Found(p.Positive()),
        *map(p.AllObserved, p.Place),
    ]
    return [
        *([atom] for atom in singles),
        [p.LastShowed(p.Extreme(True, on_level=True), p.Depth(d)) for d in levels(facts)],
        [p.LastShowed(p.Extreme(False, on_level=True), p.Depth(d)) for d in levels(facts)],
        [p.Clicks(count) for count in range(1, min(THRESHOLDS, len(facts.means)) + 1)],
        [p.BestReaches(total) for total in route_totals(facts, THRESHOLDS) if facts.totals],
    ]


def _descriptions(
    classes: list[list[p.Literal]], first: int
) -> Iterator[tuple[tuple[p.Literal, ...], float]]:
    """One literal of a class, alone or with one of the same or a later class."""
    later = classes[first:]
    log_prior = -log(len(classes[first]) * (len(later) + 1))
    for literal in classes[first]:
        yield (literal,), log_prior
        for options in later:
            yield from (((literal, other), log_prior - log(len(options))) for other in options)


def predicates_with_priors(facts: Facts) -> tuple[list[p.Predicate], np.ndarray]:
    """Every predicate and its log prior, likeliest first. Each choice in making one is uniform."""
    classes, names = literal_classes(facts), general_atoms(facts)
    found: list[tuple[p.Predicate, float]] = [(lit, -log(len(classes[-1]))) for lit in classes[-1]]
    found += [(atom, -log(len(names) * len(atoms))) for atoms in names for atom in atoms]
    for first in range(len(classes)):
        groups = [group for index, group in enumerate(SELECTOR_GROUPS) if index != first]
        for literals, log_prior in _descriptions(classes, first):
            found.append((p.Among(literals), log_prior))
            for group in groups:
                ranked = log_prior - log(len(groups) * len(group))
                for selector in group:
                    found += [
                        (p.Among(literals, (selector,)), ranked),
                        (p.AllTie(literals, selector), ranked),
                    ]
    found.sort(key=lambda entry: -entry[1])
    return [predicate for predicate, _ in found], np.array([prior for _, prior in found]) - log(
        FORMS
    )


def exit_conditions(facts: Facts) -> list[tuple[p.Predicate, ...]]:
    """What UNTIL and UNLESS may test: one condition, or either of two of different types."""
    atoms = [
        a
        for atoms in general_atoms(facts)
        for a in atoms
        if not isinstance(a, p.LastWas | p.Clicks)
    ]
    pairs = [
        (a, b)
        for a, b in combinations(atoms, 2)
        if type(a) is not type(b) or isinstance(a, p.AllObserved)
    ]
    return [*zip(atoms), *pairs]
