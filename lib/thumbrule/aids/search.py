"""A search over procedures, on score and on length."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from thumbrule.aids.facts import Facts
from thumbrule.aids.moves import MAX_STEPS, Moves
from thumbrule.aids.procedure import Procedure
from thumbrule.aids.race import Race, pareto_front
from thumbrule.aids.translation import Translator
from thumbrule.planning.scoring import no_click_score

MAX_WORDS = 40
WORK = 700_000_000  # some seconds; counted, not timed
WORK_PER_CANDIDATE = 12_000  # for making, wording and compiling it
WORD_PRICE = 1e-5  # as a share of what clicks can gain: it only settles near-ties
FINALISTS = 24


class Candidate(NamedTuple):
    procedure: Procedure
    length: int
    score: float  # estimated, on episodes that the search never saw


class _Search:
    """Hill climbing, from one start after another."""

    def __init__(self, facts: Facts, target: float, seed: int) -> None:
        self.race, self.moves, self.translate = Race(facts, seed), Moves(facts), Translator(facts)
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
        """Race those that are new and short enough. Returns the ones that last, best first."""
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

    def climb(self, procedure: Procedure, budget: float) -> None:
        while self.work < budget and procedure not in self.expanded:
            self.expanded.add(procedure)
            found = self.enter(self.moves.neighbours(procedure))
            procedure = max([procedure, *found[:1]], key=self.merit)

    def best_unexpanded(self) -> Procedure | None:
        return max((q for q in self.scores if q not in self.expanded), key=self.merit, default=None)


def search(
    facts: Facts, starts: list[Procedure], target: float, seed: int = 0, effort: float = 1.0
) -> list[Candidate]:
    """The procedures found that beat every shorter one, shortest first. `target` sets the scale."""
    s = _Search(facts, target, seed)
    budget = WORK * effort * (1 if len(facts.means) <= 30 else 3)
    s.enter([Procedure(())])
    openings, given = s.enter(s.moves.openings()), s.enter(starts)
    unlike = {_shape(procedure): procedure for procedure in reversed(openings)}
    others = sorted(unlike.values(), key=s.merit, reverse=True)
    for procedure in [*others[:1], *given, *others[1:]]:
        s.climb(procedure, 0.7 * budget)
    while s.work < budget and (best := s.best_unexpanded()):
        s.climb(best, budget)
    return _final(s, facts, seed)


def _shape(procedure: Procedure) -> tuple[object, ...]:
    """What is left of a procedure's choice of nodes without its thresholds."""
    step = procedure.steps[0]
    return tuple(
        part if isinstance(part, Enum) else type(part) for part in replace(step, until=()).parts()
    )


def _final(s: _Search, facts: Facts, seed: int) -> list[Candidate]:
    """The search favours procedures that were lucky, so the finalists meet fresh episodes."""
    known = list(s.scores)
    front = pareto_front(
        np.array([s.lengths[q] for q in known]), np.array([s.scores[q] for q in known])
    )
    leaders = sorted(known, key=s.merit, reverse=True)[: FINALISTS // 3]
    finalists = list(
        dict.fromkeys([*(known[i] for i in [*front[:4], *front[-FINALISTS // 2 :]]), *leaders])
    )
    scores = Race(facts, seed + 1, scale=4).returns(finalists).mean(axis=1)
    lengths = np.array([s.lengths[q] for q in finalists])
    return [
        Candidate(finalists[i], int(lengths[i]), float(scores[i]))
        for i in pareto_front(lengths, scores)
    ]
