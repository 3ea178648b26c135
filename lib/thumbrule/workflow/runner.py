"""Running one stage's notebook with papermill."""

import csv
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import nbformat
import papermill
from traitlets.config import Config

from thumbrule.errors import InputError
from thumbrule.files import write_whole
from thumbrule.workflow import guard
from thumbrule.workflow.console import Labelled
from thumbrule.workflow.layout import CACHE, DOWNLOAD_STAGE, SCRATCH
from thumbrule.workflow.project import STAMP, Project

KERNEL = [
    *("python", "-m", "ipykernel_launcher", "-f", "{connection_file}"),
    "--log-level=CRITICAL",
    "--HistoryManager.enabled=False",
    "--IPKernelApp.exec_lines=__import__('importlib').import_module('thumbrule.workflow.guard').install()",
]
# Another stage may want the core that an idle thread would spin on.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}


class StageError(Exception):
    """A notebook raised an error."""


def _use_this_environment(project: Project, job: guard.Job) -> None:
    """Run the kernel on this interpreter and this working copy, whatever the user's set-up."""
    kernel = Path(job.temporary, "kernels", "python3")
    kernel.mkdir(parents=True)
    # Jupyter replaces a bare "python" by the running interpreter.
    spec = {"argv": KERNEL, "display_name": "Python 3", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec | {"env": {"TMPDIR": job.temporary}}))
    os.environ.update(NO_SPINNING | os.environ)
    os.environ["JUPYTER_PATH"] = os.environ["IPYTHONDIR"] = job.temporary
    os.environ[guard.VARIABLE] = json.dumps(asdict(job), default=str)
    if (project.root / "lib").is_dir():
        paths = [str(project.root / "lib"), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def _readable(
    project: Project, name: str, results: Path, folder_of: Callable[[str], Path]
) -> list[Path]:
    paths = [*project.files(name), *project.modules(name)]
    paths += [project.library / "workflow"]
    paths += [project.root / CACHE, project.root / SCRATCH / "cache", results / name]
    paths += [results / filename for filename in project.notebook(name).shared_outputs()]
    for other, file in project.inputs(name):
        paths.append(folder_of(other) / file)
        if not file:
            paths.append(folder_of(other).parent / "notebooks" / project.stages[other].name)
    return paths


def _injected(project: Project, name: str, out: Labelled) -> dict[str, Any]:
    """The values for the parameters cell. Says where they overrule an edit to that cell."""
    cell, values = project.notebook(name).parameters, project.values(name)
    defaults = project.params["default"].get(name, {}) | {"seed": project.params["seed"]}
    for key in sorted(cell.keys() & defaults.keys()):
        if cell[key] != defaults[key]:
            out.write(
                f"{key} = {values[key]!r}, from params.yaml. The notebook has {cell[key]!r}.\n"
            )
    return {"profile": project.profile} | {key: values[key] for key in cell if key in values}


@contextmanager
def _replacing(folder: Path) -> Iterator[None]:
    """Clear `folder`, and put it back as it was unless the block succeeds."""
    previous = folder.with_name(f".{folder.name}.previous")
    if (folder / STAMP).exists() or not previous.exists():
        shutil.rmtree(previous, ignore_errors=True)
        if folder.exists():
            folder.rename(previous)
    shutil.rmtree(folder, ignore_errors=True)  # the half that a killed run left
    folder.mkdir(parents=True)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if previous.exists():
            previous.rename(folder)
        raise
    shutil.rmtree(previous, ignore_errors=True)


def _tidy(executed: Path) -> None:
    """Drop papermill's timings, which DVC would take for changes, and show an end as no error."""
    formats: Any = nbformat
    notebook = formats.read(executed, as_version=4)
    del notebook.metadata["papermill"]
    marker = papermill.execute.ERROR_MARKER_TAG
    notebook.cells = [c for c in notebook.cells if marker not in c.metadata.get("tags", ())]
    for number, cell in enumerate(notebook.cells):
        if "id" in cell:
            cell.id = f"cell-{number}"
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.get("outputs") and cell.outputs[-1].get("ename") == "Ended":
            cell.outputs[-1] = formats.v4.new_output("stream", text=cell.outputs[-1].evalue)
    formats.write(notebook, executed)


def _execute(notebook: Path, executed: Path, parameters: dict[str, Any], out: Labelled) -> None:
    try:
        cells = papermill.execute_notebook(
            notebook,
            executed,
            parameters=parameters,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            stdout_file=out,
            stderr_file=sys.stderr,
            # A finished kernel often misses the request to exit, and would be given 5 s.
            config=Config(KernelManager=Config(shutdown_wait_time=0.6)),
        ).cells
    except papermill.PapermillExecutionError as error:
        if error.ename == "Ended":
            out.write(f"{error.evalue}\n")
            return
        if error.ename in ("InputError", "TooLargeError", "MissingExtraError"):
            raise InputError(error.evalue) from None
        raise StageError(f"{error.ename}: {error.evalue}\nSee {executed}") from None
    # papermill swallows Ctrl-C and returns as if the notebook had finished.
    if any(cell.metadata.papermill.status != "completed" for cell in cells):
        raise KeyboardInterrupt


def run_notebook(
    project: Project, name: str, results: Path, folder_of: Callable[[str], Path], in_pipeline: bool
) -> None:
    """Execute a stage into `results`. If it doesn't finish, its earlier results stay."""
    project.check(name)
    root, notebook = project.root, project.stages[name]
    fingerprint = project.fingerprint(name, folder_of)
    executed = results / "failed" / notebook.name  # until it has succeeded
    for folder in ("failed", "notebooks"):
        (results / folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary, _replacing(results / name):
        job = guard.Job(
            name=name,
            profile=project.profile,
            root=str(root),
            results=str(results),
            in_pipeline=in_pipeline,
            own=project.is_own(name),
            values=project.values(name),
            inputs=[[other, file, str(folder_of(other))] for other, file in project.inputs(name)],
            readable=[str(path) for path in _readable(project, name, results, folder_of)],
            anywhere=name == DOWNLOAD_STAGE,
            temporary=temporary,
        )
        _use_this_environment(project, job)
        try:
            with closing(Labelled(name)) as out:
                parameters = _injected(project, name, out)
                _execute(notebook.relative_to(root), executed.relative_to(root), parameters, out)
        finally:
            if job.refusal.exists():
                raise InputError(job.refusal.read_text(encoding="utf-8")) from None
        _tidy(executed)
        executed.replace(results / "notebooks" / notebook.name)
        write_whole(results / name / STAMP, fingerprint)


def write_metrics(scores: Path, path: Path) -> None:
    """A stage's headline scores: those of the condition "all", if it has that."""
    rows = (
        list(csv.DictReader(scores.read_text("utf-8-sig").splitlines())) if scores.exists() else []
    )
    metrics: dict[str, dict[str, float]] = {}
    for row in [row for row in rows if row["condition"] == "all"] or rows:
        key = row["method"] + ("_robust" if row["robust"].lower() == "true" else "")
        if row["condition"] != "all":
            key += f" ({row['condition']})"
        metrics.setdefault(row["task"], {})[key] = round(float(row["score"]), 4)
    path.parent.mkdir(exist_ok=True)
    write_whole(path, json.dumps(metrics, indent=1, sort_keys=True) + "\n")
