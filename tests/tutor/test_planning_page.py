"""The planning page, played in Chromium."""

import csv
import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import thumbrule
from thumbrule.planning.policy import Policy
from thumbrule.planning.simulation import play, simulate
from thumbrule.planning.strategies import demonstrator
from thumbrule.studies.own import analyse_study
from thumbrule.studies.trials import read_trials
from thumbrule.tutor.design import CONDITIONS, Design
from thumbrule.tutor.planning import planning_page

HOSTILE = "</script><script>alert(1)</script>"
PROBLEM = {
    "name": "=HYPERLINK(1) <i>islands</i>",
    "click_cost": 0.1,
    "start": "home",
    "edges": {"home": [HOSTILE, "=1+1"], HOSTILE: ["東京", 'a,"b'], "=1+1": ['a,"b', "__proto__"]},
    "distributions": {
        "calm": {"values": [-0.3, 0.7]},
        "rough": {"values": [-20, 2, 30], "probabilities": [0.3, 0.5, 0.2]},
    },
    "description": {
        HOSTILE: "calm",
        "=1+1": "calm",
        "東京": "rough",
        'a,"b': "calm",
        "__proto__": "calm",
    },
    "worlds": [
        {"probability": 0.7},
        {"probability": 0.3, "nodes": {"東京": "calm", "__proto__": "rough"}},
    ],
    "words": {
        "story": HOSTILE,
        "sets": {HOSTILE: {"nodes": ["東京"]}},
        "verb": "survey",
        "item": "island",
        "value": "haul",
        "route": "voyage",
        "unit": "${}",
    },
}
DESIGN = Design(training_rounds=2, test_rounds=3)


@pytest.fixture(scope="module")
def problem():
    return thumbrule.load(PROBLEM)


@pytest.fixture(scope="module")
def tutors(problem):
    return {
        "robust": thumbrule.discover(problem),
        "non_robust": thumbrule.discover(problem, robust=False),
    }


@pytest.fixture(scope="module")
def page(tutors):
    return planning_page(**tutors, design=DESIGN)


@pytest.fixture(scope="module")
def path(page, tmp_path_factory):
    return page.save(tmp_path_factory.mktemp("page") / "a study.html")


class Replay(Policy):
    """Makes a row's clicks, and takes its route."""

    def __init__(self, problem, row):
        self.problem, self.row = problem, row
        self.actions = iter([*map(problem.nodes.index, json.loads(row.clicks)), len(problem.nodes)])

    def act(self, seen, last, memory):
        return np.eye(seen.shape[1] + 1)[[next(self.actions)]], memory

    def worths(self, seen):
        return np.array(
            [[node in json.loads(self.row.choice) for node in self.problem.nodes]], float
        )


def test_every_condition_ends_in_a_table_that_the_analysis_reads(visit, path, problem, tmp_path):
    for condition in CONDITIONS:
        saved = visit(path, condition, phone=condition == "flowchart").finish(tmp_path)
        for row in pd.read_csv(saved).itertuples():
            world = problem.known(dict(zip(problem.nodes, json.loads(row.world))))
            board = np.array([[json.loads(row.values)[node] for node in problem.nodes]])
            episode = play(Replay(problem, row), world, board, np.random.default_rng(0))
            assert (row.score, row.expected_score) == pytest.approx(
                (*episode.returns, *episode.expected)
            )
        with saved.open(encoding="utf-8-sig") as file:
            assert not any(
                cell.startswith(("=", "+", "@")) for row in csv.reader(file) for cell in row
            )
    (analysis,) = analyse_study(tmp_path).values()
    assert sorted(analysis.people["condition"]) == sorted(CONDITIONS)
    assert analysis.tables["sample"]["trials"].iloc[[0, -1]].tolist() == [6 * 5 + 2, 6 * 3]
    assert {clicks[0] for clicks in analysis.trials["clicks"]} == {HOSTILE}


