"""People's clicks, judged against the problem that they played: agreement and regret."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.aids.aid import aid_from_json, make_aid
from thumbrule.errors import InputError
from thumbrule.planning.beliefs import draw_boards, read_seen
from thumbrule.planning.catalogue import load_problem
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.strategies import GreedyStrategy
from thumbrule.planning.yardstick import default_strategy
from thumbrule.studies import cells
from thumbrule.studies.sample import Sample

FOLLOWERS = 16  # simulated for each trial, to count the clicks that were still due


def tasks_of(problem: Problem, samples: Mapping[str, Sample]) -> list[str]:
    """The task of the problem's name, or else all whose trials give values of its nodes alone."""
    if (name := cells.label(problem.name)) in samples:
        return [name]
    return [
        task
        for task, sample in samples.items()
        if {"clicks", "values"} <= set(sample.trials)
        and {node for row in sample.trials["values"].dropna() for node in row} <= set(problem.nodes)
    ]


def with_judged_clicks(
    samples: Mapping[str, Sample], problem: Problem | str | Path | None, aid: Policy | None = None
) -> dict[str, Sample]:
    """Add `agreement`, `regret` and `click_regrets` to the problem's tasks."""
    if not isinstance(problem, Problem | None):
        problem = load_problem(problem)
    if aid is not None and not isinstance(aid, Policy):
        raise InputError("aid must be an aid, from thumbrule.explain or thumbrule.load_aid.")
    problem = problem or (aid.problem if aid else None)
    if problem is None or (aid and aid.problem.nodes != problem.nodes):
        raise InputError("Give the problem that people played, and an aid for that problem.")
    if not (tasks := tasks_of(problem, samples)):
        raise InputError(
            f"No task has `clicks` and `values` on the nodes of '{problem.name}'. "
            "Is it the problem that people played?"
        )
    played = {task: samples[task].trials for task in tasks if len(samples[task].trials)}
    records = {task: _as_arrays(problem, trials) for task, trials in played.items()}
    strategy = default_strategy(problem)
    assert isinstance(strategy, GreedyStrategy)
    standard, judged = aid, dict(samples)
    for task, (boards, clicks) in records.items():
        regrets = click_regrets(strategy, boards, clicks)
        if aid or not _has_study_aid(played[task]):
            standard = standard or make_aid(strategy)  # one search serves every task
            agreements = agreement(standard, boards, clicks)
        else:
            agreements = _agreement_with_own_aid(played[task]["study_aid"], problem, boards, clicks)
        trials = played[task].assign(
            agreement=agreements,
            regret=np.nansum(regrets, axis=1),
            click_regrets=[tuple(row[~np.isnan(row)].tolist()) for row in regrets],
        )
        judged[task] = replace(samples[task], trials=trials)
    return judged


def _has_study_aid(trials: pd.DataFrame) -> bool:
    return "study_aid" in trials and bool(trials["study_aid"].notna().any())


def _agreement_with_own_aid(
    saved: pd.Series, problem: Problem, boards: np.ndarray, clicks: np.ndarray
) -> np.ndarray:
    """With the aid that each trial's page showed, for its control groups too."""
    if saved.nunique() == 1:  # then it is also the standard for pages that showed none
        saved = saved.ffill().bfill()
    if saved.isna().any():
        raise InputError(
            "`study_aid` holds several aids, and for some trials none. Name the aid to judge all "
            "clicks by: `aid=`, or `aid_file` in the notebook."
        )
    agreements = np.empty(len(boards))
    for text, rows in saved.groupby(saved.to_numpy()).indices.items():
        try:
            aid = aid_from_json(text, problem)
        except InputError as error:
            raise InputError(f"`study_aid` holds no aid for this problem. {error}") from None
        agreements[rows] = agreement(aid, boards[rows], clicks[rows])
    return agreements


