"""From a link to the consent page, or back to the enrollment that the person already has."""

import re
import secrets

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext_lazy as _

from common import languages
from studies import versions
from studies.flow import enrollment, entries, identity, limits, outcomes
from studies.flow.entries import Entry, Refused
from studies.flow.identity import Pass
from studies.flow.visit import Visit
from studies.models import Study
from studies.views.rendering import render_in, see


def arrive(request: HttpRequest, study: Study, known: Visit | None) -> HttpResponse:
    """`known` is whom the cookie names. A link that names someone else wins over it."""
    query, entry = request.GET, Entry()
    plan = _plan(request, study.live_version_id)
    try:
        if "key" in query:
            return _let_in(request, study, identity.pass_in_link(study, query.get("key", "")))
        entry = entries.signed_entry(study, query)
        limits.count_arrival(request, study, entry.cohort)
        plan = _plan(request, entry.version_id or study.live_version_id)
        if plan is None:
            raise Refused("not_open")
        recruitment = plan.protocol.recruitment
        if recruitment.signed and "entry" not in query:
            return _vouched_for(request, study, plan, known)
        entry = entries.identified(study, entry, recruitment, query)
        if known and entry == Entry():
            return see(study.path)
        if "agree" not in request.POST and (earlier := enrollment.returning(study, entry)):
            return _let_in(request, study, Pass(earlier.code, private=False))
        return _consent(request, study, entry, plan)
    except Refused as refusal:
        ending = refusal.args[0]
        receipt = plan and outcomes.receipt(plan.protocol.recruitment, ending, entry.recruiter_id)
        return render_in(request, plan, "studies/ending.html", {"ending": ending, "receipt": receipt})


def _plan(request: HttpRequest, version_id: int | None) -> versions.Plan | None:
    if version_id is None:
        return None
    offered = versions.open_version(version_id).protocol.offered_languages
    return versions.open_version(version_id, languages.preferred(request, offered))


def _vouched_for(request: HttpRequest, study: Study, plan: versions.Plan, known: Visit | None) -> HttpResponse:
    """Prolific's signature expires while people read, so it is exchanged for our own at once."""
    from studies.flow import prolific  # slow to import, and few studies need it

    named = Entry().with_id(study, request.GET.get(plan.protocol.recruitment.parameter or "", ""))
    if known and named.recruiter_key in ("", known.participant.recruiter_key):
        return see(study.path)
    entry = prolific.verified_entry(study, request.GET.get("prolific_token", ""))
    return see(f"{study.path}?entry={entry.sign(study)}&lang={plan.language}")


def _consent(request: HttpRequest, study: Study, entry: Entry, plan: versions.Plan) -> HttpResponse:
    form, now = request.POST, identity.clock(request, entry.cohort)
    if "decline" in form:
        raise Refused("declined")
    if asks_id := entries.must_type_id(entry, plan.protocol.recruitment):
        entry = entry.with_id(study, form.get("recruiter_id", ""))
    agreed = "agree" in form and re.fullmatch(r"[0-9a-f]{32}", form.get("ticket", ""))
    lacks_id = asks_id and not entry.recruiter_key
    # Consent is to the words that were read, which a new version or another language would replace.
    wording = f"{plan.number}-{plan.language}"
    outdated = form.get("wording") != wording
    if agreed and not lacks_id and not outdated:
        profile = outcomes.local_time(now, form) if plan.index_name else {}
        participant, private = enrollment.enroll(study, entry, plan, form.get("ticket", ""), now, profile)
        return _let_in(request, study, Pass(participant.code, private))
    # Someone who has yet to say who they are may already have a place.
    if not asks_id or study.state == Study.State.CLOSED:
        enrollment.admit(study, entry, plan, now)
    context = {
        "step": plan.timeline[0].step,
        "cohort": entry.cohort,
        "ticket": secrets.token_hex(16),
        "wording": wording,
        "outdated": agreed and outdated,
        "asks_id": asks_id,
        "typed_id": entry.recruiter_id,
        "errors": [("recruiter_id", _("Enter your ID, so that we can pay you."))] if agreed and lacks_id else [],
        "languages": _language_links(request.GET, plan),
        "address": f"?{_with_language(request.GET, plan.language)}",
    }
    return render_in(request, plan, "studies/steps/consent.html", context)


def _language_links(query: QueryDict, plan: versions.Plan) -> list[tuple[str, str, str]]:
    offered = plan.protocol.offered_languages
    return [(each, languages.own_name(each), _with_language(query, each)) for each in offered if len(offered) > 1]


def _with_language(query: QueryDict, language: str) -> str:
    changed = query.copy()
    changed["lang"] = language
    return changed.urlencode()


def _let_in(request: HttpRequest, study: Study, given: Pass) -> HttpResponse:
    """The redirect also takes ids and keys out of the address bar."""
    response = see(study.path)
    identity.remember(request, response, study, given)
    return response
