"""Signing in without a default password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from common.models import Member

INVITATION_DAYS = 14


def entry_link(username: str, administrator: bool) -> str:
    """A link that signs this user in once, within three days. A user who does not exist is created."""
    user = User.objects.filter(username=username).first() or User.objects.create_user(
        username, is_staff=True, is_superuser=administrator
    )
    # The token covers the time of the last sign-in, so using it ends it.
    return settings.EARWITNESS_URL + reverse("admin:enter", args=[user.pk, default_token_generator.make_token(user)])


def open_invitations(members: QuerySet[Member]) -> QuerySet[Member]:
    return members.filter(user=None, created__gte=timezone.now() - timedelta(days=INVITATION_DAYS)).order_by("pk")
