"""The team, the history and the end of something shared."""

import secrets
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.admin.models import DELETION
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from common import history as log
from common import jobs
from common.accounts import INVITATION_DAYS, open_invitations
from common.admin.pages import Page, paged
from common.errors import InputError
from common.models import Role, Shared


def team(request: HttpRequest, shared: Shared) -> HttpResponse | str:
    if request.method == "POST":
        done = _change_team(request, shared)
        log.record(request.user, shared, done)
        return done
    invitations = open_invitations(shared.members.all()) if shared.role_of(request.user) == Role.OWNER else []
    context = {
        "members": shared.members.exclude(user=None).select_related("user").order_by("pk"),
        "invitations": [
            (each, settings.EARWITNESS_URL + reverse("admin:join", args=[each.token])) for each in invitations
        ],
        "days": INVITATION_DAYS,
    }
    return TemplateResponse(request, "admin/team.html", context)


def _change_team(request: HttpRequest, shared: Shared) -> str:
    form = request.POST
    role = {str(each.value): each for each in Role}.get(form.get("role", ""))
    if role and "member" not in form:
        shared.members.create(role=role, token=secrets.token_urlsafe(32), invited_by_id=request.user.pk)
        return f"Made an invitation for an {role.label.lower()}."
    member = {str(each.pk): each for each in shared.members.all()}.get(form.get("member", ""))
    if member is None:
        raise InputError("That person is no longer in the team.")
    if member.user:  # or they could let themselves back in
        shared.members.filter(user=None, invited_by=member.user).delete()
    if role and "remove" not in form:
        member.role = role
        member.save()
        return f"{member.user} is now an {role.label.lower()}."
    member.delete()
    return f"Removed {member.user} from the team." if member.user else "Took an invitation back."


def history(request: HttpRequest, shared: Shared) -> HttpResponse:
    return TemplateResponse(request, "admin/history.html", paged(request, log.about(shared)))


def deletion(request: HttpRequest, shared: Shared, loss: str, must_name: bool) -> HttpResponse:
    """Asks, and then deletes. `loss` says what goes with it."""
    refused = request.method == "POST" and must_name and request.POST.get("name", "").strip() != str(shared)
    if refused or "delete" not in request.POST:
        return TemplateResponse(
            request, "admin/delete.html", {"loss": loss, "must_name": must_name, "refused": refused}
        )
    if jobs.about(shared).filter(state="running").exists():
        raise InputError("Work on it is under way in the background. Try again when that has ended.")
    with transaction.atomic():
        log.record(request.user, shared, f"Deleted the {shared._meta.verbose_name}. {loss}", DELETION)
        jobs.about(shared).delete()
        messages.success(request, f"Deleted '{shared}'.")
        shared.delete()
    return redirect(f"admin:{shared._meta.model_name}_list")


def team_pages(delete: Any) -> list[Page]:
    """`delete` is the model's own view of that name, which calls `deletion`."""
    return [
        Page("team/", team, write=Role.OWNER, tab="Team"),
        Page("team/delete/", delete, Role.OWNER, Role.OWNER),
        Page("history/", history, tab="History"),
    ]
