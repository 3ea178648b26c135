"""Tables, costs per node, signals, continuous kinds and one-line doubts."""

import json
from functools import cache
from itertools import product
from math import prod
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import norm

import thumbrule
from thumbrule.errors import InputError, TooLargeError
from thumbrule.planning.exact.solver import optimum
from thumbrule.planning.lookahead.relaxation import relaxed_bound, upper_bound
from thumbrule.planning.scoring import exact_score, no_click_score, simulated_score
from thumbrule.planning.sweep import sweep_each_doubt, with_doubt
from thumbrule.studies.own import analyse_study
from thumbrule.studies.trials import write_trials

PROBLEMS = Path(__file__).parents[1] / "problems"


@pytest.mark.parametrize(
    "name, value", [("flats", -51.508333), ("hiring", 35.408594), ("wells", 26.46)]
)
def test_reference_optima(name, value):
    assert optimum(thumbrule.load(PROBLEMS / f"{name}.yaml")) == pytest.approx(value, abs=1e-6)


def random_file(seed):
    """Two options by two attributes, with weights, costs, closed nodes, signals and bias."""
    rng = np.random.default_rng(seed)

    def law(size):
        values = rng.choice(np.arange(-size, size + 1), 2, replace=False).tolist()
        return {"values": values, "probabilities": rng.dirichlet([4, 4]).tolist()}

    def cost():
        return float(rng.choice([0, 0.05, 0.3, 1]))

    attributes = {
        name: {
            "distribution": "p",
            "weight": float(rng.choice([-2, -0.5, 1, 3])),
            "click_cost": "never" if rng.random() < 0.4 else cost(),
        }
        for name in "xy"
    }
    about = [["x"], ["A x", "A x"], ["A x", "B y"], ["B y"]][seed % 4]
    groups = [[["A x", "B x"]], [["A x", "A y"], ["B y"]], [["A x"], ["A y", "B y"]]][seed % 3]
    return {
        "options": ["A", "B"],
        "attributes": attributes,
        "signals": {
            f"s{i}": {"about": a, "noise": "n", "click_cost": cost()} for i, a in enumerate(about)
        },
        "distributions": {"p": law(3), "q": law(3), "n": law(2)},
        "bias": {
            "groups": groups,
            "confusion": {"p": {"p": 0.7, "q": 0.3}, "q": {"p": 0.4, "q": 0.6}},
        },
        "max_clicks": [None, None, 2][seed // 12 % 3],
    }


def brute_force_optimum(file):
    """From the file alone: list every complete board with its chance, and try every click."""
    laws = {k: list(zip(d["values"], d["probabilities"])) for k, d in file["distributions"].items()}
    nodes = {f"{o} {a}": spec for o in file["options"] for a, spec in file["attributes"].items()}
    costs = {
        node: spec["click_cost"] for node, spec in nodes.items() if spec["click_cost"] != "never"
    }
    subjects = {}
    for name, signal in file["signals"].items():
        about = signal["about"]
        named = {name: about} if about in nodes else {f"{o} {name}": f"{o} {about}" for o in "AB"}
        subjects |= named
        costs |= dict.fromkeys(named, signal["click_cost"])
    boards, groups = [], file["bias"]["groups"]
    for kinds in product("pq", repeat=len(groups)):
        kind = {node: k for group, k in zip(groups, kinds) for node in group}
        weight = prod(file["bias"]["confusion"][k]["p"] for k in kinds)
        for draws in product(
            *(laws[kind.get(n, "p")] for n in nodes), *[laws["n"]] * len(subjects)
        ):
            board = dict(zip([*nodes, *subjects], (value for value, _ in draws)))
            board |= {signal: board[signal] + board[about] for signal, about in subjects.items()}
            boards.append((board, weight * prod(p for _, p in draws)))

    @cache
    def value(seen):
        """Times the chance of `seen`."""
        fits = [(b, p) for b, p in boards if all(b[node] == shown for node, shown in seen)]
        options = [
            sum(p * b[n] * nodes[n]["weight"] for b, p in fits for n in nodes if n[0] == option)
            for option in "AB"
        ]
        for node in costs.keys() - dict(seen) if len(seen) != file["max_clicks"] else ():
            after = sum(value(seen | {(node, shown)}) for shown in {b[node] for b, _ in fits})
            options.append(after - costs[node] * sum(p for _, p in fits))
        return max(options)

    return value(frozenset()) / sum(p for _, p in boards)


@given(st.integers(0, 10**6))
def test_the_solver_equals_brute_force_with_every_new_key(seed):
    file = random_file(seed)
    problem, expected = thumbrule.load(file), brute_force_optimum(file)
    strategy = thumbrule.discover(problem, "exact")
    assert strategy.value == pytest.approx(expected, abs=1e-8)
    assert exact_score(strategy, problem) == pytest.approx(expected, abs=1e-8)
    assert min(upper_bound(problem), relaxed_bound(problem)) >= expected - 1e-8


@pytest.mark.parametrize("method", ["exact", "best", "bmps", "myopic", "random", "drqn"])
def test_every_method_takes_the_new_keys(method, tmp_path):
    problem = thumbrule.load(PROBLEMS / "wells.yaml")
    if method == "drqn":
        from thumbrule.learners.neural.planning import train_strategy

        strategy = train_strategy(problem, method, length=0.02)
    else:
        strategy = thumbrule.discover(problem, method)
    exact, (mean, se) = exact_score(strategy, problem), simulated_score(strategy, problem, 5000)
    assert abs(mean - exact) <= 4 * se + 1e-9
    assert no_click_score(problem) - 20 < exact <= 26.46 + 1e-9
    assert method in ("random", "drqn") or exact > 25
    strategy.save(tmp_path / "s.safetensors")
    loaded = thumbrule.load_strategy(tmp_path / "s.safetensors")
    assert loaded.problem == problem
    assert exact_score(loaded, problem) == pytest.approx(exact)


def one_against_sure(law, sure, cost=0.0, **more):
    return thumbrule.load(
        {
            "start": "s",
            "edges": {"s": ["risky", "sure"]},
            "distributions": {"law": law, "sure": {"values": [sure]}},
            "description": {"risky": "law", "sure": "sure"},
            "click_cost": cost,
        }
        | more
    )


def loss(z):
    """E max(Z - z, 0) for a standard normal Z."""
    return norm.pdf(z) - z * norm.sf(z)


def gain(problem):
    return optimum(problem) - no_click_score(problem)


@pytest.mark.parametrize("sure", [100, 101, 104.4, 93, 110, 115])
def test_one_normal_look_has_its_closed_form(sure):
    problem = one_against_sure({"mean": 100, "sd": 15}, sure, cost=0.25)
    assert gain(problem) == pytest.approx(15 * loss(abs(sure - 100) / 15) - 0.25, rel=0.005)


@pytest.mark.parametrize("noise", [2, 15, 40])
def test_a_normal_signal_has_its_closed_form(noise):
    signal = {"hint": {"about": "risky", "noise": {"mean": 0, "sd": noise}}}
    problem = one_against_sure(
        {"mean": 100, "sd": 15}, 102, click_costs={"risky": "never"}, signals=signal
    )
    spread, strategy = 15**2 / np.hypot(15, noise), thumbrule.discover(problem)
    assert gain(problem) == pytest.approx(spread * loss(2 / spread), rel=0.005)
    believed = strategy.click_values({"hint": 117.3})[None]
    assert believed == pytest.approx(max(102, 100 + 17.3 * (spread / 15) ** 2), abs=0.15)


def test_free_looks_at_normal_options_earn_the_expected_maximum():
    file = {"options": list("abc"), "click_cost": 0}
    problem = thumbrule.load(file | {"attributes": {"x": {"distribution": {"mean": 5, "sd": 2}}}})
    assert gain(problem) == pytest.approx(2 * 1.5 / np.sqrt(np.pi), rel=0.005)


def test_low_typical_and_high_are_percentiles():
    problem = one_against_sure({"low": 70, "typical": 90, "high": 130}, 100)
    below, above = 20 / norm.ppf(0.9), 40 / norm.ppf(0.9)
    expected = 100 + quad(lambda x: norm.sf(x, 90, above), 100, 500)[0]
    assert optimum(problem) == pytest.approx(expected, abs=0.005 * (expected - 100))
    values = thumbrule.simulate(lambda seen: None, problem, episodes=20_000)["values"].str["risky"]
    assert values.quantile([0.1, 0.5, 0.9]).tolist() == pytest.approx([70, 90, 130], abs=3)
    assert problem.distributions["law"].mean == pytest.approx(90 + (above - below) * norm.pdf(0))


@pytest.mark.parametrize("shown", [-3.21, 0.0, 0.77, 2.5, 6.0])
def test_any_real_number_is_evidence_by_its_likelihood(shown):
    problem = thumbrule.load(
        {
            "start": "s",
            "edges": {"s": ["a", "b"]},
            "distributions": {"poor": {"mean": 0, "sd": 1}, "rich": {"mean": 2, "sd": 2}},
            "description": {"a": "poor", "b": "poor"},
            "worlds": [
                {"probability": 0.5},
                {"probability": 0.5, "nodes": {"a": "rich", "b": "rich"}},
            ],
        }
    )
    rich = norm.pdf(shown, 2, 2) / (norm.pdf(shown, 2, 2) + norm.pdf(shown))
    worth = thumbrule.discover(problem).worths(np.array([[shown, np.nan]]))[0, 1]
    assert worth == pytest.approx(2 * rich, abs=0.03)


TABLE = {
    "options": ["A", "B", "C"],
    "attributes": {
        "price": {"distribution": "usual", "weight": -1},
        "fun": {"distribution": "fun"},
    },
    "distributions": {"usual": {"values": [18, 22]}, "fun": {"values": [0, 6]}},
    "click_cost": 1.2,
}
CORRECTED = {
    "too narrow": ({"by": 6}, {"values": [8, 32]}),
    "too hopeful": ({"by": 15}, {"values": [33, 37]}),
    "missing a bad outcome": (
        {"outcome": 90, "rate": "20%"},
        {"values": [18, 22, 90], "probabilities": [0.4, 0.4, 0.2]},
    ),
}


def written_out(truths, chances):
    """TABLE with these worlds, each given as kinds by option."""
    worlds = [
        {"probability": p, "nodes": {f"{o} price": kind for o, kind in world.items()}}
        for world, p in chances
    ]
    return thumbrule.load(
        TABLE | {"distributions": TABLE["distributions"] | truths, "worlds": worlds}
    )


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("fault", CORRECTED)
def test_a_doubt_equals_its_worlds_and_pays_where_it_is_real(fault, together):
    numbers, truth = CORRECTED[fault]
    line = {"about": ["A price", "B price"], "may_be": fault, "chance": 0.4, "together": together}
    problem = thumbrule.load(TABLE | {"doubts": [line | numbers]})
    both = {"A": "true", "B": "true"}
    apart = [({}, 0.36), ({"A": "true"}, 0.24), ({"B": "true"}, 0.24), (both, 0.16)]
    twin = written_out({"true": truth}, [({}, 0.6), (both, 0.4)] if together else apart)
    robust, trusting = thumbrule.discover(problem), thumbrule.discover(problem, robust=False)
    assert robust.value == pytest.approx(optimum(twin), abs=1e-9)
    assert thumbrule.score(robust, twin).mean == pytest.approx(robust.value, abs=1e-9)
    rows = sweep_each_doubt({"robust": robust, "trusting": trusting}, problem).set_index("case")
    assert rows.robust["real"] > rows.trusting["real"] + 0.1
    assert rows.robust["unfounded"] <= rows.trusting["unfounded"] + 1e-9


def test_doubts_combine_with_each_other():
    narrow = {"about": "price", "may_be": "too narrow", "chance": 0.5, "by": 3, "together": True}
    hopeful = {"about": "A price", "may_be": "too hopeful", "chance": 0.2, "by": 10}
    problem = thumbrule.load(TABLE | {"doubts": [hopeful, narrow]})
    truths = {
        "wide": {"values": [14, 26]},
        "dear": {"values": [28, 32]},
        "both": {"values": [24, 36]},
    }
    wide = dict.fromkeys("ABC", "wide")
    chances = [({}, 0.4), ({"A": "dear"}, 0.1), (wide, 0.4), (wide | {"A": "both"}, 0.1)]
    assert optimum(problem) == pytest.approx(optimum(written_out(truths, chances)), abs=1e-9)
    assert [doubt.chance for doubt in with_doubt(problem, 4).doubts] == pytest.approx([0.5, 0.8])
    assert "chance of 20%" in problem.assumptions[0]


def test_a_doubt_about_a_continuous_kind_has_its_closed_form():
    doubts = [{"about": "risky", "may_be": "too narrow"}]
    problem = one_against_sure({"mean": 0, "sd": 10}, 5, doubts=doubts)
    assert gain(problem) == pytest.approx(0.7 * 10 * loss(0.5) + 0.3 * 20 * loss(0.25), rel=0.005)


def test_amounts_are_passed_as_they_were_typed():
    strategy = thumbrule.discover(thumbrule.load(PROBLEMS / "flats.yaml"))
    assert strategy.route({"Old Town rent": 700})[0] == "Old Town rent"
    assert strategy.click_values({"Old Town rent": 700})[None] == pytest.approx(-70 + 6 * 3 + 2 * 3)
    trip = thumbrule.discover(thumbrule.load("road_trip"))
    assert trip.next_click({"Northport": -20}) is None
    with pytest.raises(InputError, match="-350, and not 350"):
        trip.next_click({"Northport": 350})


def changed(**keys):
    return TABLE | keys


def attribute(**keys):
    return changed(attributes={"price": {"distribution": "usual"} | keys})


def doubt(**keys):
    return changed(doubts=[{"about": "price", "may_be": "too narrow"} | keys])


@pytest.mark.parametrize(
    "file, message",
    [
        (changed(start="s"), "replace `start`"),
        (changed(options=[]), "options: This key is missing"),
        (changed(options=["A", "A"]), "'A' is listed twice"),
        (attribute(distribution="usal"), "attributes.price.distribution.*Did you mean 'usual'"),
        (attribute(distribution={"A": "usual", "B": "usual"}), "'C' has no kind"),
        (attribute(distribution={"a": "usual"}), "no option 'a'. Did you mean 'A'"),
        (attribute(distribution={"mean": 3}), "`mean` and `sd`"),
        (attribute(distribution={"mean": 3, "sd": -1}), "sd: This can't be negative"),
        (attribute(distribution={"mean": 3, "std": 1}), "Did you mean 'sd'"),
        (attribute(distribution={"low": -70, "typical": -90, "high": -130}), "must rise"),
        (attribute(distribution=[1, 2]), "attributes.price.distribution: Write this as"),
        (attribute(weight=0), "weight of 0"),
        (attribute(click_cost="nevr"), "'nevr' is not a number"),
        (attribute(click_cost=-1), "can't be negative"),
        (attribute(unit="euro"), "Put {} in"),
        (changed(click_costs={"A prize": 1}), "Did you mean 'A price'"),
        (changed(signals={"quote": {"about": "prize", "noise": "fun"}}), "Did you mean 'price'"),
        (changed(signals={"quote": {"about": "price", "noise": "funn"}}), "quote.noise.*'fun'"),
        (changed(signals={"quote": {"about": "price"}}), "quote.noise: This key is missing"),
        (changed(signals={"fun": {"about": "price", "noise": "fun"}}), "is taken"),
        (changed(signals={"s": {"about": "s", "noise": "fun"}}), "is a signal"),
        (doubt(may_be="to narow"), "Did you mean 'too narrow'"),
        (doubt(about="prize"), "Did you mean 'price'"),
        (doubt(chance=30), "like 0.3 or 30%"),
        (doubt(by=0.5), "more than 1"),
        (doubt(outcome=3), "doesn't go with"),
        (doubt(may_be="missing a bad outcome", outcome=-90), "no worse than the usual 20"),
        (doubt() | {"worlds": [{"probability": 1, "nodes": {"A price": "fun"}}]}, "Keep one"),
    ],
)
def test_a_likely_slip_is_named(file, message):
    with pytest.raises(InputError, match=message):
        thumbrule.load(json.loads(json.dumps(file)))


@pytest.mark.parametrize(
    "file",
    [changed(options=[f"o{i}" for i in range(201)]), changed(doubts=doubt()["doubts"] * 7)],
)
def test_input_past_a_limit_is_refused(file):
    with pytest.raises(TooLargeError, match="limit"):
        thumbrule.load(file)


def test_simulated_episodes_are_a_trial_table(tmp_path):
    import pandas as pd

    problem = thumbrule.load("web")
    rules = thumbrule.discover(problem), thumbrule.discover(problem, "random", robust=False)
    table = pd.concat(thumbrule.simulate(rule, episodes=300) for rule in rules)
    for row in table.itertuples():
        assert row.score == sum(row.values[node] for node in row.choice) - len(row.clicks)
    write_trials(tmp_path / "trials.csv", table)
    (analysis,) = analyse_study(tmp_path / "trials.csv").values()
    contrasts = analysis.tables["contrasts"]
    assert contrasts.loc[contrasts["compares"].str.contains("robust"), "p_holm"].min() < 1e-4


@pytest.mark.parametrize("name", ["hiring", "road_trip"])
def test_clicks_are_drawn_with_what_they_showed(name):
    strategy = thumbrule.discover(thumbrule.load(name), "myopic" if name == "hiring" else None)
    (episode,) = thumbrule.simulate(strategy, episodes=1).itertuples()
    texts = [text.get_text() for text in thumbrule.draw_clicks(strategy, episodes=1).axes[0].texts]
    assert str(len(episode.clicks)) in texts
    assert any(f"{abs(episode.values[episode.clicks[0]]):g}" in text for text in texts)
