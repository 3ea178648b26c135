"""psiTurk exports with faults, in the layout of the authors' Flight Planning experiment."""

import json

import pandas as pd
import pytest

from thumbrule.errors import InputError
from thumbrule.papers.mehta.tutor_files import STATUSES, read_totals
from thumbrule.studies.mehta_data import read_flight_export


def screen(clicks=("4", "1")):
    return {
        "block": "test_main",
        "stateRewards": ["", 48, -2, 4, 24, -1, -8, -8, 2, -48],
        "score": 72,
        "path": ["0", "1", "4", "8"],
        "queries": {"click": {"state": {"target": clicks}}},
    }


@pytest.mark.parametrize("clicks", [[4, 1], [4.0, 1.0], "[4, 1]", '"[\\"4\\", \\"1\\"]"', "4,1"])
@pytest.mark.parametrize("wrap", [dict, json.dumps])
def test_clicks_read_alike_however_they_are_stored(tmp_path, write_export, clicks, wrap):
    plain = read_flight_export(write_export(tmp_path / "a.csv", [(2, [screen()], {})]))
    other = read_flight_export(
        write_export(tmp_path / "b.csv", [("2", [screen(clicks)], {})], wrap)
    )
    assert plain.trials["clicks"].tolist() == [("4", "1")]
    pd.testing.assert_frame_equal(plain.trials, other.trials)


def test_unusable_records_are_named_and_counted(tmp_path, write_export):
    changes = [{}, {"datastring": ""}, {"datastring": '{"data": [{"tri'}, {"status": 6}]
    changes += [{"mode": "debug"}, {}, {"datastring": "{}"}, {}, {}]
    path = write_export(tmp_path / "export.csv", [(0, [screen()], c) for c in changes])
    lines = path.read_text().splitlines()
    lines[6], lines[9] = lines[6][:-200], lines[9][:30]  # cut inside a quoted cell, and before it
    path.write_text("\n".join([*lines, lines[1]]))
    ledger = read_flight_export(path).ledger()
    assert ledger["where"][ledger["where"] != ""].to_dict() == {
        "left out: assignment listed twice": "lines 11",
        "left out: cut-off or damaged record": "lines 4, 7, 10",
        "left out: debugging run": "lines 6",
        "left out: empty record": "lines 3",
        "left out: not completed": "lines 5",
        "left out: record lacks a field that the analysis needs": "lines 8",
    }
    assert ledger["people"].iloc[[0, -1]].tolist() == [10, 2]


def test_status_3_is_completed_but_for_the_authors(tmp_path, write_export):
    path = write_export(tmp_path / "a.csv", [(0, [screen()], {"status": n}) for n in range(8)])
    assert len(read_flight_export(path).people) == 4
    assert len(read_flight_export(path, STATUSES).people) == 3


def test_a_file_with_nothing_usable_says_why(tmp_path, write_export):
    with pytest.raises(InputError, match="not completed: 1"):
        read_flight_export(write_export(tmp_path / "a.csv", [(0, [screen()], {"endhit": ""})]))
    (tmp_path / "b.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="no psiTurk export"):
        read_flight_export(tmp_path / "b.csv")


def test_upstreams_totals_lose_their_ids(tmp_path, secrets):
    path = tmp_path / "sum.csv"
    path.write_text(f",Unnamed: 0,id,,condition,score,norm_score\n0,0,{secrets[0]},,2,750,-3\n")
    expected = [{"condition": "robust", "score": 50, "participant": 1}]
    assert read_totals(path).to_dict("records") == expected
