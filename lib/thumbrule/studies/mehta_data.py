"""Mehta et al.'s tutor experiments as trial tables."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.studies import cells, flight
from thumbrule.studies.psiturk import Record, Session, read_export
from thumbrule.studies.sample import Sample, Unavailable, is_female, load
from thumbrule.studies.tables import Column, read_table, read_text

PRELIMINARY_TOTALS = "mehta2022/analysis/experiment_data/sum.csv"
PRELIMINARY_TRIALS = "mehta2022/analysis/experiment_data/rsd_final_trials.csv"
PILOT_TRIALS = "mehta2022/analysis/experiment_data/rsd_third_trials.csv"
RISKY_RUNS = {
    cost: [
        f"mehta2022/analysis/exp_data/riskychoice_main_high_{cost}{ending}"
        for ending in (".csv", ".txt", "cr.csv")
    ]
    for cost in (1, 2)
}

CONDITIONS = {0: "control", 1: "non_robust", 2: "robust", 3: "no_help"}
FLIGHT_TEST_TRIALS = 15
RISKY_TEST_TRIALS = 10
PROBABILITY_CELLS = ("0", "1", "2", "3")


def preliminary_totals(manifest: Path) -> pd.DataFrame | Unavailable:
    return load(manifest, [PRELIMINARY_TOTALS], read_totals)


def preliminary_trials(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [PRELIMINARY_TRIALS], read_flight_export)


def pilot_trials(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [PILOT_TRIALS], read_flight_export)


def risky_experiment(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [name for run in RISKY_RUNS.values() for name in run], read_risky_runs)


def risky_base_pay(manifest: Path) -> pd.Series | Unavailable:
    return load(manifest, [run[-1] for run in RISKY_RUNS.values()], read_base_pay)


def read_totals(path: Path) -> pd.DataFrame:
    """A row per person of the preliminary study. Only a mirror's copy has the column `excluded`."""
    columns = {
        "condition": Column(lambda cell: CONDITIONS[cells.whole_number(cell)], required=True),
        "score": Column(cells.number, required=True),
        "excluded": Column(cells.flag),
    }
    rows = read_table(path, columns).reset_index(drop=True)
    return rows.assign(participant=rows.index + 1, score=rows["score"] / FLIGHT_TEST_TRIALS)


def read_flight_export(path: str | Path) -> Sample:
    """A psiTurk export of the Flight Planning experiment, with its test trials."""
    return read_export(Path(path), _flight_session)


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
) -> Sample:
    """A psiTurk export of the risky-choice experiment, run at one cost per click."""
    sample = read_export(Path(path), partial(_risky_session, click_cost=click_cost), hits, workers)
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


def read_risky_runs(*paths: Path) -> Sample:
    """Both runs, from each one's export, list of HITs and CloudResearch list of workers."""
    runs = []
    for cost, export, hits, workers in zip(RISKY_RUNS, paths[::3], paths[1::3], paths[2::3]):
        listed = read_table(workers, {"amazonidentifier": Column(cells.text, required=True)})
        allowed = set(read_text(hits).split()), set(listed["amazonidentifier"])
        runs.append(read_risky_export(export, cost, *allowed))
    return _joined(runs, [f"${cost} run" for cost in RISKY_RUNS])


def _joined(samples: Sequence[Sample], names: Sequence[str]) -> Sample:
    starts = np.cumsum([0, *(len(sample.people) for sample in samples)])
    trials = [
        s.trials.assign(participant=s.trials["participant"] + n) for s, n in zip(samples, starts)
    ]
    people = [s.people.set_axis(s.people.index + n) for s, n in zip(samples, starts)]
    dropped = [
        step._replace(where=f"{name} {step.where}".strip())
        for sample, name in zip(samples, names)
        for step in sample.dropped
    ]
    return Sample(pd.concat(trials, ignore_index=True), pd.concat(people), tuple(dropped))


def read_base_pay(*worker_lists: Path) -> pd.Series:
    """The number of workers who were paid each amount."""
    column = {"amountpaid": Column(lambda cell: cells.number(cell.lstrip("$")), required=True)}
    return pd.concat(read_table(path, column) for path in worker_lists)["amountpaid"].value_counts()
