"""The launch page: checks, power, what would change, the link, and opening and closing."""

import base64
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from common import history, jobs
from common.errors import InputError
from common.forms.editing import difference
from common.models import Job
from recommender.evaluation.measured import MAIN_METRICS
from studies import versions
from studies.admin import drafts, sections, work
from studies.models import Study
from studies.protocol import fieldwork_checks, reading
from studies.protocol.schema import Protocol
from studies.simulation import duration
from studies.simulation.respondent import DEFAULT_EFFECT

State = Study.State
MOVES = {
    "pause": ((State.OPEN,), State.PAUSED, "Paused the study. Those under way can finish."),
    "resume": ((State.PAUSED, State.CLOSED), State.OPEN, "Opened the study again."),
    "close": ((State.OPEN, State.PAUSED), State.CLOSED, "Closed the study."),
}


class Effect(forms.Form):
    effect = forms.FloatField(
        min_value=-1,
        max_value=1,
        initial=DEFAULT_EFFECT,
        label="Assumed effect",
        help_text="The strength of each path in your model, as a standardized slope.",
    )


def reach() -> str:
    """Who can open this site's links: 'computer', 'network' or 'internet'."""
    host = urlsplit(settings.EARWITNESS_URL).hostname or ""
    with suppress(ValueError):
        address = ip_address(host)
        return "computer" if address.is_loopback or address.is_unspecified else _far(address.is_global)
    return "computer" if host.endswith("localhost") else _far("." in host and not host.endswith(".local"))


def _far(is_public: bool) -> str:
    return "internet" if is_public else "network"


def launch(request: HttpRequest, study: Study) -> HttpResponse | str:
    action = request.POST.get("action", "")
    if action in MOVES:
        return _move(request, study, action)
    protocol, problems = drafts.examine(study, request.user)
    form = Effect(request.POST if action == "power" else None)
    context = {"problems": sections.linked(study, problems), "form": form, "reach": reach(), **_live(study)}
    if protocol is None:
        return TemplateResponse(request, "admin/studies/launch.html", context)
    frozen, index_name = reading.freeze(protocol), study.catalog.index_name if study.catalog else ""
    draft = {"frozen": frozen, "index_name": index_name, "stamp": drafts.stamp(study, frozen)}
    check = _latest(study, work.check, draft)
    if check is None or (action == "check" and check.state == Job.State.FAILED):
        jobs.about(study).of(work.check).exclude(state=Job.State.RUNNING).delete()
        check = jobs.start(work.check, study, **draft)
    if action == "launch":
        return _launch(request, study, check)
    if form.is_valid() and not jobs.about(study).of(work.power).busy().filter(arguments__stamp=draft["stamp"]):
        jobs.start(work.power, study, **draft, effect=form.cleaned_data["effect"])
    if request.method == "POST" and not form.errors:
        return ""
    context |= _findings(protocol, check, _latest(study, work.power, draft)) | _changes(study, frozen, index_name)
    return TemplateResponse(request, "admin/studies/launch.html", context)


def _latest(study: Study, function: Callable[..., Any], draft: dict[str, str]) -> Job | None:
    return jobs.about(study).of(function).filter(arguments__stamp=draft["stamp"]).first()


def _move(request: HttpRequest, study: Study, action: str) -> str:
    before, after, done = MOVES[action]
    if not Study.objects.filter(pk=study.pk, state__in=before).update(state=after):
        raise InputError(f"The study is {study.state}, so nothing was changed.")
    history.record(request.user, study, done)
    return done


def _launch(request: HttpRequest, study: Study, check: Job) -> str:
    if request.POST.get("stamp") != check.arguments["stamp"]:
        raise InputError("The draft or its music changed after you opened this page. Look it over, then launch.")
    if check.state != Job.State.DONE:
        raise InputError("The draft has not passed its dry run.")
    number = versions.launch(study).number
    history.record(request.user, study, f"Launched version {number}.")
    return f"Version {number} is open to participants."


def _live(study: Study) -> dict[str, Any]:
    if study.live_version_id is None:
        return {}
    recruitment = versions.open_version(study.live_version_id).protocol.recruitment
    return {"link": versions.recruiter_link(study), "recruitment": recruitment}


def _findings(protocol: Protocol, check: Job, power: Job | None) -> dict[str, Any]:
    conditions = check.result.get("conditions", [])
    metrics = [name for name in MAIN_METRICS if any(name in each["metrics"] for each in conditions)]
    return {
        "protocol": protocol,
        "minutes": duration.minutes(protocol),
        "advice": list(fieldwork_checks.advice(protocol)),
        "check": check,
        "metrics": [name.removeprefix("measured_") for name in metrics],
        "conditions": [(each["condition"], [each["metrics"].get(name) for name in metrics]) for each in conditions],
        "power": power,
        "plot": base64.b64encode(power.result.get("svg", "").encode()).decode() if power else "",
    }


def _changes(study: Study, frozen: str, index_name: str) -> dict[str, Any]:
    if (live := study.live_version) is None:
        return {"is_new": True}
    return {
        "is_new": (live.frozen, live.index_name) != (frozen, index_name),
        "lines": difference(live.source, study.source),
        "new_music": live.index_name != index_name,
        "new_instruments": _borrowed(live.frozen, frozen),
    }


def _borrowed(old: str, new: str) -> list[str]:
    """The instruments whose wording changed, which the file does not show for saved and built-in ones."""
    before, after = (reading.thaw(frozen).model_dump()["instruments"] for frozen in (old, new))
    return [name for name in after if before.get(name, after[name]) != after[name]]
