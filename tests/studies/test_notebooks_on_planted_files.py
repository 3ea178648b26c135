"""The notebooks on synthetic stand-ins for the files that we have not seen, with planted ids."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scipy import stats

from thumbrule.studies import becker_data, mehta_data
from thumbrule.studies.download import blob_id, sources, write_manifest
from thumbrule.studies.trials import write_trials
from thumbrule.workflow.layout import notebooks
from thumbrule.workflow.notebook import Notebook

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch, secrets):
    """Run a notebook with `files` as the downloads, and check all that it shows and writes."""

    def run_notebook(name, files):
        results = dict.fromkeys(source.name for source in sources())
        for source, path in files.items():
            (tmp_path / blob_id(path)).mkdir(exist_ok=True)
            results[source] = Path(shutil.copy(path, tmp_path / blob_id(path)))
        folder = tmp_path / "data" / "results"
        (folder / "participant_data").mkdir(parents=True)
        write_manifest(results, folder / "participant_data" / "manifest.json")
        shutil.copy(REPOSITORY / "params.yaml", tmp_path)
        (tmp_path / "dvc.yaml").write_text("stages: {participant_data: {frozen: true}}")
        folder = tmp_path / "data" / "scratch" / "default"
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
        InteractiveShell.instance()
        in_full = pd.option_context("display.max_columns", None, "display.max_colwidth", None)
        with in_full, capture_output() as shown:
            exec(Notebook(notebooks(REPOSITORY)[name]).code, {})
        InteractiveShell.clear_instance()
        everything = shown.stdout + shown.stderr + str([output.data for output in shown.outputs])
        assert "analysed" in everything
        everything += "".join(path.read_text("latin-1") for path in (folder / name).iterdir())
        for secret in secrets:
            assert secret.lower() not in everything.lower()
        record = json.loads((folder / name / "record.json").read_text())
        return {id: claim["value"] for id, claim in record["claims"].items()}, record

    return run_notebook


def published_ids(paper, prefix):
    with (REPOSITORY / "data" / "published" / f"{paper}.csv").open() as file:
        return {row["id"] for row in csv.DictReader(file) if row["id"].startswith(prefix)}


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
    for cost, names in mehta_data.RISKY_RUNS.items():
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
    claims, record = run("risky_tutor", files)

    assert set(claims) == published_ids("mehta2022", "rp")
    who = ("rp01", "rp02", "rp05", "rp06", "rp07", "rp08", "rp09", "rp10", "rp12", "rp24", "rp30")
    assert [claims[id] for id in who] == pytest.approx([50, 25, 20, 43, 2, 1, 1.5, 10, 4, 474, 316])
    clicks = [[sum(c < 4 for c in t["clicks"]) for g, *_, t in kept if g == n] for n in (1, 2)]
    assert claims["rp15"] == stats.mannwhitneyu(*clicks).statistic
    means = np.reshape([t["net_payoff"] for g, *_, t in kept if g == 2], (-1, 10)).mean(axis=1)
    assert (claims["rp17"], claims["rp18"]) == pytest.approx((means.mean(), means.std() / 4))
    expected = [
        0.9 * t["payoff_matrix"][0][3] + 0.1 * t["payoff_matrix"][1][3] - t["click_cost"]
        for g, *_, t in kept
        if g == 0
    ]
    groups = pd.read_csv(tmp_path / "data/results/risky_tutor/groups.csv", index_col=[0, 1])
    assert groups.loc[("expected_score", "control"), "mean"] == pytest.approx(np.mean(expected))
    assert "on people" in record["findings"][0]


def test_the_preliminary_trials(run, tmp_path, write_export):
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
    export = write_export(tmp_path / "export.csv", people)
    claims, _ = run("planning_tutor", {mehta_data.PRELIMINARY_TRIALS: export})
    chi_square = stats.chi2_contingency([[10, 30], [14, 26], [18, 22]])
    assert list(claims.values()) == pytest.approx([45, 35, 25, chi_square[0], 2, chi_square[1]])


def test_the_control_group(run, tmp_path, authors_data, secrets):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"pair_agreement": rng.random(90) / 4, "mean_rew_exp": rng.normal(4, 2, 90)}
    )
    rows["condition_type"] = ["control", "control", "flowchart"] * 30
    rows.assign(WorkerId=secrets[0], log=f'{secrets[2]},\n"{secrets[1]}"').to_csv(
        tmp_path / "df.csv"
    )
    files = {becker_data.EXPERIMENT_1: authors_data / becker_data.EXPERIMENT_1}
    claims, _ = run("aid_formats", files | {becker_data.EXPERIMENT_1_CONTROL: tmp_path / "df.csv"})
    assert set(claims) == published_ids("becker2022", ("e1", "a2"))
    control = rows[rows["condition_type"] == "control"]
    assert claims["e1_control_score_mean"] == pytest.approx(control["mean_rew_exp"].mean())
    assert (claims["e1_control_score_static_df"], claims["e1_control_ca_static_U"]) == (79, 0)


def test_a_study_of_ones_own(run, tmp_path, make_trials, secrets):
    folder = tmp_path / "data" / "own" / "trials"
    folder.mkdir(parents=True)
    for name, rows in make_trials({"=1+1": 20, "<b>$x$": 28}, people=6).groupby("participant"):
        path = folder / f"{name}.csv"
        write_trials(path, rows)
        pd.read_csv(path).assign(ip=secrets[1], feedback=secrets[2]).to_csv(path)
    _, record = run("own_study", {})
    assert len(record["figures"]) == 3
    contrasts = pd.read_csv(tmp_path / "data/results/own_study/contrasts.csv")
    assert contrasts[["group", "n"]].to_numpy().tolist() == [["'=1+1", "6 + 6 people"]]
