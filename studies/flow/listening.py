"""How long each track was played. Pages and the export both count it here."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from studies.protocol.steps.music import Listening

GRACE_SECONDS = 1
DEFAULT_HEARD_SECONDS = 5


class Span(NamedTuple):
    """Audio that played without a break, up to the moment `client_time`."""

    page_load: str
    row: int
    played: float
    client_time: float


def spans(events: Iterable[Any]) -> list[Span]:
    return [Span(e.page_load, e.row, e.played, e.client_time) for e in events if e.played and e.row is not None]


def seconds_listened(spans: Iterable[Span], elapsed: float) -> dict[int, float]:
    """Seconds for each track. Two tabs at once count once, and the sum fits the time that the server saw pass."""
    seconds: dict[int, float] = defaultdict(float)
    covered_until, covered_by = -float("inf"), ""
    for span in sorted(spans, key=lambda span: span.client_time - span.played):
        # One page plays one thing at a time, so an overlap with itself is only jitter between its clocks.
        fresh = span.played if span.page_load == covered_by else span.client_time - covered_until
        seconds[span.row] += min(max(fresh, 0), span.played)
        if span.client_time > covered_until:
            covered_until, covered_by = span.client_time, span.page_load
    total = sum(seconds.values())
    share = max(elapsed, 0) / total if total > max(elapsed, 0) + GRACE_SECONDS else 1
    return {row: round(value * share, 3) for row, value in seconds.items()}


def seconds_needed(listen: Listening | None, clip_seconds: float) -> float:
    """How long a track must play to count as heard. Playing a short clip through is always enough."""
    return round(min(listen.seconds if listen else DEFAULT_HEARD_SECONDS, max(clip_seconds - 1, 0)), 3)
