"""The tests, against other libraries and closed forms."""

from functools import partial

import numpy as np
import pandas as pd
import pingouin
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from thumbrule.studies import inference, published
from thumbrule.studies.mixed import trial_model
from thumbrule.studies.own import analyse
from thumbrule.studies.sample import Sample, person_means

samples = st.lists(st.integers(-5, 5), min_size=3, max_size=15).filter(lambda x: len(set(x)) > 1)


def people(**groups):
    rows = [(name, value) for name, values in groups.items() for value in values]
    return pd.DataFrame(rows, columns=["condition", "score"]).reset_index(names="participant")


def mann_whitney(data, measure, first, second, alternative):
    test = partial(pingouin.mwu, alternative=alternative)
    return inference.pair_result(data, measure, first, second, test)


def t_test(data, measure, first, second, alternative):
    test = partial(pingouin.ttest, alternative=alternative, correction=False)
    return inference.pair_result(data, measure, first, second, test)


@given(samples, samples)
def test_u_counts_the_first_groups_wins_and_swapping_mirrors_it(x, y):
    data = people(a=x, b=y)
    forward = mann_whitney(data, "score", "a", "b", "less")
    backward = mann_whitney(data, "score", "b", "a", "greater")
    assert forward.value == sum((i > j) + (i == j) / 2 for i in x for j in y)
    assert (forward.statistic, forward.n) == ("U of a", f"{len(x)} + {len(y)} people")
    assert forward.p == pytest.approx(backward.p)
    assert forward.effect_size == pytest.approx(1 - backward.effect_size)


@given(samples, samples)
def test_swapping_groups_flips_only_the_sign_of_t_and_d(x, y):
    data = people(a=x, b=y)
    forward = t_test(data, "score", "a", "b", "two-sided")
    backward = t_test(data, "score", "b", "a", "two-sided")
    assert (forward.value, forward.effect_size, forward.p) == pytest.approx(
        (-backward.value, -backward.effect_size, backward.p)
    )
    assert forward.effect_size == pytest.approx(forward.value * np.sqrt(1 / len(x) + 1 / len(y)))


def test_a_missing_value_is_counted():
    result = t_test(people(a=[1, 2, np.nan], b=[3, 5]), "score", "a", "b", "less")
    assert result.n == "2 + 2 people (1 more lack the measure)"


def test_the_omnibus_tests_equal_scipys():
    groups = {"a": [1, 2, 4, 3], "b": [3, 5, 9], "c": [0, 2, 2, 7, 1]}
    table = analyse(Sample.of(people(**groups).assign(trial=1)), as_published=True).tables[
        "omnibus"
    ]
    expected = {
        "anova": stats.f_oneway(*groups.values()),
        "ranks": stats.kruskal(*groups.values()),
        "normality of b": stats.shapiro(groups["b"]),
    }
    for question, test in expected.items():
        assert table.loc[question, ["value", "p"]].tolist() == pytest.approx(list(test))


def test_chi_square_of_the_authors_counts():
    counts = {"control": (539, 1155), "non_robust": (508, 1230), "robust": (809, 1305)}
    data = people(**{name: np.arange(n) < hits for name, (hits, n) in counts.items()})
    result = published.chi_square(data, "score")
    assert (result.value, result.df) == pytest.approx((117.31, 2), abs=0.005)


def test_type_two_terms_equal_comparisons_of_nested_models(make_trials):
    data = make_trials({"control": 0, "non_robust": 1, "robust": 3}).iloc[7:-20]
    results = published.two_way_anova(data, "score", ["control", "non_robust", "robust"])
    n, r = data["condition"].eq("non_robust"), data["condition"].eq("robust")
    high = data["click_cost"].eq(2)

    def residual(*terms):
        x = np.column_stack([np.ones(len(data)), *terms])
        return np.linalg.lstsq(x, data["score"])[1][0]

    error = residual(n, r, high, n & high, r & high)
    main = residual(n, high, n & high) - residual(n, r, high, n & high)
    interaction = residual(n, r, high, n & high) - error
    assert results["robust"].df == len(data) - 6
    assert results["robust"].value == pytest.approx(main / error * (len(data) - 6))
    assert results["robust x cost"].value == pytest.approx(interaction / error * (len(data) - 6))


def test_a_balanced_mixed_model_equals_the_t_test_on_person_means(make_trials):
    trials = make_trials({"control": 0, "aid": 2})
    centred = trials.assign(trial=trials["trial"] - trials["trial"].mean())
    model = trial_model(centred, "score", ["control", "aid"])
    means = t_test(person_means(trials, ["score"]), "score", "aid", "control", "two-sided")
    term = model.loc["aid vs control"]
    assert (term.value, term.df, term.p) == pytest.approx((means.value, means.df, means.p), 1e-3)
    assert model.loc["trial", "df"] == pytest.approx(len(trials) - 24 - 2, 1e-3)


def test_the_logistic_model_equals_a_direct_laplace_fit(make_trials):
    trials = make_trials({"control": 0, "aid": 3}, people=20)
    trials["score"] = (trials["score"] > 0).astype(float)
    aid, person = trials["condition"].eq("aid"), pd.factorize(trials["participant"])[0]
    x = np.column_stack([np.ones(len(trials)), trials["trial"], aid, aid * trials["trial"]])
    y = trials["score"].to_numpy()

    def deviance(point):
        fixed, sd, u = x @ point[:-1], point[-1], np.zeros(40)
        for _ in range(30):
            p = special.expit(fixed + sd * u[person])
            curvature = 1 + sd**2 * np.bincount(person, p * (1 - p))
            u += (sd * np.bincount(person, y - p) - u) / curvature
        return -stats.bernoulli.logpmf(y, p).sum() + (u @ u + np.log(curvature).sum()) / 2

    expected = optimize.minimize(deviance, [0, 0, 0, 0, 1]).x[:-1]
    model = trial_model(trials, "score", ["control", "aid"])
    assert model["effect_size"].tolist() == pytest.approx(expected, abs=1e-3)


def test_row_order_changes_no_table(make_trials):
    trials = make_trials({"practice": 20, "non_robust": 21, "robust": 28})
    first = analyse(Sample.of(trials)).tables
    second = analyse(Sample.of(trials.sample(frac=1, random_state=1))).tables
    assert {"omnibus", "contrasts", "rank_tests", "models", "clicks"} <= set(first)
    for name, table in first.items():
        pd.testing.assert_frame_equal(table, second[name], check_exact=True)
        if "test" in table:
            assert table[["n", "sides", "statistic", "p", "effect_size"]].notna().all(axis=None)
