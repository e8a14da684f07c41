"""What the builder's forms know beyond the schema: plain words, and the choices that this study has."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from common.documents import Location
from common.forms.form import Hints
from questionnaires import library
from recommender.admin.hints import recommender_hints
from recommender.engine.settings import Settings, bounds
from studies.admin import drafts
from studies.models import Study
from studies.protocol import columns
from studies.protocol.recruitment import OUTCOMES
from studies.protocol.schema import Protocol

_BY_OUTCOME = {"key_title": "Outcome", "suggestions": OUTCOMES}
_MODEL = (
    "One line for each outcome, in lavaan's syntax: 'y ~ a + b' says that a and b affect y, and 'a ~~ b' that the "
    "two go together. Questionnaires bring their own items."
)
_WORDS: dict[str, Mapping[str, Any]] = {
    "slug": {"title": "Name"},
    "catalog": {"description": "The music. Upload more under Catalogs."},
    "factors": {"entry": "a factor"},
    "factors/?": {"title": "Factor", "shown": ("design", "levels")},
    "factors/?/design": {"choices": {"between": "Between participants", "within": "Within participants"}},
    "factors/?/sets": {"suggestions": [name for name in Settings.model_fields if bounds(name)]},
    "factors/?/levels": {"entry": "a level"},
    "factors/?/levels/?": {"title": "Level", "shown": (), "more": "Change something in this level"},
    "factors/?/levels/?/?": {"shown": (), "description": ""},
    "factors/?/levels/?/?/?": {"inherits": True},
    "steps": {"entry": "a step", "add_at": -1, "description": ""},
    "steps/?/steps": {"entry": "a step to the trial"},
    "steps/?/between": {"entry": "a step between trials"},
    "instruments": {"title": "Questionnaires", "entry": "a questionnaire", "description": ""},
    "instruments/?": {"title": "Questionnaire"},
    "recommender": {"description": "Levels can override these."},
    "display": {"description": "What lists show. Levels can override these."},
    "controls": {"description": "What participants can do to a list. Levels can override these."},
    "recruitment": {"shown": ("via", "codes"), "description": ""},
    "recruitment/via": {
        "title": "Participants come by",
        "choices": {"link": "An open link", "invitation": "Invitations", "prolific": "Prolific", "sona": "SONA"},
    },
    "recruitment/codes": {**_BY_OUTCOME, "title": "Completion codes", "entry": "a code"},
    "recruitment/return_links": {**_BY_OUTCOME, "entry": "a link"},
    "recruitment/credit_links": {**_BY_OUTCOME, "entry": "a link"},
    "exclude": {"title": "Exclusion rules", "entry": "a rule"},
    "exclude/?": {"title": "Rule"},
    "stratify_by": {"entry": "a stratum"},
    "languages": {"entry": "a language"},
    "languages/?": {"title": "Language", "suggestions": ("en", "de")},
    "model": {"lines": 10, "description": _MODEL},
}


def variables(protocol: Protocol) -> list[tuple[str, str, str]]:
    """The name, role and meaning of each column that a model or a rule can use."""
    tables = columns.tables(protocol)
    found = {column.name: column for table in ("participants", "trials") for column in tables[table]}
    return [(name, column.role, column.label) for name, column in found.items()]


def study_hints(study: Study, user: Any, protocol: Protocol | None) -> Hints:
    for_recommender = recommender_hints(drafts.index_of(study))

    @cache
    def askable() -> dict[str, str]:
        own = {name: f"{name} (this study's own)" for name in drafts.written(study.source).instruments}
        saved = {name: f"{name} (saved)" for name in drafts.instruments(study, user).values_list("name", flat=True)}
        return {name: name for name in library.names()} | saved | own

    @cache
    def column_names() -> list[str]:
        return [name for name, _, _ in variables(protocol)] if protocol else []

    def known_here(location: Location) -> Mapping[str, Any]:
        match location:
            case ("catalog",):
                return {"choices": {each.name: each.name for each in drafts.catalogs(study, user).order_by("name")}}
            case ("recommender", *inner) | ("factors", _, "levels", _, "recommender", *inner):
                return for_recommender(tuple(inner))
            case ("measure_on", *_):
                return for_recommender(location)
            case ("steps", *_, "ask" | "ask_per_track"):
                return {"entry": "a questionnaire"}
            case ("steps", *_, "ask" | "ask_per_track", _):
                return {"title": "Questionnaire", "choices": askable()}
            case ("exclude" | "stratify_by", _) | (*_, "when" | "require") | (*_, "any", _):
                return {"entry": "a test", "key_title": "Variable", "suggestions": column_names()}
        return {}

    def hints(location: Location) -> Mapping[str, Any]:
        found = dict(known_here(location))
        for pattern, words in _WORDS.items():
            parts = pattern.split("/")
            if len(parts) == len(location) and all(p in ("?", own) for p, own in zip(parts, location, strict=True)):
                found |= words
        return found

    return hints
