"""The notebooks on synthetic stand-ins for the files that we have not seen, with planted ids."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from thumbrule.papers.becker import experiment_files
from thumbrule.papers.mehta import tutor_files
from thumbrule.studies.own import analyse_study
from thumbrule.studies.published import anova_models
from thumbrule.studies.trials import write_trials


def risky_trial(rng, number, cost, condition):
    clicks = rng.choice(32, rng.integers(8), replace=False).tolist()
    return {
        "trial_id": f"test_{number}",
        "payoff_matrix": rng.integers(-100, 100, (4, 7)).tolist(),
        "probabilities": [0.9, 0.1, 0.0, 0.0],
        "clicks": clicks,
        "choice_index": 3,
        "click_cost": cost * len(clicks),
        "net_payoff": int(rng.normal(10 + 5 * condition, 20)),
    }


def test_the_risky_choice_experiment(run, tmp_path, write_export, secrets):
    rng, files, kept = np.random.default_rng(0), {}, []
    for cost, names in tutor_files.RISKY_RUNS.items():
        people = []
        for number in range(24):
            condition = number % 3
            trials = [risky_trial(rng, n, cost, condition) for n in range(11)]
            answers = {"age": str(20 + number), "gender": secrets[2] if number else "Female"}
            survey = {"trial_type": "survey-html-form", "responses": json.dumps(answers)}
            people.append((condition, [{"trial_id": "practice_1"}, *trials, survey], {}))
            kept += [(condition, cost, number, trial) for trial in trials[:10]]
        people += [
            (0, [], {}),
            (1, trials, {"hitid": "other"}),
            (2, trials, {"workerid": "unlisted"}),
        ]
        export, hits, workers = (tmp_path / Path(name).name for name in names)
        listed = pd.read_csv(write_export(export, people))["workerid"].iloc[:-1]
        listed.to_frame("AmazonIdentifier").assign(AmountPaid="1.00").to_csv(workers)
        hits.write_text("H0\nH1\n")
        files |= dict(zip(names, (export, hits, workers)))
    result = run("risky_tutor", files, repeats=2)

    claims = result.claims
    assert not result.unclaimed
    who = ("rp01", "rp02", "rp05", "rp06", "rp07", "rp08", "rp09", "rp10", "rp12", "rp24", "rp30")
    assert [claims[id] for id in who] == pytest.approx([50, 25, 20, 43, 2, 1, 1.5, 10, 4, 474, 316])
    clicks = [[sum(c < 4 for c in t["clicks"]) for g, *_, t in kept if g == n] for n in (1, 2)]
    assert claims["rp15"] == stats.mannwhitneyu(*clicks).statistic
    means = np.reshape([t["net_payoff"] for g, *_, t in kept if g == 2], (-1, 10)).mean(axis=1)
    assert (claims["rp17"], claims["rp18"]) == pytest.approx((means.mean(), means.std() / 4), 1e-5)
    expected = [
        0.9 * t["payoff_matrix"][0][3] + 0.1 * t["payoff_matrix"][1][3] - t["click_cost"]
        for g, *_, t in kept
        if g == 0
    ]
    groups = result.table("groups").set_index(["measure", "condition"])
    assert groups.loc[("expected_score", "control"), "mean"] == pytest.approx(np.mean(expected))
    assert "on people" in result.record["findings"][0]
    assert result.conclusion("risky_tutor")["evidence"].startswith("On people")
    models = anova_models(result.variables["analysis"], "score").loc["trials", "value"]
    terms = {
        "rp23": ("all groups", "robust"),
        "rp29": ("last two", "robust"),
        "rp35": ("all groups", "non_robust x cost"),
    }
    for id, term in terms.items():
        assert claims[id] == pytest.approx(models[term], 1e-5)


def test_the_preliminary_trials(run, tmp_path, write_export, real):
    rng = np.random.default_rng(0)

    def trial(thorough):
        return {
            "block": "test_main",
            "stateRewards": ["", 48, -2, 4, 24, -1, -8, -8, 2, -48],
            "score": rng.normal(),
            "path": [0, 1, 4, 8],
            "queries": {"click": {"state": {"target": [1, 4, 9] if thorough else [1, 2]}}},
        }

    people = [(n % 3, [trial(t < 2 + n % 3 + n % 2) for t in range(10)], {}) for n in range(12)]
    strays = [(0, [trial(True)] * 10, {"hitid": tutor_files.PILOT_HIT})]
    strays += [(0, [trial(True)] * 10, {"hitid": tutor_files.PRELIMINARY_HIT, "mode": "sandbox"})]
    people = [(*person[:2], {"hitid": tutor_files.PRELIMINARY_HIT}) for person in people]
    export = write_export(tmp_path / "export.csv", people + strays)
    files = real(tutor_files.PRELIMINARY_TOTALS, tutor_files.PILOT_TRIALS)
    claims = run(
        "planning_tutor", files | {tutor_files.PRELIMINARY_TRIALS: export}, repeats=2
    ).claims
    chi_square = stats.chi2_contingency([[10, 30], [14, 26], [18, 22]])
    assert list(claims.values()) == pytest.approx(
        [45, 35, 25, chi_square[0], 2, chi_square[1]], 1e-5
    )


def test_the_control_group(run, tmp_path, real, secrets):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"pair_agreement": rng.random(90) / 4, "mean_rew_exp": rng.normal(4, 2, 90)}
    )
    rows["condition_type"] = ["control", "control", "flowchart"] * 30
    rows.assign(WorkerId=secrets[0], log=f'{secrets[2]},\n"{secrets[1]}"').to_csv(
        tmp_path / "df.csv"
    )
    files = real(experiment_files.EXPERIMENT_1) | {
        experiment_files.EXPERIMENT_1_CONTROL: tmp_path / "df.csv"
    }
    result = run("aid_formats", files, repeats=2)
    claims = result.claims
    assert not result.unclaimed
    assert result.conclusion("either_aid")["verdict"] != "can't be checked"
    control = rows[rows["condition_type"] == "control"]
    assert claims["e1_control_score_mean"] == pytest.approx(control["mean_rew_exp"].mean(), 1e-5)
    assert (claims["e1_control_score_static_df"], claims["e1_control_ca_static_U"]) == (79, 0)


def test_a_study_of_ones_own(run, tmp_path, make_trials, secrets):
    folder = tmp_path / "data" / "own" / "trials"
    folder.mkdir(parents=True)
    for name, rows in make_trials({"=1+1": 20, "<b>$x$": 28}, people=6).groupby("participant"):
        path = folder / f"{name}.csv"
        write_trials(path, rows)
        pd.read_csv(path).assign(ip=secrets[1], feedback=secrets[2]).to_csv(path)
    result = run("own_study", {}, repeats=2)
    assert len(result.record["figures"]) == 5
    assert result.table("contrasts")[["group", "n"]].to_numpy().tolist() == [
        ["'=1+1", "6 + 6 people"]
    ]


def test_the_own_study_notebook_and_analyse_study_agree(run, tmp_path, make_trials):
    trials = make_trials({"practice": 20, "non_robust": 21, "robust": 28}, people=6)
    trials["clicks"] = [() if row < 6 else clicks for row, clicks in trials["clicks"].items()]
    folder = tmp_path / "data" / "own" / "trials"
    folder.mkdir(parents=True)
    write_trials(folder / "trials.csv", trials)
    result, tables = run("own_study", {}), analyse_study(folder)["task"].tables
    assert set(result.record["tables"]) - {"power"} == set(tables) >= {"idle_exclusion", "learning"}
    for name, table in tables.items():
        shown = result.table(name).select_dtypes("number").dropna(axis="columns", how="all")
        np.testing.assert_allclose(shown, table[shown.columns].astype(float))


@pytest.mark.parametrize(
    "name",
    ["aid_formats", "aid_transfer", "description_studies", "planning_tutor", "risky_tutor"],
)
def test_without_data_a_notebook_concludes_nothing_and_says_why(run, name):
    result = run(name, {})
    assert not result.claims
    assert not result.record["findings"]
    assert all("not fetched" in note for note in result.unclaimed.values())