def test_clicks_are_judged_by_the_aid_that_the_page_showed(visit, tutors, problem, tmp_path):
    content = {"thumbrule_aid": 1, "steps": [{"look": ["=1+1", HOSTILE]}]}
    (tmp_path / "aid.json").write_text(json.dumps(content))
    aid, trials = thumbrule.load_aid(tmp_path / "aid.json", problem), tmp_path / "trials"
    page = planning_page(**tutors, design=DESIGN, aid=aid).save(tmp_path / "page.html")
    trials.mkdir()
    visit(page, "no_help").finish(trials)
    by_default, by_shown, by_best = (
        next(iter(analyse_study(trials, problem=problem, aid=given).values())).trials["agreement"]
        for given in (None, aid, thumbrule.explain(tutors["robust"]))
    )
    assert by_default.tolist() == by_shown.tolist() != by_best.tolist()


def test_the_keyboard_is_enough(visit, path, tmp_path):
    person = visit(path, "robust")
    person.press = person.key
    assert len(read_trials(person.finish(tmp_path)).trials) == 5


def test_the_page_speaks_in_the_problems_words_and_names_stay_text(visit, path):
    person = visit(path, "instructions")
    assert "survey any island to see its haul" in person.tab.inner_text("main")
    assert "Each look costs $0.10." in person.tab.inner_text("main")
    person.until(block="test")
    assert person.tab.inner_text("header") == person.tab.title() == PROBLEM["name"]
    assert person.tab.text_content("#cell-0 small") == HOSTILE
    assert person.tab.locator("script").count() == 1
    assert person.tab.locator("#aid li").count() > 0
    assert not person.problems


@pytest.mark.parametrize("tutor", ["robust", "non_robust"])
def test_a_tutor_shows_the_librarys_episode_a_click_at_a_time(visit, path, tutors, tutor):
    strategy = tutors[tutor]
    episodes = simulate(demonstrator(strategy), strategy.believed, DESIGN.demonstrations())
    person = visit(path, tutor).until(kind="demonstration")
    shown = person.tab.evaluate("session.order[0]")
    for turn, node in enumerate(n for n in episodes.clicks[shown] if n >= 0):
        person.tab.clock.run_for(1099)
        assert person.tab.locator(".seen").count() == turn
        person.tab.clock.run_for(1)
        assert person.tab.inner_text(f"#cell-{node} .turn") == str(turn + 1)
    assert person.tab.get_attribute("#next", "aria-disabled")
    person.tab.clock.run_for(1100)
    score = person.tab.inner_text("#prompt").split("Result: ")[1].rstrip(".")
    assert float(score.replace("$", "").replace("−", "-")) == pytest.approx(episodes.returns[shown])


def test_only_the_robust_tutor_meets_other_worlds(tutors):
    study = planning_page(**tutors, design=Design(["robust", "non_robust"])).study
    rough = {
        t: np.mean([abs(d["values"][4]) > 1 for d in ds])
        for t, ds in study["demonstrations"].items()
    }
    assert rough["non_robust"] == 0
    assert 0.1 < rough["robust"] < 0.5


def test_conditions_worlds_and_values_are_drawn_by_their_probabilities(visit, path):
    draws = visit(path).tab.evaluate(
        """range(3000).map(() => {
            session = newSession();
            const [test, practice] = ["test", "practice"].map(task.drawRound);
            return [session.condition, test.values[2], practice.values[2]];
        })"""
    )
    conditions, tested, practised = map(Counter, zip(*draws))
    assert stats.chisquare([conditions[name] for name in CONDITIONS]).pvalue > 0.001
    expected = {-20: 0.21, 2: 0.35, 30: 0.14, -0.3: 0.15, 0.7: 0.15}
    assert (
        stats.chisquare([tested[v] for v in expected], 3000 * np.array([*expected.values()])).pvalue
        > 0.001
    )
    assert set(practised) == {-20, 2, 30}


