"""Which of the package's files a piece of code depends on.

DVC's stages and Numba's cache both go stale by this one rule.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

_FROM = re.compile(r"^\s*from thumbrule([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^\s*import thumbrule([\w.]*)", re.MULTILINE)


def imported_modules(code: str, package: Path = PACKAGE) -> set[Path]:
    """The modules that `code` imports by absolute name, inside functions too."""
    # A bare `import thumbrule` reaches the API through the package's lazy attributes.
    names = {name or ".api" for name in _IMPORT.findall(code)}
    for parent, members in _FROM.findall(code):
        names |= {parent} | {f"{parent}.{member}" for member in re.findall(r"\w+", members)}
        if not parent and re.search(r"\b(load|load_strategy|discover|score|explain)\b", members):
            names.add(".api")
    paths = (package / f"{name[1:].replace('.', '/')}.py" for name in names)
    return {path for path in paths if path.is_file()}


@cache
def _direct_dependencies(module: Path, package: Path) -> set[Path]:
    """A module's imports, and the templates and data beside it that it mentions by name."""
    code = module.read_text(encoding="utf-8")
    resources = {
        path
        for path in module.parent.iterdir()
        if path.suffix != ".py"
        and path.name != "__pycache__"
        and not (path / "__init__.py").exists()
        and re.search(rf"""["']{re.escape(path.name)}["'/]""", code)
    }
    return imported_modules(code, package) | resources


def closure(modules: set[Path], package: Path = PACKAGE) -> list[Path]:
    """`modules` and all that they depend on, directly or not."""
    found: set[Path] = set()
    pending = set(modules)
    while pending:
        path = pending.pop()
        found.add(path)
        if path.suffix == ".py":
            pending |= _direct_dependencies(path, package) - found
    return sorted(found)


@cache
def digest(module: Path) -> str:
    """A hash that changes when `module`, or any module under it, is edited."""
    code = b"".join(path.read_bytes() for path in closure({module}) if path.suffix == ".py")
    return hashlib.sha256(code).hexdigest()[:16]
