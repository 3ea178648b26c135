"""Real DVC and papermill runs of a toy workflow: no .git, a path with spaces, a broken kernel."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from ruamel.yaml import YAML

from thumbrule.errors import InputError
from thumbrule.workflow.pipeline import write_pipeline
from thumbrule.workflow.project import Project, files_in
from thumbrule.workflow.saving import pre_save
from thumbrule.workflow.stage import Ended
from thumbrule.workflow.working_copy import write_working_copy

REPOSITORY = Path(__file__).parents[2]
FIRST = """\
import os, time
stage.output("half.txt").write_text("half")
if os.path.exists("wait"):
    time.sleep(120)
stage.output("number.txt").write_text(str(60 // number))
"""
SECOND = """\
given = stage.input("first", filename="number.txt").read_text()
stage.output("sum.txt").write_text(str(int(given) + stage.seed))
"""
PARAMS = """\
seed: 1
default: {first: {number: 2}}
smoke: {first: {number: 3}}
paper: {first: {number: 4}}
"""


def write_notebook(stem, code, parameters=""):
    setup = f'from thumbrule.workflow.stage import Stage\nstage = Stage("{stem[3:]}", profile)'
    sources = [f'profile = "default"\n{parameters}', setup, *code.split("\n\n")]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    cells[0].metadata.tags = ["parameters"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), f"notebooks/{stem}.ipynb")


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path / "my study"
    write_working_copy(root, own=True)
    shutil.copytree(REPOSITORY / "lib", root / "lib", ignore=shutil.ignore_patterns("numba-*"))
    monkeypatch.chdir(root)
    for notebook in root.glob("notebooks/*.ipynb"):
        notebook.unlink()
    write_notebook("01_first", FIRST, "number = 2")
    write_notebook("02_second", SECOND)
    (root / "params.yaml").write_text(PARAMS)
    write_pipeline(Project(root, "default"))
    broken = tmp_path / "jupyter" / "kernels" / "python3"
    broken.mkdir(parents=True)
    (broken / "kernel.json").write_text(
        json.dumps({"argv": ["gone"], "display_name": "", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return root


def run(*command):
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


workflow = partial(run, sys.executable, "-m", "thumbrule.workflow")
dvc = partial(run, sys.executable, "-m", "dvc")


def edit(old, new, file="params.yaml"):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def run_all(root, name, profile="default", old="", new=""):
    """As JupyterLab does: from notebooks/, with no runner, and with an edit that isn't saved."""
    code = Project(root, "default").notebook(name).code.replace(old, new)
    os.chdir(root / "notebooks")
    variables = {}
    exec(code.replace('"default"', repr(profile)), variables)
    return variables["stage"]


def results(root):
    files = files_in(root / "data/results")
    return {path: path.read_bytes() for path in files if path.parent.name != "failed"}


def wait_until_gone(group):
    """DVC's lock holds until the system has reaped the process that took it."""
    with suppress(ProcessLookupError):
        for _ in range(600):
            os.killpg(group, 0)
            time.sleep(0.1)


def test_profiles_stay_apart_and_only_stale_stages_run(root):
    assert workflow("repro", "smoke").stdout.endswith("report.html\n")
    assert dvc("repro").returncode == 0
    sums = {path.parts[-3]: path.read_text() for path in root.glob("data/*/second/sum.txt")}
    assert sums == {"smoke": "21", "results": "31"}
    assert "Running stage" not in workflow("repro").stdout
    edit("seed: 1", "seed: 5")
    edit("number: 3", "number: 6")
    rerun = workflow("repro").stdout
    assert "Running stage 'second'" in rerun
    assert "Running stage 'first'" not in rerun


def test_a_stage_that_always_runs_changes_nothing_by_that(root):
    write_notebook("00_participant_data", "stage.finding('As before.')")
    write_notebook("01_first", "stage.earlier_stages()", "number = 2")
    (root / "notebooks/02_second.ipynb").unlink()
    assert workflow("repro").returncode == 0
    lock = (root / "dvc.lock").read_text()
    assert re.findall(r"Running stage '(\w+)'", workflow("repro").stdout) == ["participant_data"]
    assert (root / "dvc.lock").read_text() == lock


def test_only_a_change_of_source_makes_a_stage_stale(root):
    assert dvc("repro", "first").returncode == 0
    path = root / "notebooks/01_first.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.metadata.language_info = {"name": "python", "version": "3.99"}
    notebook.cells[2].update(outputs=[nbformat.v4.new_output("stream")], execution_count=7)
    notebook.cells.append(nbformat.v4.new_code_cell(metadata={"scrolled": True}))
    nbformat.write(notebook, path)
    assert "Running stage 'first'" not in dvc("repro", "first").stdout
    notebook.cells[-1].source = "import thumbrule.showing"
    nbformat.write(notebook, path)
    assert "01_first.ipynb" in dvc("status").stdout
    assert "Running stage 'first'" in dvc("repro", "first").stdout
    assert "thumbrule.showing" in (root / "data/results/notebooks/01_first.ipynb").read_text()
    edit("import singledispatch", "import singledispatch  # edited", "lib/thumbrule/showing.py")
    assert "Running stage 'first'" in dvc("repro", "first").stdout


@pytest.mark.parametrize(
    "old, new, profile, named",
    [
        ("", "", "smoek", "Did you mean 'smoke'"),
        ("seed: 1", "seed: 1\nsede: 2", "default", "'sede'"),
        ("number: 4", "nubmer: 4", "default", "paper.first.nubmer"),
        ("number", "nubmer", "default", "default.first.nubmer"),
        ("first", "firsts", "default", "default.firsts"),
        ("number: 2", "number: two", "default", "default.first.number"),
        ("number: 3", "number: 0.5", "smoke", "smoke.first.number"),
        ("number: 2", "number: true", "default", "whole number"),
    ],
)
def test_a_misspelling_stops_the_run_and_is_named(root, old, new, profile, named):
    edit(old, new)
    result = workflow("repro", profile)
    assert result.returncode == 2
    assert named in result.stdout
    assert "Traceback" not in result.stdout


def test_neither_a_failure_nor_a_refusal_deletes_a_result(root):
    assert workflow("repro").returncode == 0
    before = results(root)
    edit("number: 2", "number: 0")
    failed = workflow("repro")
    assert failed.returncode != 0
    assert "ZeroDivisionError" in failed.stdout
    assert "number = 0, from params.yaml. The notebook has 2." in failed.stdout
    edit("number: 0", "number: two")
    assert "whole number" in dvc("repro", "--force", "first").stdout
    edit("number: two", "number: 2")
    shutil.copy("notebooks/01_first.ipynb", "notebooks/01_first_two_sided.ipynb")
    assert "but says Stage('first'" in workflow("repro").stdout
    assert results(root) == before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_run_is_finished_by_the_next(root, how):
    (root / "wait").touch()
    command = [sys.executable, "-m", "thumbrule.workflow", "repro"]
    # A background job inherits an ignored SIGINT, which a terminal's job does not.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=as_in_a_terminal) as job:
        while not (root / "data/results/first/half.txt").exists():
            assert job.poll() is None
            time.sleep(0.05)
        os.killpg(job.pid, how)
    assert job.returncode != 0
    wait_until_gone(job.pid)
    (root / "wait").unlink()
    assert "Running stage 'first'" in workflow("repro").stdout
    assert (root / "data/results/second/sum.txt").read_text() == "31"


def test_a_run_outside_the_pipeline_touches_only_scratch(root, capsys):
    assert dvc("repro").returncode == 0
    before = results(root)
    tried = run_all(root, "first", old="number = 2", new="number = 60")
    assert "number = 60 here" in capsys.readouterr().out
    assert tried.output("number.txt").read_text() == "1"
    assert run_all(root, "first", "smoke").output("number.txt").read_text() == "20"
    capsys.readouterr()
    # What was tried reaches no other notebook, and fresh results are only read.
    assert run_all(root, "second").output("sum.txt").read_text() == "31"
    with pytest.raises(InputError, match="Did you mean 'number.txt'"):
        run_all(root, "second", old="number.txt", new="nubmer.txt")
    assert capsys.readouterr().out == ""

    edit("number: 2", "number: 6")
    for _ in range(2):
        assert run_all(root, "second").output("sum.txt").read_text() == "11"
    assert capsys.readouterr().out.count("'first' are out of date") == 1
    dvc("freeze", "first")
    write_pipeline(Project(root, "default"))
    assert run_all(root, "second").output("sum.txt").read_text() == "31"
    assert results(root) == before


def test_missing_results_are_computed_into_scratch(root, capsys):
    assert run_all(root, "second").output("sum.txt").read_text() == "31"
    assert "'first' are missing" in capsys.readouterr().out
    assert not (root / "data/results").exists()


def test_a_notebook_can_end_early(root):
    write_notebook("03_early", 'stage.finding("Looked.")\nstage.end("No data.")\n\n1 / 0')
    assert workflow("run", "early").returncode == 0
    folder = root / "data/scratch/upstream/default"
    record = json.loads((folder / "early/record.json").read_text())
    assert (record["ended"], record["findings"]) == ("No data.", ["Looked."])
    cells = nbformat.read(folder / "notebooks/03_early.ipynb", 4).cells
    assert [output.text for cell in cells for output in cell.outputs][-1] == "No data."
    with pytest.raises(Ended, match="No data."):
        run_all(root, "early")


@pytest.mark.parametrize(
    "code, named",
    [
        ('name = "number"\nstage.input("first", f"{name}.txt")', "first/number.txt"),
        ('(stage.root / "problems" / "field_season.yaml").read_text()', "field_season.yaml"),
        ('(stage.root.parent / "mine.csv").read_text()', "mine.csv"),
        ('try:\n    open("params.yaml")\nexcept Exception:\n    pass', "params.yaml"),
        ('__import__("thumbrule.showing")', "showing.py"),
    ],
)
def test_an_input_that_dvc_does_not_know_of_is_refused(root, code, named):
    (root.parent / "mine.csv").write_text("1")
    write_notebook("03_third", code)
    result = workflow("run", "third")
    assert result.returncode == 2
    assert f"{named}, which DVC doesn't know of" in result.stdout


def test_a_path_works_in_both_kinds_of_run_and_is_tracked(root):
    files = [root / "problems/near.txt", root.parent / "far.csv", root.parent / "named.csv"]
    for file in files:
        file.write_text("a")
    edit("default: {", f"default: {{third: {{file: '{files[2]}'}}, ")
    paths = f"['problems/near.txt', '{files[1]}', stage.user_path('file')]"
    code = f"stage.output('all.txt').write_text(''.join(open(p).read() for p in {paths}))"
    write_notebook("03_third", code)
    workflow("stages")
    assert dvc("repro", "third").returncode == 0
    assert (root / "data/results/third/all.txt").read_text() == "aaa"
    assert json.loads((root / "data/results/third/record.json").read_text())["own"]
    for file in files:
        file.write_text("bb")
    status = dvc("status", "third").stdout
    assert all(file.name in status for file in files)
    assert run_all(root, "third").output("all.txt").read_text() == "bbbbbb"


def test_deleting_a_notebook_updates_the_stage_that_gathers_them(root):
    write_notebook("03_last", 'stage.output("n.txt").write_text(str(len(stage.earlier_stages())))')
    for count in "21":
        assert workflow("repro").returncode == 0
        assert (root / "data/results/last/n.txt").read_text() == count
        (root / "notebooks/02_second.ipynb").unlink(missing_ok=True)


def test_a_stage_refuses_to_run_under_an_outdated_entry(root):
    write_notebook("01_first", FIRST + "stage.seed", "number = 2")
    result = dvc("repro")
    assert result.returncode != 0
    assert "make stages" in result.stdout


def test_metrics_compare_in_a_clone_and_a_zip_needs_no_git(root):
    if not (REPOSITORY / ".git").exists():
        pytest.skip("not a git checkout")
    for name in (".dvc/config", ".gitattributes"):
        shutil.copy(REPOSITORY / name, name)
    row = "dict(task='web', condition='all', method='mine', robust=True, score=number, se=0)"
    write_notebook(
        "01_first", f"import pandas\nstage.scores(pandas.DataFrame([{row}]))", "number=2"
    )
    workflow("stages")
    git = partial(run, "git", "-c", "user.name=A", "-c", "user.email=a@example.org")
    git("init")
    assert dvc("repro", "first").returncode == 0
    git("add", ".")
    git("commit", "-m", "Start")
    edit("number: 2", "number: 5")
    assert dvc("repro", "first").returncode == 0
    change = json.loads(dvc("metrics", "diff", "--json").stdout)["metrics/first.json"]
    assert change == {"web.mine_robust": {"old": 2, "new": 5, "diff": 3}}
    git("archive", "HEAD", "-o", root.parent / "copy.zip")
    shutil.unpack_archive(root.parent / "copy.zip", root.parent / "unzipped")
    os.chdir(root.parent / "unzipped")
    assert dvc("repro", "sources").returncode == 0


def test_jupyterlab_imports_the_working_copys_library(root):
    shutil.copy(REPOSITORY / "notebooks/thumbrule.py", "notebooks")
    code = "import thumbrule.errors as module; print(module.__file__)"
    shown = subprocess.check_output([sys.executable, "-c", code], cwd="notebooks", text=True)
    assert Path(shown.strip()) == root / "lib/thumbrule/errors.py"


@pytest.mark.parametrize("name, cleared", [("01_first", True), ("my_experiment", False)])
def test_saving_a_stage_in_jupyterlab_leaves_it_as_it_was(root, name, cleared):
    saved, opened = (json.loads(Path("notebooks/01_first.ipynb").read_text()) for _ in range(2))
    opened["metadata"]["kernelspec"] = {"name": "python3"}
    opened["cells"][1].update(outputs=["private"], execution_count=1, metadata={"trusted": True})
    model = {"type": "notebook", "content": opened}
    pre_save(model, f"notebooks/{name}.ipynb", SimpleNamespace(root_dir=root))
    assert (model["content"] == saved) == cleared


def test_the_frozen_stage_is_read_from_git_and_runs_only_when_refreshed(root):
    (root / "notebooks/01_first.ipynb").unlink()
    write_notebook("01_paper_networks", FIRST, "number = 2")
    write_notebook("02_second", SECOND.replace('"first"', '"paper_networks"'))
    edit("first", "paper_networks")
    assert workflow("refresh", "paper_networks").returncode == 0
    shutil.rmtree("data/results")  # as in a fresh working copy
    Path("dvc.lock").unlink()
    edit("number: 2", "number: 6")
    assert dvc("repro").returncode == 0
    assert Path("data/results/second/sum.txt").read_text() == "31"
    assert workflow("refresh", "paper_networks").returncode == 0
    assert Path("data/results/second/sum.txt").read_text() == "11"


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_merge_conflict_in_dvc_yaml_is_cured_and_thaws_nothing(root, style):
    path = root / "dvc.yaml"
    generated = path.read_text()
    Path("base").write_text(generated)
    Path("theirs").write_text(generated + "    frozen: true\n")
    path.write_text(generated.replace("  second:", "    frozen: true\n  second:") + "    desc: x\n")
    run("git", "-c", f"merge.conflictStyle={style}", "merge-file", path, "base", "theirs")
    assert "<<<<<<<" in path.read_text()
    write_pipeline(Project(root, "default"))
    stages = YAML(typ="safe").load(path)["stages"]
    assert [name for name in stages if stages[name].get("frozen")] == ["first", "second"]


def test_independent_stages_run_side_by_side_and_dvc_records_both(root, monkeypatch):
    monkeypatch.delenv("THUMBRULE_WORKERS", raising=False)
    meet = """import os, time
open(f"{stage.name}.here", "w").close()
for _ in range(1200):
    time.sleep(0.05 * (not os.path.exists("OTHER.here")))
print("met", os.path.exists("OTHER.here"), end="")
"""
    write_notebook("01_first", meet.replace("OTHER", "second"), "number = 2")
    write_notebook("02_second", meet.replace("OTHER", "first"))
    said = workflow("repro").stdout.splitlines()
    assert {"first | met True", "second | met True"} <= set(said)
    assert "up to date" in dvc("status").stdout
    shutil.rmtree("data/results/second")
    assert re.findall(r"Running stage '(\w+)'", workflow("repro").stdout) == ["second"]
