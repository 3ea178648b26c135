"""Tables, signals, costs and worlds on the page, against the library's own model."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import thumbrule
from thumbrule.planning.beliefs import nothing_seen, read_seen, worths
from thumbrule.planning.io.layout import order_shown
from thumbrule.planning.io.saving import problem_from_json, problem_to_json
from thumbrule.tutor.design import AIDS, Design
from thumbrule.tutor.planning import planning_page

HERE = Path(__file__).parent
# A signal about a node whose kind is in doubt, with a weight and a continuous kind.
DOUBTED = {
    "options": ["Ash", "Elm"],
    "attributes": {
        "rent": {"distribution": {"mean": 800, "sd": 90}, "weight": -0.1, "unit": "€{}"},
        "quiet": {"distribution": {"values": [1, 3, 5]}, "weight": 6, "click_cost": "never"},
    },
    "signals": {"visit": {"about": "quiet", "noise": {"values": [-2, 0, 2]}, "click_cost": 0.5}},
    "doubts": [{"about": "quiet", "may_be": "too hopeful", "chance": 0.4, "by": 2}],
}
FLATS_AID = """
thumbrule_aid: 1
steps:
  - for_each: all
    look: [quiet, rent]
    rules: [next if value of quiet <= 1, take if value of rent <= 750]
  - {look: light, rules: stop if value >= 5}
take: [Park Road]
"""
AIDS_WITH_TOTALS = [
    f"""
thumbrule_aid: 1
steps: [{{look: [rent, quiet], {how}}}]
take: best total
counts:
  - {{nodes: [rent], hidden: 800, times: -0.1}}
  - {{nodes: [quiet], hidden: 3, times: 6}}
