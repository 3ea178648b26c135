"""The `best` risky-choice strategy: one step of lookahead on a fitted value function.

A small network estimates how much more a belief is worth with further clicks than without. Unlike
BMPS's features, that value counts on later clicks of any kind. It is fitted by value iteration.
Each target averages over the click's outcomes, so the luck of a trial barely enters it.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from thumbrule.learnt import Learnt
from thumbrule.parallel import progress
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.games import Chooser, Games, best_clicks, deal
from thumbrule.risky.successors import SUMMARY, look_ahead, summaries
from thumbrule.risky.task import STOP, Task

WIDTH, ROUNDS = 32, 30
UNIT = 10.0  # points for each unit of the network's output
EXPLORATION = 0.15
TRACE_DECAY = 0.7
_CHUNK = 64  # beliefs whose successors fit in the processor's cache


@dataclass(frozen=True)
class LookaheadPolicy:
    """`layers` are the network's weights and biases, in turn."""

    layers: tuple[np.ndarray, ...]

    def stored(self) -> Learnt:
        arrays = {str(index): layer for index, layer in enumerate(self.layers)}
        return Learnt({"layers": len(self.layers)}, arrays)

    def gain(self, summaries: np.ndarray) -> np.ndarray:
        """The value of going on, over that of stopping. It is never negative: stopping is free."""
        # NumPy is quickest along long rows, and with a row of zeros in place of the number 0.
        activity, zeros = summaries.T, np.zeros(len(summaries), np.float32)
        for weights, biases in zip(self.layers[::2], self.layers[1::2]):
            activity = weights.T @ activity
            activity += biases[:, None]
            np.maximum(activity, zeros, out=activity)
        return np.asarray(activity[0])

    def click_gains(self, games: Games, rows: np.ndarray) -> np.ndarray:
        """(rows, cells): each click's value over stopping, and -inf where it isn't considered."""
        gains = np.empty((len(rows), games.task.cells))
        for start in range(0, len(rows), _CHUNK):
            chunk = gains[start : start + _CHUNK]
            after = look_ahead(games, rows[start : start + _CHUNK])
            worth = after.chances * (after.stop_values + self.gain(after.summaries))
            chunk.fill(-np.inf)
            chunk.flat[after.clicks] = np.bincount(after.clicks, worth)[after.clicks]
        return np.asarray(
            gains - games.gamble_values(rows).max(axis=1, keepdims=True) - games.task.cost
        )

    def start(self, games: Games) -> Chooser:
        return lambda rows: best_clicks(self.click_gains(games, rows))


def _explore(
    policy: LookaheadPolicy, games: Games, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Play with some random clicks. Returns the beliefs met, and a better gain for each."""
    rows, steps = np.arange(len(games)), []
    while len(rows):
        gains = policy.click_gains(games, rows)
        cells = best_clicks(gains)
        at_random = np.where(np.isfinite(gains), rng.random(gains.shape), -np.inf)
        greedy = rng.random(len(rows)) >= EXPLORATION
        steps.append((rows, summaries(games, rows), gains.max(axis=1), greedy))
        cells = np.where(greedy, cells, best_clicks(at_random))
        rows, cells = rows[cells != STOP], cells[cells != STOP]
        games.click(rows, cells)
    # A trace hands later corrections back along greedy clicks, so values travel many steps a round.
    corrections, targets = np.zeros(len(games)), []
    for rows, beliefs, gain, greedy in reversed(steps):
        target = np.maximum(gain, -games.task.cost) + TRACE_DECAY * greedy * corrections[rows]
        corrections[rows] = np.maximum(target, 0) - policy.gain(beliefs)
        targets.append(target)
    return np.concatenate([step[1] for step in steps]), np.concatenate(targets[::-1])


class _Regression:
    """The network in training. It works on standardised numbers, which `policy` folds in."""

    def __init__(self, sample: np.ndarray, seed: int) -> None:
        import torch
        from torch.nn import Linear, ReLU, Sequential

        self.centre, self.scale = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.05)
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.network = Sequential(
                Linear(SUMMARY, WIDTH), ReLU(), Linear(WIDTH, WIDTH), ReLU(), Linear(WIDTH, 1)
            )
        self.optimizer = torch.optim.Adam(self.network.parameters(), fused=True)

    def fit(self, beliefs: np.ndarray, gains: np.ndarray, batches: np.ndarray, rate: float) -> None:
        import torch

        inputs = torch.from_numpy((beliefs - self.centre) / self.scale)
        targets = torch.from_numpy(gains / UNIT).float()
        self.optimizer.param_groups[0]["lr"] = rate
        for batch in torch.from_numpy(batches):
            guess, target = self.network(inputs[batch])[:, 0], targets[batch]
            # Where stopping is right and the network agrees, it needn't say by how much.
            error = torch.where((target < 0) & (guess < target), 0, guess - target)
            self.optimizer.zero_grad()
            error.square().mean().backward()
            self.optimizer.step()

    def policy(self) -> LookaheadPolicy:
        layers = [p.detach().numpy().T.copy() for p in self.network.parameters()]
        layers[0] /= self.scale[:, None]
        layers[1] -= self.centre @ layers[0]
        return LookaheadPolicy((*layers[:-2], UNIT * layers[-2], UNIT * layers[-1]))


def fit_lookahead(
    task: Task, beliefs: Beliefs, seed: int = 0, rounds: int = ROUNDS, episodes: int = 500
) -> LookaheadPolicy:
    """Fitted value iteration on games dealt from the beliefs, starting from the myopic rule."""
    from thumbrule.learners.neural.networks import one_thread

    rng = np.random.default_rng(seed)
    policy = LookaheadPolicy((np.zeros((SUMMARY, 1), np.float32), np.zeros(1, np.float32)))
    # On a busy machine, threads that wait for each other make this twenty times as slow.
    with one_thread(), threadpool_limits(1):
        recent = deque([_explore(policy, deal(task, beliefs, episodes, rng)[0], rng)], maxlen=3)
        regression = _Regression(recent[0][0], seed)
        for rate in progress(0.01 * np.linspace(1, 0.1, rounds) ** 2, "Fitting values"):
            states, gains = map(np.concatenate, zip(*recent))
            batches = rng.integers(len(gains), size=(episodes // 4 + 1, 512))
            regression.fit(states, gains, batches, rate)
            policy = regression.policy()
            recent.append(_explore(policy, deal(task, beliefs, episodes, rng)[0], rng))
    return policy
