"""Where things are in a working copy."""

from pathlib import Path

from thumbrule.errors import InputError


def find_root() -> Path:
    """The nearest folder with a params.yaml: JupyterLab starts kernels in notebooks/."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "params.yaml").is_file():
            return folder
    raise InputError(f"No params.yaml in or above {here}. `thumbrule init DIR` makes a workflow.")


def results_folder(profile: str) -> Path:
    """A profile's results, relative to the root."""
    return Path("data", "results" if profile == "default" else profile)


def notebooks(root: Path) -> dict[str, Path]:
    """Each stage's notebook, in reading order: `07_some_name.ipynb` is the stage `some_name`."""
    paths = sorted(root.glob("notebooks/[0-9][0-9]_*.ipynb"))
    return {path.stem[3:]: path for path in paths if path.stem[3:].isidentifier()}