def test_a_reload_loses_nothing_and_refunds_nothing(visit, path):
    person = visit(path).until(block="test", number=2)
    person.press("#cell-2")
    before = person.tab.evaluate("session"), person.tab.inner_text("main")
    person.tab.reload()
    assert (person.tab.evaluate("session"), person.tab.inner_text("main")) == before
    assert "Paid: $0.1" in before[1]
    code = person.until(kind="end").tab.inner_text("#code")
    person.tab.reload()
    assert person.tab.inner_text("#code") == code
    person.press("#again")
    assert person.tab.evaluate("session.code") != code


def test_failing_the_quiz_ends_the_study_and_is_counted(visit, path, tmp_path):
    person = visit(path).until(kind="quiz")
    for _ in range(3):
        person.do_quiz(person.screen, wrongly=True)
        person.tab.reload() if person.screen["kind"] == "quiz" else None
    assert "not passed" in person.tab.inner_text("main")
    (analysis,) = analyse_study(person.finish(tmp_path)).values()
    assert analysis.tables["sample"].loc["left out: no test trial", "people"] == 1


def test_the_limit_on_clicks_holds(visit, tmp_path):
    strategy = thumbrule.discover(thumbrule.load(PROBLEM | {"max_clicks": 1}))
    path = planning_page(strategy, design=Design(["no_help"])).save(tmp_path / "page.html")
    person = visit(path).until(kind="trial")
    for node in range(3):
        person.press(f"#cell-{node}")
    assert person.tab.locator(".seen").count() == 1


def test_it_works_in_a_notebooks_frame(visit, page, tmp_path):
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{page._repr_html_()}', "utf-8")
    person = visit(tmp_path / "notebook.html")
    person.frame = person.tab.frames[1]
    assert len(read_trials(person.finish(tmp_path)).people) == 1


def test_a_double_click_or_a_held_key_skips_nothing(visit, path):
    person = visit(path, "no_help").until(kind="trial")
    for part in "#choose", "#cell-2":
        person.press(part)
    person.tab.focus("#confirm")
    for _ in range(4):
        person.tab.keyboard.down("Enter")
    person.tab.keyboard.up("Enter")
    assert "Result" in person.tab.inner_text("#prompt")
    person.tab.dblclick("#next")
    assert (person.screen["number"], person.tab.locator("#choose").count()) == (2, 1)


def test_time_away_is_left_out(visit, path):
    person = visit(path).until(kind="trial")
    person.tab.clock.run_for(3000)
    person.press("#cell-4")
    person.tab.goto("about:blank")
    person.tab.clock.set_system_time(86_400)
    person.tab.goto(path.as_uri())
    person.tab.clock.run_for(2000)
    person.do_trial(person.screen)
    assert person.tab.evaluate("session.rows[0].seconds") == pytest.approx(5, abs=0.1)


def test_links_are_read_as_they_were_meant(visit, path):
    person = visit(path, "Non-robust")
    assert person.tab.evaluate("session.condition") == "non_robust"
    codes = []
    for pid in "x", "y", "x":
        person.tab.goto(f"{path.as_uri()}?PROLIFIC_PID={pid}?condition=no_help")
        assert person.tab.evaluate("session.condition") == "no_help"
        codes.append(person.tab.evaluate("session.code"))
    assert codes[0] == codes[2] != codes[1]


def test_a_rebuilt_page_resumes_or_says_why_not(visit, tutors, tmp_path):
    def build(**settings):
        design = Design(["no_help"], **settings)
        return planning_page(tutors["robust"], design=design).save(tmp_path / "page.html")

    person = visit(build(test_rounds=1)).until(block="test")
    build(test_rounds=1, closing="Hand it in at https://example.org/form?a=1.")
    person.tab.reload()
    assert person.screen["block"] == "test"
    assert person.until(kind="end").tab.get_attribute("a", "href") == "https://example.org/form?a=1"
    person.press("#again")
    person.until(kind="quiz")
    build(test_rounds=2)
    person.tab.reload()
    assert "has changed" in person.tab.inner_text("main")
