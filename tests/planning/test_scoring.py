from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.errors import InputError
from thumbrule.planning.benchmarks import flight_planning, web_of_cash
from thumbrule.planning.distinct import RowIndex
from thumbrule.planning.io.saving import problem_from_json, problem_to_json
from thumbrule.planning.scoring import exact_score, simulated_score
from thumbrule.planning.simulation import simulate
from thumbrule.planning.strategies import RandomStrategy
from thumbrule.planning.sweep import with_doubt


@given(st.integers(0, 10**6), st.sampled_from(["exact", "random"]), st.booleans())
def test_exact_score_equals_following_the_public_methods(seed, method, robust):
    problem = replace(random_problem(seed, 4, 2, groups=1, most_values=2), max_clicks=3)
    strategy = thumbrule.discover(problem, method, robust)
    expected = BruteForce(problem).follow(strategy.permitted, strategy.route)
    assert exact_score(strategy, problem) == pytest.approx(expected, abs=1e-9)


def test_simulation_agrees_with_the_exact_score():
    problem = random_problem(5, 6, groups=2)
    strategy = thumbrule.discover(problem, "random", robust=False)
    exact, (mean, se) = exact_score(strategy, problem), simulated_score(strategy, problem, 100_000)
    returns = simulate(strategy, problem, 100_000).returns
    assert abs(mean - exact) < 4 * se
    assert abs(returns.mean() - exact) < 4 * returns.std() / 100_000**0.5


def test_random_policy_makes_any_number_of_clicks_equally_often():
    problem = thumbrule.load("flight")
    episodes = simulate(RandomStrategy(problem, False), problem, 100_000)
    assert np.bincount((episodes.clicks >= 0).sum(axis=1)) / 100_000 == pytest.approx(
        [0.1] * 10, abs=0.005
    )
    assert episodes.expected.mean() == pytest.approx(25.87, abs=0.3)


def test_policies_meet_the_same_boards():
    problem = random_problem(1, 6, groups=1)
    a, b = (
        simulate(thumbrule.discover(problem, m), problem, 50, seed=3) for m in ("exact", "random")
    )
    assert (a.boards == b.boards).all()


def test_benchmarks_follow_from_their_bias_models():
    flight, web = flight_planning(), web_of_cash()
    assert (len(flight.environments), len(flight.descriptions), len(flight.pairs())) == (36, 6, 66)
    assert sorted(p for _, p in flight.problem("HML").worlds()) == pytest.approx(
        [1 / 12] * 10 + [1 / 6]
    )
    groups = web.problem("MHH").groups
    high = [dict(zip(g.kinds, g.probabilities))["H", "H"] for g in groups]
    assert high == pytest.approx([2 / 11, 18 / 29, 18 / 29])


def test_score_in_a_problem_that_lists_its_nodes_in_another_order():
    problem = random_problem(3, 6, groups=2)
    file = problem_to_json(problem.as_described())
    file["description"] = dict(reversed(file["description"].items()))
    reordered = problem_from_json(file).with_worlds(problem.worlds())
    strategy = thumbrule.discover(problem, robust=False)
    assert thumbrule.score(strategy, reordered).mean == pytest.approx(
        thumbrule.score(strategy, problem).mean
    )
    with pytest.raises(InputError, match="nodes and edges"):
        thumbrule.score(strategy, thumbrule.load("web"))


def test_a_value_that_no_world_allows_counts_but_teaches_nothing():
    strategy = thumbrule.discover(thumbrule.load("web"))
    assert strategy.next_click({"A3": 1000}) is None
    assert strategy.route({"A3": 1000}) == ["A1", "A2", "A3"]
    assert strategy.next_click({"A3": 48, "A4": 8}) is None  # possible alone, but not together
    for seen in ({"A9": 1}, {"A3": float("nan")}, {"A3": "high"}):
        with pytest.raises(InputError, match="A[39]"):
            strategy.next_click(seen)


def test_doubt_scales_the_odds_against_the_description():
    problem = thumbrule.load("web")
    assert with_doubt(problem, 2).groups[0].probabilities == pytest.approx((22 / 40, 18 / 40))
    assert with_doubt(problem, 0).world_count == 1


@given(st.lists(st.lists(st.tuples(*[st.sampled_from([np.nan, -1.0, -2.0])] * 2), min_size=1)))
def test_row_index_numbers_rows_as_a_dictionary_does(batches):
    index, known = RowIndex(2), {}
    for batch in batches:
        expected = [known.setdefault(repr(row), len(known)) for row in batch]
        assert index.add(np.array(batch)).tolist() == expected
