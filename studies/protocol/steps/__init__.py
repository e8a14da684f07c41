"""The registry of step types, by their settings. What a step shows is in `studies.steps`."""

from typing import Annotated, Literal

from pydantic import Field, SerializeAsAny

from common.documents import Schema, by_type
from studies.protocol.steps.base import Step
from studies.protocol.steps.compare import Compare
from studies.protocol.steps.ends import Consent, Finish
from studies.protocol.steps.hearing import HeadphoneCheck, SoundCheck
from studies.protocol.steps.music import ContinuePlaylist, PickTracks, Playlist, RateTracks, UploadHistory
from studies.protocol.steps.questionnaire import Questionnaire
from studies.protocol.steps.text import Instructions
from studies.protocol.steps.wait import Wait

STEP_TYPES: dict[str, type[Step]] = {
    "consent": Consent,
    "text": Instructions,
    "sound_check": SoundCheck,
    "headphone_check": HeadphoneCheck,
    "questionnaire": Questionnaire,
    "pick_tracks": PickTracks,
    "rate_tracks": RateTracks,
    "upload_history": UploadHistory,
    "playlist": Playlist,
    "wait": Wait,
    "compare": Compare,
    "continue_playlist": ContinuePlaylist,
    "finish": Finish,
}
AnyStep = Annotated[Step, by_type(STEP_TYPES, "step"), SerializeAsAny()]


class Trial(Schema):
    """Steps that run once for each combination of the within factors' levels, or once if there are none."""

    type: Literal["trial"] = "trial"
    steps: tuple[AnyStep, ...] = Field(min_length=1, max_length=50, description="The pages of one trial.")
    repeat: int = Field(1, ge=1, le=24, description="How often a person goes through all their trials.")
    between: tuple[AnyStep, ...] = Field(
        (), max_length=5, description="Shown between one trial and the next: a text, or a wait for the next visit."
    )


StepOrTrial = Annotated[Step | Trial, by_type({**STEP_TYPES, "trial": Trial}, "step"), SerializeAsAny()]
