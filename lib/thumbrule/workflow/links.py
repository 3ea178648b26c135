"""Where a notebook's values and inputs come from: the runner, or a person's open session."""

import os
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError
from thumbrule.workflow.guard import Job
from thumbrule.workflow.layout import SCRATCH, find_root, notebooks
from thumbrule.workflow.project import Project
from thumbrule.workflow.upstream import Upstream

PLAIN = (bool, int, float, str, list, tuple, dict, type(None))


class Tracked:
    """Under the runner, a notebook gets what DVC tracks for it and nothing else."""

    def __init__(self, job: Job, name: str, profile: str) -> None:
        if (name, profile) != (job.name, job.profile):
            raise InputError(f"This notebook must say Stage('{job.name}', profile).")
        self._job = job
        self.root, self.results = Path(job.root), Path(job.results)
        self.in_pipeline, self.own = job.in_pipeline, job.own

    def values(self) -> dict[str, Any]:
        return self._job.values

    def missing(self, key: str) -> InputError:
        return self._job.refuse(f"'{key}'", "Name it in the parameters cell and in params.yaml.")

    def folder(self, stage: str, filename: str) -> Path:
        for other, file, folder in self._job.inputs:
            if other == stage and file in (filename, ""):
                return Path(folder)
        call = f"stage.input({stage!r}, {filename!r})"
        raise self._job.refuse(f"{stage}/{filename}", f"Spell the call out: {call}.")

    def earlier(self) -> dict[Path, Path]:
        folders = {other: Path(folder) for other, file, folder in self._job.inputs if not file}
        return {notebooks(self.root)[other]: folder for other, folder in folders.items()}


class Interactive:
    """In JupyterLab, the parameters cell rules and everything is written to scratch."""

    in_pipeline, own = False, True

    def __init__(self, name: str, profile: str, variables: MutableMapping[str, Any]) -> None:
        self.root = find_root()
        os.chdir(self.root)  # so that a path means what it does under DVC
        self.results = self.root / SCRATCH / profile
        self._name, self._profile, self._variables = name, profile, variables
        self._reconcile(Project(self.root, profile))

    def _filed(self, project: Project) -> dict[str, Any]:
        return project.block(self._name) | {"seed": project.params["seed"]}

    def _in_cell(self, key: str) -> bool:
        # A name such as `problem` may by now hold what its path led to.
        return key in self._variables and isinstance(self._variables[key], PLAIN)

    def _reconcile(self, project: Project) -> None:
        """Apply the profile to values that nobody has edited, and say what differs."""
        defaults = project.params["default"].get(self._name, {})
        for key, filed in self._filed(project).items():
            if not self._in_cell(key) or self._variables[key] == filed:
                continue
            if key in defaults and self._variables[key] == defaults[key]:
                self._variables[key] = filed
                print(f"{key} = {filed!r}, from the {self._profile} profile.")
            else:
                print(
                    f"{key} = {self._variables[key]!r} here, as this notebook says. "
                    f"The pipeline uses {filed!r}, from params.yaml."
                )

    def values(self) -> dict[str, Any]:
        filed = self._filed(Project(self.root, self._profile))
        return filed | {key: self._variables[key] for key in filed if self._in_cell(key)}

    def missing(self, key: str) -> InputError:
        return InputError(f"params.yaml has no default.{self._name}.{key}.")

    def folder(self, stage: str, filename: str) -> Path:
        return Upstream(Project(self.root, self._profile)).folder(stage)

    def earlier(self) -> dict[Path, Path]:
        project = Project(self.root, self._profile)
        upstream = Upstream(project)
        return {project.stages[name]: upstream.folder(name) for name in project.earlier(self._name)}
