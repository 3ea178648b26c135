"""The description studies: people watch two stocks, then report how often each return occurred.

A table of reports has a row per person and stock. docs/trial-table.md describes its columns.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.risky import readers
from thumbrule.risky.task import BINS, MIDPOINTS
from thumbrule.studies import cells
from thumbrule.studies.sample import Dropped, Sample, Unavailable, load
from thumbrule.studies.tables import Column, read_table
from thumbrule.studies.trials import PARTICIPANT, require_filled, without_repeats
from thumbrule.workflow.settings import Settings

OUTER_BINS = [0, 1, BINS - 2, BINS - 1]


class DescriptionSettings(Settings):
    reports: str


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


def read_reports(path: str | Path) -> Sample:
    """Read a table of reports, or a folder of them. Ids become numbers."""
    table = read_table(Path(path), COLUMNS)
    require_filled(table, ["participant", "stock", "report"])
    table, repeats = without_repeats(table, ["participant", "stock"])
    table = table.sort_values("stock").dropna(axis="columns", how="all")
    return _sample(table, Dropped("saved twice", trials=repeats))


def _sample(reports: pd.DataFrame, *dropped: Dropped) -> Sample:
    numbered = reports.assign(trial=reports.groupby("participant").cumcount() + 1)
    return Sample.of(numbered, reports[["participant"]].drop_duplicates(), dropped)


def benchmark_study(manifest: Path) -> Sample | Unavailable:
    """The 86 descriptions behind the risky-choice benchmarks (Section 6.1.4)."""
    return load(
        manifest, [readers.BENCHMARKS_FILE], lambda p: _pairs(*readers.read_descriptions(p))
    )


def bias_study(manifest: Path) -> Sample | Unavailable:
    """The reports to which the bias model was fitted (Section 6.2.1)."""
    return load(
        manifest, readers.BIAS_STUDY_FILES, lambda *p: _pairs(*readers.read_bias_study(p)[:2])
    )


def _pairs(reports: np.ndarray, laws: np.ndarray) -> Sample:
    """The authors list each person's two stocks one after the other."""
    table = pd.DataFrame({"report": map(tuple, reports.reshape(-1, BINS))})
    table["true_shares"] = list(map(tuple, laws.reshape(-1, BINS)))
    return _sample(table.assign(participant=table.index // 2))


def analysed(sample: Sample) -> Sample:
    """The paper's four exclusion rules, in its order, as far as the table has their columns."""
    reports = sample.trials.set_index("participant")
    faults = {}
    if "truthful" in reports:
        faults["said that the reports were not truthful"] = reports["truthful"].eq(False)
    if "prior" in reports:
        faults["a report equals the guess made beforehand"] = reports["report"] == reports["prior"]
    faults["a report only rises or only falls"] = reports["report"].map(_is_monotone)
    faults["both reports are the same"] = reports.set_index(
        "report", append=True
    ).index.duplicated()
    for reason, fault in faults.items():
        excluded = pd.Series(np.asarray(fault), reports.index).groupby("participant").any()
        sample = sample.without_people(excluded, reason)
    return sample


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
