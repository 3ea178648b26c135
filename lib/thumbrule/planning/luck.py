"""How lucky each episode's clicks were. That averages zero, so a score can do without it."""

import numpy as np

from thumbrule.planning.beliefs import nothing_seen, outcomes, worths
from thumbrule.planning.distinct import distinct
from thumbrule.planning.myopic import luck_of
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_totals
from thumbrule.planning.simulation import Episodes

KNOTS = 6  # values of a clicked node at which the promise is worked out


def _lasting_luck(policy: Policy, problem: Problem, played: Episodes) -> np.ndarray:
    """In what the state is worth with the clicks to come, interpolated between a few values."""
    model, luck = problem.model, np.zeros(len(played.boards))
    seen = np.full(played.boards.shape, np.nan)
    for clicked in played.clicks.T:
        rows = np.flatnonzero(clicked != NO_CLICK)
        if not len(rows):
            break
        nodes, shown = clicked[rows], played.boards[rows, clicked[rows]]
        places = np.outer(model.value_count[nodes] - 1, np.linspace(0, 1, KNOTS)).round()
        knots = model.values[nodes[:, None], places.astype(int)]
        after = seen[rows].repeat(KNOTS, axis=0)
        after[np.arange(len(after)), nodes.repeat(KNOTS)] = knots.ravel()
        states, numbers = distinct(after)
        worth = best_totals(problem.graph.edges, worths(model, states)) + policy.promise(states)
        rises, runs = np.diff(worth[numbers].reshape(-1, KNOTS)), np.diff(knots)
        slopes = np.divide(rises, runs, out=np.zeros_like(rises), where=runs > 0)
        values = np.column_stack([model.values[nodes], shown])
        climbed = (values[:, :, None] - knots[:, None, :-1]).clip(0, runs[:, None])
        heights = (climbed * slopes[:, None]).sum(axis=2)
        luck[rows] += heights[:, -1] - (outcomes(model, seen, rows, nodes) * heights[:, :-1]).sum(1)
        seen[rows, nodes] = shown
    return luck


def lucks(policy: Policy, problem: Problem, played: Episodes) -> np.ndarray:
    """[episode, measure]: by the best total so far, and by the policy's own view if it has one."""
    measures = [luck_of(problem.model, problem.graph.edges, played.boards, played.clicks)]
    if policy.promise(nothing_seen(problem)) is not None:
        measures.append(_lasting_luck(policy, problem, played))
    return np.column_stack(measures)


def without_luck(returns: np.ndarray, luck: np.ndarray) -> np.ndarray:
    """Control variates: each half of the episodes loses the luck that fits the other half.

    The fit starts from the last measure taken whole. That is right for an outcome too rare to have
    turned up, whose absence would otherwise be read as a steady bias.
    """
    rest, result = returns - luck[:, -1], np.empty(len(returns))
    if len(rest) < 32:
        return np.asarray(rest)
    for own, other in ((0, 1), (1, 0)):
        x, y = luck[other::2] - luck[other::2].mean(axis=0), rest[other::2]
        # The ridge keeps the weights small where one half's luck hardly varied.
        ridge = 10 * np.mean(luck**2) * np.eye(luck.shape[1])
        weights = np.linalg.lstsq(x.T @ x + ridge, x.T @ y)[0]
        result[own::2] = rest[own::2] - luck[own::2] @ weights
    return result
