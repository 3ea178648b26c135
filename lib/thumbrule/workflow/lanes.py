"""`dvc repro`, with independent stages side by side.

Many stages use one core, and the others end by waiting for their last job. A run of DVC takes one
stage at a time, but there may be several runs. So DVC still decides what is stale, and records it.
"""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from dvc.repo import Repo

from thumbrule.errors import InputError
from thumbrule.workflow.console import say
from thumbrule.workflow.layout import DOWNLOAD_STAGE, SOURCES_STAGE
from thumbrule.workflow.pipeline import frozen_stages, pipeline_path
from thumbrule.workflow.project import Project


def in_lanes(run: Callable[[str], None], needs: Mapping[str, set[str]], lanes: int) -> None:
    """Run each stage after those that it needs, the earliest first.

    After a failure no stage starts, and those under way finish.
    """
    waiting = list(needs)
    running: dict[Future[None], str] = {}
    with ThreadPoolExecutor(lanes) as pool:
        while waiting or running:
            unfinished = {*waiting, *running.values()}
            ready = [name for name in waiting if not needs[name] & unfinished]
            if not ready and not running:
                raise InputError(f"Some of these stages read each other's results: {waiting}.")
            for name in ready[: lanes - len(running)]:
                waiting.remove(name)
                running[pool.submit(run, name)] = name
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                del running[future]
                future.result()


def _repo() -> Repo:
    # There may be no git, and DVC refuses a dvc.yaml that git ignores, as other profiles' are.
    return Repo(config={"core": {"no_scm": True}}, _wait_for_lock=True)


def _stale(target: str) -> set[str]:
    with _repo() as repo:
        return {address.rpartition(":")[2] for address in repo.status(target)}


def reproduce(project: Project, lanes: int) -> None:
    path, frozen = pipeline_path(project.profile), frozen_stages(project.root, project.profile)
    needs = {name: {other for other, _ in project.inputs(name)} for name in project.stages}
    renewed: set[str] = set()

    def run(name: str) -> None:
        start = time.monotonic()
        if name not in frozen:  # DVC only records the results of such a stage
            say(f"Running stage '{name}'")
        with _repo() as repo:
            repo.reproduce(f"{path}:{name}", single_item=True)
        if name not in frozen:
            say(f"Finished '{name}' in {time.monotonic() - start:.0f} s")

    def refresh(name: str) -> None:
        if name in (_stale(f"{path}:{name}") if needs[name] & renewed else stale):
            run(name)
            renewed.add(name)

    if frozen:
        say(f"Frozen, and so left as it is: {', '.join(sorted(frozen))}")
    if _stale(f"{path}:{SOURCES_STAGE}"):
        run(SOURCES_STAGE)
    # The download always runs. With that done first, one question to DVC covers all the rest.
    if needs.pop(DOWNLOAD_STAGE, None) is not None and DOWNLOAD_STAGE not in frozen:
        run(DOWNLOAD_STAGE)
    stale = _stale(str(path))
    in_lanes(refresh, needs, lanes)
