"""The description studies: people watch two stocks, then report how often each return occurred.

A table of reports has a row per person and stock. docs/trial-table.md describes its columns.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.risky.task import BINS, MIDPOINTS
from thumbrule.studies import cells
from thumbrule.studies.sample import Dropped, Sample
from thumbrule.studies.tables import Column, read_table
from thumbrule.studies.trials import PARTICIPANT, require_filled, without_repeats

OUTER_BINS = [0, 1, BINS - 2, BINS - 1]


def _per_bin(cell: str) -> tuple[float, ...]:
    values = cells.numbers(cell)
    if len(values) != BINS or min(values) < 0 or not sum(values):
        raise ValueError(f"write {BINS} numbers, none negative and not all 0")
    return values


COLUMNS = {
    "participant": PARTICIPANT,
    "stock": Column(cells.label, required=True),
    "report": Column(_per_bin, required=True),
    "prior": Column(_per_bin),
    "true_shares": Column(_per_bin),
    "truthful": Column(cells.flag, empty=True),
}


def report_table(path: str | Path) -> pd.DataFrame:
    """The rows as they were written, indexed by file and line."""
    table = read_table(Path(path), COLUMNS)
    require_filled(table, ["participant", "stock", "report"])
    return table


def read_reports(path: str | Path) -> Sample:
    """Read a table of reports, or a folder of them. Ids become numbers."""
    table, repeats = without_repeats(report_table(path), ["participant", "stock"])
    table = table.sort_values("stock").dropna(axis="columns", how="all")
    return sample_of(table, Dropped("saved twice", trials=repeats))


def sample_of(reports: pd.DataFrame, *dropped: Dropped) -> Sample:
    """A sample whose trials are the reports."""
    numbered = reports.assign(trial=reports.groupby("participant").cumcount() + 1)
    return Sample.of(numbered, reports[["participant"]].drop_duplicates(), dropped)


def _any_report(reports: pd.DataFrame, fault: pd.Series) -> pd.Series:
    return fault.groupby(reports["participant"]).any()


def untruthful(reports: pd.DataFrame) -> pd.Series | None:
    """Whether each person said that they were not truthful. None if nobody was asked."""
    if "truthful" not in reports:
        return None
    return _any_report(reports, reports["truthful"].eq(False))


def unmoved(reports: pd.DataFrame) -> pd.Series | None:
    """Whether a person's report equals their guess beforehand. None if nobody guessed."""
    if "prior" not in reports:
        return None
    return _any_report(reports, reports["report"] == reports["prior"])


def monotone(reports: pd.DataFrame) -> pd.Series:
    """Whether one of a person's reports only rises or only falls."""
    return _any_report(reports, reports["report"].map(_is_monotone))


def repeated(reports: pd.DataFrame) -> pd.Series:
    """Whether a person gave the same report twice."""
    return _any_report(reports, reports.duplicated(["participant", "report"]))


def exclusion_rules(reports: pd.DataFrame) -> dict[str, pd.Series | None]:
    """Whom each of the four rules leaves out. None for one that lacks its column."""
    return {
        "said that the reports were not truthful": untruthful(reports),
        "a report equals the guess made beforehand": unmoved(reports),
        "a report only rises or only falls": monotone(reports),
        "both reports are the same": repeated(reports),
    }


def analysed(sample: Sample) -> Sample:
    """The sample after all four exclusion rules, as far as the table has their columns."""
    return sample.excluding(exclusion_rules(sample.trials))


def _is_monotone(counts: tuple[float, ...]) -> bool:
    steps = np.diff(counts)
    return bool((steps >= 0).all() or (steps <= 0).all())


def counts(sample: Sample) -> np.ndarray:
    """[report, bin]. Each row is a description from which to infer the true payoffs."""
    if sample.trials.empty:
        reasons = "; ".join(f"{s.reason}: {s.people}" for s in sample.dropped if s.people)
        raise InputError(f"No report is left after the exclusions ({reasons}).")
    return np.array(sample.trials["report"].tolist())


def true_laws(sample: Sample) -> np.ndarray | None:
    """[report, bin], if the truth behind every report is known."""
    if not comparable(sample) or sample.trials["true_shares"].isna().any():
        return None
    return _shares(sample.trials)[0]


def _shares(reports: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    known = reports.dropna(subset="true_shares")
    true, reported = (np.reshape(known[c].tolist(), (-1, BINS)) for c in ("true_shares", "report"))
    return true / true.sum(axis=1, keepdims=True), reported / reported.sum(axis=1, keepdims=True)


def comparable(sample: Sample) -> bool:
    """Whether any report comes with the truth."""
    return "true_shares" in sample.trials and bool(sample.trials["true_shares"].notna().any())


def mean_shares(sample: Sample) -> pd.DataFrame:
    """The mean true and reported share of days in each bin."""
    true, reported = _shares(sample.trials)
    midpoints = pd.Index(MIDPOINTS.astype(int), name="midpoint")
    return pd.DataFrame({"true": true.mean(axis=0), "reported": reported.mean(axis=0)}, midpoints)


def accuracy(sample: Sample) -> dict[str, float]:
    true, reported = _shares(sample.trials)
    return {
        "reports": len(true),
        "true_outer_share": true[:, OUTER_BINS].sum(axis=1).mean(),
        "reported_outer_share": reported[:, OUTER_BINS].sum(axis=1).mean(),
        "total_variation": np.abs(true - reported).sum(axis=1).mean() / 2,
    }
