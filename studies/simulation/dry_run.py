"""Sample profiles through every condition, without participants or a database."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from recommender.engine import search
from recommender.engine.index import Index
from recommender.engine.pipeline import NoList
from recommender.engine.profile import Profile
from recommender.evaluation.listing import make_list
from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.protocol.steps import PickTracks


@dataclass(frozen=True)
class Sample:
    levels: dict[str, str]
    profile: Profile = field(default_factory=Profile)
    track_ids: list[str] = field(default_factory=list)
    metrics: dict[str, float | None] = field(default_factory=dict)
    error: str = ""


def dry_run(protocol: Protocol, index: Index | None, profiles: int) -> list[Sample]:
    """The same profiles in each condition. They pick seeds as bots do, from the tracks offered for browsing."""
    steps = [step for _, step, _ in protocol.all_steps()]
    conditions = design.combinations(protocol)
    if index is None or not any(step.shows_list for step in steps):
        return [Sample(levels) for levels in conditions]
    count = next((step.count for step in steps if isinstance(step, PickTracks)), 0)
    samples = []
    for seed in range(profiles):
        profile = Profile(seeds=tuple(index.ids(search.browse(index, seed)[:count])))
        for levels in conditions:
            try:
                made = make_list(index, profile, protocol.settings_for(levels), seed, protocol.measure_on)
            except NoList as error:
                samples.append(Sample(levels, profile, error=str(error)))
            else:
                samples.append(Sample(levels, profile, [t["track_id"] for t in made["tracks"]], made["metrics"]))
    return samples


def summarize(samples: list[Sample]) -> list[dict[str, Any]]:
    """For each condition: how many lists failed, and each metric's mean and standard deviation."""
    by_condition: dict[str, list[Sample]] = {}
    for sample in samples:
        by_condition.setdefault(design.label(sample.levels), []).append(sample)
    summaries = []
    for condition, group in by_condition.items():
        known: dict[str, list[float]] = {}
        for sample in group:
            for name, value in sample.metrics.items():
                if value is not None:
                    known.setdefault(name, []).append(value)
        errors = [sample.error for sample in group if sample.error]
        metrics = {name: {"mean": float(np.mean(v)), "sd": float(np.std(v))} for name, v in known.items()}
        summaries.append({"condition": condition, "profiles": len(group), "errors": errors, "metrics": metrics})
    return summaries
