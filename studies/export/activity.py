"""Events are most of what is stored. All tables but their own need only what they come to at each step."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from studies.flow import listening

FIELDS = (
    *("participant_id", "page_load", "number", "position", "type", "row"),
    *("media_time", "played", "detail", "client_time", "server_time"),
)
Events = list[tuple[Any, ...]]
"""Tuples of `FIELDS`, in the order of their arrival. The server's time is text, which sorts as times do."""


class Activity(NamedTuple):
    types: Counter[str] = Counter()
    played: dict[int, float] = {}
    """Seconds for each track, by the browser's word."""
    seconds_hidden: float = 0
    last_received: str = ""


def field(*names: str) -> Any:
    return itemgetter(*map(FIELDS.index, names))


def by_step(events: Events) -> dict[int, Activity]:
    position = field("position")
    return {at: _activity(list(own)) for at, own in groupby(sorted(events, key=position), position)}


def _activity(events: Events) -> Activity:
    types = Counter(map(field("type"), events))
    played = listening.seconds_played(map(field(*listening.Span._fields), events))
    changes = map(field("page_load", "number", "type", "client_time"), events) if "tab_visible" in types else ()
    return Activity(types, played, _seconds_hidden(changes), max(map(field("server_time"), events)))


def _seconds_hidden(events: Iterable[tuple[str, int, str, float]]) -> float:
    """Only an absence with a return counts, since leaving a page hides it too."""
    changes = sorted(event for event in events if event[2] in ("tab_hidden", "tab_visible"))
    return sum(
        back - left
        for (load, _, first, left), (same_load, _, second, back) in pairwise(changes)
        if (load, first, second) == (same_load, "tab_hidden", "tab_visible")
    )
