import json
import os
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from thumbrule.sources import closure
from thumbrule.workflow.pipeline import frozen_stages, pipeline_text, stage_entry
from thumbrule.workflow.project import Project, files_in
from thumbrule.workflow.settings import PROFILES

ROOT = Path(__file__).parents[2]
PROJECT = Project(ROOT, "default")
STAGES = {name: stage_entry(PROJECT, name) for name in PROJECT.stages}


def test_dvc_yaml_follows_from_the_notebooks():
    generated = pipeline_text(PROJECT, frozen_stages(ROOT, "default"))
    assert (ROOT / "dvc.yaml").read_text() == generated, "run `make stages`"


@pytest.mark.parametrize("profile", PROFILES)
def test_each_parameter_is_tracked_by_its_own_stage_alone(profile):
    project = Project(ROOT, profile)
    tracking = set()
    for name in project.stages:
        keys = set(stage_entry(project, name).get("params", ())) - {"seed"}
        assert all(key.split(".")[1] == name for key in keys)
        if keys:
            tracking.add(name)
    assert tracking == project.params["default"].keys()


@pytest.mark.parametrize("name", STAGES)
def test_a_parameters_cell_shows_the_default_profile(name):
    filed = PROJECT.values(name) | {"profile": "default"}
    for key in PROJECT.path_keys(name):
        del filed[key]
    cell = PROJECT.notebook(name).parameters
    assert {key: cell.get(key) for key in filed} == filed


@pytest.mark.parametrize("name", ["planning_scores", "risky_strategies", "neural_training"])
def test_editing_a_colour_reruns_no_training(name):
    colour = re.compile(r"#[0-9A-Fa-f]{6}\b")
    files = [file for path in PROJECT.modules(name) for file in files_in(path)]
    assert [file.name for file in files if colour.search(file.read_text(encoding="utf-8"))] == []


def test_relative_imports_and_subpackages_are_dependencies(tmp_path):
    (tmp_path / "task").mkdir()
    (tmp_path / "outer/inner").mkdir(parents=True)
    modules = {
        "task/a.py": "from .b import f\nfrom . import c\nfrom ..outer.inner.d import g",
        **dict.fromkeys(["task/b.py", "task/c.py", "unused.py"], ""),
        **dict.fromkeys(["outer/inner/d.py", "outer/__init__.py"], ""),
    }
    for name, code in modules.items():
        (tmp_path / name).write_text(code)
    found = closure({tmp_path / "task/a.py"}, tmp_path)
    assert {path.stem for path in found} == {*"abcd", "__init__"}


def test_stages_read_only_earlier_stages():
    for index, stage in enumerate(STAGES.values()):
        read = {Path(dep).parts[2] for dep in stage["deps"] if dep.startswith("data/results/")}
        read -= {"sources"}
        assert read <= set(list(STAGES)[:index])


@pytest.mark.parametrize(
    "stage, others",
    [
        ("planning_scores", ("risky", "aids", "studies", "tutor", "neural")),
        ("aid_search", ("risky", "studies", "tutor", "neural")),
        ("participant_data", ("risky", "aids", "planning", "learners")),
    ],
)
def test_a_stage_does_not_depend_on_other_subpackages(stage, others):
    assert not {
        part for path in PROJECT.modules(stage) for part in path.relative_to(ROOT).parts
    } & set(others)


@pytest.mark.parametrize("name", STAGES)
def test_notebooks_hold_no_outputs(name):
    path = PROJECT.stages[name]
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    assert sum("parameters" in cell["metadata"].get("tags", ()) for cell in cells) == 1


def test_an_edited_kernel_never_leaves_its_caller_stale(tmp_path):
    package = tmp_path / "thumbrule"
    package.mkdir()
    for name in ("__init__.py", "compiler.py", "extras.py", "jit.py", "sources.py"):
        (package / name).write_bytes((ROOT / "lib/thumbrule" / name).read_bytes())
    header = "from thumbrule.jit import kernel\n"
    (package / "caller.py").write_text(
        f"{header}from thumbrule.callee import f\n@kernel\ndef g():\n    return f()\n"
    )
    code = "from thumbrule.caller import g; print(g(), len(g.stats.cache_hits))"
    outputs = []
    for value in (1, 1, 22):
        callee = f"{header}@kernel\ndef f():\n    return {value}\n"
        (package / "callee.py").write_text(callee)
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        outputs.append(
            subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        )
    assert outputs == ["1 0\n", "1 1\n", "22 0\n"]


def test_help_imports_nothing_heavy():
    code = "import sys, thumbrule.cli; print({'numpy', 'numba', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_no_module_is_in_a_circle_of_imports():
    graph = grimp.build_graph("thumbrule", cache_dir=None)
    TopologicalSorter(
        {m: graph.find_modules_directly_imported_by(m) for m in graph.modules}
    ).prepare()
    assert len(graph.modules) > 100


def test_no_kernel_reaches_display_saving_or_reports():
    graph = grimp.build_graph("thumbrule", cache_dir=None)
    kernels = graph.find_modules_that_directly_import("thumbrule.jit")
    reached = {module for kernel in kernels for module in graph.find_upstream_modules(kernel)}
    assert kernels
    assert [m for m in reached if re.search(r"display|figure|style|saving|storage|report", m)] == []
