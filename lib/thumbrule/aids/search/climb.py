"""A search over cards, on what they earn against what they ask of their reader."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.checks import card_faults, step_faults
from thumbrule.aids.cards.language import Card, CardStep, Pick
from thumbrule.aids.cards.playing import Playtest
from thumbrule.aids.cards.program import CardCompiler, Program
from thumbrule.aids.search.edits import Draft, Editor
from thumbrule.aids.search.pieces import Pieces
from thumbrule.aids.search.rounding import digits
from thumbrule.aids.search.tallies import Style
from thumbrule.aids.wording.card_text import Writer

WORDS_PER_OPERATION = 4  # in a card's burden, this many words weigh as one operation a round
PRICES = 1e-4, 1.2e-3, 4e-3  # of a unit of burden, as shares of what looking gains
SMALL_WORK, LARGE_WORK = 4.5e8, 3e9  # up to 12 nodes, and from 60 on. Counted, not timed
WORK_PER_DRAFT = 28_000  # for making, checking, wording and compiling it
HEATS = 64, 256, 1024, 4096
ODDITY = 0.002  # as a share of the gain: about the noise of a comparison in the last heat
SURVIVAL = 0.25
HOPELESS = 0.04, 0.012, 0.004, np.inf  # after each heat, this far behind the draft to beat
NEIGHBOURS, PATIENCE = 70, 6  # drafts in a round; fruitless rounds that end a climb

# What each of a program's cards gets on top of its share. The work goes on the arena's account.
Bonus = Callable[[Program, Playtest], np.ndarray]


class Rating(NamedTuple):
    shares: np.ndarray  # after each heat: scores over the gain, with no fixed origin
    burden: float

    def merit(self, price: float) -> float:
        return float(self.shares[-1] - price * self.burden)


def pareto_front(burdens: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The entries that beat every lighter one, lightest first."""
    order = np.lexsort((-shares, burdens))
    record = np.maximum.accumulate(shares[order])
    return np.asarray(order[np.append(True, record[1:] > record[:-1] + 1e-9)])


def _awkwardness(step: CardStep) -> int:
    """In words: a step is one more thing to keep track of, and so is each digit after the first."""
    numbers = step.skip or 0.0, *(rule.threshold for rule in step.rules)
    return 6 + sum(max(0, digits(number) - 1) for number in numbers)


def _oddity(pieces: Pieces, step: CardStep) -> float:
    """What a step must earn to be believed. Names out of turn mostly fit the luck of the boards."""

    def jumps(names: tuple[str, ...], place: Callable[[str], float]) -> int:
        return sum(second < first for first, second in pairwise(map(place, names)))

    def disorder(names: tuple[str, ...]) -> float:
        as_listed, across, by_merit = (jumps(names, place) for place in pieces.orders)
        return min(as_listed, 0.3 + across, 0.6 + by_merit)

    branches = 0 if not step.each or step.each in pieces.branch_orders[:1] else 0.6
    if step.each and all(order[: len(step.each)] != step.each for order in pieces.branch_orders):
        branches += 1
    return ODDITY * (sum(map(disorder, step.lists)) + branches + (2 + len(step.rules)) / 4)


