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


class HeadphoneCheck(Step):
    """Six rounds of Huggins pitch (Milne et al. 2021): a tone that only the two ears together can hear in noise."""

    type: Literal["headphone_check"] = "headphone_check"
    attempts: int = Field(1, ge=1, le=3, description="How often the six rounds can be taken. All six must be right.")
    screen_out: bool = Field(False, description="Whether failing ends the study. Otherwise it is only recorded.")

    @property
    def screens(self) -> bool:
        return self.screen_out

    def columns(self) -> list[Column]:
        return [
            Column("headphone_score", "Right answers of six, in the last attempt.", "integer", "record", "SC"),
            Column("headphone_passed", "1 if all six were right.", "integer", "record", "SC"),
            Column("headphone_attempts", "Tries at the headphone check.", "integer", "record", "SC"),
        ]
