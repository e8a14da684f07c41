"""Storing what browsers report, each event once however often it is sent."""

from datetime import timedelta
from typing import Annotated, Literal

from django.db import transaction
from pydantic import BaseModel, Field, StringConstraints, TypeAdapter

from common import sql
from studies.flow.visit import Visit
from studies.models import Event, Participant

MAX_BATCH = 1000

EventType = Literal[
    "play", "pause", "seek", "skip", "end", "progress", "stall", "error", "give_up",
    "rating", "page_shown", "tab_hidden", "tab_visible", "paste",
]  # fmt: skip


class Report(BaseModel, allow_inf_nan=False):
    """An event as a browser sends it."""

    page_load: Annotated[str, StringConstraints(pattern=r"^[a-z0-9]{1,16}$")]
    number: int = Field(ge=1, le=1_000_000)
    position: int = Field(ge=0)
    type: EventType
    row: int | None = Field(None, ge=0)
    media_time: float | None = Field(None, ge=0, le=100_000)
    played: float = Field(0, ge=0, le=100_000)
    detail: Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00]*$")] = ""
    client_time: float = Field(ge=-1e10, le=1e11)


BATCH = TypeAdapter(Annotated[list[Report], Field(max_length=MAX_BATCH)])


def store(visit: Visit, reports: list[Report]) -> bool:
    """False if the participant has withdrawn.

    Events may come late, but one about a step not yet reached, or a track that does not exist, is dropped.
    """
    participant = visit.participant
    if not reports:
        return participant.status != Participant.Status.WITHDRAWN
    tracks = visit.plan.index.size if visit.plan.index_name else 0
    rows = (
        (participant.pk, visit.now, *vars(report).values())
        for report in reports
        if report.position <= participant.position and (report.row is None or report.row < tracks)
    )
    with transaction.atomic():
        if not participant.may_store():
            return False
        sql.insert(Event, ("participant_id", "server_time", *Report.model_fields), rows, sql.SKIP_REPEATS)
        if visit.now - participant.last_seen > timedelta(minutes=1):
            sql.update(Participant, {"id": participant.pk, "status": Participant.Status.ACTIVE}, last_seen=visit.now)
    return True
