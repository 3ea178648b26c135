import argparse
import json
import re

import pytest

from thumbrule.cli.tutor import add_arguments, run
from thumbrule.errors import InputError
from thumbrule.studies.tables import FORMAT


@pytest.fixture
def tutor(tmp_path, monkeypatch):
    """Run the command, and give the study in the page that it wrote."""
    monkeypatch.chdir(tmp_path)
    parser = argparse.ArgumentParser()
    add_arguments(parser)

    def make_page(line):
        result = run(parser.parse_args(line.split()))
        page = (tmp_path / result["page"]).read_text(encoding="utf-8")
        return json.loads(re.search(r"const study = (.*);", page)[1])

    return make_page


def test_options_shape_the_study_and_a_seed_repeats_it(tutor):
    line = "mortgage --conditions No-help,robust --test-rounds 2 --training-rounds 3 --closing Bye"
    study = tutor(line)
    kinds = {
        name: [screen["kind"] for screen in script] for name, script in study["scripts"].items()
    }
    assert {name: (k.count("demonstration"), k.count("trial")) for name, k in kinds.items()} == {
        "no_help": (0, 4),
        "robust": (3, 4),
    }
    assert (study["showsCosts"], study["format"]) == (True, FORMAT)
    assert study["scripts"]["robust"][-1]["closing"] == "Bye"
    assert tutor(line) == study != tutor(f"{line} --seed 1")


def test_reports_become_the_risky_tutors_descriptions(tutor, tmp_path, capsys):
    (tmp_path / "reports.csv").write_text(
        "participant,stock,report\n"
        "a,1,0 0 2 8 15 15 8 2 0 0\na,2,1 0 2 8 15 15 8 1 0 0\nb,1,5 5 5 5 5 5 5 5 5 5\n"
    )
    study = tutor("risky --reports reports.csv --click-cost 2 --method random --conditions robust")
    assert [benchmark["counts"][0] for benchmark in study["benchmarks"]] == [0, 1]
    assert study["clickCost"] == 2
    assert len({tuple(law) for law in study["benchmarks"][0]["truths"]}) > 100
    said = capsys.readouterr().err
    assert "Left out: reports.csv, line 4: a report only rises or only falls." in said
    assert "lack true_shares, first reports.csv, line 2" in said


def test_a_count_that_is_not_whole_is_traced_to_its_file(tutor, tmp_path):
    (tmp_path / "odd.csv").write_text("participant,stock,report\na,1,0 0 2.5 8 15 15 8 2 0 0\n")
    with pytest.raises(InputError, match=r"odd\.csv, line 2"):
        tutor("risky --reports odd.csv")


def test_a_study_file_and_an_edited_aid_shape_the_page(tutor, tmp_path):
    (tmp_path / "aid.yaml").write_text("{thumbrule_aid: 1, steps: [look: B middle years]}")
    (tmp_path / "study.yaml").write_text("consent: May we?\nconditions: no help, Instructions")
    study = tutor("mortgage --study study.yaml --aid aid.yaml")
    assert list(study["scripts"]) == ["no_help", "instructions"]
    assert study["aid"]["steps"][0] == "Check B middle years."
    assert study["online"]["consent"] == ["May we?"]
    with pytest.raises(InputError, match="Keep one"):
        tutor("mortgage --study study.yaml --conditions robust")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("datapipe: abc", "datapipe: An experiment id is 12"),
        ("completion: {finished: 'javascript:alert(1)'}", "completion.finished: Paste"),
        ("completion: {finished: C1A2B3}", "starts with https"),
        ("conditions: [robst]", "Did you mean 'robust'"),
        ("bonsu: 1", "Did you mean 'bonus'"),
        ("bonus: {per_point: -1}", "can't be negative"),
        ("bonus: {per_point: 0.01}\nconditions: no_help", "pays next to nobody"),
    ],
)
def test_a_slip_in_a_study_file_is_named(tutor, tmp_path, lines, message):
    (tmp_path / "study.yaml").write_text(f"consent: May we?\n{lines}")
    with pytest.raises(InputError, match=message):
        tutor("mortgage --study study.yaml")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("increasing --conditions robst", "Did you mean 'robust'"),
        ("increasing --test-rounds 0", "1 or more"),
        ("increasing --test-rounds 100000", "at most 200"),
        ("increasing --click-cost 2", "--click-cost does not apply"),
        ("increasing -o nowhere/page.html", "a folder that exists"),
        ("increasing -o problem.yaml", "not a tutor page"),
        ("descriptions --test-rounds 3", "does not apply"),
        ("risky --counts 1,2,3", "10 counts"),
        ("risky --counts 0,0,2,8,15,15,8,2,0,-1", "negative"),
        ("risky --counts 0,0,2,8,15,15,8,2,0,0 --conditions flowchart", "planning problems"),
        ("risky --counts 0,0,2,8,15,15,8,2,0,0 --method bmsp", "Did you mean 'bmps'"),
        ("increasing --study study.yaml", "no such study file"),
        ("increasing --aid problem.yaml", "not an aid"),
        ("increasing --conditions robust,robust", "listed twice"),
        ("risky --aid problem.yaml", "--aid does not apply"),
        ("risky", "could not be fetched"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tutor, tmp_path, monkeypatch, line, message):
    monkeypatch.setenv("THUMBRULE_DATA", str(tmp_path))
    (tmp_path / "problem.yaml").write_text("mine")
    with pytest.raises(InputError, match=message):
        tutor(line)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
