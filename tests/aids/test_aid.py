import json
import re
from dataclasses import replace

import pytest

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.aids import predicates as p
from thumbrule.aids.aid import Aid
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.grammar import predicates_with_priors
from thumbrule.aids.procedure import Procedure, Step, hold
from thumbrule.aids.search.moves import Moves
from thumbrule.aids.wording.translation import Translator
from thumbrule.cli import main


@pytest.mark.parametrize("name", ["web", "road_trip"])
def test_every_predicate_has_a_wording_in_both_signs(name):
    facts = Facts(thumbrule.load(name))
    moves, translate = Moves(facts), Translator(facts)
    grammar, _ = predicates_with_priors(facts)
    ranked = [
        p.Among((p.HIDDEN,), (rank,)) for rank in [*p.Rank, p.InOrder(facts.problem.nodes[:3])]
    ]
    for predicate in [
        *grammar[:400],
        *grammar[400::17],
        *moves.filters,
        *moves.exits,
        *moves.rare_exits,
        *ranked,
    ]:
        positive, negative = (
            translate(hold(((q,),))).steps[0] for q in (predicate, p.negation(predicate))
        )
        assert positive != negative
        for text in (positive, negative):
            assert not re.search(r"[_{}]|None|\bnot\b.*\bnot\b|\bno\b[^.,]*\bnot\b", text), text


def test_costs_read_as_positive_amounts_where_less_is_better():
    step = Step(((p.Contends(5),),), until=(p.BestReaches(-150),))
    (text,) = Translator(Facts(thumbrule.load("road_trip")))(Procedure((step,))).steps
    assert "within $5 of the cheapest-looking route" in text
    assert "totals $150 or less" in text


@pytest.mark.parametrize(
    "name, share", [("increasing", 0.999), ("decreasing", 0.98), ("flight", 0.999)]
)
def test_aids_are_short_and_near_optimal(name, share):
    aid = thumbrule.explain(thumbrule.discover(thumbrule.load(name)))
    assert share <= aid.share <= 1 + 1e-9
    assert aid.se == 0
    assert len(aid.steps) <= 3
    assert max(len(step.split()) for step in aid.steps) <= 40


@pytest.mark.parametrize("seed", range(20, 26))
def test_the_stated_score_is_that_of_a_reader(seed):
    problem = replace(random_problem(seed, 5, 2, groups=seed % 2, most_values=3), click_cost=0.3)
    aid, truth = thumbrule.explain(thumbrule.discover(problem), effort=0.03), BruteForce(problem)
    means = dict(zip(problem.nodes, truth.worths(truth.root)))

    def route(seen):
        routes = ([problem.nodes[node] for node in route] for route in truth.routes)
        return max(routes, key=lambda names: round(sum((means | seen)[n] for n in names), 9))

    assert aid.score == pytest.approx(truth.follow(aid.allowed_clicks, route), abs=1e-9)
    assert aid.optimal == pytest.approx(truth.value(truth.root), abs=1e-8)
    assert aid.share > 0.8
    assert f"{aid.score:.2f}" in str(aid).split("Following")[1]


def test_a_poor_aid_says_so():
    facts = Facts(thumbrule.load("increasing"))
    assert "No short procedure" in Aid(hold(((p.Place.ROOT,),)), facts, 39.965).verdict
    assert "No short procedure" not in Aid(hold(((p.Place.LEAF,),)), facts, 39.965).verdict


@pytest.mark.parametrize("change", [{"click_cost": 1000.0}, {"max_clicks": 0}])
def test_where_no_click_helps_the_aid_says_to_choose_right_away(change):
    aid = thumbrule.explain(
        thumbrule.discover(replace(random_problem(1, 6), **change)), effort=0.01
    )
    assert aid.allowed_clicks({}) == [None]
    assert (aid.steps, aid.share) == (["Do not check anything: choose right away."], 1)


def test_aid_command(capsys):
    assert main(["aid", "mortgage", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["optimal"] - 0.1 < result["score"] <= result["optimal"] + 1e-9
    assert "long-term rates" in result["steps"][0]
    assert result["formula"]
