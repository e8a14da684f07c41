"""Random, balanced assignment to conditions. Callers hold the study's lock."""

from collections import Counter
from datetime import datetime, timedelta
from random import Random

from django.db.models import Count, Q, QuerySet

from studies.flow.visit import Visit
from studies.models import Participant
from studies.protocol import design
from studies.protocol.schema import Protocol


def holding_places(study_id: int, cohort: str, protocol: Protocol, now: datetime) -> QuerySet[Participant]:
    """Those who finished or were active recently. The places of the others have lapsed."""
    recent = Q(status=Participant.Status.ACTIVE, last_seen__gte=now - timedelta(minutes=protocol.lapse_minutes))
    return Participant.objects.filter(Q(status=Participant.Status.FINISHED) | recent, study=study_id, cohort=cohort)


def assign(visit: Visit) -> None:
    """One of the emptiest cells at random, and in it one of the least used orders at random."""
    participant, rng = visit.participant, Random(visit.seed("assignment"))
    holders = holding_places(visit.study.pk, participant.cohort, visit.protocol, visit.now)
    in_cell: Counter[str] = Counter()
    in_order: Counter[int] = Counter()
    in_both: Counter[tuple[str, int]] = Counter()
    for cell, order, count in holders.exclude(cell="").values_list("cell", "order_number").annotate(Count("pk")):
        in_cell[cell] += count
        in_order[order] += count
        in_both[cell, order] = count

    cells = design.combinations(visit.protocol, "between")
    participant.levels = min(cells, key=lambda levels: (in_cell[design.label(levels)], rng.random()))
    participant.cell = design.label(participant.levels)
    orders = design.orders(visit.protocol)
    participant.order_number = min(
        range(len(orders)),
        key=lambda order: (in_both[participant.cell, order], in_order[order], rng.random()),
    )
    participant.trials = orders[participant.order_number]
