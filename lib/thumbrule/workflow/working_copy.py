"""`thumbrule init`: a working copy of the workflow, from the installed package."""

from collections.abc import Iterator
from pathlib import Path

from thumbrule.errors import InputError
from thumbrule.sources import PACKAGE

# pyproject.toml packs the same paths into a wheel's `_workflow` folder.
WORKFLOW = (
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "LICENSE",
    "Makefile",
    "README.md",
    "data/own/.gitignore",
    "data/published",
    "docs",
    "dvc.yaml",
    "environment.yml",
    "notebooks",
    "params.yaml",
    "problems",
    "pyproject.toml",
)
LEFTOVERS = {"__pycache__", ".ipynb_checkpoints", "_workflow"}


def _files(path: Path, name: str) -> Iterator[tuple[Path, str]]:
    if not path.is_dir():
        yield path, name
        return
    for child in sorted(path.iterdir()):
        if child.name not in LEFTOVERS:
            yield from _files(child, f"{name}/{child.name}")


def write_working_copy(folder: Path) -> tuple[list[str], list[str]]:
    """Returns the files written, and those left alone because they were there already."""
    packed = PACKAGE / "_workflow"
    source = packed if packed.is_dir() else PACKAGE.parents[1]
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    files = [
        *_files(PACKAGE, "lib/thumbrule"),
        *(f for name in WORKFLOW for f in _files(source / name, name)),
    ]
    written, kept = [], []
    for path, name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / name).open("xb") as copy:
                copy.write(path.read_bytes())
            written.append(name)
        except FileExistsError:
            kept.append(name)
    return written, kept
