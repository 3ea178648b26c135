"""A description study's files, as the descriptions of a risky-choice page."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from thumbrule.errors import InputError
from thumbrule.risky.posterior import check_counts
from thumbrule.studies import descriptions


class Reports(NamedTuple):
    counts: np.ndarray
    true_laws: np.ndarray | None
    remarks: list[str]  # each names a file


def usable_reports(path: Path) -> Reports:
    table = descriptions.report_table(path).drop_duplicates(["participant", "stock"])
    remarks, kept = [], table
    for rule, broken in descriptions.exclusion_rules(table).items():
        if broken is not None:
            leaves = kept["participant"].map(broken).astype(bool)
            people = kept[leaves].drop_duplicates("participant")
            remarks += [f"Left out: {where}: {rule}." for where in people.index]
            kept = kept[~leaves]
    for where, report in kept["report"].items():
        try:
            check_counts(list(report))
        except InputError as error:
            raise type(error)(f"{where}: {error}") from None
    sample = descriptions.analysed(descriptions.read_reports(path))
    counts, laws = descriptions.counts(sample), descriptions.true_laws(sample)
    remarks.append(f"Using {len(counts)} reports of {len(sample.people)} people.")
    if laws is None:
        lacking = kept.reindex(columns=["true_shares"])["true_shares"].isna()
        remarks.append(
            f"{lacking.sum()} of them lack true_shares, first {lacking.idxmax()}. So everyone is "
            "tested on payoffs drawn from a posterior, and not on true ones."
        )
    return Reports(counts, laws, remarks)
