"""The researcher's private list: who finished, who is left out and why, and each bonus."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from thumbrule.errors import InputError
from thumbrule.files import write_table, write_whole
from thumbrule.studies import cells
from thumbrule.studies.tables import Column, read_table
from thumbrule.tutor.study_file import Bonus

COLUMNS = {
    "participant": Column(cells.text, required=True),
    "prolific_pid": Column(cells.text, empty=""),
    "started": Column(cells.text, empty=""),
    "outcome": Column(cells.text, empty=""),
    "condition": Column(cells.text, empty=""),
    "assignment": Column(cells.text, empty=""),
    "block": Column(cells.text, empty=""),
    "trial": Column(cells.whole_number),
    "score": Column(cells.number),
    "attentive": Column(cells.flag, empty=True),
}
# Nothing else may reach a line of `id,amount`, where a comma would set the amount.
PROLIFIC_ID = re.compile(r"[A-Za-z0-9]{1,64}")
IGNORE_ALL = "# Written by `thumbrule pay`. These files hold recruiters' ids.\n*\n"


def pay_list(uploads: Path, bonus: Bonus | None) -> pd.DataFrame:
    """A row for each completion code, in the order in which people began."""
    table = read_table(uploads, COLUMNS)
    if "outcome" not in table:
        raise InputError(f"No file in {uploads} is from a page with a study file, so none has ids.")
    texts = {name: "" for name, column in COLUMNS.items() if column.parse is cells.text}
    # A file that was both uploaded and handed in counts once.
    table = table.reindex(columns=list(COLUMNS)).astype(dict.fromkeys(texts, object))
    table = table.fillna(texts).drop_duplicates()
    people = pd.DataFrame([_person(rows) for _, rows in table.groupby("participant")])
    people = people.sort_values(["started", "code"], ignore_index=True)
    again = people["prolific_pid"].str.lower().duplicated() & (people["left_out"] == "")
    people.loc[again, "left_out"] = "took part before, under another code"
    people["bonus"] = [
        float(bonus.earned(points)) if bonus and not left_out else 0.0
        for points, left_out in zip(people["points"], people["left_out"])
    ]
    return people


def _person(rows: pd.DataFrame) -> dict[str, Any]:
    first = rows.iloc[0]
    return {
        "prolific_pid": first["prolific_pid"],
        "code": first["participant"],
        "started": first["started"],
        "condition": first["condition"],
        "assignment": first["assignment"],
        "finished": first["outcome"] == "finished",
        # They were promised the same pay for an honest "no", so this leaves nobody out.
        "attentive": not rows["attentive"].eq(False).any(),
        "points": round(float(rows.loc[rows["block"] == "test", "score"].sum()), 9),
        "left_out": _reason(rows),
    }


def _reason(rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    if rows.duplicated(["block", "trial"]).any():
        return "two files with this code differ"
    if not first["outcome"]:
        return "not from a page with a study file"
    if first["outcome"] != "finished":
        return str(first["outcome"])
    if not PROLIFIC_ID.fullmatch(first["prolific_pid"]):
        return "no usable Prolific id"
    return ""


def bonus_lines(people: pd.DataFrame) -> list[str]:
    """For Prolific's bulk bonus."""
    paid = people[people["bonus"] > 0]
    return [f"{pid},{bonus:.2f}" for pid, bonus in zip(paid["prolific_pid"], paid["bonus"])]


def write_private(folder: Path, people: pd.DataFrame) -> None:
    """Into a folder of their own, which tells git to ignore it wherever it lies."""
    marker = folder / ".gitignore"
    is_ours = marker.is_file() and marker.read_bytes() == IGNORE_ALL.encode()
    if folder.exists() and not is_ours and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an earlier pay list. Name a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(marker, IGNORE_ALL)
    write_table(folder / "people.csv", people)
    write_whole(folder / "bonuses.txt", "".join(f"{line}\n" for line in bonus_lines(people)))
