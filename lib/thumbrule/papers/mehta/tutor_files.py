"""The authors' files on their tutor experiments."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.papers.availability import Unavailable, load
from thumbrule.studies import cells
from thumbrule.studies.mehta_data import CONDITIONS, read_flight_export, read_risky_export
from thumbrule.studies.sample import Sample
from thumbrule.studies.tables import Column, read_table, read_text

PRELIMINARY_TOTALS = "mehta2022/analysis/experiment_data/sum.csv"
PRELIMINARY_TRIALS = "mehta2022/analysis/experiment_data/rsd_final_trials.csv"
PILOT_TRIALS = "mehta2022/analysis/experiment_data/rsd_third_trials.csv"
# Each export also holds all earlier studies. These are the HITs that the authors' analysis keeps.
PRELIMINARY_HIT = "3HY86PZXPYPDP2X0OOGY64TXZJ51EE"
PILOT_HIT = "3X878VYTIEPJ62CY8FHDPW5AE2XF7C"
PILOT_HIT_IN_MIRROR = "H004"  # a mirror's copy has pseudonyms for all ids
RISKY_RUNS = {
    cost: [
        f"mehta2022/analysis/exp_data/riskychoice_main_high_{cost}{ending}"
        for ending in (".csv", ".txt", "cr.csv")
    ]
    for cost in (1, 2)
}
FLIGHT_TEST_TRIALS = 15
STATUSES = (4, 5, 7)  # the authors' filter: on MTurk, status 3 was never submitted


def _read_flight(hits: list[str], path: Path) -> Sample:
    return read_flight_export(path, STATUSES, hits=hits)


def preliminary_totals(manifest: Path) -> pd.DataFrame | Unavailable:
    return load(manifest, [PRELIMINARY_TOTALS], read_totals)


def preliminary_trials(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [PRELIMINARY_TRIALS], partial(_read_flight, [PRELIMINARY_HIT]))


def pilot_trials(manifest: Path) -> Sample | Unavailable:
    return load(manifest, [PILOT_TRIALS], partial(_read_flight, [PILOT_HIT, PILOT_HIT_IN_MIRROR]))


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


def read_risky_runs(*paths: Path) -> Sample:
    """Both runs, from each one's export, list of HITs and CloudResearch list of workers."""
    runs = []
    for cost, export, hits, workers in zip(RISKY_RUNS, paths[::3], paths[1::3], paths[2::3]):
        listed = read_table(workers, {"amazonidentifier": Column(cells.text, required=True)})
        allowed = set(read_text(hits).split()), set(listed["amazonidentifier"])
        runs.append(read_risky_export(export, cost, *allowed, STATUSES))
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
