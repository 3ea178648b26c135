"""Saving never destroys another file, and what release 0.1.0 stored still opens whole."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thumbrule
from thumbrule.errors import InputError
from thumbrule.files import unguarded, write_table
from thumbrule.learners.methods import RISKY
from thumbrule.storage import Stored, check_destination, read_strategy, write_strategy
from thumbrule.studies.descriptions import read_reports
from thumbrule.studies.trials import read_trials

OLD = Path(__file__).parent / "first_release"
EXPECTED = json.loads((OLD / "expected.json").read_text())


@pytest.fixture(scope="module")
def strategy():
    return thumbrule.load_strategy(OLD / "planning_exact.safetensors")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_strategy_of_the_first_release_clicks_and_scores_as_it_did(name):
    expected, strategy = EXPECTED[name], thumbrule.load_strategy(OLD / f"{name}.safetensors")
    assert (strategy.method, strategy.robust) == (expected["method"], expected["robust"])
    for seen, click in expected.get("clicks", []):
        assert strategy.next_click(seen) == click
    score = strategy.score(episodes=200) if "risky" in name else thumbrule.score(strategy)
    assert score.mean == pytest.approx(expected["score"], abs=1e-4)


def test_the_first_releases_problem_and_tables_open_whole(strategy):
    assert {f"risky_{method}" for method in RISKY} <= EXPECTED.keys()
    assert thumbrule.load(OLD / "problem.yaml") == strategy.problem
    first, second = read_trials(OLD / "trials.csv").trials.to_dict("records")
    assert (first["condition"], first["clicks"], first["score"]) == ("=übung", ("north",), 8.5)
    assert first["values"] == {"north": 9, "south": -1, "well": 0.5}
    assert (second["block"], second["clicks"], second["attentive"]) == ("practice", (), False)
    assert read_reports(OLD / "reports.csv").trials["report"].map(sum).tolist() == [50, 50]
    checkpoint = read_strategy(OLD / "checkpoint.safetensors")
    assert checkpoint.task == "checkpoint" and checkpoint.arrays


@pytest.mark.parametrize("name", ["problem.yaml", "trials.csv", "checkpoint.safetensors"])
def test_a_strategy_replaces_no_file_of_another_kind(strategy, tmp_path, name):
    path = Path(shutil.copy(OLD / name, tmp_path))
    with pytest.raises(InputError, match="is not a saved strategy"):
        strategy.save(path)
    assert path.read_bytes() == (OLD / name).read_bytes()


def test_a_strategy_replaces_a_strategy_under_any_name(strategy, tmp_path):
    path = shutil.copy(OLD / "risky_bmps.safetensors", tmp_path / "odd.yaml")
    strategy.save(path)
    assert thumbrule.load_strategy(path).method == "exact"


@pytest.mark.parametrize("path", [".", "absent/file", "x" * 300])
def test_a_bad_path_is_named(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"Cannot write {path}"):
        check_destination(path)


def test_no_flipped_bit_changes_what_is_read(tmp_path):
    path, stored = tmp_path / "file", Stored("risky", {"cost": 1.5}, {"w": np.arange(3.0)})
    write_strategy(path, stored)
    whole, refused = path.read_bytes(), 0
    for bit in range(8 * len(whole)):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        try:
            assert repr(read_strategy(path)) == repr(stored)
        except InputError:
            refused += 1
    assert refused > 7.9 * len(whole)


def test_a_damaged_file_without_a_checksum_is_refused():
    with pytest.raises(InputError, match="damaged"):
        thumbrule.load_strategy(OLD / "damaged.safetensors")


def test_excel_is_told_of_letters_beyond_ascii(tmp_path):
    for name, start in ("Übung", b"\xef\xbb\xbfname"), ("plain", b"name"):
        write_table(tmp_path / "t.csv", pd.DataFrame({"name": [name]}))
        assert (tmp_path / "t.csv").read_bytes().startswith(start)


@given(st.text("x;=+@'\" \t\n,", min_size=1, max_size=8))
def test_text_stays_text_whichever_separator_a_spreadsheet_takes(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    write_table(path, pd.DataFrame({"n": [1], "text": [text]}))
    for separator in ",;\t":
        with path.open(newline="") as file:
            rows = list(csv.reader(file, delimiter=separator))
        assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row)
        if separator == ",":
            assert unguarded(rows[1][1]) == text
