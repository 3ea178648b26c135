"""The authors' files, or the reason why an analysis must do without them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from thumbrule.errors import InputError
from thumbrule.studies.download import verified_files

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Unavailable:
    """Stands in for data that could not be had."""

    why: str

    def __repr__(self) -> str:
        return self.why


def available(data: object) -> bool:
    return not isinstance(data, Unavailable)


def load(manifest: Path, names: Sequence[str], read: Callable[..., T]) -> T | Unavailable:
    """`read(*files)` on downloaded files, or the reason why that cannot be done."""
    paths = verified_files(manifest, names)
    if paths is None:
        others = " and the files beside it" if len(names) > 1 else ""
        return Unavailable(f"Needs {Path(names[0]).name}{others}: public, but not fetched.")
    try:
        return read(*paths)
    except InputError as error:
        return Unavailable(f"The data were fetched, but could not be read: {error}")
