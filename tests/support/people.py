"""Study files for tests, and a participant who fills in the real pages."""

import json
import re
from datetime import timedelta

from django.db.models import F
from django.test import Client
from django.utils import timezone

from common.documents import dump_yaml, load_yaml
from studies import demo, versions
from studies.export.bundle import export
from studies.flow.visit import Visit
from studies.steps import page_for
from tests.support.site import read_table

TEMPLATES = sorted(demo.EXAMPLES.glob("*.yaml"))
DIVERSITY = (demo.EXAMPLES / "diversity.yaml").read_text().replace("catalog: demo", "catalog: music")
QUESTIONS = """
slug: questions
title: Some questions
participants: 100
factors:
  group: {levels: {a: {}, b: {}, c: {}}}
instruments:
  calm:
    component: SC
    scale: agreement5
    items:
      calm_1: I am calm.
      calm_2: {text: I am tense., reverse: true}
  closing:
    component: EXP
    items:
      comment: {type: text, text: 'Anything else?', required: false}
steps:
  - {type: consent, text: I agree.}
  - {type: questionnaire, ask: [calm]}
  - {type: questionnaire, ask: [closing]}
  - {type: finish, text: The end.}
"""
PLAYLIST = """
slug: playlist
title: A playlist
catalog: music
participants: 100
recommender: {algorithm: content, length: 4}
steps:
  - {type: consent, text: I agree.}
  - {type: pick_tracks, count: 2}
  - type: trial
    steps:
      - {type: playlist, listen: {tracks: 2, seconds: 3}, ask_per_track: [liking, familiarity]}
      - {type: questionnaire, ask: [perceived_diversity]}
  - {type: finish}
"""
CLOCKS = ("step_started", "last_seen", "due_from", "due_until")


def changed(source, **changes):
    """The study file with some top-level keys replaced, each given as YAML text or as a value."""
    values = {key: load_yaml(value) if isinstance(value, str) else value for key, value in changes.items()}
    return dump_yaml({**load_yaml(source), **values})


def launch(source, owner=None, **changes):
    study = versions.save_draft(changed(source, **changes), owner)
    versions.launch(study)
    return study


def steps(*middle):
    """A timeline with these steps, each given as YAML, between consent and finish."""
    return [{"type": "consent", "text": "I agree."}, *map(load_yaml, middle), {"type": "finish"}]


def trial(*inner, repeat=1):
    return f"{{type: trial, repeat: {repeat}, steps: [{', '.join(inner)}]}}"


def template(path):
    """A template on the tests' catalog."""
    return path.read_text().replace("catalog: demo", "catalog: music")


def exported(study, folder, table, cohort="real"):
    export(study, folder, cohort)
    return read_table(folder, table)


def assert_ready_for_analysis(source, folder, people):
    """Everyone finished, and each of their trials has a value for every variable in the study's model."""
    participants, trials = read_table(folder, "participants"), read_table(folder, "trials")
    assert participants["status"].tolist() == people * ["finished"]
    assert set(trials["participant"]) == set(participants["participant"])
    rows = trials.merge(participants, on="participant", suffixes=("", "_of_person"))
    variables = sorted(set(re.findall(r"\w+", load_yaml(source)["model"])))
    assert rows[variables].notna().all().all(), rows[variables]
    assert rows["trial_complete"].all()
    assert (rows["seconds_listened"] > 0).all()


class Person:
    def __init__(self, study, address=None, **headers):
        self.study, self.client, self.numbers = study, Client(enforce_csrf_checks=True, headers=headers), 0
        self.open(address)

    def open(self, address=None):
        self.address = address or self.study.path
        return self._show(self.client.get(self.address, follow=True))

    def _show(self, response):
        assert response.status_code == 200
        self.html = response.content.decode()
        if response.redirect_chain:
            self.address = response.redirect_chain[-1][0]
        if named := re.search(r'data-participant="(\w+)"', self.html):
            self.code = named[1]
        return self

    def hidden(self):
        return dict(re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.html))

    def send(self, hidden=None, **fields):
        return self._show(self.client.post(self.address, {**(hidden or self.hidden()), **fields}, follow=True))

    def consent(self, **fields):
        return self.send(agree="1", **fields)

    @property
    def row(self):
        return self.study.participants.get(code=self.code)

    @property
    def page(self):
        row = self.row
        return page_for(Visit(self.study, row, versions.open_version(row.version_id, row.language), timezone.now()))

    def wait(self, seconds):
        """As if this much time had passed since the page was shown."""
        earlier = {name: F(name) - timedelta(seconds=seconds) for name in CLOCKS}
        self.study.participants.filter(code=self.code).update(**earlier)
        return self

    def listen(self, *tracks, **fields):
        """Plays these tracks for as long as they must be heard, then sends the form."""
        events = [self.event(row=track.entry.row, played=track.needed) for track in tracks]
        return self.wait(60).send(events=json.dumps(events), **fields)

    def event(self, kind="progress", **fields):
        self.numbers += 1
        where = {"page_load": "a", "number": self.numbers, "position": self.row.position}
        return {**where, "type": kind, "client_time": 1e9 + 100 * self.numbers, **fields}

    def report(self, *events):
        body = {"participant": self.row.code, "events": events}
        return self.client.post(f"{self.study.path}events", body, content_type="application/json")
