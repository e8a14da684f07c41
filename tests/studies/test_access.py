"""Every address of the admin and the API, as each kind of person. A new address is tried as soon as it exists."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver
from rest_framework.authtoken.models import Token

from common import jobs
from common.models import Job, Role
from questionnaires.models import SavedInstrument
from recommender.admin import offline
from studies.export import downloads
from tests.support.people import PLAYLIST, Person, changed, launch, steps, trial

RECRUITER_ID = "a1b2c3d4e5f6a1b2c3d4e5f6"
PUBLIC = ("admin/login/", "admin/enter/", "admin/join/", "api/schema/")
# The least role that may GET, and that may POST. The first match counts, and None is anyone.
NEEDS = {
    r"/events$": (None, None),  # a preview's log, of which nothing is read
    r"/payments/|/team/delete/": (Role.OWNER, Role.OWNER),
    r"/team/$|/participants/<": (Role.ANALYST, Role.OWNER),
    r"/design/|/pilot/|/launch/|<int:pk>/import/|/edit/": (Role.EDITOR, Role.EDITOR),
    r"/evaluation/": (Role.ANALYST, Role.EDITOR),
    r"<int:pk>|<slug:slug>": (Role.ANALYST, Role.ANALYST),
}
ROLES = {"owner": Role.OWNER, "editor": Role.EDITOR, "analyst": Role.ANALYST, "stranger": 0, "anonymous": -1}


def routes(patterns=None, start=""):
    for each in patterns or get_resolver().url_patterns:
        route = start + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


@pytest.fixture
def address(music):
    """Fills a route in so that it names something real, all of which is called 'secret'."""
    people = {name: User.objects.create_user(name, is_staff=True) for name in ROLES if name != "anonymous"}
    music.name, music.owner = "secret", people["owner"]
    music.save()
    recruitment = "{via: prolific, codes: {finished: SECRETCODE}}"
    timeline = steps("{type: pick_tracks, count: 1}", "{type: sound_check}", trial("{type: playlist}"))
    source = changed(PLAYLIST, slug="secret", catalog="secret", recruitment=recruitment, steps=timeline)
    study = launch(source, people["owner"])
    person = Person(study, f"{study.path}?PROLIFIC_PID={RECRUITER_ID}").consent()
    saved = SavedInstrument.objects.create(
        name="secret", source="{component: PC, scale: agreement5, items: {a: Hello}}", owner=people["owner"]
    )
    for shared in (study, music, saved):
        shared.share(people["editor"], Role.EDITOR)
        shared.share(people["analyst"], Role.ANALYST)
    jobs.run((export := jobs.start(downloads.prepare, study, study_id=study.pk, cohort="real")).pk)
    evaluation = jobs.start(offline.evaluate, music)
    result = {"catalog": "secret", "plan": {"split": "random", "length": 1}, "listeners": 1, "liked_above": None}
    result |= {"rows": [], "unsupported": {}, "refused": {}, "no_list": []}
    Job.objects.filter(pk=evaluation.pk).update(state="done", result=result)

    def fill(route):
        owner = music if "/catalog/" in route else saved if "/savedinstrument/" in route else study
        name = "payments" if "/payments/" in route else "basics" if "/design/" in route else "liking"
        values = {
            "pk": export.pk if route.startswith("api/") else owner.pk,
            **{"slug": "secret", "job_id": export.pk, "code": person.code, "participant": person.code, "name": name},
            **{"row": 0, "clip": music.index.entry(0).clip, "user_id": people["owner"].pk, "token": "wrong"},
            **{"position": 2 if "/sound/" in route else 1, "condition": 0, "language": "en", "turn": 0},
        }
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(values[match[1]]), route)

    return fill


def body(response):
    return (b"".join(response.streaming_content) if response.streaming else response.content).decode("latin-1")


def test_nobody_sees_or_changes_what_was_not_shared_with_them(address):
    tried = [route for route in routes() if route.startswith(("admin/", "api/")) and "logout" not in route]
    assert {route for route in routes() if not route.startswith(("admin/", "api/", "s/"))} == {
        "",
        "healthz",
        "study.schema.json",
    }
    for name, role in ROLES.items():
        client = Client()
        if user := User.objects.filter(username=name).first():
            client = Client(headers={"Authorization": f"Token {Token.objects.create(user=user).key}"})
            client.force_login(user)
        for route in tried:
            needs = next((pair for pattern, pair in NEEDS.items() if re.search(pattern, route)), (0, 0))
            for send, least in zip((client.get, client.post), needs, strict=True):
                response, where = send(address(route)), (name, send.__name__, route)
                status, text = response.status_code, body(response)
                turned_away = status in (401, 403, 404, 405) or "/login/" in response.get("Location", "")
                assert status < 500, where
                if least is not None and role < least and not route.startswith(PUBLIC):
                    assert turned_away, where
                elif send == client.get and not route.startswith((*PUBLIC, "admin/people/")):
                    assert not turned_away, where
                if role < Role.ANALYST:
                    assert "secret" not in text.replace(f"next={address(route)}", "").lower(), where
                if role < Role.OWNER:
                    assert RECRUITER_ID not in text, where
                if role < Role.EDITOR:
                    assert "SECRETCODE" not in text, where
