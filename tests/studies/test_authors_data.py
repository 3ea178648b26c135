"""The authors' real files, against their own columns and an independent recomputation."""

import pandas as pd
import pytest

from thumbrule.studies import (
    aid_formats,
    aid_transfer,
    becker_claims,
    becker_data,
    descriptions,
    mehta_data,
    tutoring,
)
from thumbrule.studies.inference import anova
from thumbrule.studies.sample import describe, person_means


@pytest.fixture(scope="module")
def first(manifest):
    return aid_formats.analysed(becker_data.experiment_1(manifest))


@pytest.fixture(scope="module")
def everyone(manifest):
    return becker_data.experiment_2(manifest)


def test_experiment_1_measures_equal_the_published_columns(first, manifest):
    gaps = becker_data.gaps_to_published(first.trials, becker_data.experiment_1_measures(manifest))
    assert gaps.loc["score"].tolist() == [420, 420, 0]
    assert gaps.loc["agreement", "largest_gap"] < 0.003  # the authors' sampling error


def test_experiment_1_tests(first):
    tests = aid_formats.format_tests(aid_formats.people(first.trials))
    assert tests["value"].tolist() == pytest.approx([137, -1.34434, 3.08534, 0.4462], abs=1e-4)
    models = aid_formats.learning_models(first.trials)
    assert models["df"].tolist() == pytest.approx([188, 188, 69.6, 208, 208, 416], abs=0.05)
    assert models.loc["score", "p"].tolist() == pytest.approx([0.487218, 0.87044, 0.278999], 1e-4)


def test_experiment_2_measures_equal_the_published_columns(everyone, manifest):
    gaps = becker_data.gaps_to_published(
        everyone.trials, becker_data.experiment_2_measures(manifest)
    )
    assert gaps.to_numpy().tolist() == [[1746, 1746, 0]] * 3


def test_experiment_2_tests(everyone):
    sample = aid_transfer.analysed(everyone)
    assert sample.ledger()["people"].tolist() == [122, 2, 11, 109]
    assert sample.ledger()["trials"].iloc[[0, -1]].tolist() == [1746, 1690]
    tests = aid_transfer.group_tests(sample.trials)
    assert tests["value"].tolist() == [658, 659, 654, 741, 837.5, 994.5]
    shuffled = aid_transfer.group_tests(sample.trials.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(tests, shuffled)
    groups = describe(person_means(sample.trials, aid_transfer.MEASURES, "task"), ["fsq"], "task")
    assert groups.loc["roadtrip", "mean"].tolist() == pytest.approx([0.350639, 0.638068], 1e-5)


def test_experiment_2_models(everyone):
    models = aid_transfer.learning_models(aid_transfer.analysed(everyone).trials, "position")
    claims = becker_claims.experiment_2_learning(models)
    expected = {
        "a4_mortgage_fsq_trial_p": 0.0774835,
        "a4_roadtrip_fsq_aid_p": 1.37725e-05,
        "a5_mortgage_score_aid_beta": 2.45402,
        "a5_mortgage_score_aid_p": 2.15402e-06,
        "a5_roadtrip_score_aid_p": 0.109139,
    }
    assert {id: claims[id] for id in expected} == pytest.approx(expected, 1e-3)


def test_experiment_2_weak_points(everyone, manifest):
    sample = aid_transfer.analysed(everyone)
    assert aid_transfer.lost_trials(sample)["lost"].to_dict() == {("control", 2, 6): 54}
    assert aid_transfer.like_with_like(sample).dropped[-1].trials == 55
    assert aid_transfer.follow_up_tests(everyone)["value"].iloc[:2].tolist() == [3203, 3208]
    rebuilt = aid_transfer.deviations(everyone.trials)
    stored = aid_transfer.deviations(becker_data.experiment_2_measures(manifest))
    assert rebuilt.round(1).tolist() == [17.7, 32.4, 21.2, 28.7, 60.6]
    assert stored.round(1).tolist() == [21.1, 35, 12.5, 31.4, 57.1]


def test_the_preliminary_study(manifest):
    totals = mehta_data.preliminary_totals(manifest)
    assert anova(totals, "score").value == pytest.approx(7.495, abs=1e-3)
    assert tutoring.contrasts(totals)["value"].round(3).tolist() == [1.457, 3.835, 2.366]


def test_the_real_psiturk_sample(manifest):
    pilot = mehta_data.pilot_trials(manifest)
    assert pilot.people["condition"].value_counts().sort_index().tolist() == [35, 34, 34]
    assert (len(pilot.trials), round(pilot.trials["score"].mean(), 3)) == (1545, 26.252)
    for trial in pilot.trials.itertuples():
        assert trial.score == sum(trial.values[node] for node in trial.choice) - len(trial.clicks)
    assert tutoring.analyse(pilot).sample.dropped[-1].people == 35


def test_no_kept_description_breaks_a_rule(manifest):
    kept = descriptions.analysed(descriptions.benchmark_study(manifest))
    assert descriptions.counts(kept).shape == (86, 10)
    assert descriptions.accuracy(kept)["total_variation"] == pytest.approx(0.372, abs=5e-4)
    assert len(descriptions.analysed(descriptions.bias_study(manifest)).people) == 47
