"""The features and the lookahead, against plain simulation of their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from thumbrule.learners.bmps.risky_bmps import BmpsPolicy
from thumbrule.learners.bmps.weights import Weights
from thumbrule.learners.fitted_values import LookaheadPolicy
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs
from thumbrule.risky.features import DRAWS, VOI1, VPI, VPI_SUB, voc_features
from thumbrule.risky.games import Games, deal
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.successors import SUMMARY, look_ahead, summaries
from thumbrule.risky.task import MIDPOINTS, Task

LAW = PRIOR / PRIOR.sum()
ROW = np.array([0])


def part_played(task, beliefs, seed):
    rng = np.random.default_rng(seed)
    games, _ = deal(task, beliefs, 1, rng)
    for cell in rng.permutation(task.cells)[: rng.integers(task.cells - 1)]:
        games.click(ROW, np.array([cell]))
    return games


def stop_value(task, seen, mean):
    probabilities, payoffs = task.split(seen)
    hidden = np.isnan(probabilities)
    left = 1 - np.nansum(probabilities, axis=-1, keepdims=True)
    chances = np.where(hidden, left / hidden.sum(axis=-1, keepdims=True).clip(1), probabilities)
    return (np.nan_to_num(payoffs, nan=mean) * chances[..., None, :]).sum(axis=-1).max(axis=-1)


def completions(task, seen, law, count=100_000):
    rng, hidden = np.random.default_rng(0), np.flatnonzero(np.isnan(seen[: task.events]))
    payoffs = rng.choice(MIDPOINTS, (count, task.cells), p=law)
    full = np.where(np.isnan(seen), payoffs + rng.uniform(-10, 10, payoffs.shape), seen)
    if len(hidden):
        left = 1 - np.nansum(seen[: task.events])
        full[:, hidden] = left * rng.dirichlet([task.alpha] * len(hidden), count)
    return full


@pytest.mark.parametrize("seed", range(6))
def test_features_equal_brute_force(seed):
    task = Task(alpha=(0.15, 1, 10)[seed % 3], events=3 - seed // 5, gambles=2 + seed % 2)
    law = LAW if seed % 2 else np.array([0.2, 0, 0, 0.1, 0, 0.4, 0, 0, 0, 0.3])
    seen, mean = part_played(task, Beliefs(law[None]), seed).seen[0], law @ MIDPOINTS
    full, (block, event) = completions(task, seen, law), np.divmod(range(task.cells), task.events)

    def gain(revealed):
        after = stop_value(task, np.where(revealed, full, seen), mean) - stop_value(
            task, seen, mean
        )
        return pytest.approx(after.mean(), abs=0.02 + 4 * after.std() / len(after) ** 0.5)

    features = voc_features(task, seen[None], law[None], draws=5000)[0]
    for cell in np.flatnonzero(np.isnan(seen)):
        subset = block == block[cell] if block[cell] else (block == 0) | (event == event[cell])
        assert features[cell, VOI1] == gain(np.arange(task.cells) == cell)
        assert features[cell, VPI_SUB] == gain(subset)
        assert features[cell, VPI] == gain(True)


def test_voi1_of_a_uniform_payoff_in_closed_form():
    # With one event, seeing a payoff that is uniform on ±100 gains E[max(payoff, 0)] = 25.
    task = Task(events=1, gambles=2)
    features = voc_features(task, np.full((1, 3), np.nan), np.full((1, 10), 0.1))
    assert features[0, :, VOI1] == pytest.approx([0, 25, 25])


@pytest.mark.parametrize(("alpha", "vpi", "vpi_sub"), [(0.15, 0.02, 0.6), (10, 0.11, 0.01)])
def test_the_default_lattice_scores_as_well_as_the_authors_thousand_draws(alpha, vpi, vpi_sub):
    weights, returns = Weights(1 - vpi - vpi_sub, vpi, vpi_sub, 1.1), []
    for draws in DRAWS, 1000:
        games, laws = deal(Task(alpha), Beliefs(LAW[None]), 3000, np.random.default_rng(0))
        returns.append(games.play(BmpsPolicy(weights, draws)).expected_returns(laws))
    assert stats.ttest_rel(*returns, alternative="less").pvalue > 0.01


@given(seed=st.integers(0, 1000))
def test_lookahead_without_a_value_function_is_voi1(seed):
    task = Task(alpha=1, cost=0, events=3, gambles=3)
    games = part_played(task, Beliefs(LAW[None]), seed)
    myopic = LookaheadPolicy((np.zeros((SUMMARY, 1), np.float32), np.zeros(1, np.float32)))
    gains = myopic.click_gains(games, ROW)[0]
    voi1 = voc_features(task, games.seen, LAW[None])[0, :, VOI1]
    assert gains[np.isfinite(gains)] == pytest.approx(voi1[np.isfinite(gains)], abs=0.15)
    assert gains.max(initial=0) == pytest.approx(voi1.max(), abs=0.15)


def test_a_successor_is_the_belief_that_the_click_leads_to():
    task, beliefs = Task(), DirichletBeliefs(PRIOR[None] / 20)
    games = Games(task, np.full((1, task.cells), -90.0), beliefs.take([0]))
    after = look_ahead(games, ROW)
    lowest = np.flatnonzero(after.clicks == 4)[0]  # the first outcome of the first payoff
    games.click(ROW, np.array([4]))
    assert after.summaries[lowest] == pytest.approx(summaries(games, ROW)[0])
    assert after.stop_values[lowest] == pytest.approx(games.gamble_values().max())
    assert np.bincount(after.clicks, after.chances)[[0, 4]] == pytest.approx(1)
