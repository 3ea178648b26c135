import json
import pickle
from pathlib import Path

import pytest

import thumbrule
from bench.random_problems import random_problem
from thumbrule.cli import main
from thumbrule.errors import InputError, TooLargeError
from thumbrule.planning.catalogue import example_names
from thumbrule.planning.io.saving import problem_to_json
from thumbrule.planning.simulation import simulate

FILE = """\
name: Lunch
click_cost: 1
start: desk
edges:
  desk: [cafe, market]
  market: [soup, pie]
distributions:
  safe: {values: [-1, 1]}
  wild: {values: [-20, 30], probabilities: [0.6, 0.4]}
description:
  cafe: safe
  market: safe
  soup: wild
  pie: wild
bias:
  groups: [[soup, pie]]
  confusion:
    safe: {safe: 0.8, wild: 0.2}
    wild: {safe: 0.4, wild: 0.6}
"""


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "lunch.yaml").write_bytes(text.encode(encoding))
        return tmp_path / "lunch.yaml"

    return write


def test_posterior_is_bayes_rule(write):
    (group,) = thumbrule.load(write(FILE)).groups
    assert dict(zip(group.kinds, group.probabilities)) == pytest.approx(
        {("safe",) * 2: 0.25, ("wild",) * 2: 0.75}
    )


