"""What must hold of a protocol's factors, trial and controls."""

import math
from collections.abc import Iterator, Sequence

from common.documents import Location, Problem
from common.errors import InputError
from questionnaires.items.choice import READ_AS_MISSING
from recommender.engine.settings import Settings, bounds, changed
from studies.protocol import design
from studies.protocol.factors import Controls
from studies.protocol.schema import Protocol
from studies.protocol.steps import Trial
from studies.protocol.steps.compare import is_comparative

MAX_CONDITIONS = 256
MAX_TRIALS = 24
MAX_CHOICES = 100
PARTS = ("recommender", "display", "controls")


def size(protocol: Protocol) -> Iterator[Problem]:
    counts = (max(len(factor.values), len(factor.levels), 2) for factor in protocol.factors.values())
    if math.prod(counts) > MAX_CONDITIONS:
        yield Problem(("factors",), f"The factors give more than the limit of {MAX_CONDITIONS} conditions.")
    elif design.trial_count(protocol) > MAX_TRIALS:
        yield Problem(("factors",), f"The within factors and repeats give more than the limit of {MAX_TRIALS} trials.")
    elif design.choice_count(protocol) > MAX_CHOICES:
        yield Problem(("factors",), f"'each' gives more than the limit of {MAX_CHOICES} ways to choose the levels.")


def factors(protocol: Protocol) -> Iterator[Problem]:
    setter: dict[tuple[str, str], str] = {}
    compared = [name for name, factor in protocol.factors.items() if factor.side_by_side]
    for name in compared[1:]:
        yield Problem(("factors", name), f"Only one factor can be shown side by side, and '{compared[0]}' is.")
    if compared and not any(step.compares for _, step, _ in protocol.all_steps()):
        yield Problem(("factors", compared[0]), "'side_by_side' needs a step of type 'compare'. Add one.")
    for name, factor in protocol.factors.items():
        if factor.design == "within" and not protocol.trial:
            yield Problem(("factors", name), "A within factor needs a step of type 'trial' to repeat. Add one.")
        sets: list[tuple[Location, str, str]] = []
        if factor.sets and factor.range:
            yield from _movable(protocol.recommender, factor.sets, factor.range, ("factors", name, "sets"))
            sets.append((("factors", name, "sets"), "recommender", factor.sets.split(".")[0]))
        for level_name, level in factor.levels.items():
            where = ("factors", name, "levels", level_name)
            if level_name in READ_AS_MISSING:
                yield Problem(where, f"pandas would read the level '{level_name}' as missing. Rename it.")
            yield from _dials(protocol, level.controls, where)
            sets += [
                ((*where, part, key), part, key) for part in PARTS for key in getattr(level, part).model_fields_set
            ]
        for place, part, key in sorted(sets):
            other = setter.setdefault((part, key), name)
            # Two continuous factors can move different weights of one setting.
            apart = factor.sets and protocol.factors[other].sets not in (None, factor.sets)
            if other != name and not apart:
                yield Problem(place, f"The factor '{other}' sets this too. Keep it in one.")
    yield from _dials(protocol, protocol.controls, ())


def trial(protocol: Protocol) -> Iterator[Problem]:
    numbers = [number for number, step in enumerate(protocol.steps) if isinstance(step, Trial)]
    if len(numbers) > 1:
        yield Problem(("steps", numbers[1]), "A study has one 'trial'. To repeat it, add a within factor or 'repeat'.")
    for where, step, _ in protocol.all_steps():
        if "between" not in where:
            continue
        if design.trial_count(protocol) == 1:
            yield Problem(where, "There is only one trial, so this would never be shown. Add 'repeat: 2'.")
        if step.asks or step.asks_per_track or step.columns():
            yield Problem(where, "This would record the same columns after each trial. Put it in the trial's steps.")


def comparisons(protocol: Protocol) -> Iterator[Problem]:
    """Only the page that placed the lists can turn an answer about sides into one about levels."""
    for where, step, _ in protocol.all_steps():
        for name in () if step.compares else step.asks:
            if any(map(is_comparative, protocol.instruments[name].items.values())):
                yield Problem(where, f"'{name}' asks about lists A and B. Move it to the 'ask' of a 'compare' step.")


def _dials(protocol: Protocol, controls: Controls, where: Location) -> Iterator[Problem]:
    for path, dial in controls.settings.items():
        yield from _movable(protocol.recommender, path, dial.range, (*where, "controls", "settings", path))


def _movable(settings: Settings, path: str, ends: Sequence[float], where: Location) -> Iterator[Problem]:
    if bounds(path) is None:
        yield Problem(where, f"'{path}' is no numeric setting of the recommender, such as diversify or boost.novelty.")
        return
    try:
        for value in ends:
            changed(settings, {path: value})
    except InputError as error:
        yield Problem(where, str(error))
