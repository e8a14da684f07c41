"""What the recommender may know of a person."""

from typing import Annotated, Any

from pydantic import BaseModel, Field


class Profile(BaseModel, frozen=True, extra="forbid"):
    """Tracks are named by id, so a profile can be stored as JSON."""

    seeds: tuple[str, ...] = Field((), description="Tracks that the person chose, or listens to.")
    known: tuple[str, ...] = Field((), description="Other tracks that the person knows.")
    feedback: dict[str, Annotated[float, Field(ge=-1, le=1)]] = Field(
        {}, description="Liking for tracks, from -1 to 1."
    )
    exclude: tuple[str, ...] = Field((), description="Tracks that must not be recommended.")
    values: dict[str, Any] = Field({}, description="Answers and scores by name: traits, mood, country and so on.")
