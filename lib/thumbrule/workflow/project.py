"""What each stage depends on. DVC, the guard and the test of freshness all go by this."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError, suggestion
from thumbrule.sources import closure, imported_modules
from thumbrule.workflow.layout import (
    CACHE,
    FROZEN,
    PUBLISHED,
    SCRATCH,
    home_of,
    library,
    notebooks,
    results_folder,
)
from thumbrule.workflow.notebook import Notebook
from thumbrule.workflow.settings import (
    PROFILES,
    check_keys,
    check_profile,
    check_type,
    full_key,
    read_params,
    stage_block,
)

LEFTOVERS = {"__pycache__", ".ipynb_checkpoints", ".DS_Store"}
GENERATED = [
    CACHE,
    SCRATCH,
    FROZEN,
    *map(results_folder, PROFILES),
    Path("figures"),
    Path("metrics"),
]
STAMP = ".fingerprint"


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or all those under a folder."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if child.name not in LEFTOVERS:
                yield from files_in(child)


def content_hash(path: Path) -> str:
    digest = hashlib.sha256()
    for file in files_in(path):
        digest.update(file.relative_to(path).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


class Project:
    """A working copy under one profile, as its files stand when this is made."""

    def __init__(self, root: Path, profile: str) -> None:
        check_profile(profile)
        self.root, self.profile = root, profile
        self.params = read_params(root)
        self.stages = notebooks(root)
        self.library = library(root)
        self.notebook = cache(self._read_notebook)
        self._hash = cache(content_hash)

    def _read_notebook(self, name: str) -> Notebook:
        if name not in self.stages:
            raise InputError(f"There is no stage '{name}'. {suggestion(name, self.stages)}")
        return Notebook(self.stages[name])

    def check(self, name: str) -> None:
        """Refuse a stage whose name, inputs or parameters are at fault."""
        notebook = self.notebook(name)
        where = f"notebooks/{notebook.path.name}"
        for (called,) in notebook.calls("Stage", "name"):
            if called != name:
                raise InputError(
                    f"{where} is the stage '{name}', but says Stage('{called}', ...). Correct "
                    "that, or take the number off the file's name, so that it is no stage."
                )
        for other, _ in self.inputs(name):
            if other == name or other not in self.stages:
                cure = suggestion(other, self.stages.keys() - {name})
                raise InputError(f"{where} reads from '{other}', which is no other stage. {cure}")
        self._check_block(name)

    def _check_block(self, name: str) -> None:
        notebook, block = self.notebook(name), self.block(name)
        # A deleted notebook's block may stay, but a misspelt one must not pass for that.
        spare = [str(key) for key in self.params["default"] if key not in self.stages]
        if not block:
            check_keys(get_close_matches(name, spare, cutoff=0.85), [name], "default.")
        for key in self.path_keys(name):
            if not isinstance(block.get(key), str):
                raise InputError(f"params.yaml: default.{name}.{key} must name a file or folder.")
        if not notebook.uses("settings"):  # a model checks its own keys
            known = {*notebook.parameters, *self.path_keys(name)} - {"profile", "seed"}
            check_keys(block, sorted(known), f"default.{name}.")
        for key, value in block.items():
            where = full_key(self.params, self.profile, name, key)
            check_type(value, notebook.parameters.get(key), where)

    def folder(self, name: str) -> Path:
        """Where the pipeline keeps a stage's results."""
        return self.root / home_of(name, self.profile) / name

    def block(self, name: str) -> dict[str, Any]:
        return stage_block(self.params, self.profile, name)

    def values(self, name: str) -> dict[str, Any]:
        """All that a stage is given from params.yaml."""
        notebook = self.notebook(name)
        seeded = "seed" in notebook.parameters or notebook.uses("seed")
        return self.block(name) | ({"seed": self.params["seed"]} if seeded else {})

    def inputs(self, name: str) -> list[tuple[str, ...]]:
        """The stages and files that it reads. The file "" is a stage's whole folder."""
        notebook = self.notebook(name)
        found = sorted(set(notebook.calls("stage.input", "stage", "filename")))
        if notebook.uses("earlier_stages"):
            found += [(other, "") for other in self.earlier(name)]
        return found

    def earlier(self, name: str) -> list[str]:
        """The stages before this one. A notebook that is no stage comes after them all."""
        order = [*self.stages, name]
        return order[: order.index(name)]

    def path_keys(self, name: str) -> list[str]:
        return sorted({key for (key,) in self.notebook(name).calls("stage.user_path", "key")})

    def spelt_paths(self, name: str) -> list[Path]:
        """The existing files and folders that a notebook names outright, results aside."""
        found = set()
        for text in self.notebook(name).paths():
            path = Path(os.path.normpath(self.root / text))
            overlaps = (
                path.is_relative_to(self.root / folder) or (self.root / folder).is_relative_to(path)
                for folder in GENERATED
            )
            outside = not path.is_relative_to(self.root)
            if (path.is_file() if outside else path.exists()) and not any(overlaps):
                found.add(path if outside else path.relative_to(self.root))
        return sorted(found)

    def files(self, name: str) -> list[Path]:
        """The files and folders that it reads and no stage writes."""
        named = [self.block(name)[key] for key in self.path_keys(name)]
        return [self.root / path for path in (*self.spelt_paths(name), *named)]

    def is_own(self, name: str) -> bool:
        """Whether a user's own files go into it. If so, its results stay out of tracked folders."""
        pending, reached = {name}, set()
        while pending:
            reached |= pending
            pending = {other for stage in pending for other, _ in self.inputs(stage)} - reached
        return any(
            file.name != "README.md" and not file.is_relative_to(self.root / PUBLISHED)
            for stage in reached
            for path in self.files(stage)
            for file in files_in(path)
        )

    def modules(self, name: str) -> list[Path]:
        """The library's files behind a stage. What only schedules stages changes no result."""
        workflow = self.library / "workflow"
        used = closure(imported_modules(self.notebook(name).code, self.library), self.library)
        used.append(self.library / "__init__.py")
        return [path for path in used if path.parent != workflow or path.name == "stage.py"]

    def source(self, name: str) -> str:
        """All of a stage's code: its cells, and a hash of each library file that they import."""
        modules = {
            path.relative_to(self.library).as_posix(): self._hash(path)
            for path in self.modules(name)
        }
        notebook = self.notebook(name)
        source = {
            "notebook": notebook.path.name,
            "cells": notebook.cells,
            "library": modules,
            "inputs": self.inputs(name),  # DVC doesn't notice a dependency that has gone
        }
        return json.dumps(source, indent=1) + "\n"

    def fingerprint(self, name: str, folder_of: Callable[[str], Path]) -> str:
        """A hash of all that goes into a stage, given where other stages' results lie."""
        paths = [folder_of(other) / file for other, file in self.inputs(name)] + self.files(name)
        parts = [self.source(name), self.values(name), [content_hash(path) for path in paths]]
        return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
