import numpy as np
import pytest

from thumbrule.papers.mehta.paper_networks import (
    SHOWN,
    Setting,
    misplaced_clicked,
    representatives,
    train_paper_networks,
)
from thumbrule.papers.mehta.planning_methods import beside_recorded
from thumbrule.planning.benchmarks import flight_planning
from thumbrule.planning.rules import FunctionPolicy


def clicking(nodes, problem):
    return FunctionPolicy(lambda seen: [*nodes, None][len(seen)], problem)


def test_representatives_carry_the_chances_of_their_mirror_images():
    high = 0.725  # the chance that a branch is described as having high variance
    binomial = [(1 - high) ** 3, 3 * high * (1 - high) ** 2, 3 * high**2 * (1 - high), high**3]
    by_count = {name.count("H"): chance for name, chance in representatives("web").items()}
    assert by_count == pytest.approx(dict(enumerate(binomial)))
    assert representatives("flight") == pytest.approx({"LMH": 1})


def test_only_nodes_that_the_description_misplaces_count():
    problem = flight_planning().problem("LMH")
    shares = [
        misplaced_clicked(clicking(np.array(problem.nodes)[chosen].tolist(), problem), 500, 0)
        for chosen in (np.isin(problem.description, list(kinds)) for kinds in ("H", "L", "LM"))
    ]
    assert shares[::2] == [0, 1]
    assert shares[1] == pytest.approx(0.5, abs=0.1)


def test_recorded_clicks_replay_on_their_boards(tmp_path):
    settings = [Setting("flight", "drqn", 1e-4, "code")]
    tables = train_paper_networks(settings, tmp_path, seed=3, length=0.0001, episodes=20)
    assert tables.scores["robust"].tolist() == [True, False]
    benchmark, clicks = flight_planning(), tables.clicks.assign(turn=np.nan)
    clicks.loc[clicks["node"] == "B2", "turn"], clicks.loc[clicks["node"] == "A1", "turn"] = 1, 2
    episodes = beside_recorded(benchmark, clicking([], benchmark.template), clicks, ("a", "b"))
    for name in SHOWN["flight"]:
        truth, replayed = episodes[name, "b"]
        assert [truth.nodes[node] for node in replayed.clicks[0] if node >= 0] == ["B2", "A1"]
        values = clicks.query("environment == @name")["value"].tolist()
        assert replayed.boards[0].tolist() == episodes[name, "a"][1].boards[0].tolist() == values
