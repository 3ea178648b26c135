from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.aids import predicates as p
from thumbrule.aids.engine.compiler import Compiler, Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.masks import unpack
from thumbrule.aids.engine.tryouts import Tryouts
from thumbrule.aids.induction.grammar import exit_conditions, predicates_with_priors
from thumbrule.aids.predicates import HIDDEN, Among, Not, Place, Rank, Relation
from thumbrule.aids.procedure import Procedure, Step, hold
from thumbrule.planning.beliefs import draw_boards
from thumbrule.planning.scoring import exact_score

DEEPEST, SAW_MAX = Among((HIDDEN,), (Rank.DEEPEST,)), p.LastShowed(p.Extreme(True))
INNER, NEAR_MAX = (
    Among((Not(Place.LEAF),), (Rank.BEST_ROUTE,)),
    p.Shows(Relation.BRANCH, p.Extreme(True)),
)
TREE = Facts(thumbrule.load("increasing"))


@pytest.mark.parametrize(
    "name, procedure, value",
    [
        ("increasing", hold(((DEEPEST, Not(SAW_MAX)),)), 39.168648),
        (
            "increasing",
            Procedure((Step(((DEEPEST,),), (p.AllObserved(Place.LEAF), SAW_MAX)),)),
            39.684570,
        ),
        ("decreasing", hold(((Among((Place.ROOT, HIDDEN)),),)), 28.5),
        (
            "constant",
            hold(
                ((INNER, Among((Not(NEAR_MAX), HIDDEN))), (Not(INNER), Among((NEAR_MAX, HIDDEN))))
            ),
            6.981282,
        ),
    ],
)
def test_the_authors_formulas_earn_their_reference_returns(name, procedure, value):
    reader = Reader(procedure, Facts(thumbrule.load(name)))
    assert thumbrule.score(reader) == pytest.approx((value, 0), abs=1e-6)


def test_the_grammar_has_the_papers_size_and_priors():
    predicates, log_priors = predicates_with_priors(TREE)
    assert len(predicates) == 14_206
    assert log_priors[predicates.index(DEEPEST)] == pytest.approx(-np.log(20 * 5 * 2 * 11 * 4))
    assert (log_priors.max(), log_priors.min()) == pytest.approx((-5.39, -11.48), abs=0.01)


def test_operators():
    roots, leaves = ((Place.ROOT,),), ((Place.LEAF,),)
    steps = (
        Step(roots, once=True),
        Step(leaves, until=(p.LastShowed(p.Positive(), Place.LEAF),), unless=(p.Clicks(4),)),
    )
    permitted = Reader(Procedure(steps, loop=0, loop_unless=(SAW_MAX,)), TREE).permitted
    assert permitted({}) == ["A1", "B1", "C1"]
    assert permitted({"A1": 2}) == ["A3", "A4", "B3", "B4", "C3", "C4"]
    assert permitted({"A1": 2, "A3": 24}) == ["B1", "C1"]  # UNTIL, then LOOP
    assert len(permitted({"A1": 2, "A3": 24, "B1": 2})) == 5
    assert permitted({"A1": 2, "A3": 48}) == [None]  # the loop's UNLESS
    assert permitted({"A1": 2, "A3": 48, "B1": 2}) == [None]  # and it stays stopped
    assert permitted({"A1": 2, "A3": -24, "A4": -24, "B3": -24}) == [None]  # the step's UNLESS
    exhausted = Reader(Procedure((Step(roots, until=(SAW_MAX,)), Step(leaves)), loop=0), TREE)
    assert len(exhausted.permitted({"A1": 2, "B1": 2, "C1": 2})) == 6


@given(st.integers(0, 10**6), st.sampled_from([6, 70]))
def test_predicates_equal_their_definitions(seed, n):
    problem = random_problem(seed, n, 2, groups=1, merging=0.3 if n < 10 else 0.02)
    facts, truth, rng = Facts(problem), BruteForce(problem), np.random.default_rng(seed)
    seen = np.where(rng.random(n) < 0.4, draw_boards(problem, 1, rng), np.nan)
    state = tuple(None if np.isnan(v) else v for v in seen[0])
    hidden, means = [i for i in range(n) if state[i] is None], truth.worths(truth.root)
    worth = [m if v is None else v for m, v in zip(means, state)]
    totals = {route: sum(worth[i] for i in route) for route in truth.routes}
    best = max(totals.values())
    through = [max(t for route, t in totals.items() if i in route) for i in range(n)]
    relatives = [{j for route in totals if i in route for j in route} for i in range(n)]

    def gains(nodes):
        return sum(state[j] is not None and state[j] > 0 for j in nodes)

    def top(scores):
        return [i for i in scores if scores[i] >= max(scores.values()) - 1e-9]

    expected = {
        p.Shows(Relation.BRANCH, p.Positive(), twice=True): [
            i for i in range(n) if gains(relatives[i]) > 1
        ],
        Not(p.BestReaches(5)): list(range(n)) * bool(best < 5 - 1e-9),
        Among((HIDDEN,), (Rank.BEST_ROUTE,)): top({i: through[i] for i in hidden}),
    }
    masks = unpack(Compiler(facts).masks(list(expected), seen, np.array([-1])), n)[:, 0]
    assert dict(zip(expected, (np.flatnonzero(mask).tolist() for mask in masks))) == expected


def random_procedure(facts, rng):
    (predicates, _), exits = predicates_with_priors(facts), exit_conditions(facts)
    steps = (
        Step(((predicates[rng.integers(600)],),), exits[rng.integers(len(exits))], once=once)
        for once in (bool(rng.integers(2)), False)
    )
    return Procedure(tuple(steps))


@pytest.mark.parametrize("seed", range(12))
def test_the_race_and_the_exact_score_agree_with_following_the_clicks(seed):
    problem = replace(random_problem(seed, 5, 2, groups=seed % 2, most_values=2), max_clicks=3)
    facts = Facts(problem)
    reader = Reader(random_procedure(facts, np.random.default_rng(seed)), facts)
    expected = BruteForce(problem).follow(reader.permitted, reader.route)
    (returns,) = Tryouts(facts, seed).returns([reader.procedure])
    assert exact_score(reader, problem) == pytest.approx(expected, abs=1e-9)
    assert abs(returns.mean() - expected) <= 4 * returns.std() / len(returns) ** 0.5 + 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_symmetry_does_not_change_a_score(seed, monkeypatch):
    problem = replace(thumbrule.load("web"), max_clicks=3)
    procedure = random_procedure(Facts(problem), np.random.default_rng(seed))
    reader = Reader(procedure, Facts(problem))
    merged = exact_score(reader, problem)
    monkeypatch.setattr(reader, "marks", lambda: None)
    assert merged == pytest.approx(exact_score(reader, problem), abs=1e-9)
