"""The batched simulator: many episodes of one policy, advanced in step."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from thumbrule.jit import kernel
from thumbrule.planning.beliefs import draw_boards, worths
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem

BATCH_CELLS, FIRST_BATCH = 200_000, 128


class Episodes(NamedTuple):
    boards: np.ndarray  # [episode, node]: every value, seen or not
    clicks: np.ndarray  # [episode, turn]: the nodes in the order clicked, then NO_CLICK
    on_route: np.ndarray  # [episode, node]
    returns: np.ndarray  # the route's values less the click costs
    expected: np.ndarray  # the same, with hidden nodes at their posterior means: less noisy


@kernel
def _sample(weights: np.ndarray, draws: np.ndarray) -> np.ndarray:
    actions = np.empty(len(weights), dtype=np.int64)
    for row in range(len(weights)):
        total, running, passed = 0.0, 0.0, 0
        for action in range(weights.shape[1]):
            total += weights[row, action]
        for action in range(weights.shape[1] - 1):
            running += weights[row, action]
            passed += running <= draws[row] * total
        actions[row] = passed
    return actions


def play(
    policy: Policy, problem: Problem, boards: np.ndarray, rng: np.random.Generator
) -> Episodes:
    """One episode on each board. Equal seeds give different policies the same random numbers."""
    count, n = boards.shape
    limit = min(problem.click_limit, policy.problem.click_limit)
    seen, clicks = np.full((count, n), np.nan), np.full((count, n), NO_CLICK)
    spent = np.zeros(count)
    rows, last, memory = np.arange(count), np.full(count, NO_CLICK), policy.initial_memory(count)
    for turn in range(limit):
        weights, memory = policy.act(seen.take(rows, axis=0), last, memory)
        actions = _sample(weights, rng.random((len(boards),))[rows])
        going = np.flatnonzero(actions < n)
        if not len(going):
            break
        rows, last, memory = rows[going], actions[going], memory.take(going, axis=0)
        seen[rows, last] = boards[rows, last]
        clicks[rows, turn] = last
        spent[rows] += problem.model.cost[last]
    on_route = policy.on_route(seen)
    returns = np.einsum("en,en->e", boards, on_route) - spent
    expected = np.einsum("en,en->e", worths(problem.model, seen), on_route) - spent
    return Episodes(boards, clicks, on_route, returns, expected)


def batches(policy: Policy, problem: Problem, episodes: int, seed: int) -> Iterator[Episodes]:
    """Episodes in fresh worlds of `problem`, in batches that grow until memory limits them."""
    largest, done = max(FIRST_BATCH, BATCH_CELLS // len(problem.nodes)), 0
    while done < episodes:
        rng = np.random.default_rng([seed, done])
        size = min(max(FIRST_BATCH, done // 2), largest)
        yield play(policy, problem, draw_boards(problem, size, rng)[: episodes - done], rng)
        done += size


def simulate(policy: Policy, problem: Problem, episodes: int, seed: int = 0) -> Episodes:
    return Episodes(*map(np.concatenate, zip(*batches(policy, problem, episodes, seed))))
