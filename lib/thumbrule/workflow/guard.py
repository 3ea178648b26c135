"""Refusing, inside a stage's kernel, any input that DVC doesn't know of.

It listens to Python's audit events, so it can't see what C code or another process opens.
"""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError

VARIABLE = "THUMBRULE_JOB"
# Outside the project, only such files are taken for inputs: libraries read fonts and the like.
DATA = (".csv", ".tsv", ".xlsx", ".json", ".yaml", ".yml", ".npy", ".npz", ".parquet", ".strategy")
SYSTEM = ("/etc", "/usr", "/Library", "/System")
CONFIGURATION = (
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "MPLCONFIGDIR",
    "NUMBA_CACHE_DIR",
    "DASK_CONFIG",
)


@dataclass(frozen=True)
class Job:
    """What the runner tells a stage's kernel."""

    name: str
    profile: str
    root: str
    results: str
    in_pipeline: bool
    own: bool
    values: dict[str, Any]
    inputs: list[list[str]]  # stage, file, and the folder of that stage's results
    readable: list[str]
    anywhere: bool  # whether it may read outside the project
    temporary: str

    @property
    def refusal(self) -> Path:
        return Path(self.temporary, "refusal.txt")

    def refuse(self, what: str, cure: str) -> InputError:
        """The runner is told too, since the notebook might catch the error."""
        message = f"The stage '{self.name}' uses {what}, which DVC doesn't know of. {cure}"
        self.refusal.write_text(message, encoding="utf-8")
        return InputError(message)


def current_job() -> Job | None:
    """None in JupyterLab, or wherever else the runner didn't start the kernel."""
    text = os.environ.get(VARIABLE)
    return Job(**json.loads(text)) if text else None


class Guard:
    def __init__(self, job: Job) -> None:
        self.job, self.root = job, Path(job.root)
        installed = [sys.prefix, sys.base_prefix, job.temporary, *SYSTEM]
        installed += [entry for entry in sys.path if entry.endswith("-packages")]
        installed += filter(None, map(os.environ.get, CONFIGURATION))
        folders = (Path(folder).resolve() for folder in installed)
        self.readable = {folder for folder in folders if not self.root.is_relative_to(folder)}
        self.readable |= {Path(path).resolve() for path in job.readable}

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            if not arguments[2] & (os.O_WRONLY | os.O_TRUNC):
                self._check_file(Path(os.fsdecode(arguments[0])))
        elif event == "exec" and hasattr(arguments[0], "co_filename"):
            self._check_module(Path(arguments[0].co_filename))

    def _is_unknown(self, path: Path) -> bool:
        # A link in a tracked folder is tracked, wherever it leads.
        names = (path.resolve(), Path(os.path.normpath(path.absolute())))
        known = any(not self.readable.isdisjoint((name, *name.parents)) for name in names)
        return not known and path.is_file()

    def _check_file(self, path: Path) -> None:
        # Tracebacks and Numba read source files. What counts is whether they are run.
        if path.suffix == ".py" or "__pycache__" in path.parts or not self._is_unknown(path):
            return
        path = path.resolve()
        configuration = any(part.startswith(".") for part in path.parts[:-1])
        outside_data = path.suffix.lower() in DATA and not configuration and not self.job.anywhere
        if path.is_relative_to(self.root) or outside_data:
            raise self.job.refuse(
                str(path),
                "Spell its whole path out in the notebook, or name it in params.yaml for "
                "stage.user_path. Read another stage's results with stage.input.",
            )

    def _check_module(self, path: Path) -> None:
        if path.suffix == ".py" and path.is_relative_to(self.root) and self._is_unknown(path):
            raise self.job.refuse(
                str(path),
                "Import it as `from thumbrule.<module> import ...`, or spell its path out "
                'in the notebook, as in "./helpers.py".',
            )


def install() -> None:
    if job := current_job():
        sys.addaudithook(Guard(job))
