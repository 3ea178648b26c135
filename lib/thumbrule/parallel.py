"""Independent jobs on local processes or a Dask cluster, with a progress bar.

Where jobs run never changes a result, so it is set by the environment and not by params.yaml:
THUMBRULE_WORKERS is the number of local processes, THUMBRULE_SCHEDULER a Dask address.
"""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """`items`, with a bar on stderr once they have taken more than a moment."""
    return tqdm(items, label, total, file=sys.stderr, delay=2, mininterval=2, ncols=88)


def _on_one_thread(function: Callable[..., T], job: tuple[Any, ...]) -> T:
    # The order of a threaded sum, and so its last digit, depends on the number of threads.
    with threadpool_limits(1):
        return function(*job)


def run_jobs(function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], label: str) -> list[T]:
    """`function(*job)` for each job, in order."""
    calls = [joblib.delayed(_on_one_thread)(function, job) for job in jobs]
    if address := os.environ.get("THUMBRULE_SCHEDULER"):
        from distributed import Client

        with Client(address), joblib.parallel_config("dask"):
            results: list[T] = joblib.Parallel(n_jobs=-1, batch_size=1, verbose=5)(calls)
            return results
    workers = int(os.environ.get("THUMBRULE_WORKERS") or joblib.cpu_count())
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        run = joblib.Parallel(
            workers if len(calls) > 1 else 1, return_as="generator", batch_size=1, max_nbytes=None
        )
        return list(progress(run(calls), label, len(calls)))
