"""The default analysis of a study of one's own."""

import json
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

import thumbrule
from thumbrule.errors import InputError
from thumbrule.studies.comparisons import TWO_SIDED
from thumbrule.studies.own import analyse, analyse_study
from thumbrule.studies.sample import Sample
from thumbrule.studies.trials import write_trials
from thumbrule.studies.unequal import brunner_munzel, welch_james

FAULTS = Path(__file__).parent / "faults"
# Looking at `a` gains 5 for a cost of 1. Looking at `b` can never change the choice.
PROBLEM = {
    "start": "home",
    "edges": {"home": ["a", "b"]},
    "distributions": {"wild": {"values": [-10, 10]}, "calm": {"values": [-1, 1]}},
    "description": {"a": "wild", "b": "calm"},
}


def one_trial_each(**groups):
    rows = [(name, 1, score) for name, scores in groups.items() for score in scores]
    table = pd.DataFrame(rows, columns=["condition", "trial", "score"])
    return Sample.of(table.reset_index(names="participant"))


def test_the_defaults_equal_scipys_welch_and_brunner_munzel():
    rng = np.random.default_rng(0)
    groups = {"a": rng.normal(0, 3, 20), "b": rng.normal(1, 1, 45), "c": rng.normal(0, 2, 25)}
    tables = analyse(one_trial_each(**groups)).tables
    welch = stats.ttest_ind(groups["b"], groups["a"], equal_var=False)
    ranks = stats.brunnermunzel(groups["a"], groups["b"])
    expected = {
        ("contrasts", "score", "b", "a"): (welch.statistic, welch.pvalue),
        ("models", "score", "people", "all groups", "b"): (welch.statistic**2, welch.pvalue),
        ("rank_tests", "score", "a", "b"): (-ranks.statistic, ranks.pvalue),
        ("omnibus", "anova"): tuple(stats.f_oneway(*groups.values(), equal_var=False)),
    }
    for (table, *key), test in expected.items():
        row = dict(tables[table].iterrows())[tuple(key) if len(key) > 1 else key[0]]
        assert (row["value"], row["p"]) == pytest.approx(test)


def test_welch_james_on_all_cells_is_welchs_anova():
    groups = [[1, 2, 4, 3], [3, 5, 19], [0, 2, 2, 7, 1]]
    cells = pd.DataFrame([pd.Series(group).agg(["mean", "var", "count"]) for group in groups])
    expected = anova_oneway(groups)
    ours = welch_james(cells, np.array([[1, -1, 0], [1, 0, -1]]))
    assert ours == pytest.approx((expected.statistic, *expected.df, expected.pvalue))


def test_small_groups_are_permuted():
    assert brunner_munzel([10, 10, 10], [20, 20, 20, 21])["p_val"].item() == pytest.approx(2 / 35)
    assert brunner_munzel([1, 2, 3], range(10, 22))["p_val"].item() == 2 / 2**3
    values = np.array([1, 2, 6, 4, 3, 5, 7, 9, 8])
    with np.errstate(divide="ignore"):
        splits = [
            stats.brunnermunzel(values[list(i)], np.delete(values, i), distribution="normal")[0]
            for i in combinations(range(9), 4)
        ]
    expected = np.mean(np.array(splits) >= splits[0] - 1e-9)
    assert expected > stats.brunnermunzel(values[:4], values[4:], alternative="less").pvalue
    assert brunner_munzel(values[:4], values[4:], "less")["p_val"].item() == pytest.approx(expected)


def test_one_sided_tests_expect_more_points_and_less_regret():
    sample = one_trial_each(control=[12, 20, 17, 15], robust=[31, 25, 38, 30, 22])
    sample.trials["regret"] = 40 - sample.trials["score"]
    both, one = (
        analyse(sample, tests=TWO_SIDED._replace(one_sided=flag)).tables for flag in (False, True)
    )
    for table in "contrasts", "rank_tests":
        assert one[table]["p"].tolist() == pytest.approx((both[table]["p"] / 2).tolist())
    eta = both["omnibus"].loc["anova", "effect_size"]
    assert both["models"]["effect_size"].item() == pytest.approx(eta)


def test_a_contrast_is_an_apa_sentence():
    analysis = analyse(one_trial_each(control=[12, 20, 17], robust=[31, 25, 38]))
    assert analysis.sentences[0] == (
        "The score was higher in the robust group (M = 31.33, SD = 6.51, n = 3) than in the "
        "control group (M = 16.33, SD = 4.04, n = 3), t(3.3) = 3.39, p = .036, d = 2.77 "
        "(Welch's t test)."
    )


def test_with_complete_data_the_lines_estimate_what_the_mixed_model_does(make_trials):
    sample = Sample.of(make_trials({"control": 0, "aid": 2}))
    lines, mixed = (analyse(sample, as_published=flag).tables["learning"] for flag in (False, True))
    assert lines["effect_size"].to_dict() == pytest.approx(mixed["effect_size"][1:].to_dict())


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize(
    ("name", "reason"),
    [("ceiling", "ceiling"), ("everyone_succeeds", "ceiling"), ("no_residual", "noise")],
)
def test_a_model_that_cannot_be_fitted_is_left_out_with_its_reason(name, reason, as_published):
    analysis = analyse_study(FAULTS / f"{name}.csv", as_published=as_published)["task"]
    assert "learning" not in analysis.tables and "contrasts" in analysis.tables
    assert reason in analysis.sentences[-1]


