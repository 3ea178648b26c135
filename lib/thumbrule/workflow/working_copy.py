"""`thumbrule init`: a working copy of the workflow, from the installed package."""

import json
import tempfile
import tomllib
from pathlib import Path

from thumbrule.errors import InputError
from thumbrule.files import write_whole
from thumbrule.sources import PACKAGE
from thumbrule.workflow.layout import notebooks
from thumbrule.workflow.pipeline import pipeline_text
from thumbrule.workflow.project import Project, files_in
from thumbrule.workflow.saving import clear_outputs

PACKED = PACKAGE / "_workflow"
TEMPLATE = Path(__file__).parent / "own_project"
DVC_CONFIG = b"[core]\n    analytics = false\n    check_update = false\n    no_scm = true\n"
SHARED = (
    ".dvc/.gitignore",
    ".dvcignore",
    "data/own/.gitignore",
    "data/own/trials/README.md",
    "problems/field_season.yaml",
)


def _under(path: Path, name: str) -> dict[str, Path]:
    return {(name / file.relative_to(path)).as_posix(): file for file in files_in(path)}


def _whole_workflow(source: Path) -> dict[str, Path]:
    library = _under(PACKAGE, "lib/thumbrule")
    files = {name: path for name, path in library.items() if not path.is_relative_to(PACKED)}
    # One list, in pyproject.toml, says what goes into a wheel and what comes out of it.
    tools = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["tool"]
    for name in tools["hatch"]["build"]["targets"]["wheel"]["force-include"]:
        files |= _under(source / name, name)
    return files


def _own_project(source: Path) -> dict[str, Path]:
    stages = notebooks(source)
    return {name: source / name for name in SHARED} | {
        ".gitignore": TEMPLATE / "gitignore",
        "Makefile": TEMPLATE / "Makefile",
        "README.md": TEMPLATE / "README.md",
        "params.yaml": TEMPLATE / "params.yaml",
        "notebooks/01_own_problem.ipynb": stages["own_problem"],
        "notebooks/02_own_study.ipynb": stages["own_study"],
        "notebooks/99_report.ipynb": TEMPLATE / "report.ipynb",
    }


def _content(path: Path) -> bytes:
    if path.suffix != ".ipynb":
        return path.read_bytes()
    notebook = json.loads(path.read_bytes())
    clear_outputs(notebook)  # a checkout's notebook may have been run on private files
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _write_new(folder: Path, files: dict[str, bytes]) -> tuple[list[str], list[str]]:
    written, kept = [], []
    for name, content in files.items():
        path = folder / name
        if path.exists() or path.is_symlink():
            kept.append(name)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)
            written.append(name)
    return written, kept


def write_working_copy(folder: Path, own: bool = False) -> tuple[list[str], list[str]]:
    """Returns the files written, and those left alone because they were there already."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    source = PACKED if PACKED.is_dir() else PACKAGE.parents[1]
    paths = _own_project(source) if own else _whole_workflow(source)
    files = {name: _content(path) for name, path in paths.items()} | {".dvc/config": DVC_CONFIG}
    # dvc.yaml must describe these files, whatever else the checkout or `folder` holds.
    with tempfile.TemporaryDirectory() as draft:
        _write_new(Path(draft), files)
        files["dvc.yaml"] = pipeline_text(Project(Path(draft), "default"), set()).encode()
    return _write_new(folder, files)
