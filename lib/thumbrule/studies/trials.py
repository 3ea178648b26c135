"""The trial table: one row per person and trial. docs/trial-table.md describes its columns."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from thumbrule.errors import InputError, suggestion
from thumbrule.files import check_replaceable, write_table
from thumbrule.studies import cells
from thumbrule.studies.sample import Sample
from thumbrule.studies.tables import FORMAT, Column, read_table

BLOCKS = ("warm_up", "practice", "training", "test")
MAX_CONDITIONS = 20


def _block(cell: str) -> str:
    if cells.label(cell) not in BLOCKS:
        raise ValueError(f"write one of {', '.join(BLOCKS)}")
    return cells.label(cell)


PARTICIPANT = Column(cells.label, required=True, aliases=("person", "subject", "pid"))
COLUMNS = {
    "participant": replace(PARTICIPANT, parse=cells.identifier),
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
    "study_aid": Column(str),
    "agreement": Column(cells.number),
    "regret": Column(cells.number),
    "seconds": Column(cells.number),
    "attentive": Column(cells.flag, empty=True),
    "simulated": Column(cells.flag, empty=False),
}
DEFAULTS = {"task": "task", "block": "test", "attentive": True, "simulated": False}
KEY = ["participant", "task", "block", "trial"]


def read_trials(path: str | Path, columns: Mapping[str, str] | None = None) -> Sample:
    """Read a trial table, or a folder of them. Ids become numbers; other columns are not read.

    `columns` gives the user's own heading for any of the table's columns.
    """
    return _usable(_every_row(Path(path), columns or {}))


def read_tasks(path: str | Path, columns: Mapping[str, str] | None = None) -> dict[str, Sample]:
    """`read_trials`, with a sample for each task. Its ledger counts that task's rows alone."""
    whole = _every_row(Path(path), columns or {})
    return {
        str(task): _usable(
            replace(whole, trials=rows, people=whole.people.loc[rows["participant"].unique()])
        )
        for task, rows in whole.trials.groupby("task")
    }


def _usable(sample: Sample) -> Sample:
    sample = sample.without_trials(sample.trials.duplicated(KEY), "saved twice")
    sample = replace(sample, trials=sample.trials.reset_index(drop=True))
    return sample.without_trials(sample.trials["score"].isna(), "no score")


def _schema(headings: Mapping[str, str]) -> dict[str, Column]:
    for name in headings.keys() - COLUMNS.keys():
        raise InputError(
            f"columns: a trial table has no column '{name}'. Give its name first and then yours, "
            f"as in score: Points. {suggestion(str(name), COLUMNS)}"
        )
    own = {name: replace(COLUMNS[name], heading=str(text)) for name, text in headings.items()}
    return COLUMNS | own


def _every_row(path: Path, headings: Mapping[str, str]) -> Sample:
    table = read_table(path, _schema(headings))
    for name, default in DEFAULTS.items():
        if name not in table or table[name].isna().all():
            table[name] = default
    table = table.fillna({"attentive": True, "simulated": False})
    table = table.astype({"attentive": bool, "simulated": bool})
    require_filled(table, [*KEY, "condition"])
    spelt, table["participant"] = table["participant"], table["participant"].str.lower()
    remarks = _remarks_on_case(spelt, table["participant"])
    try:
        _check_conditions(table)
        without_repeats(table, KEY)
    except InputError as error:
        raise InputError(" ".join([str(error), *remarks])) from None
    _check_clicks(table)
    if table["simulated"].nunique() > 1:
        where = table["simulated"].idxmax()
        raise InputError(f"{where} is simulated and other rows are not. Keep them apart.")
    filled = [name for name in COLUMNS if name in table and table[name].notna().any()]
    if "score" not in filled:
        raise InputError(f"{path.name}: the column 'score' is empty.")
    return replace(Sample.of(table[filled]), remarks=remarks)


def _remarks_on_case(spelt: pd.Series, folded: pd.Series) -> tuple[str, ...]:
    respelt = spelt != spelt.groupby(folded).transform("first")
    if not respelt.any():
        return ()
    return (
        f"{folded[respelt].nunique()} id(s) differ from another only in letter case, first in "
        f"{respelt.idxmax()}. Each pair is read as one person; if they are two, rename one.",
    )


def write_trials(path: str | Path, trials: pd.DataFrame) -> None:
    """Save a trial table so that `read_trials` gives it back.

    Parameters
    ----------
    path : str or Path
        The CSV file to write. It replaces only a file that this function wrote.
    trials : pandas.DataFrame
        A row per person and trial. Columns that the trial table doesn't have are left out.

    Examples
    --------
    >>> row = {"participant": "a", "condition": "aid", "trial": 1, "score": 3, "clicks": ("north",)}
    >>> write_trials("saved.csv", pd.DataFrame([row]))
    >>> read_trials("saved.csv").trials["clicks"].tolist()
    [('north',)]
    """
    table = trials[[name for name in COLUMNS if name in trials]].assign(format=FORMAT)
    for name in table.columns.intersection(["clicks", "choice", "values", "key_nodes"]):
        table[name] = table[name].map(json.dumps, na_action="ignore")
    write_table(check_replaceable(path, "trial table that thumbrule wrote", _is_ours), table)


def _is_ours(path: Path) -> bool:
    """Anyone else's table may have columns that saving would lose."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        *header, last = file.readline(1000).strip().split(",")
    return last == "format" and set(header) <= COLUMNS.keys()


def require_filled(table: pd.DataFrame, columns: Sequence[str]) -> None:
    for name in columns:
        if table[name].isna().any():
            raise InputError(
                f"{table[name].isna().idxmax()} has no {name}. Fill it in every row; "
                "NA and the like count as empty."
            )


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
