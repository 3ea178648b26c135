"""The base of a group of settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Settings that can't be changed once made. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)
