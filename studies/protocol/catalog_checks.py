"""What must hold between a protocol and its catalog, and what each list needs from the steps before it."""

from collections.abc import Iterator, Mapping, Sequence

from common.codebook import Column
from common.documents import Location, Problem
from common.errors import InputError, suggest
from recommender.engine import genres
from recommender.engine import settings as recommender_settings
from recommender.engine.index import Index
from recommender.engine.settings import Settings, needed_values, needs_seeds
from studies.protocol import design
from studies.protocol.checks import under
from studies.protocol.schema import Levels, Protocol
from studies.protocol.steps import Step

FROM_THE_CLOCK = ("local_hour", "local_weekday")


def problems(protocol: Protocol, index: Index) -> Iterator[Problem]:
    try:
        mix = index.mix(protocol.measure_on)
    except InputError as error:
        yield Problem(("measure_on",), str(error))
        return
    earlier: list[Step] = []
    answers: dict[str, Column] = {}
    shown = 0
    for where, step, in_trial in protocol.all_steps():
        yield from under(where, step.catalog_problems(protocol, index))
        for levels in protocol.list_conditions if step.shows_list else ():
            if not _may_show(protocol, step, levels):
                continue
            settings, seeds = protocol.settings_for(levels), _seeds(protocol, earlier, levels)
            if seeds < (needed := needs_seeds(settings)):
                what = "seed tracks" if needed == 1 else f"{needed} seed tracks"
                yield Problem(where, f"'{settings.algorithm}' needs {what}. Put a 'pick_tracks' step before this.")
            for problem in (
                *recommender_settings.problems(settings, index, mix),
                *_answer_problems(settings, index, {**dict.fromkeys((*FROM_THE_CLOCK, *levels)), **answers}),
            ):
                yield Problem(_origin(protocol, levels, problem.location), problem.message)
            if settings.length + seeds > index.showable_count:
                message = f"The catalog's {index.showable_count} tracks are too few for the seeds and this list."
                yield Problem(_origin(protocol, levels, ("length",)), message)
            if protocol.display_for(levels).popularity and index.popularity is None:
                message = "The catalog has no popularity to show. Import listens or a popularity column."
                yield Problem(_origin(protocol, levels, ("popularity",), "display"), message)
        earlier.append(step)
        answers |= protocol.answer_columns(step)
        shown += step.most_tracks(protocol) * (design.trial_count(protocol) if in_trial else 1)
    met = shown + max(_seeds(protocol, earlier, levels) for levels in protocol.list_conditions)
    if not protocol.repeat_tracks and met > index.showable_count:
        message = f"A person can meet {met} tracks, and the catalog has only {index.showable_count}."
        yield Problem(("repeat_tracks",), message)


def _may_show(protocol: Protocol, step: Step, levels: Levels) -> bool:
    """False only if the condition alone rules the step out."""
    plain = {name for name, factor in protocol.factors.items() if factor.levels and not factor.side_by_side}
    return not step.when or any(name not in plain for name, _ in step.when.tests()) or step.when.holds(levels)


def _seeds(protocol: Protocol, steps: Sequence[Step], levels: Levels) -> int:
    return max((step.seeds_given for step in steps if _may_show(protocol, step, levels)), default=0)


def _answer_problems(settings: Settings, index: Index, known: Mapping[str, Column | None]) -> Iterator[Problem]:
    """A rule whose answer never comes would do nothing, and leave two conditions the same."""
    for name in sorted(needed_values(settings) - {*known}):
        key = "adapt" if any(rule.value == name for rule in settings.adapt) else "algorithm"
        yield Problem((key,), f"The recommender uses '{name}', which no earlier step asks. {suggest(name, known)}")
    for rule in settings.adapt:
        column = known.get(rule.value)
        if column and rule.sets == "genres" and rule.map is None and index.genres is not None:
            for code in column.values:
                if not genres.numbers(index, [code]):
                    message = f"'{rule.value}' offers '{code}', which is no genre of the catalog."
                    yield Problem(("adapt",), f"{message} {suggest(code, index.genre_names)}")


def _origin(protocol: Protocol, levels: Levels, setting: Location, part: str = "recommender") -> Location:
    """Where in the file a condition's setting comes from."""
    for name, level in levels.items():
        factor = protocol.factors[name]
        if factor.sets and (part, factor.sets.split(".")[0]) == ("recommender", setting[0]):
            return ("factors", name, "range")
        if not factor.sets and setting[0] in getattr(factor.levels[level], part).model_fields_set:
            return ("factors", name, "levels", level, part, *setting)
    return (part, *setting)
