"""The authors' files on people's descriptions of payoffs."""

import json
import pickletools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from thumbrule.papers.availability import Unavailable, load
from thumbrule.risky.bias import DAYS
from thumbrule.risky.task import BINS
from thumbrule.studies.descriptions import sample_of
from thumbrule.studies.sample import Sample

BENCHMARKS_FILE = "mehta2022/src/risky-choice/benchmarks.csv"
BIAS_STUDY_FILES = [
    f"mehta2022/src/risky-choice/indiv_uws_fits_dist/{kind}_{person}.pkl"
    for person in range(47)
    for kind in ("t_posteriors", "t_dist", "params")
]


class BiasStudy(NamedTuple):
    reports: np.ndarray  # (people, 2 stocks, 10) counts
    laws: np.ndarray  # the true law behind each report
    stored_biases: np.ndarray  # the authors' fit of each person
    stored_nll: np.ndarray


def read_descriptions(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each benchmark's reported counts, and its true law to three decimals."""
    table = pd.read_csv(path, converters={"true": json.loads, "description": json.loads})
    counts = (DAYS * np.array(table["description"].tolist())).round()
    return counts, np.array(table["true"].tolist())


def _pickled_floats(path: Path) -> np.ndarray:
    """The numbers in a pickle of lists or NumPy arrays. It is only parsed: nothing in it runs."""
    numbers: list[float] = []
    for _, argument, _ in pickletools.genops(path.read_bytes()):
        if isinstance(argument, float):
            numbers.append(argument)
        elif isinstance(argument, bytes) and len(argument) % 8 == 0:
            numbers.extend(np.frombuffer(argument, "<f8"))
    return np.array(numbers)


def read_bias_study(paths: Sequence[Path]) -> BiasStudy:
    """`paths` are those of BIAS_STUDY_FILES, in that order."""
    shares, laws, fits = (np.array([_pickled_floats(p) for p in paths[i::3]]) for i in range(3))
    reports = (DAYS * shares).round().reshape(-1, 2, BINS)
    return BiasStudy(reports, laws.reshape(-1, 2, BINS), fits[:, :3].copy(), fits[:, 3])


def benchmark_study(manifest: Path) -> Sample | Unavailable:
    """The 86 descriptions behind the risky-choice benchmarks (Section 6.1.4)."""
    return load(manifest, [BENCHMARKS_FILE], lambda path: _pairs(*read_descriptions(path)))


def bias_study(manifest: Path) -> Sample | Unavailable:
    """The reports to which the bias model was fitted (Section 6.2.1)."""

    def read(*paths: Path) -> Sample:
        study = read_bias_study(paths)
        return _pairs(study.reports, study.laws)

    return load(manifest, BIAS_STUDY_FILES, read)


def _pairs(reports: np.ndarray, laws: np.ndarray) -> Sample:
    """The authors list each person's two stocks one after the other."""
    table = pd.DataFrame({"report": map(tuple, reports.reshape(-1, BINS))})
    table["true_shares"] = list(map(tuple, laws.reshape(-1, BINS)))
    return sample_of(table.assign(participant=table.index // 2))
