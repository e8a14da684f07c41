"""Flags, and the exclusion rules that rest on them."""

import json

import pytest

from common.errors import InputError
from studies.export.bundle import export
from studies.models import Answer
from studies.protocol import quality
from studies.protocol.reading import read_protocol
from tests.support.people import PLAYLIST, Person, changed, launch
from tests.support.site import read_table

STUDY = """
slug: care
title: Care
participants: 100
factors:
  group: {levels: {a: {}, b: {}}}
quality: {same_answers: 4, seconds_per_item: 20, hidden_seconds: 30}
instruments:
  about:
    component: PC
    items:
      years: {type: number, text: 'How old?', min: 0, max: 120}
  view:
    component: EXP
    scale: agreement5
    items:
      view_1: One.
      view_2: Two.
      view_3: {text: Three., reverse: true}
      view_4: Four.
      reading: {type: attention, text: Choose 2., correct: 2}
exclude:
  old: {years: {at_least: 100}}
  careless: {any: [{flag_attention: {at_least: 1}}, {flag_speeding: {at_least: 1}}]}
steps:
  - {type: consent, text: I agree.}
  - {type: questionnaire, ask: [about], require: {years: {at_least: 18}}}
  - {type: questionnaire, ask: [view]}
  - {type: finish}
"""


def take_part(study, answers="45242", seconds=300, years=30, events=(), script=True):
    """`answers` are the five of the second page, the attention check last. An event is a type and a time."""
    person = Person(study).consent()

    def log(*more):
        happened = [("page_shown", 0), *more] if script else []
        return json.dumps([person.event(kind, client_time=1e9 + time) for kind, time in happened])

    person.wait(60).send(q1=years, events=log()).wait(seconds)
    keys = {question.name: question.key for question in person.page.questions()}
    names = ("view_1", "view_2", "view_3", "view_4", "reading")
    person.send(**{keys[name]: value for name, value in zip(names, answers, strict=True)}, events=log(*events))
    assert person.row.status == "finished"
    return person.code


def raised(study, folder):
    """For each participant, the flags and exclusions that are not 0."""
    export(study, folder, "real")
    marks = read_table(folder, "participants").set_index("participant").filter(regex="^(flag|exclude)_")
    return {code: row[row != 0].to_dict() for code, row in marks.iterrows()}


def test_each_behavior_raises_its_flag_and_no_other_and_nothing_is_deleted(db, tmp_path):
    study = launch(STUDY)
    away = [("tab_hidden", 10), ("tab_visible", 30), ("tab_hidden", 40)]
    expected = {
        take_part(study): {},
        take_part(study, "45243"): {"flag_attention": 1, "exclude_careless": 1},
        take_part(study, seconds=40): {"flag_speeding": 1, "exclude_careless": 1},
        take_part(study, "44442"): {"flag_straight_lining": 1},
        take_part(study, "52222"): {},  # a right answer to the check is no part of a run
        take_part(study, events=away): {},  # 20 s, and then leaving the page
        take_part(study, events=[*away, ("tab_visible", 55)]): {"flag_hidden_tab": 1},
        take_part(study, events=[("paste", 5), ("paste", 6)]): {"flag_pasted": 2},
        take_part(study, script=False): {"flag_no_script": 2},
        take_part(study, years=101): {"exclude_old": 1},
    }
    assert raised(study, tmp_path) == expected
    assert Answer.objects.count() == 10 * 6


def test_little_listening_and_audio_never_fetched_are_flagged(music, tmp_path):
    steps = """
    - {type: consent, text: I agree.}
    - {type: pick_tracks, count: 2}
    - {type: trial, steps: [{type: playlist}]}
    - {type: finish}
    """
    study = launch(PLAYLIST, steps=steps, exclude="{brief: {seconds_listened: {at_most: 3}}}")

    def listen(seconds, fetch):
        person = Person(study).consent()
        person.send(track=[0, 1], events=json.dumps([person.event("page_shown")])).wait(60)
        entry = music.index.entry(music.index.rows(person.row.lists.get().track_ids)[0])
        if fetch:
            assert person.client.get(f"{study.path}audio/{entry.row}/{entry.clip}").status_code == 200
        played = [person.event("page_shown"), *(person.event(row=entry.row, played=each) for each in seconds)]
        return person.send(events=json.dumps(played)).code

    expected = {
        listen([6, 6], fetch=True): {},
        listen([2], fetch=True): {"flag_low_listening": 1, "exclude_brief": 1},
        listen([6, 6], fetch=False): {"flag_no_audio": 1},
    }
    assert raised(study, tmp_path) == expected


def baseline(source):
    return {column.name: column.baseline for column in quality.columns(read_protocol(source))}


def test_a_rule_is_baseline_only_if_all_that_it_tests_came_before_assignment():
    assert (baseline(STUDY)["exclude_old"], baseline(STUDY)["exclude_careless"]) == (True, False)
    unscreened = STUDY.replace(", require: {years: {at_least: 18}}", "")  # so assignment follows consent
    assert not baseline(unscreened)["exclude_old"]
    check_first = changed(
        STUDY.replace("ask: [view]", "ask: [view], require: {view_1: {answered: true}}"),
        exclude="{failed: {flag_attention: {at_least: 1}}}",
    )
    assert baseline(check_first)["exclude_failed"]


@pytest.mark.parametrize(
    ("exclude", "message"),
    [
        ("{a: {flag_speding: 1}}", "Did you mean 'flag_speeding'"),
        ("{a: {}}", "would exclude everyone"),
        ("{a: {years: 1}, b: {exclude_a: 1}}", "cannot rest on a rule"),
    ],
)
def test_an_exclusion_rule_that_cannot_work_is_refused(exclude, message):
    with pytest.raises(InputError, match=message):
        read_protocol(changed(STUDY, exclude=exclude))
