"""The study file: what it takes to run a page online. docs/online-studies.md lists its keys."""

import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from thumbrule.errors import InputError
from thumbrule.planning.io.checks import validated
from thumbrule.planning.io.schema import Name, Names, NotNegative, Number, Section
from thumbrule.planning.io.yaml_text import read_yaml
from thumbrule.tutor.design import Design, condition_name, paragraphs

DATAPIPE = "https://pipe.jspsych.org"
LOOPBACK = ("localhost", "127.0.0.1")
DESIGN_KEYS = ("conditions", "training_rounds", "test_rounds", "closing")
MAX_TEXT = 50_000


def _link(link: str) -> str:
    parts = urlsplit(link)
    secure = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
    if not (secure and re.fullmatch(r"[A-Za-z0-9.-]+(:\d+)?", parts.netloc)) or " " in link:
        raise ValueError("Paste the whole link, which starts with https://.")
    return link


def _experiment(experiment: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]{12}", experiment):
        raise ValueError("An experiment id is 12 letters and digits. Copy it from the dashboard.")
    return experiment


def _written(text: str) -> str:
    if not text.strip():
        raise ValueError("Write the text that people agree to.")
    return text


Link = Annotated[str, Field(max_length=2000), AfterValidator(_link)]


class Completion(Section):
    finished: Link
    failed_quiz: Link | None = None
    no_consent: Link | None = None


class Bonus(Section):
    per_point: NotNegative
    above: Number = 0  # the total test score at which the bonus begins
    at_most: NotNegative | None = None
    currency: Name = "£"

    def earned(self, points: float) -> Decimal:
        bonus = max(0.0, self.per_point * (points - self.above))
        if self.at_most is not None:
            bonus = min(bonus, self.at_most)
        return Decimal(f"{bonus:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP)


class StudyFile(Section):
    consent: Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_written)]
    conditions: Names | None = None
    training_rounds: int | None = None
    test_rounds: int | None = None
    closing: str | None = Field(None, max_length=MAX_TEXT)
    datapipe: Annotated[str, AfterValidator(_experiment)] | None = None
    datapipe_url: Link = DATAPIPE
    completion: Completion | None = None
    bonus: Bonus | None = None

    @model_validator(mode="after")
    def _a_possible_design(self) -> Self:
        if self.conditions:
            names = (name for entry in self.conditions for name in entry.split(","))
            self.conditions = list(map(condition_name, names))
        self.design(Design())
        return self

    @property
    def design_keys(self) -> dict[str, Any]:
        return {key: value for key in DESIGN_KEYS if (value := getattr(self, key)) is not None}

    def design(self, default: Design) -> Design:
        """`default`, with whatever this file sets."""
        return replace(default, **self.design_keys)

    @property
    def origin(self) -> str | None:
        """The one place to which the page may send anything."""
        parts = urlsplit(self.datapipe_url)
        return f"{parts.scheme}://{parts.netloc}" if self.datapipe else None

    def for_the_script(self) -> dict[str, Any]:
        return {
            "consent": paragraphs(self.consent),
            "experiment": self.datapipe,
            "api": f"{self.datapipe_url.rstrip('/')}/api" if self.datapipe else None,
            "completion": self.completion.model_dump() if self.completion else {},
            "bonus": self.bonus.model_dump() if self.bonus else None,
        }


def read_study_file(path: str | Path) -> StudyFile:
    """Read and check a study file.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    StudyFile
        Give its `design(default)` to a page's maker, and the file itself to `Page.online`.

    Examples
    --------
    >>> _ = Path("study.yaml").write_text("{consent: May we?, conditions: [no_help, Robust]}")
    >>> read_study_file("study.yaml").design(Design()).conditions
    ['no_help', 'robust']
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: there is no such study file.")
    try:
        return validated(StudyFile, read_yaml(path))
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
