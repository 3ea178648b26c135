import pandas as pd
import pytest

from thumbrule.papers.conclusions import CONCLUSIONS, conclusions_table
from thumbrule.report.claims import NoCell
from thumbrule.report.docs import filled


def judged(tables):
    def table(stage, name):
        if (stage, name) not in tables:
            raise NoCell("Not fetched.")
        return tables[stage, name]

    return conclusions_table(table, ["e2_mortgage_score_U", "fs01"]).set_index("id")


def test_without_data_nothing_can_be_checked():
    table = judged({})
    assert len(table) == len(CONCLUSIONS)
    assert set(zip(table["verdict"], table["evidence"])) == {("can't be checked", "Not fetched.")}
    assert table["claims"]["better_decisions"] == "e2_mortgage_score_U"


@pytest.mark.parametrize(
    "p, a, expected",
    [
        ([0.001, 0.01], [0.8, 0.7], "holds"),
        ([0.001, 0.2], [0.8, 0.55], "holds in part"),
        ([0.001, 0.01], [0.2, 0.3], "does not hold"),  # significant, but the wrong way round
    ],
)
def test_contrary_people_flip_a_verdict(p, a, expected):
    tests = pd.DataFrame({"measure": "score", "p_val": p, "A": a, "n_control": 5, "n_aid": 5})
    assert judged({("aid_transfer", "tests"): tests})["verdict"]["better_decisions"] == expected


@pytest.mark.parametrize(
    "gains, expected",
    [((2, 2, 2), "holds"), ((2, 2, 0.1), "holds in part"), ((-2, -2, -2), "does not hold")],
)
def test_contrary_scores_flip_a_verdict(gains, expected):
    scores = pd.DataFrame(
        {"task": task, "method": method, "robust": robust, "score": score}
        for task in ("flight", "web")
        for method, gain in zip(["bmps", "paper_drqn", "paper_meta_rl"], gains)
        for robust, score in [(False, 30), (True, 30 + gain)]
    ).assign(condition="all", se=0.1)
    ours = scores.query("method == 'bmps'").assign(method="drqn", score=30)  # must not count
    tables = {
        ("planning_scores", "scores"): scores.query("method == 'bmps'"),
        ("neural_scores", "scores"): pd.concat([scores.query("method != 'bmps'"), ours]),
        ("neural_scores", "paper_run"): pd.DataFrame({"changed": [True]}),
    }
    row = judged(tables).loc["robust_planning"]
    assert row["verdict"] == expected
    assert "on one seed and earlier code" in row["evidence"]


def test_only_a_generated_block_is_rewritten():
    page = "Before\n<!-- generated: tally -->\nold\n<!-- end -->\nAfter\n"
    assert filled(page, {"tally": "new\n"}) == page.replace("old\n", "\nnew\n\n")


@pytest.mark.parametrize(
    ("coded", "printed", "verdict"),
    [(1, 1, "does not hold"), (10, 1, "holds in part"), (6, 6, "holds")],
)
def test_one_lucky_seed_does_not_confirm_the_formula(coded, printed, verdict):
    runs = pd.DataFrame(
        {"seed": seed, "rule": rule, "totals": totals, "equation_3": seed < hits, "share": 0.99}
        for seed in range(10)
        for rule, totals, hits in (("printed", True, printed), ("code", False, coded))
    )
    assert judged({("aid_derivation", "derivations"): runs})["verdict"]["equation_3"] == verdict
