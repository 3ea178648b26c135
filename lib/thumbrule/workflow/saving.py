"""Saving a stage's notebook as source alone: it is tracked, and its outputs may be private."""

import json
from pathlib import Path
from typing import Any

from thumbrule.workflow.layout import is_stage

TRACES = ("collapsed", "execution", "scrolled", "trusted")
# JupyterLab writes these into a cell once it has been selected.
DEFAULTS = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []}


def clear_outputs(notebook: dict[str, Any]) -> None:
    for cell in notebook["cells"]:
        cell["metadata"] = {
            key: value
            for key, value in cell["metadata"].items()
            if key not in TRACES and value != DEFAULTS.get(key)
        }
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)


def pre_save(model: dict[str, Any], path: str, contents_manager: Any, **_: Any) -> None:
    """Jupyter's hook. With it, running a notebook and saving it leaves the file as it was."""
    file = Path(contents_manager.root_dir, path.lstrip("/"))
    if model["type"] == "notebook" and "content" in model and is_stage(file):
        clear_outputs(model["content"])
        if file.exists():
            model["content"]["metadata"] = json.loads(file.read_bytes())["metadata"]
