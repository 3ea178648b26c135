import html
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import numba
import pandas as pd
import pytest
from numba.core.caching import UserProvidedCacheLocator
from packaging.requirements import Requirement
from ruamel.yaml import YAML

from thumbrule.cli import compiling, main
from thumbrule.extras import EXTRAS
from thumbrule.workflow.project import content_hash, files_in

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OPTIONAL = PROJECT["optional-dependencies"]
EVERYTHING = [*PROJECT["dependencies"], *(line for extra in EXTRAS for line in OPTIONAL[extra])]
CONDA_NAMES = {"pytorch-cpu": "torch", "matplotlib-base": "matplotlib", "dask-core": "dask"}


def requirements(lines):
    return {(r := Requirement(line)).name: r.specifier for line in lines if "[" not in line}


def test_conda_environment_has_the_same_requirements():
    *conda, pip = YAML(typ="safe").load(ROOT / "environment.yml")["dependencies"]
    listed = requirements(line for line in [*conda, *pip["pip"]] if not line.startswith("-e"))
    assert listed.pop("python") == PROJECT["requires-python"]
    listed = {CONDA_NAMES.get(name, name): versions for name, versions in listed.items()}
    assert listed == requirements([*EVERYTHING, "jupyterlab", "pip"])


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    allowed = requirements([*EVERYTHING, *OPTIONAL["dev"]])
    pins = dict(line.split("==") for line in OPTIONAL["pinned"])
    assert pins.keys() == allowed.keys()
    assert all(version in allowed[name] for name, version in pins.items())


def test_each_package_is_named_with_the_extra_that_brings_it():
    assert EXTRAS.keys() == OPTIONAL.keys() - {"all", "dev", "pinned"}
    for extra, packages in EXTRAS.items():
        # nbconvert brings the first two, and our code never imports the unseen ones.
        unseen = {"dask", "ipykernel", "ruamel.yaml.clib"}
        imported = set(packages) - {"nbformat", "traitlets"}
        assert imported == requirements(OPTIONAL[extra]).keys() - unseen


def without_extras(code, folder):
    """Run `code` in a Python that finds none of the extras' packages."""
    hide = f"""
import sys
from importlib.machinery import PathFinder

class Core(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name in {sum(EXTRAS.values(), ())} else super().find_spec(name, path, target)

sys.meta_path[sys.meta_path.index(PathFinder)] = Core
"""
    command = [sys.executable, "-c", hide + code]
    return subprocess.run(command, cwd=folder, text=True, capture_output=True)


def test_the_core_needs_no_extra_and_names_one_that_is_missing(tmp_path):
    code = """
from importlib.util import find_spec
import thumbrule
from thumbrule.cli import main

assert main(["tutor", "supplier", "--method", "myopic"]) == 0
assert ".[figures]" in thumbrule.load("supplier")._repr_html_()
assert main(["aid", "supplier", "--figure", "aid.png"]) == 2
assert find_spec("torch") is None  # only thumbrule's own imports are answered
import thumbrule.studies.own
"""
    said = without_extras(code, tmp_path).stderr
    assert re.search(r'^error: This needs \w+, .* pip install ".\[figures\]"$', said, re.MULTILINE)
    assert "Searching" not in said
    assert said.endswith('pip install ".[studies]"\n'), said


def test_compiling_is_announced_once_and_only_when_it_happens(capsys):
    double = numba.njit(lambda x: 2 * x)
    for notices in (1, 0):
        with compiling.announced():
            assert double(1) == double(1.0) == 2
        assert capsys.readouterr().err.count("Compiling") == notices


