"""params.yaml: the seed, and for each profile one block of settings per stage."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML, YAMLError

from thumbrule.errors import InputError, suggestion

PROFILES = ("smoke", "default", "paper")


class Settings(BaseModel):
    """The base of a stage's block of params.yaml. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)


S = TypeVar("S", bound=Settings)


def check_profile(profile: str) -> None:
    if profile not in PROFILES:
        raise InputError(f"There is no profile '{profile}'. {suggestion(profile, PROFILES)}")


def _keys(block: Any, prefix: str = "", depth: int = 2) -> Iterator[str]:
    if isinstance(block, dict) and depth:
        for key, value in block.items():
            yield f"{prefix}{key}"
            yield from _keys(value, f"{prefix}{key}.", depth - 1)


def _check_same_keys(params: dict[str, Any]) -> None:
    """All profiles have the same keys, which exposes a misspelling before any stage has run."""
    keys = {profile: set(_keys(params[profile])) for profile in PROFILES}
    common = {
        key for key in set().union(*keys.values()) if sum(key in k for k in keys.values()) > 1
    }
    for profile in PROFILES:
        for key in sorted(keys[profile] - common):
            cure = suggestion(key, sorted(common - keys[profile] or common))
            raise InputError(f"params.yaml: {profile}.{key} is in no other profile. {cure}")
        for key in sorted(common - keys[profile]):
            raise InputError(f"params.yaml: {profile}.{key} is missing.")


def read_params(root: Path) -> dict[str, Any]:
    try:
        params: dict[str, Any] = YAML(typ="safe").load(root / "params.yaml")
    except YAMLError as error:
        raise InputError(f"params.yaml is not valid YAML: {error}") from None
    expected = ("seed", *PROFILES)
    for key in sorted(set(params) - set(expected)):
        raise InputError(f"params.yaml: unknown key '{key}'. {suggestion(key, expected)}")
    for key in sorted(set(expected) - set(params)):
        raise InputError(f"params.yaml: '{key}' is missing.")
    if type(params["seed"]) is not int or not 0 <= params["seed"] < 2**31:
        raise InputError("params.yaml: seed must be a whole number from 0 to 2147483647.")
    _check_same_keys(params)
    return params


def parse_settings(model: type[S], block: Any, where: str) -> S:
    try:
        return model.model_validate(block)
    except ValidationError as error:
        faults = (f"{where}.{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(f"params.yaml: {'; '.join(faults)}") from None
