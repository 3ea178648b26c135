"""The trial table: one row per person and trial. docs/trial-table.md describes its columns."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from thumbrule.errors import InputError
from thumbrule.files import write_table
from thumbrule.studies import cells
from thumbrule.studies.sample import Dropped, Sample
from thumbrule.studies.tables import FORMAT, Column, read_table

BLOCKS = ("warm_up", "practice", "training", "test")
MAX_CONDITIONS = 20


def _block(cell: str) -> str:
    if cells.label(cell) not in BLOCKS:
        raise ValueError(f"write one of {', '.join(BLOCKS)}")
    return cells.label(cell)


PARTICIPANT = Column(cells.label, required=True, aliases=("person", "subject", "pid"))
COLUMNS = {
    "participant": PARTICIPANT,
    "condition": Column(cells.label, required=True, aliases=("group",)),
    "task": Column(cells.label),
    "block": Column(_block),
    "trial": Column(cells.whole_number, required=True),
    "score": Column(cells.number, required=True),
    "expected_score": Column(cells.number),
    "benchmark": Column(cells.number),
    "click_cost": Column(cells.number),
    "clicks": Column(cells.names, empty=()),
    "choice": Column(cells.names, empty=()),
    "values": Column(cells.node_values),
    "key_nodes": Column(cells.names),
    "agreement": Column(cells.number),
    "seconds": Column(cells.number),
    "attentive": Column(cells.flag, empty=True),
    "simulated": Column(cells.flag, empty=False),
}
DEFAULTS = {"task": "task", "block": "test", "attentive": True, "simulated": False}
KEY = ["participant", "task", "block", "trial"]


def read_trials(path: str | Path) -> Sample:
    """Read a trial table, or a folder of them. Ids become numbers; other columns are not read."""
    table = read_table(Path(path), COLUMNS)
    for name, default in DEFAULTS.items():
        if name not in table or table[name].isna().all():
            table[name] = default
    table = table.fillna({"attentive": True, "simulated": False})
    table = table.astype({"attentive": bool, "simulated": bool})
    require_filled(table, [*KEY, "condition"])
    table, repeats = without_repeats(table, KEY)
    _check_conditions(table)
    _check_clicks(table)
    if table["simulated"].nunique() > 1:
        where = table["simulated"].idxmax()
        raise InputError(f"{where} is simulated and other rows are not. Keep them apart.")
    filled = [name for name in COLUMNS if name in table and table[name].notna().any()]
    if "score" not in filled:
        raise InputError(f"{Path(path).name}: the column 'score' is empty.")
    sample = Sample.of(table[filled], dropped=[Dropped("saved twice", trials=repeats)])
    return sample.without_trials(sample.trials["score"].isna(), "no score")


def write_trials(path: str | Path, trials: pd.DataFrame) -> None:
    """Save a trial table so that `read_trials` gives it back.

    Parameters
    ----------
    path : str or Path
        The CSV file to write.
    trials : pandas.DataFrame
        A row per person and trial. Columns that the trial table doesn't have are left out.

    Examples
    --------
    >>> row = {"participant": "a", "condition": "aid", "trial": 1, "score": 3, "clicks": ("north",)}
    >>> write_trials("trials.csv", pd.DataFrame([row]))
    >>> read_trials("trials.csv").trials["clicks"].tolist()
    [('north',)]
    """
    table = trials[[name for name in COLUMNS if name in trials]].assign(format=FORMAT)
    for name in table.columns.intersection(["clicks", "choice", "values", "key_nodes"]):
        table[name] = table[name].map(json.dumps, na_action="ignore")
    write_table(Path(path), table)


def require_filled(table: pd.DataFrame, columns: Sequence[str]) -> None:
    for name in columns:
        if table[name].isna().any():
            raise InputError(f"{table[name].isna().idxmax()} has no {name}. Fill it in every row.")


def without_repeats(table: pd.DataFrame, key: list[str]) -> tuple[pd.DataFrame, int]:
    """Drop and count exact copies of a row. Two different rows with one key are an error."""
    shared = table[table.duplicated(key, keep=False)]
    copies = shared.map(repr).duplicated()
    distinct = shared[~copies]
    for _, rows in distinct[distinct.duplicated(key, keep=False)].groupby(key, sort=False):
        raise InputError(
            f"{rows.index[0]} and {rows.index[1]} differ, but have the same {', '.join(key)}."
        )
    return table.drop(shared.index[copies]), int(copies.sum())


def _check_conditions(table: pd.DataFrame) -> None:
    first = table.groupby("participant")["condition"].transform("first")
    if (moved := table["condition"] != first).any():
        raise InputError(
            f"{moved.idxmax()} puts a participant in a second condition. The tests compare "
            "separate groups, so each person needs one condition and an id of their own."
        )
    if table["condition"].nunique() > MAX_CONDITIONS:
        raise InputError(
            f"The column 'condition' has more than {MAX_CONDITIONS} values. Is it the right one?"
        )


def _check_clicks(table: pd.DataFrame) -> None:
    if "clicks" not in table:
        return
    require_filled(table, ["clicks"])
    if all(len(clicks) == 1 and clicks[0].isdigit() for clicks in table["clicks"]) and (
        "values" not in table or ("0",) in set(table["clicks"])
    ):
        raise InputError(
            "The column 'clicks' seems to hold counts. It must list the nodes clicked, such as "
            "[4, 1, 6]. If you have only counts, give the column another name."
        )
