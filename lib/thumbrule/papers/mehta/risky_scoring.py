"""Scores on the benchmarks. Every method meets the same trials, so differences are paired."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from thumbrule.papers.mehta.risky_benchmarks import Benchmarks
from thumbrule.risky.games import Games, RiskyPolicy, start_games
from thumbrule.risky.task import CONDITIONS, Task

KEY = ["world", "method", "robust"]
BATCH = 3000  # games, about


@dataclass(frozen=True)
class Entrant:
    method: str
    robust: bool
    knowledge: str  # a name that `Benchmarks.beliefs` knows


def play_benchmarks(
    benchmarks: Benchmarks,
    rows: list[int],
    task: Task,
    entrant: Entrant,
    policy: RiskyPolicy,
    episodes: int,
    seed: int,
) -> list[dict[str, object]]:
    """A record for each world and row. The side worlds get a quarter of the episodes."""
    beliefs, records = benchmarks.beliefs(entrant.knowledge), []
    sizes = {"true": episodes, "posterior": max(2, episodes // 4)}
    if entrant.knowledge == "description":
        sizes["description"] = sizes["posterior"]
    if entrant.knowledge == "truth":
        del sizes["posterior"]
    for world, size in sizes.items():
        # A batch takes as many turns as its longest game, so several benchmarks share one.
        for batch in np.array_split(rows, min(len(rows), ceil(len(rows) * size / BATCH))):
            dealt = benchmarks.test_trials(task, batch.tolist(), world, size, seed)
            trials, laws = map(np.concatenate, zip(*dealt))
            games = start_games(task, trials, beliefs, batch.repeat(size)).play(policy)
            key = vars(entrant) | {"world": world, "condition": task.condition}
            for row, outcome in zip(batch.tolist(), _outcomes(games, laws, len(batch))):
                records.append(key | {"benchmark": row} | outcome)
    return records


def _outcomes(games: Games, laws: np.ndarray, parts: int) -> Iterator[dict[str, object]]:
    """For each of some equal parts of the games, their returns and a few means."""
    averaged = {
        "square": games.returns() ** 2,
        "clicks": games.clicks,
        "probability_clicks": np.isfinite(games.task.split(games.seen)[0]).sum(axis=1),
    }
    means = {name: values.reshape(parts, -1).mean(axis=1) for name, values in averaged.items()}
    for part, returns in enumerate(games.expected_returns(laws).reshape(parts, -1)):
        yield {"returns": returns} | {name: values[part] for name, values in means.items()}


def _with_all(records: pd.DataFrame) -> pd.DataFrame:
    """The records once under their condition and once under "all", in a fixed order."""
    order = [task.condition for task in CONDITIONS]
    records = records.sort_values("benchmark").sort_values(
        "condition", key=lambda column: column.map(order.index), kind="stable"
    )
    return pd.concat([records, records.assign(condition="all")])


def _mean_and_se(returns: Iterable[np.ndarray]) -> dict[str, float]:
    """The benchmarks are a fixed set, so only the variance within each is sampling error."""
    table = np.stack(list(returns))
    return {"score": table.mean(), "se": np.sqrt(table.var(axis=1, ddof=1).mean() / table.size)}


def summarise(records: pd.DataFrame, source: str) -> pd.DataFrame:
    """Rows for scores.csv, and more by `world`. `variance` is that of one episode's return."""
    rows = []
    for key, group in _with_all(records).groupby(["condition", *KEY], sort=False):
        score = _mean_and_se(group["returns"])
        rows.append(
            {"task": "risky", **dict(zip(["condition", *KEY], key)), **score}
            | {"episodes": group["returns"].map(len).sum()}
            | {"variance": group["square"].mean() - score["score"] ** 2}
            | dict(group[["clicks", "probability_clicks"]].mean())
            | {"descriptions": source}
        )
    return pd.DataFrame(rows).sort_values(["condition", *KEY], ignore_index=True)


def true_scores(summary: pd.DataFrame) -> pd.DataFrame:
    return summary.query("world == 'true'").drop(columns="world").reset_index(drop=True)


def paired_differences(records: pd.DataFrame, method: str, robust: bool) -> pd.DataFrame:
    """Each other method's score less this one's, in the true environments.

    `se` holds for these descriptions. `se_describers` also allows for who happened to give them.
    """
    rows = []
    for condition, group in _with_all(records.query("world == 'true'")).groupby("condition"):
        returns = {key: np.stack(g.tolist()) for key, g in group.groupby(KEY[1:])["returns"]}
        baseline = returns.pop((method, robust))
        own = group[(group["method"] == method) & (group["robust"] == robust)]
        describer = own["benchmark"].to_numpy() // 2  # each gave two descriptions, listed in turn
        for key, other in returns.items():
            difference, se = _mean_and_se(other - baseline).values()
            over_people = pd.Series((other - baseline).mean(axis=1)).groupby(describer).mean().sem()
            relative = difference / baseline.mean()
            rows.append((condition, *key, difference, se, over_people, relative))
    columns = ["condition", *KEY[1:], "difference", "se", "se_describers", "relative"]
    return pd.DataFrame(rows, columns=columns)
