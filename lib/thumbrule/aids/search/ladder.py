"""From the cards that a search found to a few rungs, and the one to hand out."""

from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.imitation import Imitation
from thumbrule.aids.cards.language import Card
from thumbrule.aids.cards.playing import SLIP_RATE, Playtest
from thumbrule.aids.cards.program import CardCompiler, Program
from thumbrule.aids.search.climb import Climber, pareto_front
from thumbrule.aids.search.pieces import Pieces

TOLERANCE = 0.02  # of the gain: the default may be this far below the best, with slips
RISE = 0.002  # of the gain: the least that makes a new rung
NEAR = 1.08  # a rung that asks hardly more than the one below replaces it
FINALISTS, EPISODES = 12, 16_384
FIDELITY = 20  # in a faithful search, a point of agreement is worth this many of share


class Ladder(NamedTuple):
    cards: list[Card]  # simplest first
    default: int


def _rungs(burdens: np.ndarray, shares: np.ndarray, rise: float) -> np.ndarray:
    kept: list[int] = []
    base = 0.0
    for index in pareto_front(burdens, shares):
        if len(kept) > 1 and burdens[index] <= NEAR * base:
            kept[-1] = index
        elif not kept or shares[index] >= shares[kept[-1]] + rise:
            kept.append(index)
            base = burdens[index]
    return np.array(kept)


def find_ladder(
    pieces: Pieces, compiler: CardCompiler, seed: int, effort: float, imitation: Imitation | None
) -> Ladder:
    """A search favours cards that were lucky, so its finalists meet fresh episodes."""

    def bonus(program: Program, arena: Playtest) -> np.ndarray:
        if imitation is None:
            return np.zeros(len(program.cards.pick))
        arena.charge(len(program.cards.pick) * len(imitation.seen))
        return np.asarray(FIDELITY * imitation.agreement(program))

    climber = Climber(pieces, compiler, seed, effort * (3 if imitation else 1), bonus)
    found, shares, burdens = climber.run()
    finalists = _rungs(burdens, shares, RISE / 4)
    cards = [found[i] for i in (*finalists[:1], *finalists[1:][1 - FINALISTS :])]
    arena, program = Playtest(pieces.board, EPISODES, seed + 1), compiler(cards)
    flawless, fidelity = arena.play(program), bonus(program, arena)
    burdens = flawless.operations + [climber.wordiness(card) for card in cards]
    rungs = _rungs(burdens, flawless.score / pieces.gain + fidelity, RISE)
    slipping = arena.play(program, rungs, slip_rate=SLIP_RATE).score / pieces.gain
    agreement = fidelity[rungs] / FIDELITY
    # A card that agrees on every click is the rule itself, and no simpler one will do.
    least = agreement.max() - (1e-9 if agreement.max() > 1 - 1e-9 else TOLERANCE)
    slipping[agreement < least] = -np.inf
    return Ladder([cards[i] for i in rungs], int(np.argmax(slipping >= slipping.max() - TOLERANCE)))
