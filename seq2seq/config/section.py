"""What all blocks of settings have in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Refuses a key that it does not have, and a value of another type than the key's."""

    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True
    )
