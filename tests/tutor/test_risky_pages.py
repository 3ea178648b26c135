"""The risky-choice page and the description study, played in Chromium."""

import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from thumbrule.learners.bmps.risky_bmps import BmpsPolicy
from thumbrule.learners.bmps.weights import Weights
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.games import start_games
from thumbrule.risky.posterior import infer
from thumbrule.risky.task import Task, bin_of
from thumbrule.studies import descriptions
from thumbrule.studies.own import analyse_study
from thumbrule.tutor.descriptions import description_page
from thumbrule.tutor.design import RISKY_CHOICE, Design
from thumbrule.tutor.risky import risky_page

TASK = Task(cost=2)
COUNTS = [0, 0, 0, 10, 15, 15, 10, 0, 0, 0]
TRUE_LAW = np.array([1, 0, 0, 0, 0, 2, 0, 0, 0, 1]) / 4
POLICY = BmpsPolicy(Weights(1, 0, 0, 0.2))


@pytest.fixture(scope="module")
def page():
    design = Design(RISKY_CHOICE.conditions, training_rounds=2, test_rounds=3)
    with patch("thumbrule.tutor.risky.train_policy", return_value=POLICY):
        return risky_page(COUNTS, TASK, design, true_laws=TRUE_LAW)


def test_every_condition_ends_in_a_table_that_the_analysis_reads(visit, page, tmp_path):
    path, folder = page.save(tmp_path / "page.html"), tmp_path / "saved"
    for condition in RISKY_CHOICE.conditions:
        saved = visit(path, condition, phone=condition == "robust").finish(folder)
        for row in pd.read_csv(saved).itertuples():
            trial = np.array([[json.loads(row.values)[name] for name in TASK.cell_names]])
            games = start_games(TASK, trial, Beliefs(TRUE_LAW[None]), [0])
            for name in json.loads(row.clicks):
                games.click(np.array([0]), np.array([TASK.cell_names.index(name)]))
            (gamble,) = json.loads(row.choice)
            games.choices = lambda gamble=gamble: [int(gamble[1:]) - 1]
            assert row.expected_score == pytest.approx(games.returns()[0])
            assert (
                row.score == json.loads(row.values)[f"{gamble}e{row.event}"] - 2 * games.clicks[0]
            )
    analysis = analyse_study(folder)["risky"]
    assert analysis.conditions == list(RISKY_CHOICE.conditions)
    assert analysis.people["key_clicks"].tolist() == [2] * 4


def test_practice_follows_the_description_and_the_test_the_truth(visit, page, tmp_path):
    tab = visit(page.save(tmp_path / "page.html")).tab
    for block, law in ("practice", np.array(COUNTS) / 50), ("test", TRUE_LAW):
        trials = np.array(
            tab.evaluate("b => range(300).map(() => task.drawRound(b).values)", block)
        )
        probabilities, payoffs = TASK.split(trials)
        assert probabilities.sum(axis=1) == pytest.approx(1)
        shares = np.bincount(bin_of(payoffs).ravel(), minlength=10) / payoffs.size
        assert shares == pytest.approx(law, abs=0.03)  # rounding moves a few across an edge


def test_the_tutors_show_their_strategy_on_what_they_believe(page):
    shown = page.study["benchmarks"][0]["demonstrations"]
    trials = {
        tutor: np.array([round["values"] for round in rounds]) for tutor, rounds in shown.items()
    }
    assert abs(trials["non_robust"]).max() <= 40 < abs(trials["robust"]).max()
    games = start_games(TASK, trials["non_robust"], Beliefs(np.array([COUNTS])), [0] * 8).play(
        POLICY
    )
    for round, history, choice in zip(shown["non_robust"], games.history, games.choices()):
        assert (round["clicks"], round["choice"]) == (history[history >= 0].tolist(), [choice])


def test_the_description_study_feeds_the_posterior(visit, tmp_path):
    path = description_page().save(tmp_path / "page.html")
    person = visit(path, phone=True).until(kind="form")
    person.tab.fill("#bin-0", "49")
    person.press("#next")
    person.tab.reload()
    assert (person.screen["stock"], person.tab.input_value("#bin-0")) == (0, "49")
    person.tab.fill("#bin-0", "")
    person.press = person.click
    saved = person.finish(tmp_path / "saved")

    for row in pd.read_csv(saved).itertuples():
        returns, law = np.array(json.loads(row.returns)), json.loads(row.true_shares)
        assert np.bincount(bin_of(returns), minlength=10).tolist() == json.loads(row.seen)
        assert stats.multinomial.logpmf(json.loads(row.seen), 50, np.divide(law, sum(law))) > -25
    counts = descriptions.counts(descriptions.analysed(descriptions.read_reports(saved.parent)))
    assert sorted(counts[:, 8]) == [11, 13]
    assert infer(counts[0]).mean.argmax() == 5


def test_gambles_can_be_chosen_in_landscape_and_by_a_few_keys(visit, page, tmp_path):
    tab = visit(page.save(tmp_path / "page.html")).until(kind="trial").tab
    tab.set_viewport_size({"width": 844, "height": 340})
    tab.reload()
    for key in ["Tab", "Tab", "ArrowDown", "ArrowRight", "Enter", "Tab", "Enter"]:
        tab.keyboard.press(key)
    box = tab.locator("#gamble-6").bounding_box()
    tab.mouse.click(box["x"] + 5, box["y"] + 5)
    assert tab.evaluate("[session.current.clicks, session.current.choice]") == [[5], [6]]


def test_the_wheel_scrolls_the_page_and_leaves_a_number_alone(visit, tmp_path):
    tab = visit(description_page().save(tmp_path / "page.html")).until(kind="form").tab
    tab.set_viewport_size({"width": 800, "height": 400})
    tab.fill("#bin-1", "20")
    tab.hover("#bin-1")
    tab.mouse.wheel(0, 100)
    for _ in range(100):
        if tab.evaluate("scrollY") or tab.input_value("#bin-1") != "20":
            break
        tab.wait_for_timeout(20)
    assert tab.input_value("#bin-1") == "20"
    assert tab.evaluate("scrollY") > 0


def test_a_loss_keeps_its_sign_on_the_same_line(visit, page, tmp_path):
    tab = visit(page.save(tmp_path / "page.html")).tab
    lines = """width => {
        const text = document.querySelector("main p");
        text.style.width = `${width}px`;
        getSelection().collapse(text, 0);
        find("−$100");
        return new Set([...getSelection().getRangeAt(0).getClientRects()].map((r) => r.top)).size;
    }"""
    assert set(tab.evaluate(f"range(200).map((n) => ({lines})(100 + n))")) == {1}
