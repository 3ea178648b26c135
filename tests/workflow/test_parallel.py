import os
import signal
import threading
import time
from functools import partial

import pandas as pd
import pytest
from distributed import LocalCluster, get_worker

from thumbrule.papers.mehta.planning_methods import _train_and_score
from thumbrule.parallel import run_jobs

train_and_score = partial(
    _train_and_score,
    seed=7,
    search_calls=3,
    training_episodes=200,
    p_thresh=0.99,
    random_episodes=500,
)
JOBS = [("web", [name], method, True) for name in ("MMH", "HHH") for method in ("bmps", "random")]


def table(results):
    return pd.DataFrame([row for rows in results for row in rows])


@pytest.fixture(scope="module")
def expected():
    return table(train_and_score(*job) for job in JOBS)


def test_local_workers_change_nothing(expected, monkeypatch):
    monkeypatch.setenv("THUMBRULE_WORKERS", "2")
    assert table(run_jobs(train_and_score, JOBS, "test")).equals(expected)


def test_a_dask_cluster_changes_nothing_even_if_a_worker_is_killed(expected, monkeypatch, tmp_path):
    doomed, tester = tmp_path / "doomed", os.getpid()
    doomed.touch()

    def job(index, *arguments):
        assert os.getpid() != tester
        if index == 2 and doomed.exists():
            doomed.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return train_and_score(*arguments)

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        monkeypatch.setenv("THUMBRULE_SCHEDULER", cluster.scheduler_address)
        results = run_jobs(job, [(index, *j) for index, j in enumerate(JOBS)], "test")
    assert not doomed.exists()
    assert table(results).equals(expected)


def test_workers_that_arrive_late_share_all_the_jobs(monkeypatch):
    def job(index):
        time.sleep(0.2)
        return index, get_worker().address

    options = {"threads_per_worker": 1, "processes": False, "dashboard_address": None}
    with LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", **options) as cluster:
        monkeypatch.setenv("THUMBRULE_SCHEDULER", cluster.scheduler_address)
        for workers in 1, 3:
            threading.Timer(0.2 * workers, cluster.scale, [workers]).start()
        indices, addresses = zip(*run_jobs(job, [(index,) for index in range(18)], "test"))
    assert indices == tuple(range(18))
    assert len(set(addresses)) == 3
