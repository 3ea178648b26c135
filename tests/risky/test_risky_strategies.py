import numpy as np
import pandas as pd
import pytest
from scipy import stats

import thumbrule
from thumbrule.errors import InputError
from thumbrule.learners.bmps.risky_bmps import BmpsPolicy, _remembered_features
from thumbrule.learners.bmps.weights import Weights
from thumbrule.learners.fitted_values import _Regression, fit_lookahead
from thumbrule.learners.methods import RISKY
from thumbrule.learners.risky import discover
from thumbrule.papers.mehta.episode_tests import robustness_test
from thumbrule.papers.mehta.risky_benchmarks import Benchmarks
from thumbrule.papers.mehta.risky_scoring import (
    Entrant,
    paired_differences,
    play_benchmarks,
    summarise,
)
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs
from thumbrule.risky.games import deal
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.task import CONDITIONS, Task

COUNTS = [0, 0, 2, 8, 15, 15, 8, 2, 0, 0]


def clicks_one_by_one(strategy, trial):
    values, seen = dict(zip(strategy.task.cell_names, trial)), {}
    while (cell := strategy.next_click(seen)) is not None:
        seen[cell] = values[cell]
    return seen


@pytest.mark.parametrize("method", RISKY)
def test_a_reloaded_strategy_makes_the_same_clicks(method, tmp_path):
    task, robust = Task(cost=0.5, events=3, gambles=3), method in ("best", "drqn")
    strategy = discover(COUNTS, task, method, robust, length=0.02)
    strategy.save(tmp_path / "file")
    reloaded = thumbrule.load_strategy(tmp_path / "file")
    trials = strategy.draw_trials(50, np.random.default_rng(0))
    games = strategy.play(trials)
    assert games.clicks.any()
    assert (reloaded.play(trials).history == games.history).all()
    for row in range(3 * (method != "random")):
        seen = clicks_one_by_one(reloaded, trials[row])
        assert list(seen) == [task.cell_names[c] for c in games.history[row, : games.clicks[row]]]
        assert reloaded.choice(seen) == games.choices()[row] + 1


def test_fitted_values_reach_the_optimum_of_a_search_problem():
    """With one event the task is optimal stopping, which a grid solves by backward induction."""
    task, law = Task(cost=3, events=1, gambles=5), np.full(10, 0.1)
    payoffs = np.linspace(-99.95, 99.95, 2000)
    value = payoffs  # by the best payoff so far, when no gamble is left hidden
    for _ in range(task.gambles):
        ranks = np.arange(1, 2001)
        clicking = (ranks * value + value.sum() - value.cumsum()) / 2000 - task.cost
        value = np.maximum(np.maximum(payoffs, 0), clicking)
    beliefs = Beliefs(law[None])
    policy = fit_lookahead(task, beliefs, rounds=6)
    games, laws = deal(task, beliefs, 20_000, np.random.default_rng(1))
    returns = games.play(policy).expected_returns(laws)
    assert returns.mean() == pytest.approx(value[0], abs=3 * stats.sem(returns))


@pytest.mark.parametrize("method", ["bmps", "best"])
def test_a_description_of_one_bin_works_whatever_turns_up(method):
    strategy = discover(50 * np.eye(10)[7], Task(cost=20), method, robust=False, length=0.02)
    assert strategy.next_click({}) is None  # no click can gain more than the bin is wide
    assert strategy.score(episodes=100).mean == pytest.approx(50)
    assert strategy.score(law=[1] + [0] * 9, episodes=100).mean == pytest.approx(-90)
    assert strategy.choice({"g1e1": -95}) == 2


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        ({"g9e1": 5}, "no cell 'g9e1'"),
        ({"p1": 90}, "from 0 to 1"),
        ({"g1e1": "much"}, "from -100 to 100"),
        ({"p1": 0.7, "p2": 0.7}, "sum to 1.4"),
    ],
)
def test_impossible_sights_are_refused(seen, message):
    with pytest.raises(InputError, match=message):
        discover(COUNTS, method="random", robust=False).next_click(seen)


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="Did you mean 'bmps'"):
        discover(COUNTS, method="bpms")


def test_differences_are_paired_and_tests_are_those_of_the_samples():
    rng = np.random.default_rng(0)
    shared = rng.normal(10, 20, 5000)
    samples = {robust: shared + robust * rng.normal(1, 2, 5000) for robust in (False, True)}
    same = {"world": "true", "condition": CONDITIONS[0].condition, "benchmark": 0, "method": "bmps"}
    records = pd.DataFrame(
        same | {"robust": robust, "returns": returns, "square": np.mean(returns**2)}
        for robust, returns in samples.items()
    ).assign(clicks=0, probability_clicks=0)
    paired = paired_differences(records, "bmps", robust=False).iloc[0]
    expected = stats.ttest_rel(samples[True], samples[False]).statistic
    assert paired.difference / paired.se == pytest.approx(expected)
    test = robustness_test(
        summarise(records, "simulated").query("condition == 'all'"), "bmps", 5000
    )
    assert test.value["t"] == pytest.approx(stats.ttest_ind(*samples.values()).statistic, rel=1e-3)


def test_remembered_features_change_no_click():
    task, beliefs = Task(gambles=3), DirichletBeliefs(PRIOR[None])
    remembered = _remembered_features(task, 64)
    for weights in Weights(1, 0, 0, 1), Weights(0.5, 0.2, 0.3, 2), Weights(0.6, 0.2, 0.2, 2):
        plain, quick = (
            deal(task, beliefs, 100, np.random.default_rng(0))[0].play(policy).history
            for policy in (BmpsPolicy(weights, 64), BmpsPolicy(weights, 64, remembered))
        )
        assert (plain == quick).all()


def test_benchmarks_that_share_a_batch_score_as_they_do_alone():
    laws = np.random.default_rng(0).dirichlet(PRIOR, 3)
    benchmarks = Benchmarks(laws[::-1], laws, laws[:, None], 20 * laws, np.eye(3), laws, True)
    entrant, policy = Entrant("bmps", True, "posterior"), BmpsPolicy(Weights(0.6, 0.2, 0.2, 2))
    together, alone = (
        pd.DataFrame(
            record
            for rows in benchmarks.groups(shared)
            for record in play_benchmarks(benchmarks, rows, CONDITIONS[0], entrant, policy, 20, 0)
        ).sort_values(["world", "benchmark"], ignore_index=True)
        for shared in (True, False)
    )
    pd.testing.assert_frame_equal(together, alone)


def test_fitting_values_uses_one_thread_and_gives_the_others_back(monkeypatch):
    import torch

    threads, before, fit = [], torch.get_num_threads(), _Regression.fit
    monkeypatch.setattr(
        _Regression, "fit", lambda *a: threads.append(torch.get_num_threads()) or fit(*a)
    )
    torch.set_num_threads(2)
    fit_lookahead(Task(gambles=2), Beliefs(PRIOR[None]), rounds=1, episodes=20)
    threads.append(torch.get_num_threads())
    torch.set_num_threads(before)
    assert threads == [1, 2]
