from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.errors import TooLargeError
from thumbrule.papers.mehta.planning_methods import known_optimum
from thumbrule.planning.benchmarks import flight_planning, web_of_cash
from thumbrule.planning.exact.solver import ExactStrategy, optimum
from thumbrule.planning.scoring import exact_score

problems = st.builds(
    lambda problem, cost, limit: replace(problem, click_cost=cost, max_clicks=limit),
    st.builds(
        random_problem,
        seed=st.integers(0, 10**6),
        nodes=st.integers(3, 5),
        kinds=st.integers(1, 3),
        groups=st.integers(0, 2),
        merging=st.sampled_from([0, 0.5]),
        most_values=st.just(3),
    ),
    st.sampled_from([0.0, 0.1, 0.5, 2.0]),
    st.sampled_from([None, None, 0, 1, 2]),
)


@pytest.mark.parametrize(
    "name, value",
    [
        ("increasing", 39.965302),
        ("decreasing", 30.139557),
        ("constant", 8.879118),
        ("flight", 53.145833),
    ],
)
def test_reference_optima(name, value):
    assert optimum(thumbrule.load(name)) == pytest.approx(value, abs=1e-6)


def test_web_of_cash_optima():
    web = web_of_cash()
    values = {name: optimum(web.problem(name)) for name in web.descriptions}
    by_high_branches = [15.336969, 23.312797, 28.853371, 32.695813]
    assert values == pytest.approx({n: by_high_branches[n.count("H")] for n in values}, abs=1e-6)
    assert sum(p * values[n] for n, p in web.descriptions.items()) == pytest.approx(
        29.125205, abs=1e-6
    )


def test_optima_with_the_environment_known():
    assert known_optimum(flight_planning()) == pytest.approx(54, abs=1e-6)
    assert known_optimum(web_of_cash()) == pytest.approx(29.844808, abs=1e-6)


@pytest.mark.parametrize(
    "name, value", [("suppliers", 16.486111), ("careers", 26.941814), ("ferries", 5.498730)]
)
def test_sample_files(authors_data, name, value):
    path = authors_data.parent / "problems" / f"{name}.yaml"
    if not path.exists():
        pytest.skip("the sample files don't lie beside THUMBRULE_DATA")
    assert optimum(thumbrule.load(path)) == pytest.approx(value, abs=1e-6)


@given(problems)
def test_equals_brute_force_and_its_clicks_earn_that(problem):
    strategy, truth = ExactStrategy(problem), BruteForce(problem)
    assert strategy.value == pytest.approx(truth.value(truth.root), abs=1e-8)
    assert exact_score(strategy, problem) == pytest.approx(strategy.value, abs=1e-8)


@given(st.integers(0, 10**6), st.booleans())
def test_merging_mirror_images_changes_nothing(seed, doubtful):
    rng = np.random.default_rng(seed)
    laws = {kind: {"values": rng.choice(9, 2, replace=False) - 4} for kind in "xy"}
    file = {
        "click_cost": 0.1,
        "start": "s",
        "edges": {"s": ["a", "d"], "a": ["b", "c"], "d": ["e", "f"]},
        "distributions": {kind: {"values": law["values"].tolist()} for kind, law in laws.items()},
        "description": dict(zip("abcdef", "xyyxyy")),
    }
    if doubtful:
        confusion = {"x": {"x": 0.6, "y": 0.4}, "y": {"x": 0.2, "y": 0.8}}
        file["bias"] = {"groups": [["b", "c"], ["e", "f"]], "confusion": confusion}
    truth = BruteForce(thumbrule.load(file))
    assert optimum(truth.problem) == pytest.approx(truth.value(truth.root), abs=1e-8)


@given(problems)
def test_trusting_strategy_is_optimal_after_values_it_thought_impossible(problem):
    strategy, told = ExactStrategy(problem, robust=False), BruteForce(problem.as_described())
    for value in (7.25, -60.0):
        state = np.array([[value] + [np.nan] * (len(problem.nodes) - 1)])
        assert strategy.values(state)[0] == pytest.approx(
            told.value((value, *told.root[1:])), abs=1e-8
        )


def test_ties_go_to_stopping_and_then_to_the_first_node():
    file = {
        "start": "s",
        "edges": {"s": ["b", "a"]},
        "distributions": {"coin": {"values": [-4, 4]}},
        "description": {"a": "coin", "b": "coin"},
    }
    assert thumbrule.discover(thumbrule.load(file)).next_click({}) == "a"
    break_even = thumbrule.discover(thumbrule.load(file | {"click_cost": 2}))
    assert break_even.next_click({}) is None
    assert break_even.route({}) == ["a"]


def test_large_problems_are_refused():
    with pytest.raises(TooLargeError, match="best"):
        thumbrule.discover(random_problem(0, 100), "exact")
