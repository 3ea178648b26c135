"""Running one stage's notebook with papermill."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import papermill
from traitlets.config import Config

from thumbrule.errors import InputError, suggestion
from thumbrule.workflow.layout import notebooks, results_folder


class StageError(Exception):
    """A notebook raised an error."""


def _use_this_environment(root: Path, scratch: str) -> None:
    """Run the kernel on this interpreter and this working copy, whatever the user's set-up."""
    kernel = Path(scratch, "kernels", "python3")
    kernel.mkdir(parents=True)
    # Jupyter replaces a bare "python" by the running interpreter.
    (kernel / "kernel.json").write_text(
        '{"argv": ["python", "-m", "ipykernel_launcher", "-f", "{connection_file}",'
        ' "--log-level=CRITICAL", "--HistoryManager.enabled=False"],'
        ' "display_name": "Python 3", "language": "python"}'
    )
    os.environ["JUPYTER_PATH"] = os.environ["IPYTHONDIR"] = scratch
    inherited = os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root / "lib"), inherited]))


def run_notebook(root: Path, name: str, profile: str) -> None:
    """Execute a stage. If it fails or is interrupted, none of its results are left."""
    stages = notebooks(root)
    if name not in stages:
        raise InputError(f"There is no stage '{name}'. {suggestion(name, stages)}")
    results = root / results_folder(profile)
    executed = results / "notebooks" / stages[name].name
    executed.parent.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(results / name, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        _use_this_environment(root, scratch)
        try:
            papermill.execute_notebook(
                stages[name].relative_to(root),
                executed.relative_to(root),
                parameters={"profile": profile},
                kernel_name="python3",
                progress_bar=False,
                request_save_on_cell_execute=False,
                stdout_file=sys.stdout,
                stderr_file=sys.stderr,
                # A finished kernel often misses the request to exit, and would be given 5 s.
                config=Config(KernelManager=Config(shutdown_wait_time=0.6)),
            )
        except BaseException as error:
            shutil.rmtree(results / name, ignore_errors=True)
            if not isinstance(error, papermill.PapermillExecutionError):
                raise
            if error.ename in ("InputError", "TooLargeError"):
                raise InputError(error.evalue) from None
            where = executed.relative_to(root)
            raise StageError(f"{error.ename}: {error.evalue}\nSee {where}") from None
    # papermill swallows Ctrl-C and returns as if the notebook had finished.
    cells = papermill.iorw.load_notebook_node(str(executed)).cells
    if any(cell.metadata.papermill.status != "completed" for cell in cells):
        shutil.rmtree(results / name, ignore_errors=True)
        raise KeyboardInterrupt
