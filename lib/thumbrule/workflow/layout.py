"""Where things are in a working copy."""

from pathlib import Path

from thumbrule.errors import InputError
from thumbrule.sources import PACKAGE

SOURCES_STAGE = "sources"
DOWNLOAD_STAGE = "participant_data"
FROZEN_STAGE = "paper_networks"  # it takes hours, so its default results are kept in git
FROZEN = Path("data", "frozen")
PUBLISHED = Path("data", "published")
CACHE = Path("data", "cache")
SCRATCH = Path("data", "scratch")


def find_root() -> Path:
    """The nearest folder with a params.yaml: JupyterLab starts kernels in notebooks/."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "params.yaml").is_file():
            return folder
    raise InputError(f"No params.yaml in or above {here}. `thumbrule init DIR` makes a workflow.")


def library(root: Path) -> Path:
    """The package that notebooks import: the working copy's, if it has one."""
    own_copy = root / "lib" / "thumbrule"
    return own_copy if own_copy.is_dir() else PACKAGE


def results_folder(profile: str) -> Path:
    """A profile's results, relative to the root. Only DVC's runs write here."""
    return Path("data", "results" if profile == "default" else profile)


def home_of(name: str, profile: str) -> Path:
    """The folder that holds a stage's results and its executed notebook, relative to the root."""
    return FROZEN if (name, profile) == (FROZEN_STAGE, "default") else results_folder(profile)


def upstream_folder(profile: str) -> Path:
    """Where unedited stages run outside DVC. What a person tries out lies apart from them."""
    return SCRATCH / "upstream" / profile


def is_stage(path: Path) -> bool:
    return path.match("notebooks/[0-9][0-9]_*.ipynb") and path.stem[3:].isidentifier()


def notebooks(root: Path) -> dict[str, Path]:
    """Each stage's notebook, in reading order: `07_some_name.ipynb` is the stage `some_name`."""
    stages: dict[str, Path] = {}
    for path in sorted(filter(is_stage, root.glob("notebooks/*"))):
        name = path.stem[3:]
        if name in stages or name in (SOURCES_STAGE, "notebooks", "failed"):
            raise InputError(f"notebooks/{path.name}: the name '{name}' is taken. Rename it.")
        stages[name] = path
    return stages
