"""When thumbrule's code imports a package that only an extra brings, the error names that extra."""

import sys
from traceback import walk_stack

# By the name that is imported. tests/workflow/test_packaging.py checks this against pyproject.toml.
EXTRAS = {
    "figures": ("matplotlib", "seaborn"),
    "networks": ("gymnasium", "torch"),
    "studies": ("gpboost", "pingouin", "statsmodels"),
    "workflow": ("dvc", "nbconvert", "nbformat", "papermill", "traitlets"),
    "dask": ("distributed",),
}


class MissingExtraError(ModuleNotFoundError):
    """The message holds the install line, and needs no traceback."""


def _is_our_import() -> bool:
    """Other packages probe for what is optional to them, and must get Python's own answer."""
    specs = (frame.f_globals.get("__spec__") for frame, _ in walk_stack(sys._getframe()))
    modules = (spec.name if spec else "" for spec in specs)
    importer = next(name for name in modules if name != __name__ and "importlib" not in name)
    return importer.startswith("thumbrule.")


class MissingExtras:
    """The last finder on `sys.meta_path`, so it hears only of packages that aren't installed."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        for extra, packages in EXTRAS.items():
            if name in packages and _is_our_import():
                raise MissingExtraError(
                    f"This needs {name}, which comes with the extra '{extra}'. "
                    f'In a clone of thumbrule, run: pip install ".[{extra}]"',
                    name=name,
                )
