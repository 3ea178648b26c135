"""Groups of settings, as pydantic models."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from thumbrule.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    """Settings that can't be changed once made. Unknown keys are refused.

    Examples
    --------
    >>> class Mine(Settings):
    ...     episodes: int
    >>> Mine(episodes="200").episodes
    200
    """

    model_config = ConfigDict(extra="forbid", frozen=True)


def parse_settings(model: type[Model], block: Any, where: str) -> Model:
    try:
        return model.model_validate(block)
    except ValidationError as error:
        faults = (f"{where}.{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(f"params.yaml: {'; '.join(faults)}") from None
