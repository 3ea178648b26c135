import re

import numpy as np
import pytest

import thumbrule
from thumbrule.aids import predicates as p
from thumbrule.aids.demonstrations import demonstrate, replay
from thumbrule.aids.engine.compiler import Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.ai_interpret import ai_interpret
from thumbrule.aids.induction.dnf2ltl import Evidence, dnf2ltl, in_terms_of_leaves, prune
from thumbrule.aids.induction.evidence import log_evidence
from thumbrule.aids.induction.grammar import predicates_with_priors
from thumbrule.aids.paper_method import derive
from thumbrule.aids.predicates import HIDDEN, Among, Place
from thumbrule.aids.procedure import Procedure, Step, hold
from thumbrule.aids.wording.flowchart import flowchart
from thumbrule.aids.wording.translation import Translator

TREE = Facts(thumbrule.load("constant"))
ROOTS, MIDDLE, LEAVES = (
    (Among((HIDDEN, where)),) for where in (Place.ROOT, p.Depth(2), Place.LEAF)
)
SAW_MAX, SAW_MIN = p.LastShowed(p.Extreme(True)), p.LastShowed(p.Extreme(False))

PLANTED = {
    "HOLD": hold((ROOTS,)),
    "UNTIL": Procedure((Step((LEAVES,), until=(SAW_MAX,)),)),
    "NEXT": Procedure(
        (Step((ROOTS,), until=(SAW_MIN,)), Step((MIDDLE,), once=True), Step((LEAVES,)))
    ),
    "UNLESS": Procedure((Step((ROOTS,)), Step((LEAVES,), unless=(SAW_MAX,), once=True))),
    "LOOP": Procedure((Step((ROOTS,), once=True), Step((LEAVES,), until=(SAW_MAX,))), loop=0),
    "LOOP UNLESS": Procedure(
        (Step((MIDDLE,), once=True), Step((LEAVES,), once=True)), 0, (SAW_MIN,)
    ),
}


def demonstrations_of(procedure, count=64, seed=0):
    return demonstrate(Reader(procedure, TREE), TREE.problem, count, seed)


def behaves_like(found, planted):
    fresh = demonstrations_of(planted, 500, seed=1)
    return (replay(Reader(found, TREE), *fresh[:4]) == fresh.good).all()


@pytest.mark.parametrize("operators", PLANTED)
def test_dnf2ltl_recovers_a_planted_procedure(operators):
    planted = PLANTED[operators]
    unordered = tuple(sorted((step.allow[0] for step in planted.steps), key=str))
    found = dnf2ltl(unordered, demonstrations_of(planted), TREE)
    assert behaves_like(found, planted)
    assert all(operator in str(found) for operator in operators.split())


@pytest.mark.parametrize("operators", ["HOLD", "UNTIL"])
def test_the_whole_pipeline_recovers_a_planted_procedure(operators):
    planted, shown = PLANTED[operators], demonstrations_of(PLANTED[operators])
    static = ai_interpret(shown, TREE, thumbrule.score(Reader(planted, TREE)).mean)
    assert static.accepted
    assert behaves_like(dnf2ltl(static.dnf, shown, TREE), planted)


def test_pruning_drops_only_what_is_idle():
    padded = hold(((*ROOTS, p.Not(Place.LEAF), p.Not(p.Clicks(9))),))
    assert prune(Evidence(demonstrations_of(PLANTED["HOLD"]), TREE), padded) == PLANTED["HOLD"]


def test_evidence_has_its_closed_form():
    shown = demonstrations_of(PLANTED["HOLD"], count=1)
    # Four hits, among 3, 2, 1 and 1 actions: E[(1 - slip)^4] under Beta(1, 7) is 7/11.
    assert log_evidence(shown.good, shown) == pytest.approx(np.log(7 / 11 / 6))


@pytest.fixture(scope="module")
def derivations():
    expert = thumbrule.discover(thumbrule.load("increasing"))
    return [derive(expert, seed) for seed in range(10)]


def test_equation_3_comes_out_of_nine_in_ten_runs(derivations):
    scores = [thumbrule.score(Reader(d.procedure, d.facts)).mean for d in derivations]
    assert np.isclose(scores, 39.684570, rtol=0, atol=1e-6).sum() >= 9


def test_equation_3_in_the_words_of_road_trip_and_mortgage(derivations):
    general = in_terms_of_leaves(derivations[0].procedure)
    road, mortgage = (Facts(thumbrule.load(name)) for name in ("road_trip", "mortgage"))
    assert Reader(general, road).permitted({}) == ["Northport", "Eastport", "Southport"]
    assert Translator(road)(general).steps[0].startswith("Look up the airport hotels")
    assert "lowest possible price ($20)" in Translator(road)(general).steps[0]
    assert Translator(mortgage)(general).steps[0].startswith("Check A last years, B last years")


def test_flowchart_shares_prefixes_and_refuses_what_the_formula_leaves_out():
    chart = flowchart(((Place.ROOT, SAW_MAX), (Place.ROOT, p.Not(SAW_MAX), p.Clicks(2))), TREE)

    def texts(box):
        return [box.text, *(text for branch in box.branches for text in texts(branch))]

    outline = " ".join(texts(chart.root))
    assert (outline.count("?"), outline.count("Don't click")) == (3, 2)


@pytest.mark.parametrize("name", ["web", "road_trip"])
def test_every_predicate_has_a_wording_in_both_signs(name):
    facts = Facts(thumbrule.load(name))
    translate, (grammar, _) = Translator(facts), predicates_with_priors(facts)
    for predicate in [*grammar[:400], *grammar[400::17]]:
        positive, negative = (
            translate(hold(((q,),))).steps[0] for q in (predicate, p.negation(predicate))
        )
        assert positive != negative
        for text in (positive, negative):
            assert not re.search(r"[_{}]|None|\bnot\b.*\bnot\b|\bno\b[^.,]*\bnot\b", text), text
