"""`thumbrule init`: a working copy of the workflow, from the installed package."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from thumbrule.errors import InputError
from thumbrule.sources import PACKAGE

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
    # One list, in pyproject.toml, says what goes into a wheel and what comes out of it.
    build = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"][
        "build"
    ]
    files = list(_files(PACKAGE, "lib/thumbrule"))
    for name in build["targets"]["wheel"]["force-include"]:
        files += _files(source / name, name)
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
