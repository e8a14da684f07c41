"""Sample profiles through every condition, without participants or a database."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any

from common.progress import Progress
from recommender.engine import search
from recommender.engine.index import Index
from recommender.engine.pipeline import NoList
from recommender.engine.profile import Profile
from recommender.engine.settings import needed_values
from recommender.evaluation.listing import make_list
from studies.protocol import design
from studies.protocol.schema import Levels, Protocol
from studies.protocol.steps.compare import differences


@dataclass(frozen=True)
class Sample:
    """One profile's list in one condition. Lists side by side have only the differences between their metrics."""

    levels: Levels
    profile: Profile = field(default_factory=Profile)
    track_ids: list[str] = field(default_factory=list)
    metrics: dict[str, float | None] = field(default_factory=dict)
    error: str = ""


def shows_lists(protocol: Protocol) -> bool:
    return any(step.shows_list for _, step, _ in protocol.all_steps())


def dry_run(
    protocol: Protocol, index: Index | None, conditions: Callable[[int], list[Any]], profiles: int, progress: Progress
) -> list[list[Sample]]:
    """For each profile, a sample in each of the conditions for its number."""
    found = []
    for seed in range(profiles):
        found.append(list(_samples(protocol, index, conditions(seed), seed)))
        progress("Sample profiles", seed + 1, profiles)
    return found


def _samples(protocol: Protocol, index: Index | None, conditions: Iterable[Levels], seed: int) -> Iterator[Sample]:
    if index is None or not shows_lists(protocol):
        yield from map(Sample, conditions)
        return
    seeds = index.ids(search.browse(index, seed)[: seed_count(protocol)])  # as bots pick them
    profile = Profile(seeds=tuple(seeds), values=_values(protocol, seed))
    made: dict[str, dict[str, Any]] = {}

    def list_for(levels: Levels) -> dict[str, Any]:
        settings = protocol.settings_for(levels)
        if (key := settings.model_dump_json()) not in made:
            made[key] = make_list(index, profile, settings, seed, protocol.measure_on)
        return made[key]

    for levels in conditions:
        try:
            first, *others = map(list_for, design.list_levels(protocol, levels))
        except NoList as error:
            yield Sample(levels, profile, error=str(error))
            continue
        if others:
            yield Sample(levels, profile, metrics=differences([each["metrics"] for each in (first, *others)]))
        else:
            yield Sample(levels, profile, [track["track_id"] for track in first["tracks"]], first["metrics"])


def seed_count(protocol: Protocol) -> int:
    return max(step.seeds_given for _, step, _ in protocol.all_steps())


def _values(protocol: Protocol, seed: int) -> dict[str, Any]:
    """Random answers to the questions that the recommender reads."""
    wanted = {name for levels in protocol.list_conditions for name in needed_values(protocol.settings_for(levels))}
    rng, values = Random(f"values {seed}"), dict[str, Any]()
    for name, instrument in protocol.instruments.items() if wanted else ():
        answers = {key: item.read(item.simulate(rng, rng.gauss())) for key, item in instrument.items.items()}
        values |= instrument.cells(name, answers)
    return {name: value for name, value in values.items() if name in wanted}
