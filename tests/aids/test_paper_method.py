import re

import numpy as np
import pytest

import thumbrule
from thumbrule.aids import predicates as p
from thumbrule.aids.demonstrations import demonstrate, replay
from thumbrule.aids.engine.compiler import Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.induction.ai_interpret import ai_interpret
from thumbrule.aids.induction.dnf2ltl import RULES, Evidence, dnf2ltl, prune
from thumbrule.aids.induction.evidence import log_evidence
from thumbrule.aids.induction.grammar import predicates_with_priors
from thumbrule.aids.paper_method import derive
from thumbrule.aids.predicates import HIDDEN, Among, Place
from thumbrule.aids.procedure import Procedure, Step, hold
from thumbrule.aids.wording.flowchart import flowchart
from thumbrule.aids.wording.translation import Translator
from thumbrule.papers.becker.aids import DEEPEST, EQUATION_3, LEAVES_SEEN, SAW_BEST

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
    if operators == "UNTIL":  # a lone conjunction gets an exit only in place of a condition
        unordered = ((*LEAVES, p.Not(SAW_MAX)),)
    found = dnf2ltl(unordered, demonstrations_of(planted), TREE, "code")
    assert behaves_like(found, planted)
    assert all(operator in str(found) for operator in operators.split())


@pytest.mark.parametrize("operators", ["HOLD", "UNTIL"])
def test_the_whole_pipeline_recovers_a_planted_procedure(operators):
    planted, shown = PLANTED[operators], demonstrations_of(PLANTED[operators])
    static = ai_interpret(shown, TREE, thumbrule.score(Reader(planted, TREE)).mean)
    assert static.accepted
    assert behaves_like(dnf2ltl(static.dnf, shown, TREE, "code"), planted)


def test_pruning_drops_only_what_is_idle():
    padded = hold(((*ROOTS, p.Not(Place.LEAF), p.Not(p.Clicks(9))),))
    assert (
        prune(Evidence(demonstrations_of(PLANTED["HOLD"]), TREE, "code"), padded) == PLANTED["HOLD"]
    )


def test_evidence_has_its_closed_form():
    shown = demonstrations_of(PLANTED["HOLD"], count=1)
    # Four hits, among 3, 2, 1 and 1 actions: E[(1 - slip)^4] under Beta(1, 7) is 7/11.
    assert log_evidence(shown.good, shown) == pytest.approx(np.log(7 / 11 / 6))


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_finds_the_order_and_exit_of_two_steps(rule):
    planted = Procedure((Step((ROOTS,), until=(SAW_MIN,)), Step((LEAVES,))))
    assert behaves_like(dnf2ltl((LEAVES, ROOTS), demonstrations_of(planted), TREE, rule), planted)


def test_as_printed_a_lone_conjunction_is_held_and_only_harm_is_pruned():
    assert dnf2ltl((LEAVES,), demonstrations_of(PLANTED["UNTIL"]), TREE) == hold((LEAVES,))
    idle, harmful = p.Not(Place.LEAF), p.Not(p.Clicks(2))
    evidence = Evidence(demonstrations_of(PLANTED["HOLD"]), TREE)
    assert prune(evidence, hold(((*ROOTS, idle, harmful),))) == hold(((*ROOTS, idle),))


def test_equation_3_and_what_the_pipeline_derives_are_nearly_optimal():
    found = derive(thumbrule.discover(thumbrule.load("increasing")))
    assert thumbrule.score(Reader(EQUATION_3, found.facts)).mean == pytest.approx(39.684570)
    assert thumbrule.score(Reader(found.procedure, found.facts)).mean > 0.95 * 39.965302


def test_the_templates_are_the_papers():
    words = {DEEPEST: "X", LEAVES_SEEN: "Y", SAW_BEST: "Z", Place.ROOT: "R"}
    translate = Translator(TREE, words, "try")
    assert translate(EQUATION_3).steps == ["Try X. Repeat this step until Y or Z."]
    assert translate(Procedure(())).steps == ["Do not try anything."]
    step = Step(((DEEPEST, p.Not(Place.ROOT)),), unless=(SAW_BEST,))
    assert translate(Procedure((step,), loop=0)).steps == [
        "Unless Z, in which case stop at the previous step: Try X. Do not try:\n- R\n"
        "Repeat this step as long as possible.",
        "GOTO step 1.",
    ]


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
