"""The trials that a study's model is scaled on, from a seeded dry run."""

import re
from random import Random
from typing import Any

from common.progress import Progress, silent
from recommender.engine.index import Index
from studies.export.track_ratings import FROM_RATINGS, rated_tracks
from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.simulation.dry_run import Sample, dry_run
from studies.simulation.respondent import Facts, Population, Respondent

LISTS = 300


def population_for(protocol: Protocol, index: Index | None, effect: float) -> Population:
    return Population(protocol, effect, sample_trials(protocol, index, LISTS))


def sample_trials(protocol: Protocol, index: Index | None, lists: int, progress: Progress = silent) -> list[Facts]:
    """About that many: one profile in each of `design.combinations`, then the next profile."""
    conditions = design.combinations(protocol)

    def drawn(seed: int) -> list[dict[str, Any]]:
        rng = Random(f"draw {seed}")
        return [design.draw(protocol, levels, rng) for levels in conditions]

    profiles = dry_run(protocol, index, drawn, lists // len(conditions) + 1, progress)
    samples = [sample for own in profiles for sample in own]
    facts: list[Facts] = [{**sample.levels, **sample.metrics} for sample in samples]
    if index is None or set(FROM_RATINGS).isdisjoint(re.findall(r"\w+", protocol.model or "")):
        return facts
    raters = Population(protocol, 0, facts)
    return [
        {**known, **_rating_metrics(Respondent(raters, number), index, sample)}
        for number, (known, sample) in enumerate(zip(facts, samples, strict=True))
    ]


def _rating_metrics(respondent: Respondent, index: Index, sample: Sample) -> dict[str, Any]:
    protocol, latents = respondent.population.protocol, respondent.latents(1, {})
    names = [name for _, step, _ in protocol.all_steps() for name in step.asks_per_track]
    items = {key: item for name in names for key, item in protocol.instruments[name].items.items()}
    given = {
        track_id: {key: item.read(respondent.answer(key, item, latents, track_id)) for key, item in items.items()}
        for track_id in sample.track_ids
    }
    return rated_tracks(protocol, index, sample.profile.model_dump(), sample.track_ids, given).cells if given else {}
