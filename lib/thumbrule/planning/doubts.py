"""Doubts stated in a line, and the worlds that they amount to."""

from collections.abc import Mapping, Sequence
from enum import Enum
from functools import reduce
from itertools import product
from math import copysign, prod
from typing import NamedTuple

from thumbrule.errors import InputError, TooLargeError
from thumbrule.planning.distributions import Distribution, discrete, tidy
from thumbrule.planning.worlds import Group, Kinds

# The assumptions behind a doubt that gives no numbers.
CHANCE, WIDENING, HOPE_IN_SDS, BAD_IN_SDS, BAD_RATE = 0.3, 2.0, 1.0, 5.0, 0.05
MAX_LINKED = 6  # doubts about one node, or about nodes that `together` links


class Fault(Enum):
    NARROW = "too narrow"
    HOPEFUL = "too hopeful"
    BLIND = "missing a bad outcome"


class Doubt(NamedTuple):
    nodes: tuple[int, ...]
    fault: Fault
    chance: float = CHANCE
    size: float | None = None  # a factor, a shift, or the bad outcome itself
    rate: float = BAD_RATE  # of the bad outcome, if there is one
    together: bool = False  # all the nodes' estimates are wrong or none is
    sds: float = HOPE_IN_SDS  # the shift, where `size` doesn't give it

    def corrected(self, law: Distribution, described: Distribution, weight: float) -> Distribution:
        """The law if the fault is real. Sizes that weren't given follow the described spread."""
        worse = -copysign(1, weight)
        if self.size is None and not described.sd:
            raise InputError(
                f"doubts: A sure value has no spread to tell how far it is {self.fault.value}. "
                "Give it a range, or give the doubt a size with `by` or `outcome`."
            )
        if self.fault is Fault.NARROW:
            return law.widened(self.size or WIDENING)
        if self.fault is Fault.HOPEFUL:
            return law.shifted(worse * (self.size or self.sds * described.sd))
        bad = tidy(described.mean + worse * BAD_IN_SDS * described.sd)
        return law.mixed_with(discrete([bad if self.size is None else self.size], [1]), self.rate)


def _linked(doubts: Sequence[Doubt]) -> list[list[int]]:
    """The doubted nodes, in sets that no doubt held `together` crosses."""
    sets = [{node} for node in sorted({node for doubt in doubts for node in doubt.nodes})]
    for doubt in doubts:
        if doubt.together:
            met = [nodes for nodes in sets if nodes & set(doubt.nodes)]
            sets = [nodes for nodes in sets if nodes not in met] + [set().union(*met)]
    return sorted(map(sorted, sets))


def worlds_of_doubts(
    doubts: Sequence[Doubt],
    description: Kinds,
    kinds: Mapping[str, Distribution],
    weights: Sequence[float],
) -> tuple[tuple[Group, ...], dict[str, Distribution]]:
    """Groups with a world for each set of faults that may be real, and the kinds that they need.

    Among linked nodes, a doubt that each has alone becomes a mixture inside its kinds. That is the
    same thing, and spares a world for every subset of the nodes.
    """
    doubts = sorted(doubts, key=lambda doubt: list(Fault).index(doubt.fault))
    groups, made = [], dict(kinds)

    def kind_of(node: int, real: Mapping[int, bool]) -> str:
        described = kinds[description[node]]

        def apply(law: Distribution, index: int) -> Distribution:
            corrected = doubts[index].corrected(law, described, weights[node])
            return corrected if index in real else law.mixed_with(corrected, doubts[index].chance)

        acting = [i for i, doubt in enumerate(doubts) if node in doubt.nodes and real.get(i, True)]
        law = reduce(apply, acting, described)
        faults = (f"{'if' if i in real else 'maybe'} {doubts[i].fault.value}" for i in acting)
        name = ", ".join([description[node], *faults])
        while made.setdefault(name, law) != law:
            name += "'"
        return name

    for nodes in _linked(doubts):
        about = [i for i, doubt in enumerate(doubts) if set(doubt.nodes) & set(nodes)]
        if len(about) > MAX_LINKED:
            raise TooLargeError(f"doubts: More than the limit of {MAX_LINKED} are about one node.")
        split = [i for i in about if doubts[i].together or len(nodes) == 1]
        worlds: dict[Kinds, float] = {}
        for truths in product((False, True), repeat=len(split)):
            real = dict(zip(split, truths))
            chance = prod(doubts[i].chance if real[i] else 1 - doubts[i].chance for i in split)
            if chance > 0:
                world = tuple(kind_of(node, real) for node in nodes)
                worlds[world] = worlds.get(world, 0.0) + chance
        groups.append(Group(tuple(nodes), tuple(worlds), tuple(worlds.values())))
    return tuple(groups), made


def _if_real(doubt: Doubt) -> str:
    if doubt.fault is Fault.NARROW:
        return f"the true range is {doubt.size or WIDENING:g} times as wide"
    if doubt.fault is Fault.HOPEFUL:
        shift = f"{doubt.size:g}" if doubt.size else "one standard deviation"
        return f"the truth is worse by {shift}"
    usual = f"{BAD_IN_SDS:g} standard deviations worse than the mean"
    outcome = usual if doubt.size is None else f"{doubt.size:g}"
    return f"{doubt.rate * 100:g}% of outcomes are {outcome}"


def stated(doubt: Doubt, about: str) -> str:
    """A doubt in words, with the numbers that it assumes, given or not."""
    claim = f"{about} may be {doubt.fault.value}"
    if len(doubt.nodes) > 1:
        claim += ", all together" if doubt.together else ", each on its own"
    return f"Assumed: {claim}, with a chance of {doubt.chance * 100:g}%. If so, {_if_real(doubt)}."
