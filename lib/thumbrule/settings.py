"""The base of a group of settings."""

from pydantic import BaseModel, ConfigDict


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
