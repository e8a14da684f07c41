"""The settings under `recommender:` in a study file: reading, changing and checking them."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import create_model

from common.documents import Problem, Schema, validate
from common.errors import InputError, suggest
from recommender.engine import genres, refusals
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.options import PipelineOptions
from recommender.engine.profile import Profile
from recommender.engine.rules import MAINSTREAMINESS, Rule, outcomes

if TYPE_CHECKING:
    Settings = PipelineOptions
else:
    _own_options = dict.fromkeys(each.Options for each in ALGORITHMS.values() if each.Options is not Schema)
    Settings = create_model("Settings", __base__=(PipelineOptions, *_own_options), __module__=__name__)

# What a participant's own answer may set. Anything else could send data elsewhere, or run without a check.
_FREE_TEXT = {"region", "genres", "title", "list_name"}


def value_of(settings: Settings, name: str) -> Any:
    """A setting by its name, which may have dots, as in `boost.novelty`. None if it is not set."""
    first, *rest = name.split(".")
    value = settings.model_dump(include={first}).get(first)
    for part in rest:
        value = value.get(part) if isinstance(value, dict) else None
    return value


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """With these settings replaced, and rounded if they are whole numbers. Names may have dots."""
    document = settings.model_dump(include={name.split(".")[0] for name in changes})
    for name, value in changes.items():
        whole = isinstance(value, float) and math.isfinite(value) and (limits := bounds(name)) and limits[2]
        assign(document, name, round(value) if whole else value)
    checked = validate(Settings, document)
    return settings.model_copy(update={key: getattr(checked, key) for key in document})


def assign(document: dict[str, Any], name: str, value: Any) -> None:
    *parents, last = name.split(".")
    for part in parents:
        if not isinstance(document.get(part), dict):
            document[part] = {}
        document = document[part]
    document[last] = value


def bounds(name: str) -> tuple[float, float, bool] | None:
    """A numeric setting's lowest and highest value, and whether it is a whole number. None for any other name."""
    schema = node = _json_schema()
    for part in name.split("."):
        allowed = part in node.get("propertyNames", {}).get("enum", [part])
        node = allowed and (node.get("properties", {}).get(part) or node.get("additionalProperties"))  # type: ignore[assignment]
        if not isinstance(node, dict):
            return None
        node = node.get("anyOf", [node])[0]
        node = schema["$defs"][node["$ref"].split("/")[-1]] if "$ref" in node else node
    if node.get("type") not in ("number", "integer"):
        return None
    low = node.get("minimum", node.get("exclusiveMinimum", -math.inf))
    return low, node.get("maximum", math.inf), node["type"] == "integer"


@cache
def _json_schema() -> dict[str, Any]:
    return Settings.model_json_schema()


def adapted(settings: Settings, index: Index, profile: Profile) -> Settings:
    """The settings for this person, after the rules under `adapt`."""
    if not settings.adapt:
        return settings
    values = profile.values
    if any(rule.value == MAINSTREAMINESS for rule in settings.adapt):
        shares = genres.distribution(index, index.rows(profile.seeds))
        values = {MAINSTREAMINESS: genres.mainstreaminess(index, shares), **values}
    return changed(settings, outcomes(settings.adapt, values))


def needs_seeds(settings: Settings) -> int:
    """How many seeds the person must have."""
    if settings.seeds:
        return 0
    if settings.shape == "path":
        return 2
    by_options = settings.calibrate or settings.shape == "continuation" or {*settings.skip} - {"known", "same_song"}
    by_rules = any(rule.value == MAINSTREAMINESS for rule in settings.adapt)
    return int(bool(ALGORITHMS[settings.algorithm].needs_seeds or by_options or by_rules))


def needed_values(settings: Settings) -> set[str]:
    """The names in `Profile.values` that these settings read."""
    by_rules = {rule.value for rule in settings.adapt} - {MAINSTREAMINESS}
    return by_rules | {*ALGORITHMS[settings.algorithm].needed_values(settings)}


def unused(settings: Settings) -> set[str]:
    """The options of other algorithms that are set, and so have no effect."""
    idle = {name: field for name, field in Settings.model_fields.items() if not _uses(settings, name)}
    return {name for name, field in idle.items() if getattr(settings, name) != field.default}


def _uses(settings: Settings, name: str) -> bool:
    return any(name in each.model_fields for each in (PipelineOptions, ALGORITHMS[settings.algorithm].Options))


def problems(settings: Settings, index: Index, mix: Mix) -> Iterator[Problem]:
    """Why these settings cannot make a list from this catalog, whatever the rules make of them."""
    found = list(refusals.problems(settings, index, mix))
    yield from found
    seen = {problem.message for problem in found}
    for rule in settings.adapt:
        for message in _rule_problems(rule, settings, index, mix):
            if message not in seen:
                seen.add(message)
                yield Problem(("adapt",), f"The rule from '{rule.value}' to '{rule.sets}' cannot work. {message}")


def _from_answer(rule: Rule) -> bool:
    return rule.map is None and rule.sets in _FREE_TEXT


def _rule_problems(rule: Rule, settings: Settings, index: Index, mix: Mix) -> Iterator[str]:
    top = rule.sets.split(".")[0]
    if top not in Settings.model_fields or top in ("adapt", "algorithm"):
        yield f"A rule cannot set '{top}'. {suggest(top, {*Settings.model_fields} - {'adapt', 'algorithm'})}"
        return
    if not _uses(settings, top):
        yield f"'{settings.algorithm}' does not use '{top}'."
        return
    if rule.value == MAINSTREAMINESS and not index.store.has("genres.world"):
        yield "Mainstreaminess needs genres and listens. Import them."
    trials: list[Any] = list((rule.map or {}).values())
    if _from_answer(rule):
        yield from refusals.of_answers(rule.sets, index)
    elif rule.map is None:
        if (limits := bounds(rule.sets)) is None:
            yield f"Give it a 'map'. Only numbers and {', '.join(sorted(_FREE_TEXT))} can be set to an answer itself."
            return
        trials = [min(max(settings.length, limits[0]), limits[1])]
    for value in trials:
        try:
            yield from (p.message for p in refusals.problems(changed(settings, {rule.sets: value}), index, mix))
        except InputError as error:
            yield str(error)
