from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from thumbrule.errors import InputError
from thumbrule.files import write_table
from thumbrule.papers.mehta.episode_tests import Moments, compare_returns
from thumbrule.report.claims import claims_table, read_published, verdict
from thumbrule.report.page import render_report
from thumbrule.workflow.layout import notebooks


@pytest.mark.parametrize(
    "paper, ours, se, expected",
    [
        ("35.9", 35.8649, None, "match"),
        ("838", 837.5, None, "match"),
        ("35.6", 35.6545, None, "last digit"),
        ("0.00", -0.0089, None, "differs"),
        ("0.02", 0.031, None, "differs"),
        ("0.013", 0.0139, None, "last digit"),
        (".075", 0.0775, None, "differs"),
        ("53.25", 53.146, 0.2, "within noise"),
        ("53.25", 52.5, 0.2, "differs"),
        ("< .001", 0.0009, None, "match"),
        ("<.001", 0.001, None, "differs"),
        ("<=.01", 0.01, None, "match"),
        ("> 0.98", 0.975, 0.01, "within noise"),
        ("about 85", 80, None, "match"),
        ("-0.8 to -0.3", [-0.8, -0.4], None, "differs"),
        ("1", 0, None, "differs"),
        ("0 to 1", [0, 1], None, "match"),
        ("1", float("nan"), 1, "differs"),
    ],
)
def test_verdicts(paper, ours, se, expected):
    assert verdict(paper, ours, se) == expected


PUBLISHED = pd.DataFrame(
    {"id": ["a1", "a2", "b1"], "section": "1", "quantity": "q", "paper": "1.0", "source": "s"}
)


def record(values, unchecked=(), findings=()):
    claims = {
        id: {"value": v, "se": None, "note": "", "different_method": False}
        for id, v in values.items()
    }
    why = {pattern: {"verdict": "never published", "note": "why"} for pattern in unchecked}
    return {"claims": claims, "unchecked": why, "figures": {}, "findings": findings}


def test_a_value_outranks_a_reason_and_no_row_is_left_out():
    table = claims_table(PUBLISHED, {"01": record({"a1": 1.0}), "02": record({}, ["a*"])})
    assert table["verdict"].tolist() == ["match", "never published", "not checked"]


@pytest.fixture
def look_up(tmp_path):
    """The outcome of one published row that points into a small table."""
    rows = {
        "task": ["web", "web", "flight"],
        "robust": [True, False, True],
        "share": [0.5, 0.25, None],
    }
    rows |= {
        "error": [0.01, 0.02, 0],
        "note": ["Computed.", "", ""],
        "different_method": [False, True, False],
    }
    write_table(tmp_path / "means.csv", pd.DataFrame(rows))

    def outcome(recorded=None, **changes):
        row = {"paper": "50", "stage": "some_stage", "table": "means", "column": "share"}
        row |= {"row": "task=web; robust=True", "scale": "100"} | changes
        records = {"07_some_stage": record({}) | {"folder": tmp_path} | (recorded or {})}
        return claims_table(PUBLISHED[:1].assign(**row), records).iloc[0]

    return outcome


@pytest.mark.parametrize(
    "changes, ours, expected, note",
    [
        ({"note": "Fixed."}, "50", "match", "Fixed. Computed."),
        ({"paper": "52.5", "se": "error"}, "50", "within noise", "Computed."),
        ({"paper": "53.5", "se": "error"}, "50", "differs", "Computed."),
        ({"paper": "1 to 50", "column": "error to share"}, "1 to 50", "match", "Computed."),
        ({"row": "robust=False"}, "25", "different method", ""),
        ({"row": "task=flight"}, "", "not computable", "do not record"),
        ({"row": "task=web"}, "", "not checked", "2 rows with 'task=web'"),
        ({"row": "tsak=web"}, "", "not checked", "no column 'tsak'"),
        ({"column": "task"}, "", "not checked", "holds text"),
        ({"table": "other"}, "", "not checked", "no table 'other'"),
        ({"stage": "deleted"}, "", "not checked", "No notebook computes it."),
        ({"unchecked": "never published", "note": "Lost."}, "", "never published", "Lost."),
    ],
)
def test_a_published_row_names_its_cell(look_up, changes, ours, expected, note):
    found = look_up(**changes)
    assert (found["ours"], found["verdict"]) == (ours, expected)
    assert note in found["note"]


def test_a_missing_table_is_explained_and_a_claim_overrules_a_cell(look_up):
    assert look_up({"ended": "No data."}, table="other")["note"] == "No data."
    assert look_up({"ended": "No data."})["verdict"] == "match"
    assert look_up(record({}, ["other"]), table="other")["note"] == "why"
    assert look_up(record({"a1": 7.0}))["ours"] == "7"


def test_every_published_number_names_a_stage_and_a_cell_or_a_reason():
    root = Path(__file__).parents[2]
    published = read_published(root / "data" / "published")
    assert set(published["stage"]) <= set(notebooks(root))
    assert ((published["column"] != "") != (published["unchecked"] != "")).all()


def test_a_misspelt_id_is_named():
    with pytest.raises(InputError, match="'a11'"):
        claims_table(PUBLISHED, {"01": record({"a11": 1.0})})


def test_text_stays_text_in_the_report_and_in_a_spreadsheet(tmp_path):
    records = {"01": record({"a1": 1.0}, findings=["<script>alert(1)</script>"]) | {"own": False}}
    page = render_report("default", claims_table(PUBLISHED, records), pd.DataFrame(), records)
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    write_table(
        tmp_path / "t.csv", pd.DataFrame({"=name": ["=1+1", "-2+3", "-34.78"], "x": [-1, 0, 1]})
    )
    assert (tmp_path / "t.csv").read_text() == "'=name,x\n'=1+1,-1\n'-2+3,0\n-34.78,1\n"


def test_a_report_without_claims_speaks_of_no_paper(tmp_path):
    own = {"own": True, "folder": tmp_path, "tables": [], "ended": None}
    page = render_report("default", None, pd.DataFrame(), {"01": record({}, (), ["Mine."]) | own})
    assert "Mine." in page
    assert "paper" not in page.lower()


def test_comparison_equals_scipy():
    a, b = np.random.default_rng(0).normal([[0], [0.3]], 1, (2, 200))
    result, expected = compare_returns(Moments.of(a), Moments.of(b))["value"], stats.ttest_ind(a, b)
    assert (result["t"], result["df"], result["p"]) == pytest.approx(
        (expected.statistic, 398, expected.pvalue)
    )
    assert result["d"] == pytest.approx(abs(expected.statistic) * (2 / 200) ** 0.5)
