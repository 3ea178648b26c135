"""A search over procedures, on score and on length."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.halving import Halving, pareto_front
from thumbrule.aids.procedure import Procedure
from thumbrule.aids.search.moves import MAX_STEPS, Moves
from thumbrule.aids.wording.translation import Translator
from thumbrule.planning.scoring import no_click_score

MAX_WORDS = 40
WORK = 700_000_000  # some seconds; counted, not timed
WORK_PER_CANDIDATE = 12_000  # for making, wording and compiling it
WORD_PRICE = 1e-5  # as a share of what clicks can gain: it only settles near-ties
FINALISTS = 12  # of each sort
PATIENCE = 15  # steps of the climb in a row that set no record


class Candidate(NamedTuple):
    procedure: Procedure
    length: int
    score: float  # estimated, on episodes that the search never saw


class _Search:
    """Hill climbing, from one start after another."""

    def __init__(self, facts: Facts, target: float, seed: int, effort: float) -> None:
        self.budget = WORK * effort * (1 if len(facts.means) <= 30 else 3)
        self.patience, self.fruitless = PATIENCE * effort, 0
        self.race, self.moves, self.translate = (
            Halving(facts, seed),
            Moves(facts),
            Translator(facts),
        )
        self.word_price = WORD_PRICE * abs(target - no_click_score(facts.problem))
        self.lengths: dict[Procedure, int] = {}
        self.scores: dict[Procedure, float] = {}
        self.expanded: set[Procedure] = set()

    @property
    def work(self) -> int:
        return self.race.work + WORK_PER_CANDIDATE * len(self.lengths)

    def merit(self, procedure: Procedure) -> float:
        return self.scores[procedure] - self.word_price * self.lengths[procedure]

    def enter(self, procedures: Iterable[Procedure]) -> list[Procedure]:
        """Halving those that are new and short enough. Returns the ones that last, best first."""
        entrants = []
        for procedure in procedures:
            if procedure not in self.lengths:
                text = self.translate(procedure)
                self.lengths[procedure] = text.length if procedure.steps else 0
                if len(text.steps) <= MAX_STEPS and text.longest_step <= MAX_WORDS:
                    entrants.append(procedure)
        finishers = self.race.run(entrants, self.lengths.__getitem__) if entrants else {}
        self.scores |= finishers
        return sorted(finishers, key=self.merit, reverse=True)

    def has_left(self, share: float) -> bool:
        return self.work < share * self.budget and self.fruitless < share * self.patience

    def climb(self, procedure: Procedure, share: float) -> None:
        """Go uphill, within that share of the budget."""
        while self.has_left(share) and procedure not in self.expanded:
            self.expanded.add(procedure)
            record = max(map(self.merit, self.scores))
            found = self.enter(self.moves.neighbours(procedure))
            self.fruitless = 0 if found and self.merit(found[0]) > record else self.fruitless + 1
            procedure = max([procedure, *found[:1]], key=self.merit)

    def best_of_each_shape(self, procedures: list[Procedure]) -> list[Procedure]:
        best = {_shape(procedure): procedure for procedure in sorted(procedures, key=self.merit)}
        return sorted(best.values(), key=self.merit, reverse=True)

    def best_unexpanded(self) -> Procedure | None:
        return max((q for q in self.scores if q not in self.expanded), key=self.merit, default=None)


def search(
    facts: Facts, starts: list[Procedure], target: float, seed: int = 0, effort: float = 1.0
) -> list[Candidate]:
    """The procedures found that beat every shorter one, shortest first. `target` sets the scale."""
    s = _Search(facts, target, seed, effort)
    s.enter([Procedure(())])
    openings, given = s.enter(s.moves.openings()), s.enter(starts)
    others = s.best_of_each_shape(openings)
    for procedure in [*others[:1], *given, *others[1:]]:
        s.climb(procedure, 0.7)
    while s.has_left(1) and (best := s.best_unexpanded()):
        s.climb(best, 1)
    return _final(s, facts, seed)


def _shape(procedure: Procedure) -> tuple[object, ...]:
    """How its first step chooses nodes, without the thresholds."""
    parts = replace(procedure.steps[0], until=()).parts() if procedure.steps else []
    return tuple(part if isinstance(part, Enum) else type(part) for part in parts)


def _final(s: _Search, facts: Facts, seed: int) -> list[Candidate]:
    """The search favours procedures that were lucky, so the finalists meet fresh episodes.

    Similar procedures share their luck, so the best of each shape takes part too.
    """
    known = list(s.scores)
    front = pareto_front(np.array([s.lengths[q] for q in known]), np.array([*s.scores.values()]))
    short_and_best = (known[index] for index in [*front[:4], *front[-FINALISTS:]])
    finalists = list(dict.fromkeys([*short_and_best, *s.best_of_each_shape(known)[:FINALISTS]]))
    scores = Halving(facts, seed + 1, scale=4).returns(finalists).mean(axis=1)
    lengths = np.array([s.lengths[q] for q in finalists])
    return [
        Candidate(finalists[i], int(lengths[i]), float(scores[i]))
        for i in pareto_front(lengths, scores)
    ]
