import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thumbrule.errors import InputError
from thumbrule.workflow.lanes import in_lanes


@given(
    st.permutations("abcdef"), st.lists(st.sets(st.integers(0, 5)), min_size=6), st.integers(1, 3)
)
def test_each_stage_runs_once_and_after_all_that_it_needs(order, picks, lanes):
    needs = {name: {order[i] for i in picks[at] if i < at} for at, name in enumerate(order)}
    finished = []

    def run(name):
        assert needs[name] <= set(finished)
        finished.append(name)

    in_lanes(run, dict(sorted(needs.items())), lanes)
    assert sorted(finished) == list("abcdef")


def test_after_a_failure_nothing_starts_and_the_other_lane_finishes():
    started, failing = [], threading.Barrier(2, timeout=60)

    def run(name):
        started.append(name)
        failing.wait()
        if name == "bad":
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        in_lanes(run, {"good": set(), "bad": set(), "later": {"bad"}}, 2)
    assert sorted(started) == ["bad", "good"]


def test_a_circle_is_named():
    with pytest.raises(InputError, match="'a', 'b'"):
        in_lanes(print, {"a": {"b"}, "b": {"a"}, "c": set()}, 2)