"""
    for how in (
        "for_each: all, rules: [next if total <= -70, stop if total >= -47]",
        "on_best_route: true",
    )
]
WHAT_IS_SHOWN = """() => {
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    const texts = (selector, within) => all(selector, within).map((part) => part.innerText);
    const parts = (box) => [".says", ".exit i", ".exit > span"].map((part) => texts(part, box)[0]);
    const counts = all("#aid tr:has(td)").map((row) => texts("td", row));
    return [texts("#board tbody th"), texts("thead span"), all("#aid li").map(parts), counts];
}"""
PRESS_AND_READ = """([row, column]) => {
    const cell = () => document.querySelector("#board tbody").rows[row].cells[column + 1];
    cell().firstChild.click();
    return cell().firstChild.innerText;
}"""


@pytest.fixture
def page_of(tmp_path):
    def save(source, conditions=("no_help",), aid=None):
        problem = thumbrule.load(source)
        if aid:
            (tmp_path / "aid.yaml").write_text(aid)
            aid = thumbrule.load_aid(tmp_path / "aid.yaml", problem)
        design = Design(conditions, training_rounds=1, test_rounds=3)
        page = planning_page(thumbrule.discover(problem, "myopic"), design=design, aid=aid)
        return problem, page.save(tmp_path / "page.html"), aid

    return save


@pytest.mark.parametrize("source", ["hiring", "supplier", HERE / "wells.yaml", DOUBTED])
def test_scores_and_values_are_the_librarys(visit, page_of, source, tmp_path):
    problem, path, _ = page_of(source)
    for row in pd.read_csv(visit(path).finish(tmp_path / "saved")).itertuples():
        values, clicks = json.loads(row.values), json.loads(row.clicks)
        points, route = dict(read_seen(problem, values)), json.loads(row.choice)
        nodes = [problem.nodes.index(name) for name in route]
        assert tuple(nodes) in set(problem.graph.routes())
        paid = sum(problem.click_costs.get(name, problem.click_cost) for name in clicks)
        assert row.score == pytest.approx(sum(points[node] for node in nodes) - paid)
        seen = nothing_seen(problem)
        for node in map(problem.nodes.index, clicks):
            seen[0, node] = points[node]
        world = problem.known(dict(zip(problem.nodes, json.loads(row.world))))
        expected = worths(world.model, seen)[0, nodes].sum() - paid
        assert row.expected_score == pytest.approx(expected, abs=0.05)  # its grid is its own


def test_a_signal_follows_its_subject_in_the_persons_world(visit, page_of):
    problem, path, _ = page_of(DOUBTED)
    quiet, clue = problem.nodes.index("Ash quiet"), problem.nodes.index("Ash visit")
    boards = np.array(
        visit(path).tab.evaluate(
            "range(4000).map(() => (session = newSession(), task.drawRound('test').values))"
        )
    )
    drawn = Counter(zip(boards[:, quiet], boards[:, clue] - boards[:, quiet]))
    chances = {-1: 0.4 / 3, 1: 1 / 3, 3: 1 / 3, 5: 0.6 / 3}
    expected = {(value, error): p / 3 for value, p in chances.items() for error in (-2, 0, 2)}
    counts = [drawn[pair] for pair in expected]
    assert stats.chisquare(counts, 4000 * np.array([*expected.values()])).pvalue > 0.001
    assert (boards[:, 0].mean(), boards[:, 0].std()) == pytest.approx((800, 90), abs=5)


def test_a_table_shows_amounts_as_typed_and_keeps_some_hidden(visit, page_of):
    problem, path, _ = page_of(DOUBTED)
    person = visit(path, phone=True)
    assert re.search(r"quiet\s+−1 to 5\s+2.2\s+× 6", person.tab.inner_text("table"))  # noqa: RUF001
    person.until(kind="trial")
    assert person.tab.locator("tbody th").all_inner_texts() == ["Ash", "Elm"]
    assert person.tab.locator("thead span").all_inner_texts() == ["rent", "quiet", "visit"]
    for name in "Ash rent", "Ash quiet", "Ash visit":
        person.click(f"#cell-{problem.nodes.index(name)}")
    rent = person.tab.evaluate("session.current.values[0]")
    assert person.tab.inner_text("#cell-0") == f"€{rent}"
    assert person.tab.locator(".seen").count() == 2
    assert "Paid: 1.5" in person.tab.inner_text(".tally")


def test_the_cheap_hotel_moves_each_round_and_is_in_practice(visit, page_of):
    problem, path, _ = page_of("road_trip")
    assert problem_from_json(json.loads(json.dumps(problem_to_json(problem)))) == problem
    person = visit(path)
    assert re.search(r"airport hotels\s+\$20 to \$380\s+\$220", person.tab.inner_text("table"))
    for block in "practice", "test":
        boards = np.array(
            person.tab.evaluate("b => range(60).map(() => drawRound(b).values)", block)
        )
        assert ((boards == -20).sum(axis=1) == 1).all()
        assert len(set((boards == -20).argmax(axis=1))) == 3
    row = person.until(block="test").tab.evaluate("session.rows[0]")
    assert row["key_nodes"] == ["Northport", "Eastport", "Southport"]
    assert "airport hotels" in person.tab.inner_text(".legend")
    marked = person.tab.locator(".cell:has(.marks) small").all_inner_texts()
    assert marked == [problem.nodes[node] for node in order_shown(problem) if node >= 7]


def test_all_conditions_are_told_the_same(visit, page_of):
    _, path, aid = page_of(HERE / "flats.yaml", ("no_help", *AIDS), FLATS_AID)
    people = {name: visit(path, name) for name in ("no_help", *AIDS)}
    assert len({person.tab.inner_text("main") for person in people.values()}) == 1
    steps = people["instructions"].until(block="test").tab.locator("#aid li")
    assert steps.all_inner_texts() == [*aid.steps, aid.choice]


class Reader:
    """Follows the flowchart, knowing only what the page shows."""

    def __init__(self, tab):
        self.tab, self.seen, self.option, self.queue = tab, {}, -1, []
        self.options, self.columns, self.boxes, counts = tab.evaluate(WHAT_IS_SHOWN)
        self.counts = {name: (number(hidden), number(times)) for name, hidden, times in counts}

    def total(self, option):
        terms = (
            times * self.seen.get(f"{option} {name}", hidden)
            for name, (hidden, times) in self.counts.items()
        )
        return round(sum(terms), 6)

    def leader(self):
        return max(self.options, key=self.total)

    def hidden(self, text):
        """The cells that a box names, in its order."""
        columns = sorted((name for name in self.columns if name in text), key=text.index)
        options = self.options if "each" in text else [self.options[self.option]]
        return [(o, c) for c in columns for o in options if f"{o} {c}" not in self.seen]

    def act(self, text):
        if text.startswith("Go to the next"):
            self.option += 1
        elif text.startswith("Find the option with the highest total"):
            self.option = self.options.index(self.leader())
        else:
            assert text.startswith("Check")
            (option, self.column), *self.queue = self.queue if "such" in text else self.hidden(text)
            place = self.options.index(option), self.columns.index(self.column)
            self.value = number(self.tab.evaluate(PRESS_AND_READ, place))
            self.seen[f"{option} {self.column}"] = self.value

    def answer(self, text):
        if comparison := re.search(r"([-−]?\d+) or (more|less)", text):
            amount = self.total(self.options[self.option]) if "total" in text else self.value
            gap = amount - number(comparison[1])
            applies = all(name == self.column for name in self.columns if name in text)
            return applies and (gap >= 0 if comparison[2] == "more" else gap <= 0)
        if "another" in text:
            return self.option + 1 < len(self.options)
        if "its own and hidden" in text:
            self.queue = self.hidden(text)
        else:
            assert "more to" in text
        return bool(self.queue)

    def choice(self):
        box = 1
        while not (text := self.boxes[box - 1][0]).startswith("Take"):
            _, leaves_on, leads_to = self.boxes[box - 1]
            box += 1
            if text.startswith("Go back"):
                box = int(text.split()[-1])
            elif not text.endswith("?"):
                self.act(text)
            elif self.answer(text) == (leaves_on == "yes"):
                if leads_to == "Take that option.":
                    return self.options[self.option]
                box = int(leads_to.split()[-1])
        return self.leader() if "highest total" in text else text[len("Take ") : -1]


def number(text):
    return float(text.replace("−", "-"))


@pytest.mark.parametrize("card", [FLATS_AID, *AIDS_WITH_TOTALS], ids=["values", "totals", "leader"])
def test_following_the_flowchart_makes_the_aids_clicks_and_choice(visit, page_of, card):
    problem, path, aid = page_of(HERE / "flats.yaml", ("flowchart",), card)
    tab, lengths = visit(path).until(block="test").tab, set()
    for _ in range(15):
        tab.evaluate("goTo(session.step)")  # a fresh board
        reader = Reader(tab)
        choice = reader.choice()
        values, seen = dict(zip(problem.nodes, tab.evaluate("session.current.values"))), {}
        while (node := aid.allowed_clicks(seen)[0]) is not None:
            seen[node] = values[node]
        assert list(reader.seen.items()) == list(seen.items())
        assert f"{choice} rent" in aid.route(seen)
        lengths.add(len(seen))
    assert len(lengths) > 2


@pytest.mark.parametrize("size", [(320, 568), (390, 720), (844, 340), (1280, 720)])
def test_advice_board_and_buttons_are_in_view_together(visit, page_of, size):
    _, path, _ = page_of(HERE / "flats.yaml", ("flowchart",), FLATS_AID)
    tab = visit(path).until(block="test").tab
    tab.set_viewport_size({"width": size[0], "height": size[1]})
    tab.reload()
    uncovered = """selector => {
        const part = document.querySelector(selector), box = part.getBoundingClientRect();
        const centre = [box.x + box.width / 2, box.y + box.height / 2];
        return part.contains(document.elementFromPoint(...centre));
    }"""
    for part in "#aid li", "#cell-0", "#cell-8", "#prompt", "#choose":
        assert tab.evaluate(uncovered, part), part
    hides_some = tab.evaluate("aid.scrollHeight > aid.clientHeight + 10")
    assert bool(tab.inner_text(".aid .more")) == hides_some
    tab.locator("#aid li").first.click(position={"x": 30, "y": 10})
    whole = tab.locator("#aid li").all_inner_texts() if hides_some else []
    assert tab.locator("dialog li").all_inner_texts() == whole
