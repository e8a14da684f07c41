"""Studies that go on at a later visit."""

from datetime import timedelta

import pytest

from common.errors import InputError
from studies.protocol.reading import read_protocol
from tests.studies.test_flow import at_once
from tests.support.fieldwork import HOUR, OTHER_PID, PID, TWO_VISITS, command, from_prolific, listed, own_link
from tests.support.people import PLAYLIST, Person, changed, exported, launch


@pytest.fixture
def study(db):
    return launch(TWO_VISITS)


def first_visit(person):
    return person.consent().send(q1="4", q2="2")


def test_each_visit_has_its_code_and_the_link_works_on_another_device(study):
    person = first_visit(from_prolific(study))
    assert "C0FIRST" in person.html
    assert "C0DONE" not in person.html
    assert person.row.due_from - person.row.step_started == timedelta(hours=24)
    assert person.row.due_until - person.row.step_started == timedelta(hours=72)
    link = own_link(person)
    person.wait(24 * HOUR)
    phone = Person(study, link)
    assert "Welcome back" in phone.html
    assert "cc=C0DONE" in phone.send().send().html
    assert "C0FIRST" in phone.html
    rows = listed("payments", "questions")
    assert [(row["recruiter_id"], row["visit"], row["code"]) for row in rows] == [
        (PID, "1", "C0FIRST"),
        (PID, "2", "C0DONE"),
    ]


def test_the_window_holds_at_both_ends(study):
    early = first_visit(from_prolific(study)).wait(24 * HOUR)
    form = early.open().hidden()
    assert "That is all for now" in early.wait(-600).send(form).html
    assert early.row.position == 2
    late = early.wait(48 * HOUR + 1200).send(form)
    assert "has passed" in late.html
    assert "cc=C0LATE" in late.html
    assert "C0FIRST" in late.html
    assert (late.row.position, late.row.visits.count()) == (2, 1)


def test_a_visit_that_began_in_time_can_end_after_the_window(study):
    person = first_visit(from_prolific(study)).wait(72 * HOUR - 600).open().send()
    assert "C0DONE" in person.wait(HOUR).send().html


def test_waiting_holds_a_place_and_is_no_dropout_until_the_window_closes(db, tmp_path):
    study = launch(TWO_VISITS, participants=1)
    person = first_visit(from_prolific(study)).wait(71 * HOUR)
    assert "study is full" in from_prolific(study, OTHER_PID).html
    assert exported(study, tmp_path / "a", "participants")["status"].tolist() == ["active"]
    person.wait(2 * HOUR)
    assert "I agree" in from_prolific(study, OTHER_PID).html
    assert exported(study, tmp_path / "b", "participants")["status"].tolist() == ["dropped"]


def test_the_researcher_lists_who_is_due_with_links_that_only_continue(study):
    for pid, hours in (("waits", 1), ("due", 30), ("missed", 80)):
        first_visit(from_prolific(study, pid)).wait(hours * HOUR)
    from_prolific(study, "answers").consent()
    rows = listed("due", "questions")
    assert [(row["state"], row["visit"]) for row in rows] == [("missed", "2"), ("due", "2"), ("waiting", "2")]
    assert [row["recruiter_id"] for row in listed("payments", "questions", "--due")] == ["due"]
    reminded = Person(study, rows[1]["link"])
    assert "Welcome back" in reminded.html
    assert "can only continue" in reminded.open(f"{study.path}your-data").html


def test_a_pilot_may_skip_the_wait(study):
    pilot = first_visit(Person(study, command("pilot", "questions").strip()))
    assert "Anything else?" in pilot.send().html


@pytest.mark.django_db(transaction=True)
def test_a_double_click_begins_one_visit():
    person = first_visit(from_prolific(launch(TWO_VISITS))).wait(25 * HOUR).open()
    form = person.hidden()
    at_once(lambda _: person.client.post(person.address, form), range(4))
    assert (person.row.position, person.row.visits.count()) == (3, 2)


def test_trials_repeat_over_visits_with_the_same_seeds_and_each_visits_local_time(music):
    steps = """
    - {type: consent, text: I agree.}
    - {type: pick_tracks, count: 2}
    - {type: trial, repeat: 2, between: [{type: wait, hours: 12}], steps: [{type: playlist}]}
    - {type: finish}
    """
    person = Person(launch(PLAYLIST, steps=steps)).consent(utc_offset="0").send(track=[0, 1]).send()
    assert "That is all for now" in person.html
    person.wait(13 * HOUR).open().send(utc_offset="-300")
    row = person.row
    first, second = (each.profile for each in row.lists.order_by("position"))
    assert first["seeds"] == second["seeds"] != []
    assert row.profile["values"]["local_hour"] == (row.visits.last().started.hour - 5) % 24


def test_every_visit_needs_a_code_of_its_own():
    with pytest.raises(InputError, match="paid for the outcome 'visit_1'"):
        read_protocol(changed(TWO_VISITS, recruitment="{via: prolific, codes: {finished: A}}"))
    with pytest.raises(InputError, match="also the code for"):
        read_protocol(changed(TWO_VISITS, recruitment="{via: prolific, codes: {visit_1: A, finished: A}}"))
