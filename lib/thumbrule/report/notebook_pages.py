"""Executed notebooks as pages that a browser opens without Jupyter."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbconvert import HTMLExporter

from thumbrule.files import write_whole


def export_notebooks(records: Mapping[str, dict[str, Any]], folder: Path) -> None:
    """Write into `folder` the executed notebook behind each record, and a page of it."""
    folder.mkdir(exist_ok=True)
    # No script comes from the network, and progress bars are left out.
    exporter = HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="classic", require_js_url="", mathjax_url="", jquery_url="", mermaid_js_url=""
    )
    for name, record in records.items():
        executed = record["folder"].parent / "notebooks" / f"{name}.ipynb"
        path = folder / executed.name
        if path != executed:
            write_whole(path, executed.read_bytes())
        notebook = nbformat.read(executed, as_version=4)  # type: ignore[no-untyped-call]
        for cell in notebook.cells:
            if "outputs" in cell:
                cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
        write_whole(path.with_suffix(".html"), page)