def test_everyone_is_analysed_and_the_exclusion_is_shown_beside(make_trials, tmp_path):
    trials = make_trials({"none": 20, "action": 28})
    trials["clicks"] = [() if row < 12 else clicks for row, clicks in trials["clicks"].items()]
    write_trials(tmp_path / "t.csv", trials)
    tables = analyse_study(tmp_path, baseline="None")["task"].tables
    assert tables["contrasts"].loc[("score", "action", "none"), "n"] == "12 + 12 people"
    assert tables["idle_exclusion"]["n"].tolist() == ["12 + 12 people", "12 + 10 people"]
    assert "action vs none" in tables["learning"].index
    with pytest.raises(InputError, match="Did you mean 'none'"):
        analyse_study(tmp_path, baseline="non")


def test_agreement_and_regret_by_hand(tmp_path):
    problem = thumbrule.load(PROBLEM)
    played = [("a",), (), ("a", "b"), ("b",)]
    rows = pd.DataFrame({"participant": "p", "condition": "c", "trial": range(4), "score": 0})
    write_trials(tmp_path / "t.csv", rows.assign(clicks=played, values=[{"a": 10, "b": 1}] * 4))
    analysis = analyse_study(tmp_path, problem=problem, aid=thumbrule.discover(problem))["task"]
    # After b = 1, looking at `a` is worth 5.5 - 1 and stopping 1. So b at first is worth 4 - 1.
    assert analysis.trials["click_regrets"].tolist() == [(0, 0), (4,), (0, 1, 0), (1, 3.5)]
    assert analysis.trials["regret"].tolist() == [0, 4, 1, 4.5]
    assert analysis.trials["agreement"].tolist() == pytest.approx([1, 0, 2 / 3, 0])
    assert analysis.tables["click_regrets"].loc[(1, 2, 2), "node"] == "b"
    with pytest.raises(InputError, match="problem that people played"):
        analyse_study(tmp_path, problem="web")


@pytest.mark.parametrize(
    ("looks", "expected"),
    [
        ("aab", [1, 1, 0]),
        ("b-b", [0, 0, 0]),
        ("ab-", "several aids, and for some trials none"),
        ("aac", "no aid for this problem"),
    ],
)
def test_each_trial_is_judged_by_its_own_pages_aid(looks, expected, tmp_path):
    aids = [
        None if node == "-" else json.dumps({"thumbrule_aid": 1, "steps": [{"look": [node]}]})
        for node in looks
    ]
    rows = pd.DataFrame({"participant": [*"pqr"], "condition": "c", "trial": 1, "score": 0})
    rows = rows.assign(clicks=[("a",)] * 3, values=[{"a": 10, "b": 1}] * 3, study_aid=aids)
    write_trials(tmp_path / "t.csv", rows)
    run = partial(analyse_study, tmp_path, problem=thumbrule.load(PROBLEM))
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            run()
    else:
        assert run()["task"].trials["agreement"].tolist() == expected


def test_followers_of_the_aid_agree_fully_and_regret_is_what_others_lose(tmp_path):
    problem = thumbrule.load("increasing")
    best = thumbrule.discover(problem)
    aid, at_random = thumbrule.explain(best, effort=0.05), thumbrule.discover(problem, "random")
    for name, rule in ("aid", aid), ("control", at_random):
        table = thumbrule.simulate(rule, episodes=300, condition=name)
        write_trials(tmp_path / f"{name}.csv", table)
    (analysis,) = analyse_study(tmp_path, problem=problem, aid=aid).values()
    groups = analysis.tables["groups"]
    assert groups.loc[("agreement", "aid"), "mean"] == 1
    regret, lost = groups.loc["regret", "control"], best.value - thumbrule.score(at_random).mean
    assert regret["mean"] == pytest.approx(lost, abs=3 * regret["se"])
    assert analysis.sentences[0].startswith("Click agreement was higher in the aid group")


def test_past_the_exact_solver_regret_is_still_about_what_is_lost(tmp_path):
    problem = thumbrule.load(FAULTS.parents[1] / "problems" / "rare_loss_6x3.yaml")
    optimum, no_click = 1.444, -10  # a separate program brackets the first within 0.01
    best = thumbrule.discover(problem)
    assert best.method == "best"
    rules = {
        "best": best,
        "idle": lambda seen: None,
        "in_order": lambda seen: problem.nodes[len(seen)] if len(seen) < 7 else None,
    }
    for name, rule in rules.items():
        table = thumbrule.simulate(rule, problem, episodes=200, condition=name)
        write_trials(tmp_path / f"{name}.csv", table)
    (analysis,) = analyse_study(tmp_path, problem=problem, aid=best).values()
    regret = analysis.tables["groups"].loc["regret", "mean"]
    assert regret["best"] == 0
    assert regret["idle"] == pytest.approx(optimum - no_click, rel=0.02)
    lost = optimum - thumbrule.score(rules["in_order"], problem).mean
    assert regret["in_order"] == pytest.approx(lost, rel=0.1)
    assert analysis.tables["click_regrets"]["regret"].between(0, 11.6).all()
