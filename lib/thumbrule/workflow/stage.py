"""A notebook's one link to the workflow: its settings, its inputs and what it reports."""

from __future__ import annotations

import io
import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thumbrule.errors import InputError
from thumbrule.files import write_table, write_whole
from thumbrule.workflow.layout import find_root, notebooks, results_folder
from thumbrule.workflow.settings import S, check_profile, parse_settings, read_params

if TYPE_CHECKING:
    import pandas as pd
    from IPython.display import Image
    from matplotlib.figure import Figure

Value = float | tuple[float, float]


class Stage:
    """Everything a stage writes goes to its own folder, under its profile's results.

    dvc.yaml is generated from a notebook's calls to this class, so give them literal names.
    """

    def __init__(self, name: str, profile: str) -> None:
        check_profile(profile)
        self.name, self.profile = name, profile
        self.root = find_root()
        self.results = self.root / results_folder(profile)
        self.folder = self.results / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self._params = read_params(self.root)
        self._record: dict[str, Any] = {
            "claims": {},
            "unchecked": {},
            "figures": {},
            "findings": [],
        }
        self._save_record()

    @property
    def seed(self) -> int:
        return int(self._params["seed"])

    def settings(self, model: type[S]) -> S:
        """This stage's block of params.yaml, validated."""
        block = self._params[self.profile].get(self.name, {})
        return parse_settings(model, block, f"{self.profile}.{self.name}")

    def user_path(self, key: str) -> Path:
        """The file or folder that a key of this stage's block names."""
        return self.root / str(self._params[self.profile][self.name][key])

    def input(self, stage: str, filename: str) -> Path:
        """An output of an earlier stage. If that has never run, it runs now."""
        path = self.results / stage / filename
        if not path.exists():
            run_stage(self.root, stage, self.profile)
        if not path.exists():
            raise InputError(f"The stage '{stage}' writes no {filename}.")
        return path

    def earlier_stages(self) -> dict[Path, Path]:
        """The folder of results for the notebook of each stage before this one."""
        stages = list(notebooks(self.root).items())
        earlier = stages[: [name for name, _ in stages].index(self.name)]
        return {notebook: self.input(name, "record.json").parent for name, notebook in earlier}

    def output(self, filename: str) -> Path:
        return self.folder / filename

    def cache_folder(self, name: str) -> Path:
        """A folder that outlives reruns, for downloads and checkpoints."""
        folder = self.root / "data" / "cache" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        write_table(self.output(f"{name}.csv"), table)
        return table

    def scores(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rows for scores.csv, keyed by task, condition, method and robust."""
        return self.table("scores", table)

    def figure(self, name: str, figure: Figure, caption: str, paper: str = "") -> Image:
        """Save a figure for the report. `paper` names the published figure that it redraws."""
        from IPython.display import Image

        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=110, metadata={"Software": None})
        write_whole(self.output(f"{name}.png"), png.getvalue())
        self._record["figures"][name] = {"caption": caption, "paper": paper}
        self._save_record()
        return Image(png.getvalue(), alt=caption)

    def claim(
        self,
        id: str,
        value: Value,
        se: float | None = None,
        note: str = "",
        different_method: bool = False,
    ) -> None:
        """Our value for a published number. `se` is the sampling error of ours minus theirs."""
        self._record["claims"][id] = {
            "value": [float(end) for end in value] if isinstance(value, tuple) else float(value),
            "se": None if se is None else float(se),
            "note": note,
            "different_method": bool(different_method),
        }
        self._save_record()

    def claims(
        self, values: Mapping[str, Value], note: str = "", different_method: bool = False
    ) -> None:
        for id, value in values.items():
            self.claim(id, value, note=note, different_method=different_method)

    def unchecked(self, pattern: str, why: str, verdict: str = "not checked") -> None:
        """The reason for having no value, for each id that matches and that no stage claims."""
        self._record["unchecked"][pattern] = {"verdict": verdict, "note": why}
        self._save_record()

    def finding(self, text: str) -> None:
        """A line for the report's list of findings."""
        if text not in self._record["findings"]:
            self._record["findings"].append(text)
        self._save_record()

    def _save_record(self) -> None:
        write_whole(self.output("record.json"), json.dumps(self._record, indent=1) + "\n")


def run_stage(root: Path, stage: str, profile: str) -> None:
    command = [sys.executable, "-m", "thumbrule.workflow", "run", stage, profile]
    if subprocess.run(command, cwd=root, check=False).returncode:
        raise InputError(f"This notebook needs the results of the stage '{stage}', which failed.")
