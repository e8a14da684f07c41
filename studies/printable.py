"""A study's whole questionnaire on one page that prints well, for an ethics board or an appendix."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.protocol import reading
from studies.protocol.schema import Protocol


def printable(request: HttpRequest, protocol: Protocol, label: str) -> HttpResponse:
    """`label` says which draft or version it is. The parameter `language` picks a translation."""
    languages = protocol.offered_languages
    language = next((each for each in languages if each == request.GET.get("language")), languages[0])
    protocol = reading.thaw(reading.freeze(protocol), language)
    steps = [
        {
            "step": step,
            "kind": step.type.replace("_", " ").capitalize(),
            "in_trial": in_trial,
            "instruments": [
                (name, protocol.instruments[name], name in step.asks_per_track)
                for name in (*step.asks_per_track, *step.asks)
            ],
        }
        for _, step, in_trial in protocol.all_steps()
    ]
    links = {each: _with_language(request, each) for each in languages}
    context = {"protocol": protocol, "label": label, "steps": steps, "language": language, "languages": links}
    return render(request, "admin/questionnaires/printable.html", context)


def _with_language(request: HttpRequest, language: str) -> str:
    query = request.GET.copy()
    query["language"] = language
    return f"?{query.urlencode()}"
