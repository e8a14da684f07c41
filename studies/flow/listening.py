"""How long each track was played. Pages and the export both count it here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from studies.protocol.steps.music import Listening

GRACE_SECONDS = 1
DEFAULT_HEARD_SECONDS = 5


class Span(NamedTuple):
    """Audio that played without a break, up to the moment `client_time`."""

    page_load: str
    row: int | None
    played: float
    client_time: float


def spans(events: Iterable[Any]) -> list[Span]:
    return [Span(each.page_load, each.row, each.played, each.client_time) for each in events]


def seconds_played(spans: Iterable[tuple[str, int | None, float, float]]) -> dict[int, float]:
    """Seconds for each track. Two tabs at once count once."""
    seconds: dict[int, float] = defaultdict(float)
    covered_until, covered_by = -float("inf"), ""
    for page_load, row, played, until in sorted(spans, key=lambda span: span[3] - span[2]):
        if not played or row is None:
            continue
        # One page plays one thing at a time, so an overlap with itself is only jitter between its clocks.
        seconds[row] += played if page_load == covered_by else min(max(until - covered_until, 0), played)
        if until > covered_until:
            covered_until, covered_by = until, page_load
    return dict(seconds)


def seconds_listened(played: Mapping[int, float], elapsed: float) -> dict[int, float]:
    """Those seconds, cut so that their sum fits the time that the server saw pass."""
    total = sum(played.values())
    share = max(elapsed, 0) / total if total > max(elapsed, 0) + GRACE_SECONDS else 1
    return {row: round(value * share, 3) for row, value in played.items()}


def seconds_needed(listen: Listening | None, clip_seconds: float) -> float:
    """How long a track must play to count as heard. Playing a short clip through is always enough."""
    return round(min(listen.seconds if listen else DEFAULT_HEARD_SECONDS, max(clip_seconds - 1, 0)), 3)
