import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.cli import main
from thumbrule.papers.environments import FAMILIES, disaster, five_step, random_table
from thumbrule.planning.exact.solver import optimum
from thumbrule.planning.lookahead import relaxation
from thumbrule.planning.lookahead.best import BestStrategy
from thumbrule.planning.lookahead.relaxation import relaxed_bound, upper_bound
from thumbrule.planning.scoring import exact_score, no_click_score, simulated_score

PROBLEMS = Path(__file__).parents[1] / "problems"
problems = st.builds(
    random_problem,
    seed=st.integers(0, 10**6),
    nodes=st.integers(4, 7),
    kinds=st.integers(2, 3),
    groups=st.integers(0, 2),
    merging=st.sampled_from([0, 0.3, 0.8]),
    most_values=st.just(3),
)


def share(mean, ceiling, problem):
    floor = no_click_score(problem)
    return (mean - floor) / (ceiling - floor)


@pytest.mark.parametrize(
    "name, bound", [("equal_10x6", 10.825), ("falling_20x4", 12.247), ("rare_loss_6x3", 1.454)]
)
def test_the_three_tables(name, bound):
    problem = thumbrule.load(PROBLEMS / f"{name}.yaml")
    mean, se = thumbrule.score(thumbrule.discover(problem, "best"))
    assert upper_bound(problem) == pytest.approx(bound, abs=0.004)
    assert share(mean, bound, problem) >= 0.985
    assert mean - 4 * se <= bound
    assert se < 0.005 * (mean - no_click_score(problem))


@pytest.mark.parametrize("family", FAMILIES)
def test_fresh_tables_come_close_to_their_bound(family):
    problem = random_table(7, 19, 3, family)
    strategy = thumbrule.discover(problem)
    mean, se = thumbrule.score(strategy)
    assert strategy.method == "best"
    assert share(mean, upper_bound(problem), problem) > 0.96
    assert mean - 4 * se <= upper_bound(problem)


def test_published_environments():
    assert thumbrule.score(thumbrule.discover(disaster())).mean == pytest.approx(50.9855, abs=0.05)
    mean, se = thumbrule.score(thumbrule.discover(five_step()))
    assert 44.3 < mean < upper_bound(five_step())


@given(problems, st.sampled_from([None, None, 2]))
def test_best_is_near_the_optimum_and_no_bound_is_below_it(problem, limit):
    problem = replace(problem, max_clicks=limit)
    best, floor = optimum(problem), no_click_score(problem)
    earned = exact_score(thumbrule.discover(problem, "best"), problem)
    assert floor + 0.95 * (best - floor) - 1e-9 <= earned <= best + 1e-9
    assert min(upper_bound(problem), relaxed_bound(problem)) >= best - 1e-9


@given(problems)
def test_the_bound_holds_when_worlds_are_too_many_to_list(problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(relaxation, "MAX_WORLDS", 1)
        loose = relaxed_bound(problem)
    assert loose >= relaxed_bound(problem) - 1e-9 >= optimum(problem) - 2e-9


@pytest.mark.parametrize("lookahead", ["tables", "surrogates"])
@pytest.mark.parametrize("seed", range(3))
def test_taking_off_the_luck_leaves_the_mean(seed, lookahead):
    problem = replace(random_problem(seed, 8, groups=seed), click_cost=0.2)
    strategy = BestStrategy(problem, seed != 2, lookahead)
    mean, se = simulated_score(strategy, problem, 3000)
    assert abs(mean - exact_score(strategy, problem)) <= 4 * se + 1e-6


@given(st.integers(0, 10**6))
def test_click_values_are_the_true_q_values(seed):
    problem = random_problem(seed, 5, 2, groups=seed % 2, most_values=3)
    truth = BruteForce(problem)
    state, _ = truth.outcomes(truth.root, 0)[0]
    expected = {name: truth.q(state, node) for node, name in enumerate(problem.nodes) if node}
    expected[None] = truth.best(truth.worths(state))
    seen = {problem.nodes[0]: state[0]}
    assert thumbrule.discover(problem).click_values(seen) == pytest.approx(expected, abs=1e-8)
    assert thumbrule.discover(problem, "best").click_values(seen).keys() == expected.keys()


def solved(name, capsys, *options):
    assert main(["solve", str(PROBLEMS / f"{name}.yaml"), "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("method", ["best", "bmps"])
def test_a_rare_world_counts_by_what_is_at_stake(method, capsys):
    result = solved("rare_world_2_nodes", capsys, "--method", method)
    assert (result["robust"], result["bound"]) == pytest.approx((79, 79))


def test_a_rare_world_in_a_large_problem(capsys):
    result = solved("rare_world", capsys)
    assert 0.999 * result["bound"] < result["robust"] <= result["bound"] + 4 * result["robust_se"]
    assert result["share"] <= 1


@pytest.mark.parametrize("name", ["robust_below_trusting", "solve_fails"])
def test_doubting_never_loses_to_trusting(name, capsys):
    result = solved(name, capsys)
    assert result["robust_method"] == result["non_robust_method"] == "best"
    noise = 3 * (result["robust_se"] + result["non_robust_se"])
    assert result["non_robust"] - noise <= result["robust"] <= result["bound"]


def test_an_exact_strategy_hands_over_where_other_worlds_are_too_much_work(monkeypatch):
    problem = thumbrule.load("flight")
    strategy = thumbrule.discover(problem, robust=False)
    monkeypatch.setattr(strategy, "_allowance", -(10**12))
    assert strategy.next_click({"C1": 2, "A1": 24}) in ("C2", "C3")
    assert strategy._stand_in is not None


def test_a_function_is_scored_like_a_strategy():
    problem = thumbrule.load("increasing")
    leaves = ["A3", "A4", "B3", "B4", "C3", "C4"]

    def until_48(seen):
        assert list(seen) == leaves[: len(seen)]
        return None if 48 in seen.values() or len(seen) == 6 else leaves[len(seen)]

    assert thumbrule.score(until_48, problem) == pytest.approx((39.684570, 0), abs=1e-6)


def test_a_function_that_draws_lots_is_simulated():
    import random

    rng, problem = random.Random(0), thumbrule.load("increasing")
    mean, se = thumbrule.score(
        lambda seen: None if seen else rng.choice(["A3", None]), problem, episodes=2000
    )
    assert se > 0
    assert mean == pytest.approx(17 / 2, abs=4 * se)


@pytest.mark.parametrize("answer, message", [("a3", "Did you mean 'A3'"), ("A3", "seen already")])
def test_a_wrong_answer_of_a_function_is_named(answer, message):
    with pytest.raises(ValueError, match=message):
        thumbrule.score(lambda seen: answer, thumbrule.load("increasing"))


def test_a_clear_leader_is_looked_at_first_where_that_earns_more():
    problem = random_table(5017, 14, 4, "unequal")
    tried, plain = thumbrule.discover(problem), BestStrategy(problem, True)
    assert tried.next_click({}).startswith("option 13")
    assert thumbrule.score(tried).mean > thumbrule.score(plain).mean + 0.05
