"""One HTML file that holds a study's data, script and style."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from thumbrule.errors import InputError
from thumbrule.files import check_replaceable, write_whole
from thumbrule.tutor.study_file import Bonus, StudyFile

TABLE_FORMAT = 1
SHARED_SCRIPTS = ("tools.js", "input.js", "session.js", "quiz.js", "ending.js")
ONLINE_SCRIPTS = ("datapipe.js", "online.js", "rehearsal.js")
_SIGNATURE = '<meta name="generator" content="thumbrule">'


@dataclass(frozen=True)
class Page:
    """`study` is what the page's script reads; `scripts` are its files in assets/, in order."""

    study: Mapping[str, Any] = field(repr=False)
    scripts: tuple[str, ...]
    study_file: StudyFile | None = field(default=None, repr=False)

    @property
    def conditions(self) -> list[str]:
        return list(self.study["scripts"])

    def online(self, study_file: StudyFile) -> "Page":
        """The same study with consent, DataPipe, Prolific's links and a bonus.

        Parameters
        ----------
        study_file : StudyFile
            From `read_study_file`.

        Returns
        -------
        Page

        Examples
        --------
        >>> from thumbrule.tutor.descriptions import description_page
        >>> page = description_page().online(StudyFile(consent="May we keep your answers?"))
        >>> "May we keep" in page.html
        True
        """
        if study_file.conditions and study_file.conditions != self.conditions:
            raise InputError(
                f"The study file's conditions are not this page's: {', '.join(self.conditions)}."
            )
        if study_file.bonus:
            self._check_bonus(study_file.bonus)
        return replace(self, study_file=study_file)

    def _check_bonus(self, bonus: Bonus) -> None:
        script = self.study["scripts"][self.conditions[0]]
        rounds = sum(screen.get("block") == "test" for screen in script)
        if not rounds:
            raise InputError("bonus: This study has no score. Remove the bonus.")
        if "benchmark" in self.study and (best := rounds * self.study["benchmark"]) <= bonus.above:
            raise InputError(
                f"bonus.above: The best strategy scores {best:.0f} in {rounds} test rounds, so a "
                f"bonus that begins at {bonus.above:g} pays next to nobody. Give a lower score."
            )

    @property
    def _id(self) -> str:
        """A browser keeps progress under this. Rewording the last screen doesn't change it."""
        scripts = {name: script[:-1] for name, script in self.study["scripts"].items()}
        experiment = self.study_file and self.study_file.datapipe
        played = json.dumps([{**self.study, "scripts": scripts}, experiment])
        return hashlib.sha256(played.encode()).hexdigest()[:12]

    @property
    def html(self) -> str:
        assets = Environment(loader=PackageLoader("thumbrule.tutor", "assets"), autoescape=True)
        assets.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        study = {**self.study, "id": self._id, "format": TABLE_FORMAT}
        scripts, origin = [*SHARED_SCRIPTS, *self.scripts], None
        if self.study_file:
            study["online"], origin = self.study_file.for_the_script(), self.study_file.origin
            scripts += ONLINE_SCRIPTS
        return assets.get_template("page.html").render(study=study, scripts=scripts, origin=origin)

    def save(self, path: str | Path) -> Path:
        """Write the page. It replaces an earlier page, but no other file."""
        write_whole(path := check_destination(path), self.html)
        return path

    def _repr_html_(self) -> str:
        # The sandbox has no storage, so a notebook's preview starts afresh whenever it is shown.
        return (
            '<iframe sandbox="allow-scripts allow-forms allow-downloads" title="Study page" '
            f'style="width:100%;height:720px;border:1px solid #ccc" srcdoc="{escape(self.html)}">'
            "</iframe>"
        )


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE.encode() in file.read(500)


def check_destination(path: str | Path) -> Path:
    return check_replaceable(path, "tutor page", _is_page)
