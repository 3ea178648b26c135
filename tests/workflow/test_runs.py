"""Real DVC and papermill runs of a toy workflow: no .git, a path with spaces, a broken kernel."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import nbformat
import pytest

from thumbrule.workflow.working_copy import write_working_copy

SETUP = """\
from thumbrule.workflow.settings import Settings
from thumbrule.workflow.stage import Stage
class Block(Settings):
    number: int
"""
FIRST = """\
import time
stage = Stage("first", profile)
number = stage.settings(Block).number
stage.output("half.txt").write_text("half")
if (stage.root / "wait").exists():
    time.sleep(120)
stage.output("number.txt").write_text(str(60 // number))
"""
SECOND = """\
stage = Stage("second", profile)
number = stage.input("first", "number.txt").read_text()
stage.output("sum.txt").write_text(str(int(number) + stage.seed))
"""
PARAMS = """\
seed: 1
default: {first: {number: 2}}
smoke: {first: {number: 3}}
paper: {first: {number: 4}}
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path / "my study"
    write_working_copy(root)
    shutil.rmtree(root / "notebooks")
    (root / "notebooks").mkdir()
    for name, code in (("01_first", FIRST), ("02_second", SECOND)):
        parameters = nbformat.v4.new_code_cell(
            'profile = "default"', metadata={"tags": ["parameters"]}
        )
        cells = [parameters, nbformat.v4.new_code_cell(SETUP + code)]
        notebook = nbformat.v4.new_notebook(
            cells=cells, metadata={"language_info": {"name": "python"}}
        )
        nbformat.write(notebook, root / "notebooks" / f"{name}.ipynb")
    (root / "params.yaml").write_text(PARAMS)
    broken = tmp_path / "jupyter" / "kernels" / "python3"
    broken.mkdir(parents=True)
    (broken / "kernel.json").write_text(
        json.dumps({"argv": ["gone"], "display_name": "", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(root)
    return root


def workflow(*arguments):
    command = [sys.executable, "-m", "thumbrule.workflow", *arguments]
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def edit(old, new):
    Path("params.yaml").write_text(Path("params.yaml").read_text().replace(old, new))


def wait_until_gone(group):
    """DVC's lock holds until the system has reaped the process that took it."""
    with suppress(ProcessLookupError):
        for _ in range(600):
            os.killpg(group, 0)
            time.sleep(0.1)


def test_profiles_stay_apart_and_only_stale_stages_run(root):
    assert workflow("repro", "smoke").stdout.endswith("report.html\n")
    workflow("stages")
    subprocess.run(["dvc", "repro"], check=True)
    results = {path.parts[-3]: path.read_text() for path in root.glob("data/*/second/sum.txt")}
    assert results == {"smoke": "21", "results": "31"}
    assert "Running stage" not in workflow("repro").stdout
    edit("seed: 1", "seed: 5")
    edit("number: 3", "number: 6")
    rerun = workflow("repro").stdout
    assert "Running stage 'second'" in rerun
    assert "Running stage 'first'" not in rerun


@pytest.mark.parametrize(
    "old, new, profile, named",
    [
        ("", "", "smoek", "Did you mean 'smoke'"),
        ("seed: 1", "seed: 1\nsede: 2", "default", "'sede'"),
        ("number: 4", "nubmer: 4", "default", "paper.first.nubmer"),
        ("number", "nubmer", "default", "default.first.nubmer"),
        ("number: 2", "number: two", "default", "default.first.number"),
    ],
)
def test_a_misspelling_stops_the_run_and_is_named(root, old, new, profile, named):
    edit(old, new)
    result = workflow("run", "first", profile)
    assert result.returncode == 2
    assert named in result.stdout
    assert "Traceback" not in result.stdout


def test_a_failed_stage_leaves_nothing(root):
    edit("number: 2", "number: 0")
    result = workflow("repro")
    assert result.returncode != 0
    assert "ZeroDivisionError" in result.stdout
    assert not (root / "data/results/first").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_run_is_finished_by_the_next(root, how):
    (root / "wait").touch()
    command = [sys.executable, "-m", "thumbrule.workflow", "repro"]
    # A background job inherits an ignored SIGINT, which a terminal's job does not.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=as_in_a_terminal) as run:
        while not (root / "data/results/first/half.txt").exists():
            assert run.poll() is None
            time.sleep(0.05)
        os.killpg(run.pid, how)
    assert run.returncode != 0
    wait_until_gone(run.pid)
    (root / "wait").unlink()
    assert "Running stage 'first'" in workflow("repro").stdout
    assert (root / "data/results/second/sum.txt").read_text() == "31"


def test_a_notebook_runs_the_earlier_stage_that_it_needs(root):
    assert workflow("run", "second").returncode == 0
    assert (root / "data/results/second/sum.txt").read_text() == "31"


def test_an_import_that_dvc_does_not_know_of_stops_the_run(root):
    workflow("stages")
    notebook = root / "notebooks" / "01_first.ipynb"
    notebook.write_text(
        notebook.read_text().replace("import time", "import time\\nimport thumbrule.jit")
    )
    result = subprocess.run(["dvc", "repro"], capture_output=True, text=True)
    assert result.returncode != 0
    assert "make stages" in result.stderr
