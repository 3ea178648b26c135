"""The language of cards: their interpreter, their words, their file and their flowchart."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import thumbrule
from bench.random_problems import random_problem
from tests.aids.by_hand import ByHand
from thumbrule.aids.aid import Aid, Setting
from thumbrule.aids.cards.checks import card_faults, step_faults
from thumbrule.aids.cards.playing import Playtest
from thumbrule.aids.search.edits import Editor
from thumbrule.aids.search.pieces import Pieces
from thumbrule.errors import InputError
from thumbrule.planning.simulation import simulate

PROBLEMS = Path(__file__).parents[1] / "problems"
CASES = {
    "tree": lambda: thumbrule.load("web"),
    "costs": lambda: thumbrule.load("road_trip"),
    "table": lambda: thumbrule.load(PROBLEMS / "flats.yaml"),
    "signals": lambda: thumbrule.load(PROBLEMS / "hiring.yaml"),
    "graph with signals": lambda: thumbrule.load(PROBLEMS / "wells.yaml"),
    "merging": lambda: replace(random_problem(3, 7, groups=2, merging=0.6), max_clicks=4),
}


@pytest.fixture(scope="module", params=CASES)
def aids(request):
    """Sound cards from a random walk over the whole language."""
    setting = Setting(CASES[request.param]())
    board, yardstick = setting.board, setting.yardstick
    shown = simulate(yardstick.strategy, setting.problem, 50)
    editor, cards = Editor(Pieces(board, shown, yardstick.bound - yardstick.floor), 0), {}

    def is_sound(card):
        faults = [fault for step in card.steps for fault in step_faults(board, step)]
        return not faults and not any(card_faults(board, card)) and setting.writer(card)

    shapes = [step for step in editor.shapes() if not any(step_faults(board, step))]
    for step in editor.rng.choices(shapes, k=60):
        draft = next(editor.openings(step))
        for _ in range(12):
            near = editor.neighbour(draft)
            draft = near if is_sound(near.card) else draft
        cards[draft.card] = Aid(draft.card, setting)
    return list(cards.values())


def test_the_kernel_plays_as_a_person_would(aids):
    for aid in aids:
        played, reader = simulate(aid, aid.problem, 12), ByHand(aid.rules, aid.setting.board)
        for values, clicks, on_route in zip(played.boards, played.clicks, played.on_route):
            expected_clicks, route = reader.play(values)
            assert clicks[clicks >= 0].tolist() == expected_clicks, aid.card
            assert np.flatnonzero(on_route).tolist() == sorted(route), aid.card


def test_the_search_estimates_the_exact_score(aids):
    aids, board = aids[:8], aids[0].setting.board
    program = aids[0].setting.compiler([aid.rules for aid in aids])
    runs = np.array([Playtest(board, 2048, seed).play(program).score for seed in range(10)])
    means, ses = np.array([(aid.score, aid.se) for aid in aids]).T
    assert (abs(runs.mean(axis=0) - means) <= 5 * (runs.std(axis=0) / 3 + ses) + 1e-9).all()


def test_a_saved_aid_comes_back_with_the_same_words(aids, tmp_path):
    for aid in aids:
        aid.save(tmp_path / "aid.yaml")
        loaded = thumbrule.load_aid(tmp_path / "aid.yaml", aid.problem)
        assert (loaded.card, loaded.table, loaded.formula) == (aid.card, aid.table, aid.formula)


def test_cards_that_play_differently_read_differently(aids):
    plays = {}
    for aid in aids:
        played = simulate(aid, aid.problem, 40)
        play = played.clicks.tobytes(), played.on_route.tobytes()
        assert plays.setdefault((aid.card, str(aid.table)), play) == play
        assert not re.search(r"[_{}]|None|  | [.,]", aid.card), aid.card


def test_a_flowchart_has_no_loose_ends(aids):
    for aid in aids:
        *boxes, last = aid.flowchart
        assert last.text.startswith("Take")
        assert all(0 <= box.target <= len(boxes) + 1 for box in boxes)
        assert all(bool(box.target or box.outcome) == bool(box.leaves_on) for box in boxes)
        numbers = set(re.findall(r"\d+", " ".join(aid.steps)))
        assert numbers <= set(re.findall(r"\d+", " ".join(box.text for box in boxes))) or any(
            step.leader for step in aid.rules.steps
        )


def aid_from(text, name, tmp_path):
    (tmp_path / "aid.yaml").write_text(f"thumbrule_aid: 1\n{text}", encoding="utf-8")
    return thumbrule.load_aid(tmp_path / "aid.yaml", thumbrule.load(name))


UNTIL_48 = "steps: [{look: last node, rules: stop if value >= 48}]\ntake: best value"


def test_operations_are_counted_as_by_hand(tmp_path):
    aid = aid_from(UNTIL_48, "increasing", tmp_path)
    looks = sum(0.75**before for before in range(6))
    # Each look is read and compared with 48, and all but the first with the best so far.
    assert aid.operations == pytest.approx(3 * looks - 1, abs=0.05)
    assert aid.score == pytest.approx(39.6846, abs=0.3)


def test_a_slip_costs_what_it_should(tmp_path):
    aid = aid_from(
        "steps: [{look: A3, rules: take if value >= 0}]\ntake: [B1, B2, B3]", "increasing", tmp_path
    )
    # A misread value leaves the choice to chance, which loses 18. A reversed comparison loses 36.
    assert (aid.score, aid.operations) == (17, 2)
    assert aid.score - aid.slipping_score == pytest.approx(0.01 * (18 + 36), abs=0.12)


def test_an_edit_changes_the_words_and_the_score_together(tmp_path):
    before = aid_from(UNTIL_48, "increasing", tmp_path)
    after = aid_from(UNTIL_48.replace("48", "24"), "increasing", tmp_path)
    assert after.card == before.card.replace("48", "24")
    assert after.score == pytest.approx(
        sum(0.5**k * (0.5 * 36 - 1) for k in range(6)) - 0.5**6 * (24 + 24 * 0.5**6)
    )


def test_a_poor_aid_says_so(tmp_path):
    assert "is poor" in aid_from("steps: [look: A1]", "increasing", tmp_path).verdict
    assert "is poor" not in aid_from(UNTIL_48, "increasing", tmp_path).verdict


def test_costs_read_as_positive_amounts(tmp_path):
    text = "steps: [{look: airport hotel, rules: stop if value <= 20}]\ncounts: [hidden: 37.5]"
    aid = aid_from(text, "road_trip", tmp_path)
    assert all(words in aid.card for words in ("$20 or less", "lowest total", "$37.50"))
    assert aid.allowed_clicks({"Northport": -20}) == [None]


@pytest.mark.parametrize(
    "text, message",
    [
        ("steps: [look: A9]", "steps.1.look: There is no node or set 'A9'"),
        ("steps: [{look: A3, rules: stop at 48}]", "is no rule"),
        ("steps: [{look: A3, rules: stop if value >= lots}]", "'lots' is not a number"),
        ("steps: [{look: A1, rules: take if value >= 2}]", "one route each"),
        ("steps: [{look: [A3, B3], rules: next if value >= 2}]", "`next` needs"),
        ("steps: [{look: A3, rules: stop if value of B3 >= 2}]", "never looks at"),
        ("steps: [{look: [[A3], [A3]]}]", "twice"),
        ("steps: [look: A1, look: A2, look: A3, look: A4]", "at most 3 steps"),
        ("take: [A1, A2]", "not a whole route"),
        ("take: best totl", "Did you mean 'best total'"),
        ("stepz: []", "Did you mean 'steps'"),
    ],
)
def test_a_slip_in_an_aid_file_is_named(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        aid_from(text, "increasing", tmp_path)


def test_saving_replaces_only_an_aid(tmp_path):
    aid, problem = aid_from(UNTIL_48, "increasing", tmp_path), tmp_path / "problem.yaml"
    problem.write_text("name: mine")
    with pytest.raises(InputError, match="is not an aid"):
        aid.save(problem)
    assert problem.read_text() == "name: mine"
