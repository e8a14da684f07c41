"""The part of a protocol that is about running it with people, whatever the experiment."""

from typing import Annotated

from pydantic import Field, StringConstraints

from common.documents import Schema
from common.texts import Language, Name, Text
from questionnaires.rules import Rule
from studies.protocol.recruitment import Recruitment


class Quality(Schema):
    """Where the flags begin. A flag only marks; `exclude` says what follows from it."""

    seconds_per_item: float = Field(1, gt=0, description="A page of questions answered faster than this is speeding.")
    same_answers: int = Field(8, ge=3, description="This many equal scale answers in a row are straight-lining.")
    listening_seconds: float = Field(10, gt=0, description="A trial with less audio played is low listening.")
    hidden_seconds: float = Field(30, gt=0, description="A page that was out of sight for longer is flagged.")


class Fieldwork(Schema):
    slug: Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,49}$")] = Field(
        description="The study's name in commands and the admin. Participants never see it."
    )
    title: Text = Field(description="Participants see this, so it must not hint at the hypothesis.")
    contact: Text | None = Field(None, description="Who runs the study and how to reach them. Markdown.")
    debriefing: Text | None = Field(
        None, description="What the study was about. Shown at the end to all who got a condition. Markdown."
    )
    languages: tuple[Language, ...] | None = Field(
        None,
        min_length=1,
        max_length=30,
        description="Those on offer, the fallback first. By default those of the title, or English.",
    )
    participants: int = Field(ge=1, description="Finished participants wanted.")
    lapse_minutes: int = Field(30, ge=1, description="Minutes without activity after which a place is given away.")
    recruitment: Recruitment = Field(default_factory=Recruitment, description="How people come, and are paid.")
    quality: Quality = Field(default_factory=Quality, description="The thresholds of the flags.")
    exclude: dict[Name, Rule] = Field(
        {}, max_length=30, description="Rules by name. Those who fit one are marked for the analysis, never deleted."
    )

    @property
    def offered_languages(self) -> tuple[str, ...]:
        return self.languages or tuple(self.title.translations or ("en",))