def test_a_reader_that_leaves_early_causes_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    code = "import sys; from thumbrule.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "init", tmp_path, "--own"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("name", ["aid.png", "aid.pdf", "aid.svg"])
def test_a_figure_replaces_only_a_figure(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    card = tmp_path / "aid.yaml"
    card.write_text("thumbrule_aid: 1\nsteps: [{look: [A last years]}]\ntake: best value")
    command = ["aid", "mortgage", "--load", str(card), "--part", "board", "--figure", f"~/{name}"]
    assert [main(command), main(command)] == [0, 0]
    (tmp_path / name).write_text("%PDF-1.7 my thesis")
    assert main(command) == 2
    assert (tmp_path / name).read_text() == "%PDF-1.7 my thesis"
    assert "Choose another name" in capsys.readouterr().err


def test_a_second_process_compiles_ahead_and_ends_with_the_command(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    double = numba.njit(lambda x: 2 * x)
    for _ in "cold", "warm":
        with compiling.announced("thumbrule.aids.cards.warm_up"):
            assert double(1) == 2
    assert [process.poll() is not None for process in started] == [True]
    runpy.run_module("thumbrule.aids.cards.warm_up", run_name="__main__")


def test_init_never_overwrites(tmp_path, capsys):
    (tmp_path / "params.yaml").write_text("mine")
    assert main(["init", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["kept"] == ["params.yaml"]
    assert (tmp_path / "params.yaml").read_text() == "mine"
    assert (tmp_path / "dvc.yaml").read_text() == (ROOT / "dvc.yaml").read_text()


def test_a_failed_init_leaves_no_cut_off_file(tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def on_a_full_disk(path, content):
        if path.is_relative_to(tmp_path) and len(content) > 1000:
            write_bytes(path, content[:1000])
            raise OSError("No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", on_a_full_disk)
        assert main(["init", str(tmp_path / "retried"), "--own"]) == 2
    for name in ("retried", "fresh"):
        assert main(["init", str(tmp_path / name), "--own"]) == 0
    assert content_hash(tmp_path / "retried") == content_hash(tmp_path / "fresh")


def test_init_from_a_checkout_copies_nothing_of_its_user(tmp_path):
    checkout = tmp_path / "checkout"
    main(["init", str(checkout)])
    for name in ("problems/mine.yaml", "notebooks/22_mine.ipynb", "data/own/trials/mine.csv"):
        (checkout / name).write_text("private")
    notebook = next(checkout.glob("notebooks/*_own_study.ipynb"))
    notebook.write_text(notebook.read_text().replace('"outputs": []', '"outputs": ["private"]'))
    code = "from thumbrule.cli import main; main(['init', 'copy'])"
    environment = os.environ | {"PYTHONPATH": str(checkout / "lib")}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert not list(tmp_path.glob("copy/**/*mine.*"))
    assert '["private"]' not in (tmp_path / "copy/notebooks" / notebook.name).read_text()


@pytest.mark.slow
def test_a_project_of_ones_own(tmp_path):
    assert main(["init", str(tmp_path), "--own"]) == 0
    assert not (tmp_path / "lib").exists()
    rows = [
        f"{condition}{person},{condition},mine,{trial},{base + person + (trial + person) % 3}"
        for condition, base in (("control", 0), ("aided", 100))
        for person in range(6)
        for trial in (1, 2, 3)
    ]
    header = "participant,condition,task,trial,score"
    (tmp_path / "data/own/trials/mine.csv").write_text("\n".join([header, *rows]))
    command = [sys.executable, "-m", "thumbrule.workflow", "repro", "smoke"]
    subprocess.run(command, cwd=tmp_path, check=True)
    report = html.unescape((tmp_path / "data/smoke/report.html").read_text())
    assert (tmp_path / "data/smoke/own_problem/aid.txt").read_text() in report
    assert "<td>103.5</td>" in report  # the aided group's mean: 100 + 2.5 + 1
    assert "p_holm" in report
    texts = [path.read_text() for path in files_in(tmp_path) if "data/smoke" not in str(path)]
    texts.append(re.sub('src="data:[^"]*"', "", report))
    assert not re.findall(r".{0,30}(?:Mehta|Becker|\b[Pp]apers?\b).{0,30}", "\n".join(texts))


def lend_kernels(library):
    """Give a copy of the library what other tests have compiled. Numba still checks each source."""
    for cache in ROOT.glob("lib/**/__pycache__/numba-*/*"):
        package = library / cache.parents[2].relative_to(ROOT / "lib")
        place = UserProvidedCacheLocator.get_suitable_cache_subpath(package / "any.py")
        target = package / "__pycache__" / cache.parent.name / place
        shutil.copytree(cache, target, ignore=shutil.ignore_patterns("*.tmp.*"), dirs_exist_ok=True)


def install(source, folder):
    """A new environment with this package alone. It borrows the dependencies, to stay offline."""
    venv.create(folder)
    python = folder / "bin" / "python"
    (site,) = folder.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "share").symlink_to(Path(sys.prefix, "share"))  # nbconvert's templates
    pip = [
        python,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--ignore-installed",
    ]
    subprocess.run([*pip, source], check=True)
    assert (site / "thumbrule" / "_workflow" / "params.yaml").exists()
    lend_kernels(site)
    return folder / "bin"


@pytest.mark.slow
def test_every_notebook_runs_in_a_working_copy_from_a_wheel(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    programs, study = install(next(tmp_path.glob("*.whl")), tmp_path / "env"), tmp_path / "my study"
    subprocess.run([programs / "thumbrule", "init", study], check=True)
    lend_kernels(study / "lib")
    repro = [programs / "python", "-m", "thumbrule.workflow", "repro", "smoke"]
    subprocess.run(repro, cwd=study, check=True)
    results = study / "data" / "smoke"
    claims, scores = (pd.read_csv(results / f"{name}.csv") for name in ("claims", "scores"))
    assert not (claims["note"] == "No notebook computes it.").any()
    has_data = any(Path(os.environ["THUMBRULE_DATA"]).iterdir())
    assert claims.set_index("id")["verdict"]["e2_roadtrip_fsq_U"] == (
        "match" if has_data else "not checked"
    )
    planning = scores[scores["task"] != "risky"].set_index("task")
    ceiling = planning.query("method == 'exact' and robust")["score"]
    assert (planning["score"] - 4 * planning["se"] <= ceiling[planning.index] + 1e-9).all()
    links = re.findall(r'href="(notebooks/[^"]+)"', (results / "report.html").read_text())
    assert links
    assert all((results / link).exists() for link in links)
    assert not any((study / name).exists() for name in ("data/results", "figures", "metrics"))

    # Outside the pipeline, the report reads all those results and changes none.
    before = content_hash(results)
    papermill = [programs / "python", "-m", "papermill", "-k", "python3", "-p", "profile", "smoke"]
    (report,) = study.glob("notebooks/*_report.ipynb")
    subprocess.run([*papermill, report, tmp_path / "tried.ipynb"], cwd=report.parent, check=True)
    scratch = study / "data" / "scratch"
    assert (scratch / "smoke" / "claims.csv").read_text() == (results / "claims.csv").read_text()
    assert not (scratch / "upstream").exists()
    assert content_hash(results) == before

    # With only the user's stages left, the report is theirs.
    for notebook in study.glob("notebooks/*.ipynb"):
        if notebook.stem[3:] not in ("own_problem", "own_study", "report"):
            notebook.unlink()
    subprocess.run(repro, cwd=study, check=True)
    page = html.unescape((results / "report.html").read_text())
    assert (results / "own_problem" / "aid.txt").read_text() in page
    assert "Conclusions" not in page


@pytest.mark.slow
def test_aid_from_a_git_install(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    programs = install(f"git+{ROOT.as_uri()}", tmp_path / "env")
    output = subprocess.check_output(
        [programs / "thumbrule", "aid", "road_trip", "--json"], cwd=tmp_path
    )
    assert json.loads(output)["share"] > 0.95
