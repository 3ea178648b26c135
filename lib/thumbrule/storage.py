"""The saved-strategy file: safetensors arrays under a versioned JSON header. Nothing is pickled."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from thumbrule.errors import InputError
from thumbrule.files import check_replaceable, write_whole

FORMAT = 1
CHECKPOINT = "checkpoint"


class Stored(NamedTuple):
    task: str  # "planning", "risky" or CHECKPOINT
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]


def check_destination(path: str | Path, checkpoint: bool = False) -> Path:
    """The path, if a strategy can be saved there. It may replace a strategy, and nothing else."""

    def is_same_kind(existing: Path) -> bool:
        try:
            return (read_strategy(existing).task == CHECKPOINT) == checkpoint
        except InputError:
            return False

    return check_replaceable(path, CHECKPOINT if checkpoint else "saved strategy", is_same_kind)


def _checksum(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.name} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def write_strategy(path: Path, stored: Stored) -> None:
    path = check_destination(path, stored.task == CHECKPOINT)
    header = {"format": FORMAT, "task": stored.task, "settings": stored.settings}
    arrays = {name: np.array(array, order="C") for name, array in stored.arrays.items()}
    header["sha256"] = _checksum(header, arrays)
    write_whole(path, save(arrays, metadata={"thumbrule": json.dumps(header)}))


@contextmanager
def restoring(path: str | Path) -> Iterator[None]:
    """Turn any failure to make sense of a file's contents into one refusal."""
    try:
        yield
    except InputError:
        raise
    except (SafetensorError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a saved strategy, or it is damaged.") from error


def read_strategy(path: Path) -> Stored:
    try:
        with restoring(path), safe_open(path.expanduser(), framework="numpy") as file:
            header = json.loads(file.metadata()["thumbrule"])
            if header["format"] > FORMAT:
                raise InputError(f"{path} was saved by a newer release. Upgrade thumbrule.")
            stored = Stored(header["task"], header["settings"], file.get_tensors())
            is_of_first_release = header.keys() == {"format", "task", "settings"}
            if not is_of_first_release and header.pop("sha256") != _checksum(header, stored.arrays):
                raise InputError(f"{path} is damaged: it has changed since it was saved.")
            return stored
    except OSError:
        raise InputError(f"{path}: there is no such file, or it can't be read.") from None
