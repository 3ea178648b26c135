"""A notebook's one link to the workflow: its settings, its inputs and what it reports."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from thumbrule.errors import InputError, suggestion
from thumbrule.files import write_table, write_whole
from thumbrule.workflow.guard import current_job
from thumbrule.workflow.layout import CACHE, DOWNLOAD_STAGE, SCRATCH
from thumbrule.workflow.links import Interactive, Tracked

if TYPE_CHECKING:
    import pandas as pd
    from IPython.display import Image
    from matplotlib.figure import Figure

    from thumbrule.settings import Model

Value = float | tuple[float, float]


class Ended(Exception):
    """Raised by `Stage.end`. It stops Run All, and the runner takes it for success."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Stage:
    """A notebook's link to the workflow. Everything that it writes goes to its own folder.

    Under DVC that folder is among the profile's results, and papermill fills the parameters cell
    from params.yaml. Anywhere else it is in `data/scratch/`, the cell's values rule, and any
    difference from params.yaml is printed. Either way the working directory is the project's root.

    dvc.yaml is generated from a notebook's calls to this class, so call the object `stage` and
    give it literal names. Under DVC, an input that can't be told from the source is refused.

    Parameters
    ----------
    name : str
        The notebook's name, without its number.
    profile : {"default", "smoke", "paper"}

    Examples
    --------
    >>> stage = Stage("trial", "default")
    >>> stage.seed, stage.folder.relative_to(stage.root).as_posix()
    (2022, 'data/scratch/default/trial')
    """

    def __init__(self, name: str, profile: str) -> None:
        if not name.isidentifier():
            raise InputError(f"A stage's name has only letters, digits and _, unlike '{name}'.")
        job, variables = current_job(), sys._getframe(1).f_globals
        self._link = Tracked(job, name, profile) if job else Interactive(name, profile, variables)
        self.name, self.profile = name, profile
        self.root, self.results = self._link.root, self._link.results
        self.folder = self.results / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self._record: dict[str, Any] = {
            "claims": {},
            "unchecked": {},
            "tables": [],
            "figures": {},
            "findings": [],
            "ended": None,
            "own": self._link.own,
        }
        self._save_record()

    def _value(self, key: str) -> Any:
        values = self._link.values()
        if key not in values:
            raise self._link.missing(key)
        return values[key]

    @property
    def seed(self) -> int:
        """The seed: the same as `seed` in the parameters cell, if that has one."""
        return int(self._value("seed"))

    def settings(self, model: type[Model]) -> Model:
        """This stage's block of params.yaml, validated.

        Parameters
        ----------
        model : a subclass of pydantic.BaseModel

        Examples
        --------
        >>> from pydantic import BaseModel
        >>> class Study(BaseModel):
        ...     exclude_idle: bool
        >>> Stage("own_study", "default").settings(Study).exclude_idle
        False
        """
        from thumbrule.settings import parse_settings  # most stages need not wait for pydantic

        block = {key: value for key, value in self._link.values().items() if key != "seed"}
        return parse_settings(model, block, f"{self.profile}.{self.name}")

    def user_path(self, key: str) -> Path:
        """The file or folder that a key of this stage's block names. DVC tracks its contents.

        Parameters
        ----------
        key : str
            Its value is a path: absolute, or relative to the project's root.

        Examples
        --------
        >>> Stage("own_problem", "default").user_path("problem").name
        'field_season.yaml'
        """
        return self.root / str(self._value(key))

    def input(self, stage: str, filename: str) -> Path:
        """An output of an earlier stage.

        Outside the pipeline, results that are missing or out of date are first computed into
        scratch, from params.yaml. Those of a frozen stage are only read.

        Parameters
        ----------
        stage, filename : str
            Literal strings, so that DVC knows of the file.

        Examples
        --------
        >>> pd.read_csv(stage.input("planning_scores", "scores.csv"))  # doctest: +SKIP
        """
        folder = self._link.folder(stage, filename)
        if not (folder / filename).exists():
            written = sorted(path.name for path in folder.glob("[!.]*"))
            cure = suggestion(filename, written) if written else "It has no results."
            raise InputError(f"The stage '{stage}' wrote no {filename}. {cure}")
        return folder / filename

    def earlier_stages(self) -> dict[Path, Path]:
        """The folder of results for the notebook of each stage before this one."""
        return self._link.earlier()

    def end(self, why: str) -> NoReturn:
        """End the notebook here, because its data are missing.

        The stage succeeds with what it has written so far, and JupyterLab stops Run All. The
        reason is kept under "ended" in record.json, for the published numbers that go unchecked.

        Parameters
        ----------
        why : str

        Examples
        --------
        >>> Stage("trial", "default").end("There are no tables yet.")
        Traceback (most recent call last):
        thumbrule.workflow.stage.Ended: There are no tables yet.
        """
        self._record["ended"] = why
        self._save_record()
        raise Ended(why)

    def output(self, filename: str) -> Path:
        """The path for a file of this stage's results.

        Examples
        --------
        >>> Stage("trial", "default").output("note.txt").write_text("Done.")
        5
        """
        return self.folder / filename

    def cache_folder(self, name: str) -> Path:
        """A folder that outlives reruns, for downloads and checkpoints."""
        # Downloads are verified, but the pipeline must never resume from a trial's checkpoint.
        shared = self._link.in_pipeline or self.name == DOWNLOAD_STAGE
        folder = self.root / (CACHE if shared else SCRATCH / "cache") / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def publish(self, figures: Iterable[Path]) -> None:
        """Copy files to the tracked folder `figures/`, if this is DVC's default profile."""
        if self._link.in_pipeline and self.profile == "default":
            (self.root / "figures").mkdir(exist_ok=True)
            for path in figures:
                write_whole(self.root / "figures" / path.name, path.read_bytes())

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save a table as `<name>.csv`, and return it. A named index becomes columns.

        Examples
        --------
        >>> import pandas as pd
        >>> Stage("trial", "default").table("groups", pd.DataFrame({"n": [30]}))
            n
        0  30
        """
        write_table(self.output(f"{name}.csv"), table)
        if name not in self._record["tables"]:
            self._record["tables"].append(name)
        self._save_record()
        return table

    def scores(self, table: pd.DataFrame) -> pd.DataFrame:
        """Save rows for scores.csv and for DVC's metrics, and return them.

        Parameters
        ----------
        table : DataFrame
            With the columns task, condition, method and robust (the key), score and se.

        Examples
        --------
        >>> import pandas as pd
        >>> row = dict(task="web", condition="all", method="mine", robust=True, score=2.5, se=0)
        >>> len(Stage("trial", "default").scores(pd.DataFrame([row])))
        1
        """
        return self.table("scores", table)

    def figure(self, name: str, figure: Figure, caption: str, paper: str = "") -> Image:
        """Save a figure for the report, and return it as an image.

        Parameters
        ----------
        name : str
        figure : matplotlib.figure.Figure
        caption : str
        paper : str, optional
            The published figure that it redraws.

        Examples
        --------
        >>> from matplotlib.figure import Figure
        >>> Stage("trial", "default").figure("blank", Figure(), "Nothing yet.").alt
        'Nothing yet.'
        """
        from IPython.display import Image

        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=110, metadata={"Software": None})
        write_whole(self.output(f"{name}.png"), png.getvalue())
        self._record["figures"][name] = {"caption": caption, "paper": paper}
        self._save_record()
        return Image(png.getvalue(), alt=caption)  # type: ignore[no-untyped-call]

    def claim(
        self,
        id: str,
        value: Value,
        se: float | None = None,
        note: str = "",
        different_method: bool = False,
    ) -> None:
        """Record our value for a published number.

        Parameters
        ----------
        id : str
            A row of `data/published/`.
        value : float, or a pair of them for a range
        se : float, optional
            The sampling error of ours minus theirs.
        note : str, optional
        different_method : bool, optional
            Whether ours comes from another method, and so can't be compared.

        Examples
        --------
        >>> Stage("trial", "default").claim("mean_score", 29.1, se=0.2)
        """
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
        """Print a line, and add it to the report's list of findings.

        Examples
        --------
        >>> Stage("trial", "default").finding("The groups don't differ.")
        The groups don't differ.
        """
        print(text)
        if text not in self._record["findings"]:
            self._record["findings"].append(text)
        self._save_record()

    def _save_record(self) -> None:
        write_whole(self.output("record.json"), json.dumps(self._record, indent=1) + "\n")
