import csv
import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output

from thumbrule.papers.conclusions import conclusions_table
from thumbrule.report.claims import claims_table, read_published, stage_table
from thumbrule.report.page import read_records
from thumbrule.studies.download import blob_id, fetch_all, sources, write_manifest
from thumbrule.workflow.layout import notebooks
from thumbrule.workflow.notebook import Notebook
from thumbrule.workflow.stage import Ended

REPOSITORY = Path(__file__).parents[2]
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


@pytest.fixture
def real(authors_data):
    """The authors' files of these names, as `run` takes them."""
    return lambda *names: {name: authors_data / name for name in names}


@dataclass
class Run:
    variables: dict
    record: dict
    claims: dict  # our value for each of the stage's published numbers that has one
    unclaimed: dict  # the note of each that is `not checked` or `not computable`

    def table(self, name):
        return pd.read_csv(self.record["folder"] / f"{name}.csv")

    def conclusion(self, id):
        records = {f"00_{self.record['folder'].name}": self.record}
        table = conclusions_table(lambda stage, name: stage_table(records, stage, name), [])
        return table.set_index("id").loc[id]


def _execute(notebook, edits, repeats):
    cells = [cell["source"] for cell in Notebook(notebook).cells if cell["cell_type"] == "code"]
    if edits:
        (edited,) = [n for n, cell in enumerate(cells) if any(old in cell for old in edits)]
        for old, new in edits.items():
            assert old in cells[edited]
            cells[edited] = cells[edited].replace(old, new)
    variables = {"display": display}
    with suppress(Ended):
        for cell in cells:
            for _ in range(repeats):
                exec(cell, variables)
    return variables


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a notebook with `files` as the downloads, and check that it gives away no secret.

    `edits` must all fall in one cell. Each cell runs `repeats` times before the next.
    """

    def run_notebook(name, files, edits=None, repeats=1):
        results = dict.fromkeys(source.name for source in sources())
        for source, path in files.items():
            (tmp_path / blob_id(path)).mkdir(exist_ok=True)
            results[source] = Path(shutil.copy(path, tmp_path / blob_id(path)))
        downloads = tmp_path / "data" / "results" / "participant_data"
        downloads.mkdir(parents=True)
        (tmp_path / "data" / "own" / "descriptions").mkdir(parents=True)
        write_manifest(results, downloads / "manifest.json")
        shutil.copy(REPOSITORY / "params.yaml", tmp_path)
        shutil.copytree(REPOSITORY / "problems", tmp_path / "problems")
        (tmp_path / "dvc.yaml").write_text("stages: {participant_data: {frozen: true}}")
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
        notebook = notebooks(REPOSITORY)[name]
        InteractiveShell.instance()
        in_full = pd.option_context("display.max_columns", None, "display.max_colwidth", None)
        with in_full, capture_output() as shown:
            variables = _execute(notebook, edits, repeats)
        InteractiveShell.clear_instance()

        folder = variables["stage"].folder
        everything = shown.stdout + shown.stderr + str([output.data for output in shown.outputs])
        everything += "".join(path.read_text("latin-1") for path in folder.iterdir())
        for secret in SECRETS:
            assert secret.lower() not in everything.lower()
        records = read_records({notebook: folder})
        claims = claims_table(read_published(REPOSITORY / "data" / "published"), records)
        claims = claims[claims["notebook"] != ""].set_index("id")
        values = claims.loc[claims["ours"] != "", "ours"].astype(float)
        notes = claims.loc[claims["verdict"].isin(["not checked", "not computable"]), "note"]
        return Run(variables, records[notebook.stem], values.to_dict(), notes.to_dict())

    return run_notebook
