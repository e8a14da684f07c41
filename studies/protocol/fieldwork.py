"""The part of a protocol that is about running it with people, whatever the experiment."""

from typing import Annotated

from pydantic import Field, StringConstraints

from common.documents import Schema
from common.texts import Text


class Fieldwork(Schema):
    slug: Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,49}$")] = Field(
        description="The study's name in commands and the admin. Participants never see it."
    )
    title: Text = Field(description="Participants see this, so it must not hint at the hypothesis.")
    contact: Text | None = Field(None, description="Who runs the study and how to reach them. Markdown.")
    participants: int = Field(ge=1, description="Finished participants wanted.")
    lapse_minutes: int = Field(30, ge=1, description="Minutes without activity after which a place is given away.")
