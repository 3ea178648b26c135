import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from thumbrule.errors import InputError
from thumbrule.learners.bmps.risky_bmps import BmpsPolicy
from thumbrule.learners.bmps.weights import Weights
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs, MixtureBeliefs
from thumbrule.risky.games import Games, RandomPolicy, deal, start_games
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.task import MIDPOINTS, Task, bin_of

LAW = PRIOR / PRIOR.sum()
BMPS = BmpsPolicy(Weights(0.4, 0.1, 0.5, 1.5))
FAMILY = np.random.default_rng(0).dirichlet(PRIOR / 5, 6)
LEARNERS = [DirichletBeliefs(PRIOR[None] / 10), MixtureBeliefs(np.full((1, 6), 1 / 6), FAMILY)]


def test_trials_follow_the_law_and_the_dispersion():
    task, law = Task(alpha=0.15), np.array([0, 0.1, 0, 0, 0.3, 0.4, 0, 0, 0.2, 0])
    trials = task.draw_trials(np.tile(law, (4000, 1)), np.random.default_rng(0))
    probabilities, payoffs = task.split(trials)
    edges, mass_below = np.linspace(-100, 100, 11), np.append(0, law.cumsum())
    assert stats.kstest(payoffs.ravel(), lambda x: np.interp(x, edges, mass_below)).pvalue > 0.01
    assert stats.kstest(probabilities[:, 2], stats.beta(0.15, 0.45).cdf).pvalue > 0.01
    assert law[bin_of(payoffs)].all()


def test_a_game_worked_by_hand():
    task = Task(cost=2, events=3, gambles=2)
    trial = np.array([[0.6, 0.3, 0.1, 50, -10, 0, 20, 90, 70]])
    games = Games(task, trial, Beliefs(np.eye(10)[[5]]))  # a hidden payoff counts 10
    for name in "p1", "g1e1", "g2e2":
        games.click(np.array([0]), np.array([task.cell_names.index(name)]))
    assert games.gamble_values()[0] == pytest.approx([0.6 * 50 + 0.4 * 10, 0.2 * 90 + 0.8 * 10])
    assert games.returns()[0] == pytest.approx(0.6 * 50 - 0.3 * 10 - 3 * 2)
    assert games.expected_returns(np.eye(10)[[0]])[0] == pytest.approx(0.6 * 50 - 0.4 * 90 - 6)


def test_expected_returns_are_unbiased_even_for_a_player_who_is_wrong():
    task, truth = Task(alpha=1), np.tile(LAW, (8000, 1))
    trials = task.draw_trials(truth, np.random.default_rng(1))
    games = start_games(task, trials, Beliefs(np.arange(10.0)[None]), np.zeros(8000, int)).play(
        BMPS
    )
    assert stats.ttest_rel(games.returns(), games.expected_returns(truth)).pvalue > 0.01


def test_the_random_policy_makes_every_number_of_clicks_equally_often():
    games, _ = deal(Task(events=2, gambles=2), Beliefs(LAW[None]), 7000, np.random.default_rng(0))
    games.play(RandomPolicy())
    assert stats.chisquare(np.bincount(games.clicks, minlength=7)).pvalue > 0.01
    assert (np.isfinite(games.seen).sum(axis=1) == games.clicks).all()


@pytest.mark.parametrize("beliefs", LEARNERS)
def test_an_episode_does_not_depend_on_what_ran_before_it(beliefs):
    task, before = Task(), beliefs.weights.copy()
    trials = task.draw_trials(np.tile(LAW, (40, 1)), np.random.default_rng(2))
    together = start_games(task, trials, beliefs, np.zeros(40, int)).play(BMPS)
    for row in 39, 17, 0:
        alone = start_games(task, trials[[row]], beliefs, np.zeros(1, int)).play(BMPS)
        assert (alone.history[0] == together.history[row]).all()
    assert (beliefs.weights == before).all()
    assert (together.beliefs.weights != before).any()


@pytest.mark.parametrize("beliefs", LEARNERS)
@given(bins=st.lists(st.integers(0, 9), min_size=1, max_size=5))
def test_beliefs_follow_bayes_rule(beliefs, bins):
    row, updated = np.array([0]), beliefs.take([0])
    for index in bins:
        foreseen = updated.laws_after(row)[0, index]
        updated.observe(row, np.array([index]))
    if isinstance(beliefs, MixtureBeliefs):
        exact = np.average(FAMILY, axis=0, weights=FAMILY[:, bins].prod(axis=1))
    else:
        exact = stats.dirichlet(beliefs.weights[0] + np.bincount(bins, minlength=10)).mean()
    assert updated.laws()[0] == pytest.approx(exact)
    assert foreseen == pytest.approx(exact)


@pytest.mark.parametrize("beliefs", LEARNERS)
def test_drawn_laws_average_to_the_expected_one(beliefs):
    drawn = beliefs.take([0] * 20_000).draw_laws(np.random.default_rng(0))
    assert drawn.mean(axis=0) @ MIDPOINTS == pytest.approx(beliefs.laws()[0] @ MIDPOINTS, abs=0.3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": 0}, "alpha"),
        ({"alpha": "high"}, "alpha"),
        ({"cost": -1}, "cost"),
        ({"cost": float("nan")}, "cost"),
        ({"gambles": 1}, "gambles"),
        ({"events": 2.5}, "whole number"),
        ({"events": 500}, "at most 12"),
    ],
)
def test_a_bad_task_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Task(**settings)
