"""The page on which participants download their data, or withdraw."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from studies.flow import erasure, identity, personal_data
from studies.models import Cohort, Study
from studies.views.rendering import render_for, see


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def your_data(request: HttpRequest, code: str) -> HttpResponse:
    visit = identity.current_visit(request, code)
    if visit is None:
        return see(get_object_or_404(Study, code=code).path)
    participant = visit.participant
    private = identity.pass_in_cookie(request, code) == identity.Pass(participant.code, private=True)
    # Without an id to know them by, signing out would be a way to take part again.
    may_sign_out = bool(participant.recruiter_key) or participant.cohort != Cohort.REAL
    action = request.POST.get("action") if request.POST.get("participant") == participant.code else None
    if action == "download" and private:
        headers = {"Content-Disposition": 'attachment; filename="my-data.json"'}
        layout = {"indent": 1, "ensure_ascii": False}
        return JsonResponse(personal_data.collect(visit), json_dumps_params=layout, headers=headers)
    if action == "withdraw" and private and "sure" in request.POST:
        erasure.withdraw(participant)
        return see(visit.base_url)
    if action == "sign_out" and may_sign_out:
        response = see(visit.base_url)
        identity.forget(response, visit.study)
        return response
    errors = [("sure", _("To withdraw, check the box first."))] if private and action == "withdraw" else []
    context = {"private": private, "may_sign_out": may_sign_out, "errors": errors}
    return render_for(request, visit, "studies/your_data.html", context)
