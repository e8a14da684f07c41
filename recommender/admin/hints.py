"""What forms of recommender settings know beyond the schema: the choices that a catalog has."""

from collections.abc import Mapping
from typing import Any

from common.documents import Location
from common.forms.form import Hints
from recommender.engine.index import Index
from recommender.engine.rules import PRESETS

MOST_SUGGESTIONS = 300


def recommender_hints(index: Index | None) -> Hints:
    """Locations start at the settings."""
    facts = index.store.facts if index else {}
    aspects = {name: name for name in facts.get("aspects", ())}

    def named(title: str, entry: str, names: Any) -> Mapping[str, Any]:
        return {"key_title": title, "entry": entry, "suggestions": list(names)[:MOST_SUGGESTIONS]}

    def hints(location: Location) -> Mapping[str, Any]:
        match location:
            case ():
                return {"shown": ("algorithm", "length", "diversify")}
            case ("measure_on" | "diversify_on" | "similar_on",):
                return {"entry": "an aspect"}
            case ("measure_on" | "diversify_on" | "similar_on", _):
                return {"title": "Aspect", "choices": aspects}
            case ("similar" | "diverse" | "blend",):
                return named("Aspect", "a weight", aspects)
            case ("targets" | "target_percentiles" | "limits",):
                return named("Attribute", "an attribute", facts.get("attributes", ()))
            case ("genres", _):
                return {"title": "Genre", "suggestions": facts.get("genres", ())[:MOST_SUGGESTIONS]}
            case ("region",):
                return {"suggestions": facts.get("regions", ())}
            case ("adapt",):
                return {"entry": "a preset or rule"}
            case ("adapt", _):
                return {"title": "Rule", "suggestions": list(PRESETS)}
        return {}

    return hints
