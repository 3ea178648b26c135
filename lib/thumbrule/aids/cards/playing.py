"""Cards at play: as a policy, and many at once on shared episodes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.board import Board
from thumbrule.aids.cards.earnings import Deals, add_earnings
from thumbrule.aids.cards.language import Card
from thumbrule.aids.cards.paper_work import new_paper
from thumbrule.aids.cards.program import CardCompiler, Program
from thumbrule.aids.cards.reader import next_moves, whole_rounds
from thumbrule.planning.beliefs import boards_at, worlds_at
from thumbrule.planning.model import extremes, without_signals
from thumbrule.planning.policy import Policy
from thumbrule.planning.routes import route_leads

SLIP_RATE = 0.01  # of each elementary operation: an assumption, and no measurement of people
ROUND_CELLS = 2_000_000  # cards x episodes x nodes, played at a time


class CardPolicy(Policy):
    """Someone who follows a card without a slip."""

    def __init__(self, card: Card, compiler: CardCompiler) -> None:
        self.problem, self._program = compiler.board.problem, compiler([card])

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        wanted = next_moves(self._program, seen).wanted[0]
        return wanted[:, None] == np.arange(seen.shape[1] + 1), memory

    def on_route(self, seen: np.ndarray) -> np.ndarray:
        return np.asarray(next_moves(self._program, seen).routes[0])


class Outcomes(NamedTuple):
    """Means over episodes, one for each card."""

    score: np.ndarray
    operations: np.ndarray
    clicks: np.ndarray


def _balanced_draws(episodes: int, width: int, rng: np.random.Generator) -> np.ndarray:
    """Latin hypercubes that end at each power of two, so that a rare value turns up on time."""
    ends = [min(2**power, episodes) for power in range(6, max(6, episodes.bit_length()) + 1)]
    blocks = (
        rng.permuted(np.arange(size)[:, None] + rng.random((size, width)), axis=0) / size
        for size in np.diff([0, *ends])
        if size
    )
    return np.concatenate(list(blocks))


class Playtest:
    """Episodes that every card meets. `work` counts what has been simulated."""

    def __init__(self, board: Board, episodes: int, seed: int) -> None:
        model, rng = board.model, np.random.default_rng([seed, episodes])
        worlds = _balanced_draws(episodes, len(model.prior), rng)
        boards = boards_at(model, worlds, _balanced_draws(episodes, len(model.group), rng))
        groups, pmf = without_signals(model)
        by_node = np.ascontiguousarray(worlds_at(model, worlds)[:, groups])
        rows = zip(model.values, model.value_count, boards.T)
        outcomes = np.column_stack([np.searchsorted(x[:count], shown) for x, count, shown in rows])
        needed = (boards - route_leads(board.graph.edges, boards)).clip(*extremes(model))
        space = model.values.copy(), model.cost.copy()
        laws = model.values, model.value_count, pmf, (pmf * model.values[:, None]).sum(axis=2)
        self.trials = Deals(
            boards, outcomes, by_node, needed, *laws, model.cost, model.subject, *space
        )
        self._decoys = np.roll(boards, 1, axis=0)
        self.episodes, self.work = episodes, 0.0
        n, branches = len(model.group), len(board.branches)
        per_branch = 0 if board.routes_are_branches else 2 * (n + board.graph.leads_to.sum())
        is_signal = model.subject != np.arange(n)
        outcomes_each = model.value_count * np.where(
            is_signal, model.value_count[model.subject] / 2, 1
        )
        self._work_per_episode = 20 + 4 * n + board.graph.leads_to.sum()
        self._work_per_click = 20 + 3 * branches + per_branch / branches + outcomes_each.mean()

    def charge(self, episodes: int, clicks: float = 0) -> None:
        self.work += episodes * self._work_per_episode + clicks * self._work_per_click

    def play(
        self,
        program: Program,
        cards: Sequence[int] | np.ndarray | None = None,
        first: int = 0,
        end: int | None = None,
        slip_rate: float = 0.0,
    ) -> Outcomes:
        end = end or self.episodes
        numbers = np.arange(len(program.cards.pick)) if cards is None else np.array(cards)
        paper = new_paper(program.map, slip_rate)
        boards, decoys = self.trials.boards[first:end], self._decoys[first:end]
        sums, at_a_time = Outcomes(*np.zeros((3, len(numbers)))), max(1, ROUND_CELLS // boards.size)
        for start in range(0, len(numbers), at_a_time):
            some = slice(start, start + at_a_time)
            rounds = whole_rounds(program, numbers[some], paper, boards, decoys)
            add_earnings(
                self.trials,
                first,
                rounds.click_count,
                rounds.clicks,
                rounds.routes,
                sums.score[some],
            )
            sums.operations[some], sums.clicks[some] = (
                rounds.operations,
                rounds.click_count.sum(axis=1),
            )
        self.charge(len(numbers) * len(boards), sums.clicks.sum())
        return Outcomes(*np.divide(sums, len(boards)))
