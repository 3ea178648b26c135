from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.learners.bmps.planning_bmps import BmpsStrategy, train_bmps
from thumbrule.learners.bmps.weights import Weights, search_weights
from thumbrule.planning import memo
from thumbrule.planning.beliefs import draw_boards, nothing_seen
from thumbrule.planning.benchmarks import flight_planning, web_of_cash
from thumbrule.planning.exact.solver import optimum
from thumbrule.planning.scoring import score
from thumbrule.planning.voc.features import FeatureMap, likeliest
from thumbrule.planning.voc.formula import read_once_formula

FLIGHT, WEB = flight_planning(), web_of_cash()


def first_features(problem):
    return [feature[0] for feature in FeatureMap(problem)(nothing_seen(problem))]


def test_reference_features():
    voi1, vpi, vpi_sub = first_features(FLIGHT.environment("LMH"))
    assert [*voi1[:3], vpi, *vpi_sub[:3]] == pytest.approx([0.75, 3, 18, 58.5, 39.75, 42, 57])
    voi1, vpi, vpi_sub = first_features(WEB.environment("HHH"))
    assert [*voi1[:3], vpi, *vpi_sub[:3]] == pytest.approx(
        [1.5, 3, 18, 45.347076, 28.5, 28.5, 19.5]
    )
    assert first_features(FLIGHT.problem("LMH"))[0] == pytest.approx([4, 5.125, 12.625] * 3)


@given(st.integers(0, 10**6), st.integers(0, 2), st.sampled_from([0, 0.8]))
def test_features_equal_brute_force(seed, groups, merging):
    problem = random_problem(seed, 5, 2, groups, merging, most_values=3)
    rng, truth = np.random.default_rng(seed), BruteForce(problem)
    seen = np.where(rng.random(5) < 0.3, draw_boards(problem, 1, rng), np.nan)
    state = tuple(None if np.isnan(v) else v for v in seen[0])
    found = FeatureMap(problem)(seen)
    # Where the graph is not series-parallel, VPI and VPIsub are sampled.
    tolerance = 1e-9 if read_once_formula(problem.graph) else 0.06 * np.ptp(problem.model.values)
    assert found.vpi[0] == pytest.approx(truth.gain(state, range(5)), abs=tolerance)
    for node in np.flatnonzero(np.isnan(seen[0])):
        relatives = {other for route in truth.routes if node in route for other in route}
        assert found.voi1[0, node] == pytest.approx(truth.gain(state, {node}), abs=1e-9)
        assert found.vpi_sub[0, node] == pytest.approx(truth.gain(state, relatives), abs=tolerance)


@pytest.mark.parametrize(
    "robust, weights, flight, web",
    [
        (True, (1, 0, 0, 1), 53.145833, 28.991112),
        (True, (0.8, 0.1, 0.1, 1), 53.145833, 29.088834),
        (False, (1, 0, 0, 1), 43.25, 27.299981),
        (False, (0.8, 0.1, 0.1, 1), 43.3125, 27.565780),
    ],
)
def test_reference_scores(robust, weights, flight, web):
    def exact(problem):
        mean, se = score(BmpsStrategy(problem, robust, weights, p_thresh=1), problem)
        assert se == 0
        return mean

    assert exact(FLIGHT.problem("LMH")) == pytest.approx(flight, abs=1e-6)
    overall = sum(p * exact(WEB.problem(name)) for name, p in WEB.descriptions.items())
    assert overall == pytest.approx(web, abs=1e-6)


def test_threshold_keeps_the_shortest_prefix():
    kept = likeliest(np.array([[0.005, 0.6, 0.395], [0.02, 0.5, 0.48]]), 0.99)
    assert kept == pytest.approx(np.array([[0, 0.6 / 0.995, 0.395 / 0.995], [0.02, 0.5, 0.48]]))


def test_search_finds_a_known_peak_within_the_bounds():
    peak = np.array([0.6, 0.1, 0.3, 2])
    found = search_weights(lambda w: -np.sum(((w - peak) / (1, 1, 1, 4)) ** 2), 8, calls=25)
    assert sum(found[:3]) == pytest.approx(1)
    assert found == pytest.approx(Weights(*peak), abs=0.1, rel=0.2)


def test_training_comes_close_to_the_optimum_and_never_beats_it():
    problem = WEB.problem("MHH")
    earned = score(train_bmps(problem, True, calls=8, episodes=4000), problem).mean
    assert 0.995 * optimum(problem) < earned <= optimum(problem)


def test_twenty_groups_are_never_multiplied_out():
    problem = random_problem(0, 60, groups=20, merging=0)
    assert problem.world_count > 10**8
    strategy = train_bmps(problem, True, calls=2, episodes=24)
    assert strategy.next_click({}) in problem.nodes
    assert thumbrule.score(strategy, episodes=50).se > 0


@pytest.mark.parametrize("calls", [1, 4, 5, 12])
def test_a_flat_objective_gets_its_calls_and_the_myopic_rule(calls):
    tried = []
    assert search_weights(lambda w: tried.append(w) or 0.0, 10, calls) == (1, 0, 0, 1)
    assert len(set(tried)) == calls


@given(st.lists(st.lists(st.sampled_from([0, 1, 2, np.nan]), min_size=1), min_size=1, max_size=5))
def test_a_memo_computes_each_row_once_and_stays_right_when_it_forgets(batches):
    for limit in (10**6, 3):
        computed, remembered = [], memo.Memo(width=1, results=2, chunk=2)

        def compute(rows, computed=computed):
            computed += map(str, rows)
            return rows * [1, -3]

        with patch.object(memo, "REMEMBERED_CELLS", limit):
            for rows in (np.array(batch, float)[:, None] for batch in batches):
                np.testing.assert_array_equal(remembered(compute, rows), rows * [1, -3])
        assert limit == 3 or len(computed) == len(set(computed))
