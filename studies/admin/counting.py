"""The dashboard's numbers. None of them reads an answer, so watching is not peeking."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import median, quantiles
from typing import Any, NamedTuple

from django.db.models import Case, CharField, Count, F, Q, QuerySet, Value, When
from django.utils import timezone

from studies.models import Cohort, Event, Participant, StepRecord, Study
from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.versions import Plan, open_version

Status = Participant.Status
DROPPED = "dropped"
STANDINGS = {
    Status.FINISHED.value: "Finished",
    Status.ACTIVE.value: "Under way",
    DROPPED: "Dropped out",
    Status.SCREENED_OUT.value: "Screened out",
    Status.WITHDRAWN.value: "Withdrew",
}
LATEST = 200  # times are those of this many finishers


class Group(NamedTuple):
    version: int
    cell: str
    position: int
    standing: str
    size: int


def with_standing(study: Study, cohort: str, version_ids: Iterable[int]) -> QuerySet[Any]:
    """`standing` is the status as the bundle gives it, in which those who have left are 'dropped'."""
    now, still_in = timezone.now(), Q(pk__in=())
    if not (study.state == Study.State.CLOSED and cohort == Cohort.REAL):
        for pk in version_ids:
            still_in |= Q(version=pk) & Participant.under_way(now, open_version(pk).protocol.lapse_minutes)
    standing = Case(
        When(still_in | ~Q(status=Status.ACTIVE), F("status")), default=Value(DROPPED), output_field=CharField()
    )
    return study.participants.filter(cohort=cohort).annotate(standing=standing)


def groups(people: QuerySet[Any]) -> list[Group]:
    rows = people.values_list("version", "cell", "position", "standing").annotate(Count("pk")).order_by()
    return list(map(Group._make, rows))


def tally(some: Iterable[Group]) -> Counter[str]:
    counts = Counter(dict.fromkeys(STANDINGS, 0))
    for group in some:
        counts[group.standing] += group.size
    return counts


def by_condition(everyone: list[Group], protocol: Protocol) -> list[dict[str, Any]]:
    """Dropout is the share who left or withdrew, among those assigned who are no longer under way."""
    cells: dict[str, list[Group]] = {design.label(levels): [] for levels in design.combinations(protocol, "between")}
    for group in everyone:
        if group.cell:
            cells.setdefault(group.cell, []).append(group)
    rows = []
    for cell, own in cells.items():
        counts = tally(own)
        lost, settled = counts[DROPPED] + counts[Status.WITHDRAWN], counts.total() - counts[Status.ACTIVE]
        rows.append({"cell": cell, "assigned": counts.total(), "lost": lost, **counts})
        rows[-1]["dropout"] = 100 * lost / settled if settled else None
    return rows


def funnel(everyone: list[Group], plan: Plan, people: QuerySet[Any]) -> list[dict[str, Any]]:
    """A withdrawal erases how far someone got, so it counts nowhere."""
    own = [group for group in everyone if group.version == plan.version_id and group.standing != Status.WITHDRAWN]
    latest = people.filter(version=plan.version_id, status=Status.FINISHED).order_by("-pk").values("pk")[:LATEST]
    seconds = defaultdict(list)
    for position, started, sent in StepRecord.objects.filter(participant__in=latest).values_list(
        "position", "started", "sent"
    ):
        seconds[position].append((sent - started).total_seconds())
    return [
        {
            "place": place,
            "reached": sum(group.size for group in own if group.position >= place.position),
            "seconds": median(seconds[place.position]) if place.position and seconds[place.position] else None,
            **tally(group for group in own if group.position == place.position),
        }
        for place in plan.timeline
    ]


def durations(people: QuerySet[Any]) -> list[float]:
    """The quartiles of the seconds from consent to the end."""
    done = people.filter(status=Status.FINISHED).order_by("-pk").values_list("consented_at", "finished_at")[:LATEST]
    seconds = [(end - start).total_seconds() for start, end in done]
    return quantiles(seconds, method="inclusive") if len(seconds) > 1 else seconds * 3


def flag_counts(people: QuerySet[Any]) -> Counter[str | None]:
    """How many finishers have each flag. Under None are those not looked at yet."""
    counts: Counter[str | None] = Counter()
    for flags, count in people.filter(status=Status.FINISHED).values_list("flags").annotate(Count("pk")).order_by():
        counts.update(dict.fromkeys([None] if flags is None else flags, count))
    return counts


def playback_errors(study: Study, cohort: str, most: int = 10) -> tuple[int, list[dict[str, Any]]]:
    """How many people had one, and the tracks that failed for the most people."""
    errors = Event.objects.filter(type="error", participant__in=study.participants.filter(cohort=cohort))
    people = Count("participant", distinct=True)
    worst = errors.values_list("participant__version", "row").annotate(people=people).order_by("-people", "row")
    tracks = [
        {"entry": None if row is None else open_version(version).index.entry(row), "people": count}
        for version, row, count in worst[:most]
    ]
    return errors.aggregate(people=people)["people"], tracks
