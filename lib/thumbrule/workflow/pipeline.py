"""dvc.yaml, generated from what each notebook imports, reads and writes."""

import io
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from thumbrule.errors import InputError
from thumbrule.files import write_whole
from thumbrule.sources import closure, imported_modules
from thumbrule.workflow.layout import notebooks, results_folder

HEADER = "# Generated from the notebooks by `make stages`: edit those, not this file.\n"
DOWNLOAD_STAGE = "participant_data"
REPORT_STAGE = "report"
SHARED = ("learners", "report")  # these serve several tasks, so their files are always named
REPORT_FILES = ("scores.csv", "claims.csv", "report.html")


def notebook_code(notebook: Path) -> str:
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


def _folded(modules: list[Path], package: Path) -> list[Path]:
    """Name a subpackage in place of its files if most of them are used.

    DVC rewrites its whole lock file on every run, at some 3 ms for each dependency.
    """
    used = Counter(path.parent for path in modules)
    folders = {
        folder
        for folder, count in used.items()
        if folder.name not in SHARED
        and folder != package
        and 2 * count > len([*folder.glob("*.py")])
    }
    return sorted({path.parent if path.parent in folders else path for path in modules})


def _dependencies(root: Path, name: str, profile: str, code: str) -> list[str]:
    stages, results = notebooks(root), results_folder(profile)
    package = root / "lib" / "thumbrule"
    modules = _folded(closure(imported_modules(code, package), package), package)
    paths = [path.relative_to(root) for path in (stages[name], *modules)]
    inputs = re.findall(r"""stage\.input\(\s*["'](\w+)["'],\s*["']([^"']+)["']""", code)
    paths += [results / stage / filename for stage, filename in sorted(set(inputs))]
    if name == REPORT_STAGE:
        paths += [Path("data/published"), *(results / stage for stage in stages if stage != name)]
    keys = sorted(set(re.findall(r"""stage\.user_path\(\s*["'](\w+)["']""", code)))
    return [path.as_posix() for path in paths] + [f"${{{profile}.{name}.{key}}}" for key in keys]


def _outputs(name: str, profile: str) -> list[dict[str, Any]]:
    results = results_folder(profile)
    names = (name, *REPORT_FILES) if name == REPORT_STAGE else (name,)
    outputs: list[dict[str, Any]] = [{(results / n).as_posix(): {"cache": False}} for n in names]
    if name == REPORT_STAGE and profile == "default":
        # Committed, so a failed run must not delete them.
        outputs.append({"figures": {"cache": False, "persist": True}})
    return outputs


def stage_entry(root: Path, name: str, profile: str) -> dict[str, Any]:
    code = notebook_code(notebooks(root)[name])
    entry: dict[str, Any] = {"cmd": f"python -m thumbrule.workflow run {name} {profile}"}
    if profile != "default":
        entry["wdir"] = "../.."
    entry["deps"] = _dependencies(root, name, profile, code)
    read = {"seed": "stage.seed", f"{profile}.{name}": "stage.settings("}
    if params := [key for key, call in read.items() if call in code]:
        entry["params"] = params
    entry["outs"] = _outputs(name, profile)
    if name == DOWNLOAD_STAGE:
        entry["always_changed"] = True
    return entry


def pipeline_path(profile: str) -> Path:
    """Only the default profile is in the root's dvc.yaml, so bare `dvc repro` runs no other."""
    return Path("dvc.yaml") if profile == "default" else results_folder(profile) / "dvc.yaml"


def pipeline_text(root: Path, profile: str) -> str:
    pipeline: dict[str, Any] = {} if profile == "default" else {"vars": ["../../params.yaml"]}
    pipeline["stages"] = {name: stage_entry(root, name, profile) for name in notebooks(root)}
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 200
    yaml.dump(pipeline, text)
    return HEADER + text.getvalue()


def check_in_step(root: Path, name: str, profile: str) -> None:
    """Refuse to let DVC record a result under dependencies that are no longer the stage's."""
    listed = YAML(typ="safe").load(root / pipeline_path(profile))["stages"].get(name)
    if listed != stage_entry(root, name, profile):
        raise InputError(
            f"The stage '{name}' no longer uses what dvc.yaml says it does. Run `make stages`, "
            f"or `python -m thumbrule.workflow stages {profile}`."
        )


def write_pipeline(root: Path, profile: str) -> Path:
    path = root / pipeline_path(profile)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, pipeline_text(root, profile))
    return path
