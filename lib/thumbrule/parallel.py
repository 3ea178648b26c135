"""Independent jobs on local processes or a Dask cluster, with a progress bar.

Where jobs run never changes a result, so it is set by the environment and not by params.yaml:
THUMBRULE_WORKERS is the number of local processes, THUMBRULE_SCHEDULER a Dask address.
"""

import operator
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """`items`, with a bar on stderr once they have taken more than a moment."""
    bar: Iterable[T] = tqdm(items, label, total, file=sys.stderr, delay=2, mininterval=2, ncols=88)
    return bar


def _on_one_thread(function: Callable[..., T], job: tuple[Any, ...]) -> T:
    # The order of a threaded sum, and so its last digit, depends on the number of threads.
    with threadpool_limits(1):
        return function(*job)


def _on_cluster(calls: list[Callable[[], T]], address: str, label: str) -> list[T]:
    """Every job goes to the scheduler at once, which hands them out as workers arrive."""
    distributed = import_module("distributed")

    with distributed.Client(address) as client:
        if not client.nthreads():
            print(f"{label}: waiting for a worker to join {address} ...", file=sys.stderr)
        futures = client.map(operator.call, calls, pure=False)
        # A result is fetched at once, since its worker may soon reach the end of its time.
        finished = progress(distributed.as_completed(futures), label, len(calls))
        results = {future.key: future.result() for future in finished}
        return [results[future.key] for future in futures]


def run_jobs(function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], label: str) -> list[T]:
    """`function(*job)` for each job, in order."""
    calls: list[Callable[[], T]] = [partial(_on_one_thread, function, job) for job in jobs]
    if address := os.environ.get("THUMBRULE_SCHEDULER"):
        return _on_cluster(calls, address, label)
    workers = int(os.environ.get("THUMBRULE_WORKERS") or joblib.cpu_count())
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        run = joblib.Parallel(
            workers if len(calls) > 1 else 1, return_as="generator", batch_size=1, max_nbytes=None
        )
        return list(progress(run(joblib.delayed(call)() for call in calls), label, len(calls)))
