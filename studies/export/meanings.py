"""What each column means in a version, so that versions which disagree are never pooled unawares."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from common.codebook import Column
from studies.export.describe import tables_of
from studies.protocol import columns
from studies.versions import Plan

CONDITIONS = "the conditions"
_ANALYZED = ("factor", "metric", "item", "score", "behavior", "choice")
_MANIPULATION = {"factors", "recommender", "display", "controls", "learn", "repeat_tracks"}
Meanings = dict[tuple[str, str], Any]
"""By column and facet. A facet that only one version has, such as a new translation, is no disagreement."""


def meanings(plan: Plan) -> Meanings:
    protocol = plan.protocol
    steps = [step for _, step, _ in protocol.all_steps()]
    conditions = (
        protocol.model_dump(mode="json", include=_MANIPULATION),
        plan.index_name,
        [step.model_dump(mode="json") for step in steps if columns.depends_on_condition(protocol, step)],
        [(step.type, getattr(step, "listen", None)) for step in steps if step.shows_list],
    )
    found: Meanings = {(CONDITIONS, ""): conditions}
    for table, own in tables_of(plan).items():
        for column in own:
            facets = {table: _as_asked(column), **(getattr(column.label, "translations", None) or {})}
            if column.role == "factor":
                facets["conditions"] = conditions
            elif column.role == "metric":
                facets["space"] = (plan.index_name, protocol.measure_on)
            elif column.role == "score":
                facets["items"] = [_as_asked(item) for item in own if item.construct == column.name]
            found |= {(column.name, facet): meaning for facet, meaning in facets.items()}
    return found


def _as_asked(column: Column) -> tuple[Any, ...]:
    wording = column.note if column.role == "score" else str(column.label)
    return column.name, wording, column.type, column.values, column.keying, column.construct, column.baseline


def disagreements(plans: list[Plan]) -> list[dict[str, Any]]:
    """For each pair of versions that disagree: on which columns, and whether the analysis uses one of them."""
    meant = {plan.number: meanings(plan) for plan in plans}
    tables = [own for plan in plans for own in tables_of(plan).values()]
    analyzed = {CONDITIONS, *(column.name for own in tables for column in own if column.role in _ANALYZED)}
    found = []
    for (first, one), (second, other) in combinations(meant.items(), 2):
        if names := list(dict.fromkeys(key[0] for key in one if key in other and one[key] != other[key])):
            found.append({"versions": [first, second], "columns": names, "poolable": analyzed.isdisjoint(names)})
    return found


def poolable(people: Mapping[int, int], disagreeing: list[dict[str, Any]]) -> list[int]:
    """The versions that agree with each other and have the most participants. Of equals, the latest."""
    apart = {frozenset(pair["versions"]) for pair in disagreeing if not pair["poolable"]}
    groups = []
    for start in people:
        group = [start]
        for version in sorted(people, key=people.__getitem__, reverse=True):
            if version != start and all(frozenset((version, member)) not in apart for member in group):
                group.append(version)
        groups.append(sorted(group))
    return max(groups, key=lambda group: (sum(people[version] for version in group), group[-1]))
