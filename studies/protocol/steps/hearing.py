"""Checks of what the participant can hear."""

from typing import Literal

from pydantic import Field

from common.codebook import Column
from studies.protocol.steps.base import Step


class SoundCheck(Step):
    """Plays a few tones to set the volume by, and asks how many there were."""

    type: Literal["sound_check"] = "sound_check"
    attempts: int = Field(3, ge=1, le=10, description="Wrong answers after which the person is screened out.")

    @property
    def screens(self) -> bool:
        return True

    def columns(self) -> list[Column]:
        return [Column("sound_check_attempts", "Tries at the sound check.", "integer", "behavior", "SC")]
