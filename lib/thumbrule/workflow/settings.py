"""params.yaml: the seed, a block of parameters per stage, and other profiles' overrides."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from thumbrule.errors import InputError, suggestion

PROFILES = ("smoke", "default", "paper")
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def check_profile(profile: str) -> None:
    if profile not in PROFILES:
        raise InputError(f"There is no profile '{profile}'. {suggestion(profile, PROFILES)}")


def check_keys(block: Any, known: Any, where: str = "") -> None:
    for key in block:
        if key not in known:
            cure = suggestion(str(key), map(str, known)) if known else "None is known there."
            raise InputError(f"params.yaml: unknown key '{where}{key}'. {cure}")


def _mapping(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict | None):
        raise InputError(f"params.yaml: {where} must hold lines of the form `key: value`.")
    return value or {}


def read_params(root: Path) -> dict[str, Any]:
    try:
        params = _mapping(YAML(typ="safe").load(root / "params.yaml"), "the file")
    except YAMLError as error:
        raise InputError(f"params.yaml is not valid YAML: {error}") from None
    check_keys(params, ("seed", *PROFILES))
    if type(params.get("seed")) is not int or not 0 <= params["seed"] < 2**31:
        raise InputError("params.yaml: seed must be a whole number from 0 to 2147483647.")
    for profile in PROFILES:
        blocks = _mapping(params.get(profile), profile).items()
        params[profile] = {name: _mapping(block, f"{profile}.{name}") for name, block in blocks}
    for profile in PROFILES:
        check_keys(params[profile], params["default"], f"{profile}.")
        for name, block in params[profile].items():
            check_keys(block, params["default"][name], f"{profile}.{name}.")
    return params


def stage_block(params: Mapping[str, Any], profile: str, name: str) -> dict[str, Any]:
    """A stage's default block, under the profile's overrides."""
    return {**params["default"].get(name, {}), **params[profile].get(name, {})}


def full_key(params: Mapping[str, Any], profile: str, name: str, key: str) -> str:
    """The line of params.yaml that gives a stage's parameter its value in a profile."""
    overridden = key in params[profile].get(name, {})
    return f"{profile if overridden else 'default'}.{name}.{key}"


def _is_like(value: Any, example: Any) -> bool:
    if example is None:
        return True
    if isinstance(example, list | tuple):
        return isinstance(value, list) and (
            not example or all(any(_is_like(item, like) for like in example) for item in value)
        )
    return type(value) is type(example) or (type(value), type(example)) == (int, float)


def check_type(value: Any, example: Any, where: str) -> None:
    """A value must be of the kind that the parameters cell shows."""
    if not _is_like(value, example):
        kind = KINDS.get(type(example), f"like {example!r}")
        raise InputError(
            f"params.yaml: {where} is {value!r}, but must be {kind}, as in the parameters cell."
        )
