"""The analyses on simulated people, whose true effect is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower

import thumbrule
from thumbrule.errors import InputError
from thumbrule.learners.bmps.risky_bmps import BmpsPolicy
from thumbrule.learners.bmps.weights import Weights
from thumbrule.papers.mehta import cohorts, repertoires
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.task import Task
from thumbrule.studies import inference
from thumbrule.studies.own import analyse, analyse_study
from thumbrule.studies.power import study_power
from thumbrule.studies.sample import person_means
from thumbrule.studies.trials import write_trials

CONDITIONS = repertoires.RISKY_CONDITIONS


@pytest.fixture(scope="module")
def flight():
    return repertoires.flight_repertoire(40, np.random.default_rng(0))


@pytest.fixture(scope="module")
def risky():
    beliefs = {"non_robust": Beliefs(np.ones((1, 10))), "robust": DirichletBeliefs(PRIOR[None])}
    taught = dict.fromkeys(beliefs, BmpsPolicy(Weights(1, 0, 0, 0.5)))
    policies = {Task(cost=1): taught, Task(cost=2): taught}
    laws = PRIOR[None] / PRIOR.sum()
    return repertoires.risky_repertoire(60, laws, beliefs, policies, np.random.default_rng(0))


def test_a_faithful_follower_earns_the_optimum(flight):
    assert flight["robust"]["score"].mean() == pytest.approx(53.145833, abs=2.5)
    assert (
        flight["habit"].groupby("participant")["clicks"].agg(lambda c: c.map(len).nunique()).max()
        == 1
    )


@pytest.mark.parametrize("task", ["flight", "risky"])
def test_with_no_effect_tests_on_people_reject_one_time_in_twenty(task, request):
    trials = request.getfixturevalue(task)["habit"].assign(condition="")
    people, rng, rejections = person_means(trials, ["score"]), np.random.default_rng(1), []
    for _ in range(200):
        people["condition"] = rng.permutation(np.resize(CONDITIONS, len(people)))
        control, robust = (inference.values_of(people, "score", c) for c in ("control", "robust"))
        tests = [
            stats.ttest_ind(robust, control),
            stats.mannwhitneyu(control, robust, alternative="less"),
        ]
        rejections.append([test.pvalue < 0.05 for test in tests])
    assert np.mean(rejections, axis=0) == pytest.approx(0.05, abs=0.035)


@pytest.mark.parametrize("task", ["flight", "risky"])
def test_a_planted_effect_is_found_in_the_saved_table(task, request, tmp_path):
    cohort = cohorts.cohort(
        request.getfixturevalue(task), CONDITIONS, 0.9, np.random.default_rng(2)
    )
    write_trials(tmp_path / "trials.csv", cohort.trials)
    tables = analyse_study(tmp_path)[task].tables
    contrast = tables["contrasts"].loc["score", "robust", "control"]
    assert contrast["p_holm"] < 0.001 < contrast["effect_size"]
    assert all(table["simulated"].all() for table in tables.values())
    direct = analyse(cohort).tables
    pd.testing.assert_frame_equal(tables["contrasts"], direct["contrasts"])


def test_power_for_ones_own_problem_agrees_with_the_closed_form():
    problem = thumbrule.load("increasing")
    null, effect = study_power(problem, [40], [0, 0.25], trials=5, studies=2000).itertuples()
    assert null.power == pytest.approx(0.05, abs=0.015)
    assert 0.15 < effect.power == pytest.approx(TTestIndPower().power(effect.d, 40, 0.05), abs=0.04)
    with pytest.raises(InputError, match="group size"):
        study_power(problem, [1])


def test_the_power_curve_agrees_with_the_closed_form(flight):
    null, effect = cohorts.power(
        flight, [0, 0.2], [80], 2000, np.random.default_rng(3)
    ).itertuples()
    assert null.power == pytest.approx(0.05, abs=0.015)
    assert null.power_counting_trials > 0.1
    assert effect.power == pytest.approx(TTestIndPower().power(effect.d, 80, 0.05), abs=0.04)
