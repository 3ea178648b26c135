"""The notebooks on the authors' real files, against their columns and a recomputation."""

import sys

import pytest
from scipy import stats

from thumbrule.papers.becker import experiment_files
from thumbrule.papers.becker.experiment_files import (
    EXPERIMENT_1,
    EXPERIMENT_1_MEASURES,
    EXPERIMENT_2,
    EXPERIMENT_2_MEASURES,
)
from thumbrule.papers.mehta import description_files, tutor_files


def test_experiment_1(run, real):
    result = run("aid_formats", real(EXPERIMENT_1, EXPERIMENT_1_MEASURES))
    gaps = result.table("measures").set_index("measure")
    assert gaps.loc["score"].tolist() == [420, 420, 0]
    assert gaps.loc["agreement", "largest_gap"] < 0.003  # the authors' sampling error
    expected = {
        "e1_ca_U": 137,
        "e1_score_t": -1.34434,
        "e1_time_t": 3.08534,
        "e1_corr_r": 0.4462,
        "a2_score_slope_static_p": 0.487218,
        "a2_score_slope_procedural_p": 0.87044,
        "a2_score_condition_p": 0.278999,
    }
    assert {id: result.claims[id] for id in expected} == pytest.approx(expected, abs=1e-4)
    slopes = result.table("learning").query("model != 'both' and term == 'trial'")
    assert slopes["df"].tolist() == pytest.approx([188, 188, 208, 208], abs=0.05)
    assert all(id.startswith("e1_control_") for id in result.unclaimed)


def test_experiment_2(run, real):
    result = run("aid_transfer", real(EXPERIMENT_2, EXPERIMENT_2_MEASURES))
    assert not result.unclaimed
    assert result.table("measures").iloc[:, 1:].to_numpy().tolist() == [[1746, 1746, 0]] * 3
    assert result.table("sample")["people"].tolist() == [122, 2, 11, 109]
    assert result.table("tests")["U_val"].tolist() == [658, 659, 654, 741, 837.5, 994.5]
    expected = {
        "e2_roadtrip_fsq_control_mean": 35.0639,
        "e2_roadtrip_fsq_aid_mean": 63.8068,
        "e2_roadtrip_fsq_A": 1 - 741 / (54 * 55),
        "a4_mortgage_fsq_trial_p": 0.0774835,
        "a4_roadtrip_fsq_aid_p": 1.37725e-05,
        "a5_mortgage_score_aid_beta": 2.45402,
        "a5_mortgage_score_aid_p": 2.15402e-06,
        "a5_roadtrip_score_aid_p": 0.109139,
    }
    assert {id: result.claims[id] for id in expected} == pytest.approx(expected, 1e-3)
    assert result.table("lost_trials").to_numpy().tolist() == [["control", 2, 6, 54]]
    assert result.table("follow_up")["U_val"].iloc[:2].tolist() == [3208, 3203]
    deviations = result.table("deviations").round(1)
    assert deviations["from_clicks"].tolist() == [17.7, 32.4, 21.2, 28.7, 60.6]
    assert deviations["from_stored_levels"].tolist() == [21.1, 35, 12.5, 31.4, 57.1]


def test_one_cell_of_experiment_2_decides_who_is_tested_and_how(run, real):
    files = real(EXPERIMENT_2, EXPERIMENT_2_MEASURES)
    edits = {'alternative = "less"': 'alternative = "two-sided"', '# "older than': '"older than'}
    result = run("aid_transfer", files, edits, repeats=2)

    everyone = experiment_files.read_experiment_2(files[EXPERIMENT_2])
    young = everyone.people.query("finished and age <= 40")
    trials = everyone.trials[everyone.trials["participant"].isin(young.index)]
    means = trials.query("task == 'roadtrip'").groupby(["condition", "participant"])["score"].mean()
    u, p = stats.mannwhitneyu(means["control"], means["aid"])
    sizes = young["condition"].value_counts()
    assert result.claims["e2_roadtrip_score_U"] == u
    assert result.claims["e2_roadtrip_score_p"] == pytest.approx(p, 1e-5)
    assert result.claims["e2_roadtrip_score_A"] == pytest.approx(1 - u / sizes.prod(), 1e-5)
    assert result.claims["e2_aid_age_max"] <= 40
    for name in ("tests", "tests_like_with_like", "cheapest_plan"):
        assert set(result.table(name)["alternative"]) == {"two-sided"}
        assert result.table(name)["n_aid"].max() <= sizes["aid"]
    for name in ("learning", "learning_as_played"):
        assert result.table(name)["n"].str.endswith(f"of {len(young)} people").all()
    assert result.table("lost_trials")["lost"].sum() == sizes["control"]
    assert set(result.variables["gains"].index) < set(young.index)
    assert not result.variables["with_dropouts"].people["age"].gt(40).any()
    assert f"among {len(young)} people" in result.record["findings"][0]


def test_a_model_that_cannot_be_fitted_costs_only_its_own_numbers(run, real, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpboost", None)
    result = run("aid_transfer", real(EXPERIMENT_2, EXPERIMENT_2_MEASURES))
    assert {id.rsplit("_", 2)[0] for id in result.unclaimed} == {"a5_mortgage_score"}
    assert all("GPBoost" in note for note in result.unclaimed.values())
    assert result.conclusion("better_decisions")["verdict"] == "holds"


def test_the_preliminary_study_and_the_pilot(run, real):
    result = run("planning_tutor", real(tutor_files.PRELIMINARY_TOTALS, tutor_files.PILOT_TRIALS))
    assert result.table("preliminary_omnibus")["F"][0] == pytest.approx(7.495, abs=1e-3)
    assert result.table("preliminary_contrasts")["T"][:3].round(3).tolist() == [
        -1.457,
        -3.835,
        -2.366,
    ]
    assert result.table("pilot_sample")["people"].iloc[-2:].tolist() == [8, 37]
    assert result.table("pilot_clicks")["chi2"][0] == pytest.approx(79.8, abs=0.05)


def test_the_real_psiturk_sample(manifest):
    pilot = tutor_files.pilot_trials(manifest)
    assert (len(pilot.people), len(pilot.trials)) == (45, 675)
    for trial in pilot.trials.itertuples():
        assert trial.score == sum(trial.values[node] for node in trial.choice) - len(trial.clicks)


def test_no_kept_description_breaks_a_rule(run, real):
    files = real(description_files.BENCHMARKS_FILE, *description_files.BIAS_STUDY_FILES)
    result = run("description_studies", files, repeats=2)
    assert result.table("kept")[["people", "reports"]].to_numpy().tolist() == [[43, 86], [47, 94]]
    assert result.table("accuracy")["total_variation"][0] == pytest.approx(0.372, abs=5e-4)
