"""The settings of each step type, and the registry of them. What a step shows is in `studies.steps`."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, SerializeAsAny

from common.codebook import Column
from common.documents import Schema, by_type
from common.texts import Name, Text
from questionnaires.rules import Rule


class Step(Schema):
    type: str
    title: Text | None = Field(None, description="The page's heading, in place of the usual one.")
    text: Text | None = Field(None, description="Shown below the heading. Markdown.")
    when: Rule | None = Field(None, description="Show the step only if earlier answers or the condition fit this.")

    shows_list: ClassVar[bool] = False
    """Whether it shows recommendations, which only a trial can do."""
    needs_catalog: ClassVar[bool] = False
    gives_seeds: ClassVar[bool] = False

    @property
    def screens(self) -> bool:
        """Whether it can turn people away. Conditions are assigned after the last such step."""
        return False

    @property
    def asks(self) -> tuple[str, ...]:
        """The instruments that it asks once."""
        return ()

    @property
    def asks_per_track(self) -> tuple[str, ...]:
        return ()

    def columns(self) -> list[Column]:
        """What it records besides answers."""
        return []


class Consent(Step):
    """Says what the study is and asks for agreement. Nothing is stored before that."""

    type: Literal["consent"] = "consent"
    text: Text = Field(description="What people agree to. Markdown.")

    @property
    def screens(self) -> bool:
        return True


class SoundCheck(Step):
    """Plays a few tones to set the volume by, and asks how many there were."""

    type: Literal["sound_check"] = "sound_check"
    attempts: int = Field(3, ge=1, le=10, description="Wrong answers after which the person is screened out.")

    @property
    def screens(self) -> bool:
        return True

    def columns(self) -> list[Column]:
        return [Column("sound_check_attempts", "Tries at the sound check.", "integer", "behavior", "SC")]


class Questionnaire(Step):
    """One page of items."""

    type: Literal["questionnaire"] = "questionnaire"
    ask: tuple[Name, ...] = Field(min_length=1, description="Instruments, built in or the study's own.")
    require: Rule | None = Field(None, description="Those whose answers do not fit this are screened out.")

    @property
    def screens(self) -> bool:
        return self.require is not None

    @property
    def asks(self) -> tuple[str, ...]:
        return self.ask


class PickTracks(Step):
    """The participant searches or browses the catalog for seed tracks."""

    type: Literal["pick_tracks"] = "pick_tracks"
    count: int = Field(3, ge=1, le=50, description="How many tracks to pick.")

    needs_catalog = gives_seeds = True

    def columns(self) -> list[Column]:
        return [Column("seed_tracks", "The ids of the tracks picked, as a JSON list.", "string", "behavior", "PC")]


class Listening(Schema):
    tracks: int = Field(ge=1, le=200, description="How many tracks must be heard.")
    seconds: float = Field(gt=0, le=1200, description="How long a track must play to count as heard.")


class Playlist(Step):
    """Plays a recommended list."""

    type: Literal["playlist"] = "playlist"
    listen: Listening | None = Field(None, description="The listening needed to go on. By default none.")
    ask_per_track: tuple[Name, ...] = Field((), description="Instruments to ask about each track that was heard.")

    shows_list = needs_catalog = True

    @property
    def asks_per_track(self) -> tuple[str, ...]:
        return self.ask_per_track


class Finish(Step):
    """The last page."""

    type: Literal["finish"] = "finish"


STEP_TYPES: dict[str, type[Step]] = {
    "consent": Consent,
    "sound_check": SoundCheck,
    "questionnaire": Questionnaire,
    "pick_tracks": PickTracks,
    "playlist": Playlist,
    "finish": Finish,
}


class Trial(Schema):
    """Steps that run once for each combination of the within factors' levels, or once if there are none."""

    type: Literal["trial"] = "trial"
    steps: tuple[Annotated[Step, by_type(STEP_TYPES, "step"), SerializeAsAny()], ...] = Field(
        min_length=1, max_length=50
    )


StepOrTrial = Annotated[Step | Trial, by_type({**STEP_TYPES, "trial": Trial}, "step"), SerializeAsAny()]
