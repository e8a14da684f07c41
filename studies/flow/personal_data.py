"""The copy of their data that a participant can download.

It words things as their pages did. Names of conditions, items and settings would unblind them and those
they talk to, so it has none.
"""

from typing import Any

from studies.flow import outcomes
from studies.flow.visit import Visit
from studies.models import Answer

_EVENT_FIELDS = ("type", "media_time", "played", "detail", "client_time", "server_time")


def collect(visit: Visit) -> dict[str, Any]:
    participant, plan = visit.participant, visit.plan
    items = {name: item for each in plan.protocol.instruments.values() for name, item in each.items.items()}

    def track(row: int) -> str:
        entry = plan.index.entry(row)
        return f"{entry.artist} – {entry.title}"

    def tracks(ids: Any) -> list[str]:
        return [track(row) for row in plan.index.rows(list(ids))] if ids else []

    def answer(stored: Answer) -> dict[str, Any]:
        item = items.get(stored.item)
        labels = {code: text for c in (item.columns(stored.item) if item else ()) for code, text in c.values.items()}
        return {
            "page": stored.position + 1,
            "question": item.text if item else None,
            "track": tracks([stored.track_id])[0] if stored.track_id else None,
            "status": stored.status,
            "answer": stored.value,
            "label": labels.get(str(stored.value)),
            "time": stored.time,
        }

    return {
        "study": plan.protocol.title,
        "participant": participant.code,
        "status": participant.status,
        "language": participant.language,
        "consent": {"text": plan.timeline[0].step.text, "version": plan.number, "time": participant.consented_at},
        "visits": list(participant.visits.values("number", "started", "ended", "outcome")),
        "pages": [
            {"page": step.position + 1, "shown": step.started, "sent": step.sent}
            for step in participant.steps.order_by("position")
        ],
        "answers": [answer(each) for each in participant.answers.order_by("pk")],
        "your_tracks": {kind: tracks(participant.profile.get(kind)) for kind in ("seeds", "known", "feedback")},
        "local_time": {name: participant.profile.get("values", {}).get(name) for name in outcomes.LOCAL_TIME},
        "lists": [
            {"page": each.position + 1, "tracks": tracks(each.track_ids)} for each in participant.lists.order_by("pk")
        ],
        "events": [
            {
                "page": event.position + 1,
                "track": None if event.row is None else track(event.row),
                **{name: getattr(event, name) for name in _EVENT_FIELDS},
            }
            for event in participant.events.order_by("pk")
        ],
    }
