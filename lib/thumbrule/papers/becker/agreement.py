"""How far a trial's clicks agree with the strategies that Becker et al. taught."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

Values = Mapping[str, float]
Routes = Sequence[Sequence[str]]


def far_sighted_agreement(
    clicks: Sequence[str], finals: Collection[str], best: Collection[str]
) -> float:
    """Agreement with "click final nodes until one of the `best` turns up" (Experiment 2)."""
    found_at = next((step for step, node in enumerate(clicks, start=1) if node in best), None)
    good = sum(node in finals for node in clicks[:found_at])
    bad: float = len(clicks) - good
    if found_at is None and (unseen := len(finals) - good):
        bad = max(bad, (unseen + 1) / 2)  # the mean number of clicks that it takes to find it
    return good / max(1, good + bad)


def best_seen_total(routes: Routes, values: Values, seen: Collection[str]) -> float:
    """The best route's total, where an unseen node is worth 0."""
    return max(_seen_total(route, values, seen) for route in routes)


def _seen_total(route: Sequence[str], values: Values, seen: Collection[str]) -> float:
    return sum(values[node] for node in route if node in seen)


def taught_clicks(routes: Routes, values: Values, seen: frozenset[str], top: float) -> set[str]:
    """The clicks that Experiment 1's strategy allows.

    A node qualifies as an inner node of a most promising route, or by sharing a route with a
    node that shows the `top` value, but not if it is both.
    """
    best = best_seen_total(routes, values, seen)
    promising, near_top = set[str](), set[str]()
    for route in routes:
        if _seen_total(route, values, seen) == best:
            promising.update(route[:-1])
        if any(node in seen and values[node] == top for node in route):
            near_top.update(route)
    return (promising ^ near_top) - seen


def taught_agreement(routes: Routes, values: Values, clicks: Sequence[str], top: float) -> float:
    """Agreement with `taught_clicks`. Stopping early costs the actions that were still due."""

    @cache
    def actions_due(seen: frozenset[str]) -> float:
        """The mean number of clicks, plus the stop, of a follower who picks uniformly."""
        allowed = sorted(taught_clicks(routes, values, seen, top))
        return 1 + sum(actions_due(seen | {node}) for node in allowed) / max(1, len(allowed))

    good = sum(
        node in taught_clicks(routes, values, frozenset(clicks[:step]), top)
        for step, node in enumerate(clicks)
    )
    due = actions_due(frozenset(clicks))
    if due == 1:  # only the stop was still due, so stopping agrees too
        good += 1
    return good / (len(clicks) + due)