class Climber:
    """Hill climbing, with each round's drafts raced in heats that the losers leave."""

    def __init__(
        self, pieces: Pieces, compiler: CardCompiler, seed: int, effort: float, bonus: Bonus
    ) -> None:
        board = self.board = pieces.board
        self.gain, self.compiler, self.bonus, self.effort = pieces.gain, compiler, bonus, effort
        self.editor, self.writer = Editor(pieces, seed), Writer(board)
        self.arena = Playtest(board, HEATS[-1], seed)
        self.budget = effort * np.interp(len(board.means), (12, 60), (SMALL_WORK, LARGE_WORK))
        self.ratings: dict[Draft, Rating] = {}
        self._tried: set[Card] = set()
        self._drafts = 0
        self._oddity = cache(partial(_oddity, pieces))
        self._is_sound = cache(self._step_is_sound)

    @property
    def spent(self) -> float:
        """The share of the budget."""
        return float((self.arena.work + WORK_PER_DRAFT * self._drafts) / self.budget)

    def _step_is_sound(self, step: CardStep) -> bool:
        one_look_each = len(step.each) >= len(self.board.of_step(step)) > 0
        roundabout = one_look_each and step.each == tuple(self.board.branches)  # as a plain list
        return not (roundabout or any(step_faults(self.board, step)))

    def oddity(self, card: Card) -> float:
        return sum(map(self._oddity, card.steps))

    def wordiness(self, card: Card) -> float | None:
        """The burden of its text. None if it can't be a card."""
        if not all(map(self._is_sound, card.steps)) or any(card_faults(self.board, card)):
            return None
        text = self.writer(card)
        if text is None or not text.fits:
            return None
        extra = sum(map(_awkwardness, card.steps))
        if card.uses_totals:
            extra += sum(max(0, digits(count.hidden) - 2) for count in card.counts)
        return (text.length + extra) / WORDS_PER_OPERATION

    def _new(self, drafts: Iterable[Draft]) -> dict[Draft, float]:
        """Those that can be cards and haven't been tried, with their wordiness."""
        entrants = {}
        for draft in drafts:
            self._drafts += 1
            if draft.card not in self._tried:
                self._tried.add(draft.card)
                if (wordiness := self.wordiness(draft.card)) is not None:
                    entrants[draft] = wordiness
        return entrants

    def race(
        self, drafts: Iterable[Draft], prices: Sequence[float], rival: Draft | None = None
    ) -> list[Draft]:
        """Those that last at any of the prices. One far behind `rival` leaves at once."""
        if not (new := self._new(drafts)):
            return []
        entrants, words, alive = list(new), np.array([*new.values()]), np.arange(len(new))
        program, sums = self.compiler([draft.card for draft in new]), np.zeros((2, len(new)))
        shares, burdens = np.zeros((len(new), len(HEATS))), words.copy()
        bonus = self.bonus(program, self.arena) - [self.oddity(draft.card) for draft in new]
        par = self.ratings[rival] if rival else Rating(np.full(len(HEATS), -np.inf), 0)
        for heat, (first, end) in enumerate(pairwise((0, *HEATS))):
            sums[:, alive] += (end - first) * np.array(
                self.arena.play(program, alive, first, end)[:2]
            )
            shares[alive, heat] = sums[0, alive] / end / self.gain + bonus[alive]
            burdens[alive] = sums[1, alive] / end + words[alive]
            kept = set()
            for price in prices:
                merits = shares[:, heat] - price * burdens
                ranked = alive[np.argsort(-merits[alive], kind="stable")]
                # Equal scores mean equal behaviour, so only the lightest goes on.
                _, firsts = np.unique(sums[0, ranked].round(7), return_index=True)
                ranked = ranked[np.sort(firsts)][
                    : max(2, int(SURVIVAL * len(ranked) / len(prices)))
                ]
                least = par.shares[heat] - price * par.burden - HOPELESS[heat]
                kept |= set(ranked[merits[ranked] >= least])
            alive = np.array(sorted(kept))
            if not len(alive):
                break
        self.ratings |= {entrants[i]: Rating(shares[i], burdens[i]) for i in alive}
        return [entrants[index] for index in alive]

    def _neighbours(self, draft: Draft) -> Iterable[Draft]:
        for index in range(NEIGHBOURS):
            near = self.editor.neighbour(draft)
            sound = all(map(self._is_sound, near.card.steps))
            yield self.editor.neighbour(near) if sound and index % 4 == 0 else near

    def climb(self, draft: Draft, price: float, until: float, patience: int = PATIENCE) -> Draft:
        """Go uphill, within that share of the budget. Where that stalls, try leaving things out."""
        fruitless = 0
        while self.spent < until and fruitless < patience * max(1, self.effort):
            drafts = self.editor.simpler(draft) if fruitless == 1 else self._neighbours(draft)
            better = self._improved(draft, drafts, price)
            draft, fruitless = better, fruitless + 1 if better is draft else 0
        return draft

    def _improved(self, draft: Draft, others: Iterable[Draft], price: float) -> Draft:
        return max([draft, *self.race(others, [price], draft)], key=lambda d: self.merit(d, price))

    def tidy_up(self, price: float) -> None:
        draft = self.best(price)
        while (plainer := self._improved(draft, self.editor.simpler(draft), price)) is not draft:
            draft = plainer

    def merit(self, draft: Draft, price: float) -> float:
        return self.ratings[draft].merit(price)

    def best(self, price: float) -> Draft:
        return max(self.ratings, key=lambda draft: self.merit(draft, price))

    def _families(self) -> list[list[Draft]]:
        """The best openings of each family of shapes."""
        families: dict[tuple[bool, ...], list[Draft]] = {}
        for step in filter(self._is_sound, self.editor.shapes()):
            by_sets = step.lists[0][0] in self.board.sets
            family = step.leader, bool(step.each), len(step.lists) > 1, step.skip is None, by_sets
            families.setdefault(family, []).extend(self.editor.openings(step))
        return list(filter(None, (self.race(drafts, PRICES[:2]) for drafts in families.values())))

    def _contest(self, families: list[list[Draft]], price: float, until: float) -> None:
        """Successive halving over the families, each climbing from its best opening."""
        merit = partial(self.merit, price=price)
        runners = [max(family, key=merit) for family in families]
        for count, end in zip((4, 2), np.linspace(self.spent, until, 3)[1:]):
            runners = sorted(runners, key=merit, reverse=True)[:count]
            shares = np.linspace(self.spent, end, len(runners) + 1)[1:]
            runners = [self.climb(draft, price, share) for draft, share in zip(runners, shares)]

    def run(self) -> tuple[list[Card], np.ndarray, np.ndarray]:
        """The cards that lasted a race, with their shares and burdens."""
        blind = Card((), Pick.FIXED, self.editor.routes[0])
        self.race([self.editor.drafted(blind, Style())], [0.0])
        families, (cheap, usual, dear) = self._families(), PRICES
        self._contest(families, usual, 0.45)
        self._contest(families, cheap, 0.7)
        for price, until in ((dear, 0.75), (usual, 0.88), (cheap, 1.0)):
            self.climb(self.best(price), price, until, 3 * PATIENCE)
        for price in PRICES:
            self.tidy_up(price)
        shares, burdens = np.array([(r.shares[-1], r.burden) for r in self.ratings.values()]).T
        return [draft.card for draft in self.ratings], shares, burdens