@pytest.mark.parametrize(
    "old, new, words",
    [
        (
            "[soup, pie]\n",
            "[soup, pie]\n  pie: [market]\n",
            ["edges", "cycle", "market -> pie", "Remove"],
        ),
        ("market: [soup, pie]", "market: [soup]", ["edges", "'pie' is unreachable"]),
        ("  cafe: safe\n", "", ["description", "'cafe'", "not described"]),
        ("click_cost", "clik_cost", ["clik_cost", "Did you mean 'click_cost'"]),
        ("probabilities", "probabilites", ["distributions.wild", "Did you mean 'probabilities'"]),
        ("  pie: wild\n", "  pie: wild\n  pie: safe\n", ["line 15", "'pie' is repeated"]),
        ("0.6, 0.4]", "0.6, 0.3]", ["distributions.wild", "sum to 0.9"]),
        ("0.6, 0.4]", "0,6, 0,4]", ["line 9", "like 1000 and 0.5"]),
        ("-20", ".nan", ["distributions.wild.values.1", "not a number"]),
        ("-20", "NaN", ["distributions.wild.values.1", "NaN"]),
        ("click_cost: 1", "click_cost: -1", ["click_cost", "negative"]),
        ("cafe: safe", "cafe: saef", ["description.cafe", "Did you mean 'safe'"]),
        ("pie: wild", "pie: safe", ["bias.groups", "share one kind"]),
        (
            "  confusion:\n    safe: {safe: 0.8, wild: 0.2}\n    wild: {safe: 0.4, wild: 0.6}",
            "  confusion: {safe: {safe: 1}}",
            ["bias.confusion", "can't produce"],
        ),
        ("[[soup, pie]]", "[[soup, pie], [pie]]", ["bias.groups", "twice"]),
        ("bias:", "worlds: [{probability: 1}]\nbias:", ["not both"]),
        ("start: desk", "start: dsek", ["start", "Did you mean 'desk'"]),
        ("start: desk\n", "", ["start", "missing"]),
        ("  desk", "\tdesk", ["line 5", "Indent with spaces"]),
        ("name:", "format: 2\nname:", ["format", "Upgrade"]),
        (FILE, "", ["key: value"]),
        (FILE, "[" * 5000, ["not"]),
        ("name: Lunch", "name: " + "x" * 1_000_001, ["limit"]),
    ],
    ids=range(23),
)
def test_errors_give_the_file_the_key_and_the_cure(write, capsys, old, new, words):
    assert old in FILE
    assert main(["solve", str(write(FILE.replace(old, new, 1)))]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    for word in ["lunch.yaml", *words]:
        assert word in output.err


def test_names_and_numbers_stay_as_written(write):
    text = (
        FILE.replace("cafe", "no")
        .replace("market", "on")
        .replace("soup", "1.10")
        .replace("pie", "東京")
    )
    problem = thumbrule.load(write(text.replace("click_cost: 1", "click_cost: 1e-3")))
    assert (problem.nodes, problem.click_cost) == (("no", "on", "1.10", "東京"), 0.001)


@pytest.mark.parametrize(
    "text, encoding",
    [
        (FILE.replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (FILE, "utf-16"),
        (FILE.replace("click_cost", "Click Cost").replace("edges", "EDGES"), "utf-8"),
        (FILE.replace("0.6, 0.4]", "60%, 2/5]").replace("-20", "−20"), "utf-8"),
        (
            FILE.replace("distributions:", "  cafe:\n  pie: []\nmax_clicks:\ndistributions:"),
            "utf-8",
        ),
    ],
)
def test_files_as_people_save_them(write, text, encoding):
    assert thumbrule.load(write(text, encoding)) == thumbrule.load(write(FILE))


def test_too_many_nodes_are_refused():
    names = [f"n{i}" for i in range(1000)]
    file = {"start": "s", "edges": {"s": names}, "distributions": {"k": {"values": [1]}}}
    with pytest.raises(InputError, match="limit of 400"):
        thumbrule.load(file | {"description": dict.fromkeys(names, "k")})


def test_examples_load_and_an_unknown_one_is_named():
    assert len({thumbrule.load(name).name for name in example_names()}) == 9
    with pytest.raises(InputError, match="Did you mean 'mortgage'"):
        thumbrule.load("morgage")


def test_users_text_stays_text_in_a_notebook(write):
    problem = thumbrule.load(write(FILE.replace("soup", "<script>x").replace("Lunch", "<script>y")))
    strategy = thumbrule.discover(problem)
    for shown in (problem, strategy, thumbrule.explain(strategy, effort=0.01)):
        assert "<script>" not in shown._repr_html_()
        assert "&lt;script&gt;" in shown._repr_html_()


def test_solve_prints_one_json_object(write, capsys):
    assert main(["solve", str(write(FILE)), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["optimal"] == result["robust"] >= result["non_robust"] > 0


@pytest.mark.parametrize("method", ["exact", "bmps", "myopic", "random"])
def test_a_reloaded_strategy_makes_the_same_clicks(tmp_path, method):
    problem = random_problem(9, 6, groups=2)
    strategy = thumbrule.discover(problem, method, robust=False)
    strategy.save(tmp_path / "saved")
    reloaded = thumbrule.load_strategy(tmp_path / "saved")
    assert (reloaded.problem, reloaded.method, reloaded.robust) == (problem, method, False)
    assert (
        simulate(reloaded, problem, 200).clicks == simulate(strategy, problem, 200).clicks
    ).all()


def test_format_1_still_opens(tmp_path):
    """Spelt out, so that a change to the writer can't hide a change to the format."""
    problem = {
        "name": "Coin",
        "click_cost": 1.0,
        "max_clicks": None,
        "start": "s",
        "edges": {"a": [], "b": [], "s": ["a", "b"]},
        "distributions": {
            "k": {"values": [-9, 9], "probabilities": [0.5, 0.5]},
            "z": {"values": [0], "probabilities": [1]},
        },
        "words": {"sets": {}},
        "description": {"a": "z", "b": "z"},
        "groups": [{"nodes": [1], "kinds": [["z"], ["k"]], "probabilities": [0.5, 0.5]}],
    }
    learnt = {"weights": [1, 0, 0, 1], "p_thresh": 0.99}
    settings = {"method": "bmps", "robust": True, "problem": problem, "learnt": learnt}
    metadata = json.dumps({"format": 1, "task": "planning", "settings": settings})
    header = json.dumps({"__metadata__": {"thumbrule": metadata}}).encode()
    (tmp_path / "saved").write_bytes(len(header).to_bytes(8, "little") + header)
    strategy = thumbrule.load_strategy(tmp_path / "saved")
    assert (strategy.next_click({}), thumbrule.score(strategy).mean) == ("b", 1.25)
    assert problem_to_json(strategy.problem).keys() >= problem.keys()


def test_a_pickle_is_not_a_saved_strategy(tmp_path):
    (tmp_path / "saved").write_bytes(pickle.dumps({"weights": [1]}))
    with pytest.raises(InputError, match="not a saved strategy"):
        thumbrule.load_strategy(tmp_path / "saved")


PROBLEMS = Path(__file__).parents[1] / "problems"
TWO_NODES = "start: s\nedges: {s: [a, b]}\ndescription: {a: k, b: k}\ndistributions:\n  k: "


@pytest.mark.parametrize(
    "kind",
    [
        "{values: [-1,000, 2,500]}",
        "{values: [0,5, 1,5]}",
        "{values: [1,000]}",
        "{values: [1, 2], probabilities: [0,5, 0,5]}",
        "{mean: 1,200, sd: 5}",
    ],
)
def test_a_comma_inside_a_number_is_refused(kind, write):
    with pytest.raises(InputError, match="line 5: .* could be one number or two"):
        thumbrule.load(write(TWO_NODES + kind))


def test_a_list_without_spaces_is_plain(write):
    problem = thumbrule.load(write(TWO_NODES + "{values: [-10,0,0.5,100]}"))
    assert problem.distributions["k"].values == (-10, 0, 0.5, 100)


def test_merge_keys_and_a_format_of_1_point_0(write):
    text = TWO_NODES + "&k {mean: 1, sd: 2}\n  wide: {<<: *k, sd: 9}\nformat: 1.0"
    wide = thumbrule.load(write(text)).distributions["wide"]
    assert (wide.mean, wide.sd) == pytest.approx((1, 9))


def test_aliases_cannot_blow_a_file_up(write):
    with pytest.raises(TooLargeError, match="aliases"):
        thumbrule.load(PROBLEMS / "alias_format.yaml")
    with pytest.raises(InputError, match="holds itself"):
        thumbrule.load(write("name: &me [*me]"))


def test_what_json_dump_writes_is_read():
    path = PROBLEMS / "emoji.json"
    assert thumbrule.load(path) == thumbrule.load(json.loads(path.read_text(encoding="utf-8")))
