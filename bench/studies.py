"""Reading and analysing a study, at the paper's size and at ten times that."""

import csv
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from bench.harness import Case
from thumbrule.papers.mehta import cohorts, repertoires
from thumbrule.studies.mehta_data import read_flight_export
from thumbrule.studies.mixed import trial_model
from thumbrule.studies.own import analyse_study
from thumbrule.studies.psiturk import NEEDED
from thumbrule.studies.trials import write_trials


def write_export(path: Path, trials: pd.DataFrame) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(NEEDED)
        for person, rows in trials.groupby("participant"):
            screens = [
                {
                    "block": "test_main",
                    "score": score,
                    "stateRewards": ["", *values.values()],
                    "path": [0, 1, 4, 7],
                    "queries": {"click": {"state": {"target": clicks}}},
                }
                for score, values, clicks in rows[["score", "values", "clicks"]].to_numpy()
            ]
            stored = {"questiondata": {"condition": 0}, "data": [{"trialdata": s} for s in screens]}
            times = "2020-01-22 22:28:03", "2020-01-22 22:40:03"
            writer.writerow([person, person, "H", *times, 4, json.dumps(stored)])


def cases() -> Iterator[Case]:
    for group_size in (90, 900):
        rng = np.random.default_rng(0)
        repertoire = repertoires.flight_repertoire(group_size, rng)
        trials = cohorts.cohort(repertoire, repertoires.FLIGHT_CONDITIONS, 0.3, rng).trials
        people = f"{4 * group_size:,} people"
        with TemporaryDirectory() as scratch:
            folder, export = Path(scratch, "tables"), Path(scratch, "export.csv")
            folder.mkdir()
            for person, rows in trials.groupby("participant"):
                write_trials(folder / f"{person}.csv", rows)
            write_export(export, trials)
            yield Case(f"Every test, from the files of {people}", partial(analyse_study, folder))
            yield Case(f"A psiTurk export of {people}", partial(read_flight_export, export))
        won = trials.assign(score=trials["score"] > 40)
        model = partial(trial_model, won, "score", repertoires.FLIGHT_CONDITIONS)
        yield Case(f"A logistic mixed model of {people}", model)
