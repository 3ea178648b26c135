import json
from dataclasses import replace
from pathlib import Path

import pytest

import thumbrule
from bench.random_problems import random_problem
from tests.planning.brute_force import BruteForce
from thumbrule.cli import main
from thumbrule.planning.simulation import simulate

PROBLEMS = Path(__file__).parents[1] / "problems"


def explained(name, **options):
    path = PROBLEMS / f"{name}.yaml"
    return thumbrule.explain(
        thumbrule.discover(thumbrule.load(path if path.exists() else name)), **options
    )


@pytest.mark.parametrize(
    "name, share",
    [
        ("flight", 0.97),
        ("web", 0.97),
        ("increasing", 0.99),
        ("decreasing", 0.97),
        ("constant", 0.92),
        ("road_trip", 0.98),
        ("rare_loss_6x3", 0.88),
        ("aid_ignores_kind", 0.9),
    ],
)
def test_the_ladder_is_short_and_reaches_near_the_optimum(name, share):
    aid = explained(name)
    assert share - 2 * aid.alternatives[-1].se / aid.bound <= aid.alternatives[-1].share <= 1
    assert aid.share >= share - 0.03
    assert aid in aid.alternatives
    for rung in aid.alternatives:
        assert len(rung.card.split()) <= 90
        assert len([*rung.steps, rung.choice]) <= 4
    assert aid.allowed_clicks({})[0] in " ".join(aid.card.split()[:8])
    assert aid.slipping_score < aid.score
    assert name != "increasing" or len(aid.steps) == 1


@pytest.mark.parametrize("seed", range(20, 24))
def test_the_stated_score_is_that_of_a_reader(seed):
    problem = replace(random_problem(seed, 5, 2, groups=seed % 2, most_values=3), click_cost=0.3)
    aid, truth = thumbrule.explain(thumbrule.discover(problem), effort=0.2), BruteForce(problem)
    assert aid.score == pytest.approx(truth.follow(aid.allowed_clicks, aid.route), abs=1e-9)
    assert aid.optimal == pytest.approx(truth.value(truth.root), abs=1e-8)
    assert aid.alternatives[-1].share > 0.85
    assert f"{aid.score:.2f}" in aid.verdict


@pytest.mark.parametrize("change", [{"click_cost": 1000.0}, {"max_clicks": 0}])
def test_where_no_click_helps_the_aid_says_to_choose_right_away(change):
    aid = thumbrule.explain(thumbrule.discover(replace(random_problem(1, 6), **change)), effort=0.1)
    assert aid.allowed_clicks({}) == [None]
    assert (aid.steps, aid.share) == (["Do not check anything."], 1)


def test_a_threshold_never_reads_as_a_count():
    assert "shows 2 or more" in explained("seen_2", effort=0.2).card


def test_advice_says_that_it_is_unlike_its_strategy():
    problem = thumbrule.load("increasing")
    aid = thumbrule.explain(thumbrule.discover(problem, "random"), effort=0.2)
    assert aid.agreement < 0.3
    assert aid.strategy_score < 0.7 * aid.score
    assert f"agree on {aid.agreement:.0%}" in aid.verdict


def in_order(nodes, enough):
    return lambda seen: None if enough(seen) else next((n for n in nodes if n not in seen), None)


def by_rows(seen):
    for row in "123":
        for node in (f"{column}{row}" for column in "BAC"):
            if node not in seen:
                return node
            if seen[node] >= 4:
                break
    return None


def two_steps(seen):
    if "C2" not in seen or seen["C2"] >= 4:
        return None if seen else "C2"
    return in_order(["A3", "B4"], lambda s: s.get("A3", 0) <= -48)(seen)


@pytest.mark.parametrize(
    "name, rule",
    [
        ("increasing", in_order(["B1", "C3", "A2", "A4"], lambda s: max([0, *s.values()]) >= 4)),
        ("decreasing", in_order(["C4", "C3", "B1"], lambda s: min([0, *s.values()]) <= -2)),
        ("increasing", two_steps),
        ("flight", by_rows),
    ],
)
def test_a_planted_rule_is_recovered_from_its_clicks(name, rule):
    aid = thumbrule.explain(rule, thumbrule.load(name), faithful=True)
    theirs = thumbrule.simulate(rule, aid.problem, episodes=500, seed=9)["clicks"]
    ours = simulate(aid, aid.problem, 500, seed=9).clicks
    assert theirs.tolist() == [[aid.problem.nodes[n] for n in row if n >= 0] for row in ours]
    assert aid.agreement == 1


def test_the_command_lists_picks_saves_draws_and_loads(capsys, tmp_path):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    strategy, file, figure = (tmp_path / name for name in ("s.safetensors", "a.yaml", "a.svg"))
    run("solve", "mortgage", "--save", strategy)
    result = run("aid", strategy, "--list", "--rung", "best", "--save", file, "--figure", figure)
    assert 0.98 < result["share"] <= 1
    assert result["card"] == result["alternatives"][-1]["card"]
    assert all(result[key] for key in ("steps", "choice", "formula"))
    assert figure.read_text(encoding="utf-8").count("<svg") == 1
    loaded = run("aid", "mortgage", "--load", file)
    assert (loaded["card"], loaded["score"]) == (result["card"], result["score"])
    assert main(["aid", "mortgage", "--save", str(strategy)]) == 2
