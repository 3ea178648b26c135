"""Which of the package's files a piece of code depends on.

DVC's stages and Numba's cache both go stale by this one rule.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

_FROM = re.compile(r"^\s*from thumbrule([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_RELATIVE = re.compile(r"^(\s*from )(\.+)([\w.]*)(?= import )", re.MULTILINE)
_IMPORT = re.compile(r"^\s*import thumbrule([\w.]*)", re.MULTILINE)


def imported_modules(code: str, package: Path = PACKAGE) -> set[Path]:
    """The modules that `code` imports by absolute name, inside functions too."""
    # A bare `import thumbrule` reaches the API through the package's lazy attributes.
    names = {name or ".api" for name in _IMPORT.findall(code)}
    for parent, members in _FROM.findall(code):
        for member in re.findall(r"\w+", re.sub(r"#.*|\bas \w+", "", members)):
            is_module = (package / member).is_dir() or (package / f"{member}.py").exists()
            names |= {parent, f"{parent}.{member}"} if parent or is_module else {".api"}
    stems = [name[1:].replace(".", "/") for name in names if name]
    paths = (package / f"{stem}{ending}" for stem in stems for ending in (".py", "/__init__.py"))
    return {path for path in paths if path.is_file()}


def _with_absolute_imports(module: Path, package: Path) -> str:
    def absolute(found: re.Match[str]) -> str:
        start, dots, name = found.groups()
        folders = module.parents[len(dots) - 1].relative_to(package).parts
        return start + ".".join(filter(None, ["thumbrule", *folders, name]))

    return _RELATIVE.sub(absolute, module.read_text(encoding="utf-8"))


@cache
def _direct_dependencies(module: Path, package: Path) -> set[Path]:
    """A module's imports, and the templates and data beside it that it mentions by name."""
    code = _with_absolute_imports(module, package)
    resources = {
        path
        for path in module.parent.iterdir()
        if path.suffix != ".py"
        and path.name != "__pycache__"
        and not (path / "__init__.py").exists()
        and re.search(rf"""["']{re.escape(path.name)}["'/]""", code)
    }
    # Importing a module runs the __init__.py of each subpackage around it.
    around = (
        package / folder / "__init__.py" for folder in module.relative_to(package).parents[:-1]
    )
    return imported_modules(code, package) | resources | set(filter(Path.exists, around))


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
