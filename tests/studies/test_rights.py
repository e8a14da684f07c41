"""Consent, debriefing, and a participant's copy and erasure of their data."""

import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.utils import timezone

from common import jobs
from common.models import Job
from studies.export import downloads
from studies.flow import erasure
from studies.models import Answer, Event, StepRecord, TrackList
from tests.studies.test_flow import at_once
from tests.support.fieldwork import (
    OTHER_PID,
    PID,
    PROLIFIC,
    command,
    finish,
    from_prolific,
    own_link,
    withdraw,
    your_data,
)
from tests.support.people import PLAYLIST, QUESTIONS, Person, exported, launch


@pytest.fixture
def study(db):
    return launch(PROLIFIC)


def whole_database():
    return str([list(model.objects.values()) for model in apps.get_models()])


def download(person):
    reply = person.client.post(your_data(person).address, {**person.hidden(), "action": "download"})
    return reply.json() if reply.get("Content-Disposition") else None


def test_every_page_names_the_contact_and_only_the_ending_debriefs(study):
    person = from_prolific(study)
    before = [from_prolific(study).send(decline="1").html, person.html, person.consent().html, your_data(person).html]
    before += [from_prolific(study, "out").consent().send(q1="1", q2="1").html, person.open().send(q1="4", q2="2").html]
    after = [person.send().html, withdraw(from_prolific(study, "leaves").consent().send(q1="4", q2="2")).html]
    assert all('href="mailto:lab@example.org"' in page for page in before + after)
    assert ["We varied" in page for page in before + after] == [False] * 6 + [True] * 2


def test_the_consent_texts_version_and_time_are_exported(study, tmp_path):
    began = timezone.now() - timedelta(seconds=1)
    from_prolific(study, "a").consent()
    launch(PROLIFIC.replace("I am calm.", "I am at ease."))
    from_prolific(study, "b").consent()
    launch(PROLIFIC.replace("I agree.", "I agree to more."))
    from_prolific(study, "c").consent()
    people = exported(study, tmp_path, "participants")
    first, same, other = people["consent_version"]
    assert first == same != other
    assert people["version"].tolist() == [1, 2, 3]
    assert all(began <= time <= timezone.now() for time in people["consented_at"].astype("datetime64[ms, UTC]"))


def test_a_copy_holds_ones_own_data_in_the_pages_words_and_no_condition(study):
    finish(from_prolific(study, OTHER_PID), "Someone else's")
    copy = download(finish(from_prolific(study), "Schön."))
    assert [(each["question"], each["answer"], each["label"]) for each in copy["answers"]] == [
        ("I am calm.", 4, "Agree"),
        ("I am tense.", 2, "Disagree"),
        ("Anything else?", "Schön.", None),
    ]
    assert copy["consent"]["text"] == "I agree."
    for word in ("group", "calm_1", "Someone"):
        assert word not in json.dumps(copy)


def test_a_copy_names_the_tracks_and_a_withdrawal_erases_them(music):
    person = Person(launch(PLAYLIST)).consent(utc_offset="60").send(track=[0, 1])
    shown = [music.index.entry(row) for row in music.index.rows(person.row.lists.get().track_ids)]
    person.report(person.event("end", row=shown[0].row, played=4))
    copy = download(person)
    names = [f"{entry.artist} – {entry.title}" for entry in shown]
    assert (copy["lists"][0]["tracks"], copy["events"][0]["track"]) == (names, names[0])
    assert len(copy["your_tracks"]["seeds"]) == 2
    assert copy["local_time"]["local_hour"] == (person.row.consented_at.hour + 1) % 24
    withdraw(person)
    assert (TrackList.objects.count(), Event.objects.count(), person.row.profile) == (0, 0, {})


def test_a_recruiter_id_continues_the_study_but_neither_shows_nor_erases_data(study):
    owner = from_prolific(study).consent().send(q1="4", q2="2")
    guesser = from_prolific(study)
    assert download(guesser) is None
    assert "?key=" not in withdraw(guesser).html
    assert Answer.objects.count() == 2
    assert download(owner.open(f"{study.path}?PROLIFIC_PID={PID}"))
    assert download(Person(study, own_link(your_data(owner))))


def test_a_private_link_works_for_no_other_person_and_no_other_study(study):
    from_prolific(study).consent()
    owner = from_prolific(study, OTHER_PID).consent()
    link, other = own_link(your_data(owner)), launch(PROLIFIC, slug="other")
    assert "not complete" in Person(study, link.replace(owner.code, from_prolific(study).code)).html
    assert "not complete" in Person(other, link.replace(study.code, other.code)).html


