import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from thumbrule.workflow.layout import notebooks
from thumbrule.workflow.pipeline import notebook_code, pipeline_text, stage_entry
from thumbrule.workflow.settings import read_params

ROOT = Path(__file__).parents[2]
STAGES = {name: stage_entry(ROOT, name, "default") for name in notebooks(ROOT)}


def test_dvc_yaml_follows_from_the_notebooks():
    assert (ROOT / "dvc.yaml").read_text() == pipeline_text(ROOT, "default"), "run `make stages`"


def test_each_block_of_parameters_is_tracked_by_its_own_stage_alone():
    tracked = [
        (name, key)
        for name, stage in STAGES.items()
        for key in stage.get("params", ())
        if key != "seed"
    ]
    assert sorted(tracked) == sorted(
        (name, f"default.{name}") for name in read_params(ROOT)["default"]
    )


def test_stages_read_only_earlier_stages():
    for index, stage in enumerate(STAGES.values()):
        read = {Path(dep).parts[2] for dep in stage["deps"] if dep.startswith("data/results/")}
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
    assert not {part for dep in STAGES[stage]["deps"] for part in Path(dep).parts} & set(others)


@pytest.mark.parametrize("name", STAGES)
def test_notebooks_hold_no_outputs_and_no_logic(name):
    path = notebooks(ROOT)[name]
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    assert sum("parameters" in cell["metadata"].get("tags", ()) for cell in cells) == 1
    nodes = ast.walk(ast.parse(notebook_code(path)))
    assert not any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in nodes)


def test_an_edited_kernel_never_leaves_its_caller_stale(tmp_path):
    package = tmp_path / "thumbrule"
    package.mkdir()
    for name in ("__init__.py", "jit.py", "sources.py"):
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


@pytest.mark.parametrize(
    "package, later",
    [
        ("planning", "risky|learners|aids|tutor|studies|api|cli"),
        ("risky", "learners|aids|tutor|studies|api|cli"),
        ("learners", "aids|tutor|studies|api|cli"),
        ("aids", "tutor|studies|api|cli"),
        ("report", "learners|aids|tutor|api|cli"),
    ],
)
def test_imports_run_one_way(package, later):
    modules = (ROOT / "lib/thumbrule" / package).rglob("*.py")
    pattern = re.compile(rf"from thumbrule\.({later})\b")
    assert [path.name for path in modules if pattern.search(path.read_text(encoding="utf-8"))] == []
