"""One HTML file that holds a study's data, script and style."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from thumbrule.errors import InputError
from thumbrule.files import write_whole

TABLE_FORMAT = 1
_SIGNATURE = '<meta name="generator" content="thumbrule">'


@dataclass(frozen=True)
class Page:
    """`study` is what the page's script reads; `scripts` are its files in assets/, in order."""

    study: Mapping[str, Any] = field(repr=False)
    scripts: tuple[str, ...]

    @property
    def conditions(self) -> list[str]:
        return list(self.study["scripts"])

    @property
    def html(self) -> str:
        # A browser keeps progress under this id, so a changed study never resumes an old session.
        study_id = hashlib.sha256(json.dumps(self.study).encode()).hexdigest()[:12]
        assets = Environment(loader=PackageLoader("thumbrule.tutor", "assets"), autoescape=True)
        assets.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        study = {**self.study, "id": study_id, "format": TABLE_FORMAT}
        return assets.get_template("page.html").render(study=study, scripts=self.scripts)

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


def check_destination(path: str | Path) -> Path:
    path = Path(path).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: give a file name in a folder that exists.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if _SIGNATURE.encode() not in file.read(500):
                raise InputError(f"{path} exists and is not a tutor page. Choose another name.")
    return path