def _as_arrays(problem: Problem, trials: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """[trial, node]: the values, drawn where not recorded. [trial, turn]: clicks, then NO_CLICK."""
    if not {"clicks", "values"} <= set(trials):
        raise InputError("Agreement and regret need the columns `clicks` and `values`.")
    boards = draw_boards(problem, len(trials), np.random.default_rng(0))
    clicks = np.full((len(trials), len(problem.nodes) + 1), NO_CLICK)
    for row, (nodes, values) in enumerate(zip(trials["clicks"], trials["values"])):
        values = values if isinstance(values, dict) else {}
        if unknown := [node for node in nodes if node not in values]:
            raise InputError(f"A trial has a click on '{unknown[0]}', but no value for it.")
        for node, value in read_seen(problem, values):
            boards[row, node] = value
        numbers = [problem.nodes.index(node) for node in nodes]
        allowed = np.isfinite(problem.model.cost[numbers]).all()
        if len(set(nodes)) < len(nodes) or len(nodes) > problem.click_limit or not allowed:
            raise InputError(f"'{problem.name}' doesn't allow these clicks: {', '.join(nodes)}.")
        clicks[row, : len(numbers)] = numbers
    return boards, clicks


def click_regrets(strategy: GreedyStrategy, boards: np.ndarray, clicks: np.ndarray) -> np.ndarray:
    """[trial, turn]: the best action's value less that of the click, or of stopping. Then NaN."""
    problem, seen = strategy.problem, np.full(boards.shape, np.nan)
    regrets, rows = np.full(clicks.shape, np.nan), np.arange(len(boards))
    for turn in range(problem.click_limit):
        values, chosen = strategy.all_action_values(seen[rows]), clicks[rows, turn]
        # An estimate may pass over a poor click, but no click loses more than it costs.
        values[:, :-1] = np.maximum(values[:, :-1], values[:, -1:] - problem.model.cost)
        # NO_CLICK is -1, and so reads the last action, which is to stop.
        regrets[rows, turn] = values.max(axis=1) - values[np.arange(len(rows)), chosen]
        rows, chosen = rows[chosen != NO_CLICK], chosen[chosen != NO_CLICK]
        if not len(rows):
            break
        seen[rows, chosen] = boards[rows, chosen]
    regrets[rows, problem.click_limit] = 0  # they had no choice but to stop
    return regrets.round(9)


def agreement(aid: Policy, boards: np.ndarray, clicks: np.ndarray) -> np.ndarray:
    """The share of a trial's actions that the aid allows, as in Becker et al.'s Experiment 1.

    Stopping is an action too. Stopping early adds the clicks that a follower would still make.
    """
    rng, count = np.random.default_rng(0), (clicks != NO_CLICK).sum(axis=1)
    seen, memory = np.full(boards.shape, np.nan), aid.initial_memory(len(boards))
    last, good = np.full(len(boards), NO_CLICK), np.zeros(len(boards))
    for turn in range(count.max()):
        rows = np.flatnonzero(count > turn)
        allowed, memory[rows] = aid.act(seen[rows], last[rows], memory[rows])
        last[rows] = clicks[rows, turn]
        good[rows] += allowed[np.arange(len(rows)), last[rows]] > 0
        seen[rows, last[rows]] = boards[rows, last[rows]]
    may_stop = (aid.act(seen, last, memory.copy())[0][:, -1] > 0) | (
        count >= aid.problem.click_limit
    )
    due = np.mean([_clicks_due(aid, boards, seen, last, memory, rng) for _ in range(FOLLOWERS)], 0)
    return np.asarray((good + may_stop) / (count + 1 + np.where(may_stop, 0, due)))


def _clicks_due(
    aid: Policy,
    boards: np.ndarray,
    seen: np.ndarray,
    last: np.ndarray,
    memory: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """How many more clicks one follower makes from each state."""
    seen, rows, made = seen.copy(), np.arange(len(seen)), np.isfinite(seen).sum(axis=1)
    total = made.copy()
    while len(rows):
        allowed, memory = aid.act(seen[rows], last, memory.copy())
        last = np.where(allowed > 0, rng.random(allowed.shape), -1).argmax(axis=1)
        going = (last < seen.shape[1]) & (total[rows] < aid.problem.click_limit)
        rows, last, memory = rows[going], last[going], memory[going]
        seen[rows, last] = boards[rows, last]
        total[rows] += 1
    return np.asarray(total - made)
