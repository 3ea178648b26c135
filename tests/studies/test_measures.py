import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thumbrule.papers.becker import agreement
from thumbrule.papers.becker.experiment_files import ROUTES
from thumbrule.studies import measures

NODES = [str(node) for node in range(1, 13)]
boards = st.fixed_dictionaries(dict.fromkeys(NODES, st.sampled_from([-10, -5, 5, 10])))


@pytest.mark.parametrize(
    ("clicks", "fsq", "share"),
    [
        ("", 0, 0),
        ("ab", 1, 1),  # stops on finding the best
        ("abc", 1, 2 / 3),  # goes on after it
        ("xab", 2 / 3, 2 / 3),
        ("a", 1, 1 / 2.5),  # gives up with 1.5 clicks still due
        ("xyzb", 0, 1 / 4),
    ],
)
def test_far_sighted_measures_by_hand(clicks, fsq, share):
    assert measures.far_sightedness(clicks, set("abc")) == pytest.approx(fsq)
    assert agreement.far_sighted_agreement(clicks, set("abc"), {"b"}) == pytest.approx(share)


def follow(values, clicks, rng):
    clicks = list(clicks)
    while allowed := agreement.taught_clicks(ROUTES, values, frozenset(clicks), 10):
        clicks.append(rng.choice(sorted(allowed)))
    return clicks


@given(boards, st.integers(0, 99))
def test_a_follower_agrees_fully_and_one_who_stops_early_does_not(values, seed):
    clicks = follow(values, [], random.Random(seed))
    assert agreement.taught_agreement(ROUTES, values, clicks, 10) == 1
    assert agreement.taught_agreement(ROUTES, values, clicks[:-1], 10) < 1


def test_the_exact_missed_clicks_equal_the_mean_of_random_runs():
    rng = random.Random(0)
    values = {node: rng.choice([-10, -5, 5, 10]) for node in NODES}
    due = (
        sum(len(follow(values, ["1"], rng)) for _ in range(4000)) / 4000
    )  # less one, plus the stop
    assert agreement.taught_agreement(ROUTES, values, ["1"], 10) == pytest.approx(
        1 / (1 + due), 0.02
    )