def test_withdrawing_takes_a_confirmation(study):
    person = finish(from_prolific(study))
    assert "check the box first" in your_data(person).send(action="withdraw").html
    assert person.row.status == "finished"


def test_withdrawal_erases_answers_and_events_and_refuses_late_ones(study, tmp_path):
    other = finish(from_prolific(study, OTHER_PID), "Stays")
    person = from_prolific(study).consent().send(q1="4", q2="2")
    person.report(person.event("paste", detail="Telltale"))
    open_tab, late, cell = person.hidden(), person.event("paste", detail="Telltale"), person.row.cell
    assert "cc=C0GONE" in withdraw(person).html
    assert person.report(late).status_code == 403
    assert "You have withdrawn" in person.send(open_tab, q1="Telltale", events=json.dumps([late])).html
    assert "You have withdrawn" in from_prolific(study).html
    assert "Telltale" not in whole_database()
    for model in (Answer, StepRecord):
        assert set(model.objects.values_list("participant__code", flat=True)) == {other.code}
    row = exported(study, tmp_path, "participants").set_index("participant").loc[person.code]
    assert (row["status"], f"group={row['group']}") == ("withdrawn", cell)
    assert row[["calm_1", "calm"]].isna().all()


@pytest.mark.django_db(transaction=True)
def test_answers_and_events_that_race_a_withdrawal_do_not_outlast_it():
    study = launch(QUESTIONS)
    for _ in range(4):
        person = Person(study).consent()
        row, form = person.row, {**person.hidden(), "q1": "4", "q2": "2"}
        actions = [lambda p=person, e=event: p.report(e) for event in (person.event(), person.event(), person.event())]
        actions[1:1] = [lambda p=person, f=form: p.client.post(p.address, f), lambda r=row: erasure.withdraw(r)]
        at_once(lambda act: act(), actions)
        assert person.row.status == "withdrawn"
    assert (Answer.objects.count(), Event.objects.count(), StepRecord.objects.count()) == (0, 0, 0)


def test_withdrawal_deletes_stored_exports_and_one_under_way_is_made_again(study, monkeypatch):
    first, second = (finish(from_prolific(study, pid), "Telltale") for pid in (PID, OTHER_PID))
    folder = downloads.folder_of(study.pk)
    job = jobs.start(downloads.prepare, study, study_id=study.pk, cohort="real")
    jobs.run(job.pk)
    assert list(folder.rglob("bundle.zip"))
    withdraw(first)
    assert not [path for path in folder.rglob("*") if path.is_file()]
    assert "participant withdrew" in Job.objects.get(pk=job.pk).error

    def withdraw_meanwhile(label, done, total):
        if "report" in label and second.row.status != "withdrawn":
            erasure.withdraw(second.row)

    assert downloads.prepare(study.pk, "real", withdraw_meanwhile)["answers"] == 0
    assert len(list(folder.rglob("bundle.zip"))) == 1


def test_a_researcher_erases_on_request_even_by_a_purged_id(study):
    person = finish(from_prolific(study))
    command("purge_ids", "questions", "--paid")
    with pytest.raises(CommandError, match="Nobody in 'questions' has"):
        command("withdraw", "questions", OTHER_PID)
    assert person.code in command("withdraw", "questions", PID)
    assert not Answer.objects.exists()


def test_signing_out_frees_a_shared_computer_but_is_no_way_to_take_part_twice(study):
    person = your_data(finish(from_prolific(study))).send(action="sign_out")
    assert "Your Prolific ID" in person.html
    anonymous = your_data(finish(Person(launch(QUESTIONS, slug="open")))).send(action="sign_out")
    assert "The end." in anonymous.open().html


def test_no_address_or_browser_name_is_stored_and_the_cookie_stays_with_its_study(study):
    person = from_prolific(study, **{"X-Forwarded-For": "203.0.113.9", "User-Agent": "Telltale/1"})
    finish(person).report(person.event())
    for trace in ("203.0.113.9", "'127.0.0.1", "Telltale"):
        assert trace not in whole_database()
    assert set(person.client.cookies) == {"participant", "csrftoken"}
    cookie = person.client.cookies["participant"]
    assert (cookie["path"], cookie["httponly"], PID in cookie.value) == (study.path, True, False)
