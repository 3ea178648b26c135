"""Up-to-date results of earlier stages, for a run outside the pipeline."""

import subprocess
import sys
from pathlib import Path

from thumbrule.errors import InputError
from thumbrule.workflow.layout import upstream_folder
from thumbrule.workflow.pipeline import frozen_stages
from thumbrule.workflow.project import STAMP, Project


class Upstream:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._frozen = frozen_stages(project.root, project.profile)
        self._found: dict[str, Path] = {}

    def folder(self, name: str) -> Path:
        """The pipeline's results if they are fresh or frozen. Otherwise, results in scratch."""
        if name not in self._found:
            self._found[name] = self._find(name)
        return self._found[name]

    def _find(self, name: str) -> Path:
        root, profile = self.project.root, self.project.profile
        kept = self.project.folder(name)
        scratch = root / upstream_folder(profile) / name
        if name in self._frozen:
            if not kept.is_dir():
                raise InputError(f"'{name}' is frozen, and has no results: `dvc unfreeze {name}`.")
            return kept
        self.project.check(name)
        fingerprint = self.project.fingerprint(name, self.folder)
        for folder in (kept, scratch):
            if (folder / STAMP).exists() and (folder / STAMP).read_text() == fingerprint:
                return folder
        print(
            f"The results of '{name}' are {'out of date' if kept.exists() else 'missing'}. "
            f"Computing them into {scratch.relative_to(root)} ...",
            flush=True,
        )
        _run(root, name, profile)
        return scratch


def _run(root: Path, name: str, profile: str) -> None:
    command = [sys.executable, "-m", "thumbrule.workflow", "run", name, profile]
    if subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, check=False).returncode:
        raise InputError(f"This notebook needs the results of the stage '{name}', which failed.")
