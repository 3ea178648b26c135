"""The saved-strategy file: safetensors arrays under a versioned JSON header. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from thumbrule.errors import InputError
from thumbrule.files import write_whole

FORMAT = 1


class Stored(NamedTuple):
    task: str  # "planning" or "risky"
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]


def write_strategy(path: Path, stored: Stored) -> None:
    header = json.dumps({"format": FORMAT, "task": stored.task, "settings": stored.settings})
    arrays = {name: np.array(array, order="C") for name, array in stored.arrays.items()}
    write_whole(path, save(arrays, metadata={"thumbrule": header}))


def read_strategy(path: Path) -> Stored:
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads(file.metadata()["thumbrule"])
            if header["format"] > FORMAT:
                raise InputError(f"{path} was saved by a newer release. Upgrade thumbrule.")
            return Stored(header["task"], header["settings"], file.get_tensors())
    except OSError:
        raise InputError(f"{path}: there is no such file, or it can't be read.") from None
    except (SafetensorError, KeyError, TypeError, json.JSONDecodeError):
        raise InputError(f"{path} is not a saved strategy, or it is damaged.") from None
