"""psiTurk exports in the layouts of Mehta et al.'s two tutor experiments, as trial tables."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.studies import cells, flight
from thumbrule.studies.psiturk import COMPLETED, Record, Session, read_export
from thumbrule.studies.sample import Sample, is_female

CONDITIONS = {0: "control", 1: "non_robust", 2: "robust", 3: "no_help"}
RISKY_TEST_TRIALS = 10
PROBABILITY_CELLS = ("0", "1", "2", "3")


def read_flight_export(
    path: str | Path, statuses: Collection[int] = COMPLETED, hits: Collection[str] | None = None
) -> Sample:
    """A psiTurk export of the Flight Planning experiment, with its test trials.

    Parameters
    ----------
    path : str or Path
        The export, with a line per assignment.
    statuses : collection of int, default (3, 4, 5, 7)
        Those that count as completed. The default is psiTurk's own.
    hits : collection of str, optional
        Keep only the assignments with these ids. An export holds every study in its database.

    Returns
    -------
    Sample
        The completed assignments. Its `ledger()` counts every other line.

    Examples
    --------
    >>> import csv, json
    >>> screen = {"block": "test_main", "score": 72, "path": [0, 1, 4, 8]}
    >>> screen["stateRewards"] = ["", 48, -2, 4, 24, -1, -8, -8, 2, -48]
    >>> screen["queries"] = {"click": {"state": {"target": [4, 1]}}}
    >>> session = {"questiondata": {"condition": 2}, "data": [{"trialdata": screen}]}
    >>> line = {"uniqueid": "w:a", "workerid": "w", "hitid": "h", "status": 4}
    >>> line |= {"beginhit": "2022-01-01 10:00", "endhit": "2022-01-01 10:10"}
    >>> line["datastring"] = json.dumps(session)
    >>> with open("export.csv", "w", newline="") as file:
    ...     csv.writer(file).writerows([line.keys(), line.values()])
    >>> read_flight_export("export.csv").trials[["condition", "score", "clicks"]].values.tolist()
    [['robust', 72.0, ('4', '1')]]
    """
    return read_export(path, _flight_session, hits, statuses=statuses)


def _condition(session: Session) -> str:
    # The export's own column `cond` also encodes the benchmark.
    return CONDITIONS[cells.whole_number(session.questions["condition"])]


def _flight_session(session: Session) -> tuple[Record, list[Record]]:
    tests = [screen for screen in session.screens if screen.get("block") == "test_main"]
    return {"condition": _condition(session)}, [_flight_trial(screen) for screen in tests]


def _flight_trial(screen: Record) -> Record:
    values = cells.node_values(cells.unpack(screen["stateRewards"])[1:])
    return flight.columns_from_values(values) | {
        "task": "flight",
        "score": cells.number(screen["score"]),
        "click_cost": 1,
        "clicks": cells.names(cells.unpack(screen["queries"])["click"]["state"]["target"]),
        "choice": cells.names(screen["path"])[1:],
        "values": values,
    }


def read_risky_export(
    path: str | Path,
    click_cost: float,
    hits: Collection[str] | None = None,
    workers: Collection[str] | None = None,
    statuses: Collection[int] = COMPLETED,
) -> Sample:
    """A psiTurk export of the risky-choice experiment, run at one cost per click.

    Parameters
    ----------
    path : str or Path
        The export, with a line per assignment.
    click_cost : float
        What one click cost in this run.
    hits, workers : collection of str, optional
        Keep only the assignments with these ids.
    statuses : collection of int, default (3, 4, 5, 7)
        Those that count as completed. The default is psiTurk's own.

    Returns
    -------
    Sample
        Each completed assignment's first ten test trials. Its `ledger()` counts the rest.

    Examples
    --------
    >>> import csv, json
    >>> screen = {"trial_id": "test_1", "clicks": [0], "click_cost": 1, "choice_index": 0}
    >>> screen |= {"probabilities": [0.5, 0.5], "payoff_matrix": [[10], [30]], "net_payoff": 9}
    >>> session = {"questiondata": {"condition": 2}, "data": [{"trialdata": screen}]}
    >>> line = {"uniqueid": "w:a", "workerid": "w", "hitid": "h", "status": 4}
    >>> line |= {"beginhit": "2022-01-01 10:00", "endhit": "2022-01-01 10:10"}
    >>> line["datastring"] = json.dumps(session)
    >>> with open("export.csv", "w", newline="") as file:
    ...     csv.writer(file).writerows([line.keys(), line.values()])
    >>> read_risky_export("export.csv", click_cost=1).trials["expected_score"].tolist()
    [19.0]
    """
    read_session = partial(_risky_session, click_cost=click_cost)
    sample = read_export(path, read_session, hits, workers, statuses)
    surplus = sample.trials["trial"] > RISKY_TEST_TRIALS
    return sample.without_trials(surplus, f"after the first {RISKY_TEST_TRIALS} test trials")


def _risky_session(session: Session, click_cost: float) -> tuple[Record, list[Record]]:
    surveys = [s for s in session.screens if s.get("trial_type") == "survey-html-form"]
    answers = {key: text for s in surveys for key, text in cells.unpack(s["responses"]).items()}
    person = {
        "condition": _condition(session),
        "click_cost": click_cost,
        "age": pd.to_numeric(answers.get("age"), errors="coerce"),
        "female": is_female(answers.get("gender")),
    }
    tests = [screen for screen in session.screens if "test_" in str(screen.get("trial_id"))]
    return person, [_risky_trial(screen) | {"click_cost": click_cost} for screen in tests]


def _risky_trial(screen: Record) -> Record:
    gamble = cells.whole_number(screen["choice_index"])
    payoffs = [cells.numbers(event)[gamble] for event in cells.unpack(screen["payoff_matrix"])]
    expected_payoff = np.dot(cells.numbers(screen["probabilities"]), payoffs)
    return {
        "task": "risky",
        "score": cells.number(screen["net_payoff"]),
        # In a record, `click_cost` is the whole trial's.
        "expected_score": expected_payoff - cells.number(screen["click_cost"]),
        "clicks": cells.names(screen["clicks"]),
        "choice": (str(gamble),),
        "key_nodes": PROBABILITY_CELLS,
    }
