import csv
import json

import numpy as np
import pandas as pd
import pytest

from thumbrule.studies.download import fetch_all, write_manifest

PSITURK_HEADER = (
    "uniqueid,assignmentid,workerid,hitid,ipaddress,browser,platform,language,cond,"
    "counterbalance,codeversion,beginhit,beginexp,endhit,bonus,status,mode,datastring"
)
SECRETS = ("A1PLANTED", "203.0.113.", "my landlord is Jo")


@pytest.fixture(scope="session")
def manifest(authors_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    write_manifest(fetch_all(folder), folder / "manifest.json")
    return folder / "manifest.json"


@pytest.fixture(scope="session")
def secrets():
    """A worker id, an address and free text, as planted in every synthetic file."""
    return SECRETS


@pytest.fixture(scope="session")
def write_export():
    """Write a psiTurk export from (condition, screens, overrides of the row) for each person."""

    def write(path, people, wrap=lambda screen: screen):
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, PSITURK_HEADER.split(","))
            writer.writeheader()
            for number, (condition, screens, overrides) in enumerate(people):
                worker = f"{SECRETS[0]}{path.stem[-1]}X{number:04}"
                stored = {
                    "workerId": worker,
                    "questiondata": {"condition": condition, "final_bonus": 1.5},
                    "data": [{"trialdata": wrap(s)} for s in [{"feedback": SECRETS[2]}, *screens]],
                }
                row = {
                    "uniqueid": f"{worker}:S{number}",
                    "workerid": worker,
                    "hitid": "H1",
                    "ipaddress": f"{SECRETS[1]}{number % 250}",
                    "cond": 7,
                    "beginhit": "2020-01-22 22:28:03.91",
                    "endhit": "2020-01-22 22:38:03.910000",
                    "status": 4,
                    "mode": "live",
                    "datastring": json.dumps(stored),
                }
                writer.writerow(row | overrides)
        return path

    return write


@pytest.fixture(scope="session")
def make_trials():
    """A trial table in which each condition has the given true mean score."""

    def make(means, people=12, trials=6, seed=0):
        rng = np.random.default_rng(seed)
        rows = []
        for group, (condition, mean) in enumerate(means.items()):
            for person in range(people):
                skill = rng.normal(mean, 4)
                for trial in range(1, trials + 1):
                    rows.append(
                        {
                            "participant": f"{SECRETS[0]}{group}{person:04}",
                            "condition": condition,
                            "trial": trial,
                            "score": round(rng.normal(skill, 6), 2),
                            "benchmark": 50.0,
                            "click_cost": 1 + person % 2,
                            "clicks": tuple(rng.permutation(list("abcde"))[: rng.integers(1, 6)]),
                            "key_nodes": ("a", "b"),
                        }
                    )
        return pd.DataFrame(rows)

    return make
