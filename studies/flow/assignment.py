"""Random, balanced assignment to conditions. Callers hold the study's lock."""

from collections import Counter
from datetime import datetime
from random import Random

from django.db.models import Count, Q, QuerySet

from studies.flow.visit import Visit
from studies.models import Participant
from studies.protocol import design
from studies.protocol.schema import Levels, Protocol


def holding_places(study_id: int, cohort: str, protocol: Protocol, now: datetime) -> QuerySet[Participant]:
    """Those who finished or are under way. The places of the others have lapsed."""
    holding = Q(status=Participant.Status.FINISHED) | Participant.under_way(now, protocol.lapse_minutes)
    return Participant.objects.filter(holding, study=study_id, cohort=cohort)


def assign(visit: Visit) -> None:
    """One of the cells furthest behind its share at random, and in it one of the least used orders at random."""
    participant, protocol, rng = visit.participant, visit.protocol, Random(visit.seed("assignment"))
    participant.stratum = _stratum(visit)
    holders = holding_places(visit.study.pk, participant.cohort, protocol, visit.now).exclude(cell="")
    in_cell: Counter[str] = Counter()
    in_stratum: Counter[str] = Counter()
    in_order: Counter[int] = Counter()
    in_both: Counter[tuple[str, int]] = Counter()
    for stratum, cell, order, count in holders.values_list("stratum", "cell", "order_number").annotate(Count("pk")):
        in_cell[cell] += count
        in_stratum[cell] += count if stratum == participant.stratum else 0
        in_order[order] += count
        in_both[cell, order] += count

    def fullness(levels: Levels) -> tuple[float, ...]:
        cell, share = design.label(levels), design.share(protocol, levels)
        # With the half, as in Sainte-Laguë's method, a small share is not served first just for being empty.
        return (in_stratum[cell] + 0.5) / share, (in_cell[cell] + 0.5) / share, rng.random()

    levels = min(design.combinations(protocol, "between"), key=fullness)
    participant.cell, participant.levels = design.label(levels), design.draw(protocol, levels, rng)

    orders, ways = design.orders(protocol), len(design.arrangements(protocol))
    # Rows of the square and arrangements of sides each stay level, also before all their pairings are used.
    in_row: Counter[int] = Counter()
    in_way: Counter[int] = Counter()
    for (cell, order), count in in_both.items():
        if cell == participant.cell:
            in_row[order // ways] += count
            in_way[order % ways] += count

    def use(order: int) -> tuple[float, ...]:
        own = in_both[participant.cell, order]
        return own, in_row[order // ways] + in_way[order % ways], in_order[order], rng.random()

    participant.order_number = min(range(len(orders)), key=use)
    participant.trials = [design.draw(protocol, each, rng) for each in orders[participant.order_number]]


def _stratum(visit: Visit) -> str:
    """The number of the first rule that fits, counted from 1, or 'rest'. Empty in a study without strata."""
    if not visit.protocol.stratify_by:
        return ""
    values = visit.values(0)
    return next((str(n) for n, rule in enumerate(visit.protocol.stratify_by, start=1) if rule.holds(values)), "rest")
