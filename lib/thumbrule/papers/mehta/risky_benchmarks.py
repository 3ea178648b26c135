"""The risky-choice benchmarks: descriptions, the true laws behind them, and their posteriors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.papers.limits import check_counts
from thumbrule.papers.mehta.bias_study import Reports, simulated_study
from thumbrule.papers.mehta.description_files import read_descriptions
from thumbrule.parallel import run_jobs
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs, MixtureBeliefs
from thumbrule.risky.bias import simulated_biases
from thumbrule.risky.games import Games, RiskyPolicy, start_games
from thumbrule.risky.laws import BENCHMARK_STOCKS, PRIOR, laws_of, total_variation
from thumbrule.risky.posterior import infer, infer_mixture
from thumbrule.risky.task import BINS, CONDITIONS, Task

PEOPLE = 43
PAPER_EPISODES = 4000 * 2 * PEOPLE * len(CONDITIONS)
SHOWN_TASK, SHOWN_BENCHMARK = Task(alpha=0.15, cost=2.0), 0  # in Fig. 14
# Where test trials come from. The authors' scripts use the second.
WORLDS = ("true", "posterior", "description")


def described_laws(path: Path | None, seed: int) -> Reports:
    """The descriptions in the authors' file, a row each, or simulated ones if there is none."""
    stocks = laws_of(BENCHMARK_STOCKS)
    if path is None:
        study = simulated_study(stocks, simulated_biases(PEOPLE, seed + 1), seed + 1)
        return Reports(*(table.reshape(-1, BINS).astype(float) for table in study))
    counts, rounded = read_descriptions(path)
    return Reports(counts, stocks[total_variation(rounded[:, None], stocks).argmin(axis=1)])


@dataclass(frozen=True)
class Benchmarks:
    """One row for each description. `simulated` if its people, or the bias model's, were."""

    counts: np.ndarray
    laws: np.ndarray
    draws: np.ndarray
    dirichlets: np.ndarray
    mixtures: np.ndarray
    family: np.ndarray
    simulated: bool

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def source(self) -> str:
        return "simulated" if self.simulated else "human"

    def groups(self, shared: bool) -> list[list[int]]:
        """The rows that are trained on together: all, or each on its own."""
        return [list(range(len(self)))] if shared else [[row] for row in range(len(self))]

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Benchmarks":
        with np.load(path) as arrays:
            return cls(**{**arrays, "simulated": bool(arrays["simulated"])})

    def beliefs(self, knowledge: str) -> Beliefs:
        return {
            "description": Beliefs(self.counts),
            "prior": DirichletBeliefs(np.tile(PRIOR, (len(self), 1))),
            "posterior": DirichletBeliefs(self.dirichlets),
            "stable posterior": MixtureBeliefs(self.mixtures, self.family),
            "truth": Beliefs(self.laws),
        }[knowledge]

    def test_trials(
        self, task: Task, rows: list[int], world: str, episodes: int, seed: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each row, trials and their laws: the same for every method, and new to all."""
        for row in rows:
            rng = np.random.default_rng([seed, 2, WORLDS.index(world), CONDITIONS.index(task), row])
            described = self.counts[row] / self.counts[row].sum()
            possible = {
                "true": self.laws[[row]],
                "posterior": self.draws[row],
                "description": described[None],
            }
            laws = rng.choice(possible[world], episodes)
            yield task.draw_trials(laws, rng), laws

    def shown_game(self, knowledge: str, policy: RiskyPolicy, seed: int) -> Games:
        """Fig. 14's one trial, played."""
        rows = [SHOWN_BENCHMARK]
        trial, _ = next(self.test_trials(SHOWN_TASK, rows, "true", 1, seed))
        return start_games(SHOWN_TASK, trial, self.beliefs(knowledge), np.array(rows)).play(policy)

    def distances(self) -> pd.DataFrame:
        """The total variation from each true law to what each kind of knowledge expects."""
        kinds = "description", "prior", "posterior", "stable posterior"
        return pd.DataFrame({k: total_variation(self.beliefs(k).laws(), self.laws) for k in kinds})


def infer_benchmarks(
    reports: Reports,
    biases: np.ndarray,
    simulated: bool,
    *,
    seed: int,
    descriptions: int,
    chains: int,
    steps: int,
) -> tuple[Benchmarks, pd.DataFrame]:
    """The benchmarks, and the sampler's diagnostics for each."""
    check_counts(1, descriptions=descriptions, steps=steps)
    check_counts(2, chains=chains)
    if descriptions > len(reports.counts):
        raise InputError(f"descriptions must be at most {len(reports.counts)}, not {descriptions}.")
    counts, laws = (table[:descriptions] for table in reports)
    mixture = infer_mixture(counts, biases)  # first, so that the workers find kernels compiled
    jobs = [
        (description, biases, steps, chains, (seed, 3, row), "stocks")
        for row, description in enumerate(counts)
    ]
    posteriors = pd.DataFrame(map(vars, run_jobs(infer, jobs, "Posteriors")))
    posteriors = posteriors.drop(columns="other_kind")
    fewest = posteriors["draws"].map(len).min()
    draws = np.array([laws[:fewest] for laws in posteriors.pop("draws")])
    dirichlets = np.stack(posteriors.pop("dirichlet").tolist())
    benchmarks = Benchmarks(
        counts, laws, draws, dirichlets, mixture.weights, mixture.family, simulated
    )
    return benchmarks, posteriors.rename_axis("benchmark")
