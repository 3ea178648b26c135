"""Executed notebooks as pages that a browser opens without Jupyter."""

from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

from thumbrule.files import write_whole


def export_notebooks(folder: Path, names: list[str]) -> None:
    # No script comes from the network, and progress bars are left out.
    exporter = HTMLExporter(
        template_name="classic", require_js_url="", mathjax_url="", jquery_url="", mermaid_js_url=""
    )
    for path in filter(Path.exists, (folder / f"{name}.ipynb" for name in names)):
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if "outputs" in cell:
                cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
        write_whole(path.with_suffix(".html"), page)
