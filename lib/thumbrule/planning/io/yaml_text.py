"""Reading YAML as people write it."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from thumbrule.errors import InputError, TooLargeError

MAX_BYTES = 1_000_000


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise TooLargeError(f"The file is larger than the limit of {MAX_BYTES:,} bytes.")
    # The base loader leaves every scalar as text, so a node may be called no, 1 or 1.10.
    yaml = YAML(typ="base", pure=True)
    yaml.max_depth = 20
    try:
        return yaml.load(path.read_bytes())
    except MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}"
        if isinstance(error, DuplicateKeyError):
            key = error.problem.split('"')[1]
            raise InputError(f"{line}: The key '{key}' is repeated. Remove one.") from None
        cure = (
            "Indent with spaces, use no tabs or no-break spaces, close every bracket, and quote "
            "names that hold : or #."
        )
        raise InputError(
            f"{line}: This is not valid YAML ({error.problem or 'too deep'}). {cure}"
        ) from None
    except (YAMLError, TypeError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"This is not YAML text ({reason}). Save it as UTF-8.") from None
