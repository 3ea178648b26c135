"""What a notebook's source says, without running it."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError


def _parsed(code: str) -> ast.Module:
    """A cell's syntax tree, without its magics. A cell that isn't Python is left to the kernel."""
    for attempt in (code, re.sub(r"^(\s*)[%!].*", r"\1pass", code, flags=re.MULTILINE)):
        with suppress(SyntaxError):
            return ast.parse(attempt)
    return ast.parse("")


def _text(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


class Notebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            # Outputs, execution counts, ids and all other metadata are no part of the source.
            self.cells = [
                {
                    "cell_type": cell["cell_type"],
                    "parameters": "parameters" in cell["metadata"].get("tags", ()),
                    "source": "".join(cell["source"]),
                }
                for cell in json.loads(path.read_bytes())["cells"]
                if cell["source"]  # running the last cell adds an empty one
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"notebooks/{path.name} is not a valid notebook: {error}") from None
        self._code = [cell["source"] for cell in self.cells if cell["cell_type"] == "code"]
        self.code = "\n".join(self._code)

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for code in self._code for node in ast.walk(_parsed(code))]

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The parameters cell's names and values. A value that isn't a literal counts as None."""
        values: dict[str, Any] = {}
        cells = [cell["source"] for cell in self.cells if cell["parameters"]]
        for statement in _parsed("\n".join(cells)).body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    values[name] = None
                    with suppress(ValueError):
                        values[name] = ast.literal_eval(value or "None")
        return values

    def uses(self, attribute: str) -> bool:
        """Whether it has `stage.<attribute>`."""
        return any(
            isinstance(node, ast.Attribute)
            and node.attr == attribute
            and ast.unparse(node.value) == "stage"
            for node in self._nodes
        )

    def calls(self, function: str, *names: str) -> Iterator[tuple[str, ...]]:
        """The arguments `names` of each call to `function` that spells them all out."""
        for node in self._nodes:
            if isinstance(node, ast.Call) and ast.unparse(node.func) == function:
                given = dict(zip(names, node.args)) | {k.arg: k.value for k in node.keywords}
                texts = [text for name in names if name in given and (text := _text(given[name]))]
                if len(texts) == len(names):
                    yield tuple(texts)

    def paths(self) -> set[str]:
        """The strings that may name a file."""
        texts = filter(None, map(_text, self._nodes))
        return {text for text in texts if re.fullmatch(r"(?=.*\w)(?=.*[/\\]).{1,250}", text)}

    def shared_outputs(self) -> list[str]:
        """The files that it spells as `stage.results / "name.csv"`."""
        names = (
            _text(node.right)
            for node in self._nodes
            if isinstance(node, ast.BinOp) and ast.unparse(node.left) == "stage.results"
        )
        return sorted({name for name in names if name and Path(name).suffix})
