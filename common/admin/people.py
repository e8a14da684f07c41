"""Coming in by a one-time link, and the pages about accounts."""

from typing import Any

from django.contrib import messages
from django.contrib.admin.models import LogEntry
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from common import history
from common.accounts import INVITATION_DAYS, entry_link, open_invitations
from common.admin.pages import address, paged, refusal
from common.models import Member, Role

BACKEND = "django.contrib.auth.backends.ModelBackend"


@never_cache
def enter(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    """A one-time sign-in. It takes a POST, because mail scanners open links."""
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        text = "It was used already or is older than three days. 'earwitness admin_link' prints a new one."
        return refusal(request, "This link has expired", text, 403)
    form = SetPasswordForm(user, request.POST if request.POST.get("new_password1") else None)
    if request.method != "POST" or (form.is_bound and not form.is_valid()):
        return render(request, "admin/enter.html", {"form": form, "researcher": user})
    if form.is_bound:
        form.save()
    login(request, user, BACKEND)
    return redirect("admin:index")


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Take up an invitation, with the account that is signed in or with a new one."""
    found = open_invitations(Member.objects.filter(token=token))
    form: Any = None if request.user.is_staff else UserCreationForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        with transaction.atomic():
            if invitation := found.select_for_update().first():
                return _accept(request, invitation, form)
    if not (invitation := found.first()):
        text = f"It was used already, or is older than {INVITATION_DAYS} days. Ask your colleague for a new one."
        return refusal(request, "This invitation has expired", text, 403)
    context = {"form": form, "invitation": invitation, "what": invitation.shared._meta.verbose_name}
    return render(request, "admin/join.html", context)


def _accept(request: HttpRequest, invitation: Member, form: Any) -> HttpResponse:
    shared, role = invitation.shared, Role(invitation.role)
    if form:
        form.instance.is_staff = True
        login(request, form.save(), BACKEND)
    if (shared.role_of(request.user) or 0) >= role:
        messages.info(request, "You are in this team already, so the invitation is still unused.")
    else:
        invitation.delete()
        shared.share(request.user, role)
        history.record(request.user, shared, f"Joined as an {role.label.lower()}.")
    return redirect(address(shared, "open"))


def accounts(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        return refusal(request, "Your role does not allow this", "Only an administrator manages accounts.", 403)
    context: dict[str, Any] = {}
    if user := User.objects.exclude(pk=request.user.pk).filter(username=request.POST.get("user", "")).first():
        if "link" in request.POST:
            context = {"link": entry_link(user.username, administrator=False), "linked": user}
            history.record(request.user, user, "Made a sign-in link.")
        else:
            user.is_active = "unlock" in request.POST
            user.save()
            history.record(request.user, user, "Unlocked the account." if user.is_active else "Locked the account.")
    return render(request, "admin/accounts.html", context | paged(request, User.objects.order_by("username")))


def activity(request: HttpRequest) -> HttpResponse:
    """One's own entries or, for an administrator, everyone's. Only here are those about deleted things."""
    entries = LogEntry.objects.all() if request.user.is_superuser else LogEntry.objects.filter(user=request.user.pk)
    return render(request, "admin/activity.html", paged(request, entries.select_related("user").order_by("-pk")))
