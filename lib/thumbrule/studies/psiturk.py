"""psiTurk's export: one line per started assignment, with the whole session in `datastring`."""

import csv
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from thumbrule.errors import InputError
from thumbrule.studies import cells
from thumbrule.studies.sample import Dropped, Sample
from thumbrule.studies.tables import read_text

NEEDED = ("uniqueid", "workerid", "hitid", "beginhit", "endhit", "status", "datastring")
COMPLETED = (3, 4, 5, 7)  # completed, submitted, credited, bonused

Record = dict[str, Any]


@dataclass(frozen=True)
class Session:
    """What one assignment recorded."""

    questions: Record
    screens: list[Record]


# Turns a session into the person's row of `Sample.people` and their rows of the trial table.
SessionReader = Callable[[Session], tuple[Record, list[Record]]]


class _Unusable(Exception):
    """A line that gives no participant. The message is the reason, and quotes no data."""


def read_export(
    path: str | Path,
    read_session: SessionReader,
    hits: Collection[str] | None = None,
    workers: Collection[str] | None = None,
    statuses: Collection[int] = COMPLETED,
) -> Sample:
    """The completed assignments, of these `hits` and `workers` if given.

    Parameters
    ----------
    path : str or Path
        A dump of psiTurk's table of assignments, with a line for each.
    read_session : callable
        From a `Session` to a record of the person, with their `condition`, and one per trial.
    hits, workers : collection of str, optional
        Keep only the assignments with these ids.
    statuses : collection of int, default (3, 4, 5, 7)
        Those that count as completed. The default is psiTurk's own.

    Returns
    -------
    Sample
        Its `ledger()` counts every other line, and names it by its number.

    Examples
    --------
    >>> import csv, json
    >>> screen = {"points": 7}
    >>> session = {"questiondata": {"condition": 2}, "data": [{"trialdata": screen}]}
    >>> line = {"uniqueid": "w:a", "workerid": "w", "hitid": "h", "status": 4}
    >>> line |= {"beginhit": "2022-01-01 10:00", "endhit": "2022-01-01 10:10"}
    >>> line["datastring"] = json.dumps(session)
    >>> with open("export.csv", "w", newline="") as file:
    ...     csv.writer(file).writerows([line.keys(), line.values()])
    >>> def read_session(session):
    ...     return {"condition": "aid"}, [{"score": s["points"]} for s in session.screens]
    >>> read_export("export.csv", read_session).trials.values.tolist()
    [[1, 'aid', 1, 7]]
    """
    path = Path(path)
    # A record never spans lines, so one that is cut off cannot swallow those after it.
    first, *lines = read_text(path).split("\n")
    header = [name.strip().lower() for name in next(csv.reader([first]), [])]
    if missing := [name for name in NEEDED if name not in header]:
        raise InputError(
            f"{path.name} is no psiTurk export: it has no column '{missing[0]}'. Dump the table of "
            "assignments from psiTurk's database; the files of `download_datafiles` won't do."
        )
    people: dict[str, Record] = {}
    trials: list[Record] = []
    unusable = defaultdict(list)
    for number, line in enumerate(lines, start=2):
        if not line.strip(", "):
            continue
        row = dict(zip(header, next(csv.reader([line]))))
        try:
            _check_assignment(row, hits, workers, statuses, people)
            person, own_trials = _read_assignment(row, read_session)
        except _Unusable as reason:
            unusable[str(reason)].append(number)
            continue
        people[row["uniqueid"]] = person
        identity = {name: person[name] for name in ("participant", "condition")}
        trials += [identity | {"trial": n} | trial for n, trial in enumerate(own_trials, start=1)]
    dropped = [
        Dropped(reason, len(numbers), where=f"lines {', '.join(map(str, numbers))}")
        for reason, numbers in sorted(unusable.items())
    ]
    if not trials:
        reasons = "".join(f"; {step.reason}: {step.people}" for step in dropped)
        raise InputError(f"{path.name} has no test trial of a completed assignment{reasons}.")
    return Sample.of(pd.DataFrame(trials), pd.DataFrame(list(people.values())), dropped)


def _check_assignment(
    row: dict[str, str],
    hits: Collection[str] | None,
    workers: Collection[str] | None,
    statuses: Collection[int],
    earlier: Collection[str],
) -> None:
    if any(name not in row for name in NEEDED):
        raise _Unusable("cut-off or damaged record")
    if row.get("mode") == "debug" or row["workerid"].startswith("debug"):
        raise _Unusable("debugging run")
    if row.get("mode") == "sandbox":
        raise _Unusable("sandbox run")
    if hits is not None and row["hitid"] not in hits:
        raise _Unusable("another study's HIT")
    if row["datastring"].strip().lower() in cells.MISSING:
        raise _Unusable("empty record")
    completed = row["status"].removesuffix(".0") in map(str, statuses)
    if not completed or row["endhit"].lower() in cells.MISSING:
        raise _Unusable("not completed")
    if workers is not None and row["workerid"] not in workers:
        raise _Unusable("not on the recruiter's list")
    if row["uniqueid"] in earlier:
        raise _Unusable("assignment listed twice")


def _read_assignment(row: dict[str, str], read: SessionReader) -> tuple[Record, list[Record]]:
    try:
        stored = cells.unpack(row["datastring"])
    except ValueError:
        raise _Unusable("cut-off or damaged record") from None
    try:
        screens = [cells.unpack(entry["trialdata"]) for entry in cells.unpack(stored["data"])]
        questions = cells.unpack(stored["questiondata"])
        person, trials = read(Session(questions, [s for s in screens if isinstance(s, dict)]))
        duration = datetime.fromisoformat(row["endhit"]) - datetime.fromisoformat(row["beginhit"])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise _Unusable("record lacks a field that the analysis needs") from None
    known = {
        "participant": row["uniqueid"],
        "minutes": duration.total_seconds() / 60,
        "bonus": pd.to_numeric(questions.get("final_bonus", row.get("bonus")), errors="coerce"),
    }
    return known | person, trials
