"""Arriving through each kind of link, and being sent back."""

import pytest
from django.core.management import CommandError
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from common.errors import InputError
from studies import versions
from studies.flow.entries import clean_id
from studies.models import Answer, Participant
from studies.protocol.reading import read_protocol
from tests.studies.test_flow import at_once
from tests.support.fieldwork import OTHER_PID, PID, PROLIFIC, command, finish, from_prolific, listed, set_state
from tests.support.people import QUESTIONS, Person, changed, exported, launch

RETURN = 'href="https://app.prolific.com/submissions/complete?cc='


@pytest.fixture
def study(db):
    return launch(PROLIFIC)


@pytest.fixture
def by_invitation(db):
    return launch(QUESTIONS, recruitment={"via": "invitation"})


def test_the_link_for_prolific_has_its_placeholders(study):
    query = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    assert versions.recruiter_link(study) == f"http://127.0.0.1:8000/s/{study.code}/{query}"


def test_a_link_preview_uses_up_neither_an_invitation_nor_a_place(by_invitation):
    [invitation] = listed("invite", "questions", "--count", 1)
    Client().get(invitation["link"])
    Client().head(invitation["link"])
    assert not Participant.objects.exists()
    assert "I am calm." in Person(by_invitation, invitation["link"]).consent().html


def test_another_browser_resumes_at_the_same_step_and_later_sees_the_ending(study):
    first = from_prolific(study).consent().send(q1="4", q2="2")
    cell = first.row.cell
    second = from_prolific(study, PID.upper())
    assert (second.code, second.row.cell, second.address) == (first.code, cell, study.path)
    assert "Anything else?" in second.html
    second.send()
    assert "C0DONE" in from_prolific(study).html
    assert study.participants.count() == 1


@pytest.mark.django_db(transaction=True)
def test_one_person_consenting_in_many_browsers_at_once_is_one_enrollment():
    study = launch(PROLIFIC)
    people = at_once(Person.consent, [from_prolific(study) for _ in range(8)])
    assert {person.code for person in people} == {study.participants.get().code}
    assert study.participants.get().visits.count() == 1


def test_on_a_shared_computer_the_link_wins_over_the_cookie(study):
    computer = from_prolific(study).consent()
    first, stale_form = computer.code, computer.hidden()
    computer.open(f"{study.path}?PROLIFIC_PID={OTHER_PID}").consent()
    assert computer.code != first
    assert computer.row.recruiter_id == OTHER_PID
    computer.send(stale_form, q1="4", q2="4")
    assert not Answer.objects.exists()


def test_a_placeholder_is_never_stored_and_the_id_is_asked_for(study):
    person = from_prolific(study, "{{%PROLIFIC_PID%}}")
    assert "Your Prolific ID" in person.html
    assert "<title>Error:" in person.consent(recruiter_id=" ").html
    assert not Participant.objects.exists()
    assert person.consent(recruiter_id=f" {PID} ").row.recruiter_id == PID


def test_a_typed_id_finds_its_enrollment_even_when_the_study_is_full(db):
    study = launch(PROLIFIC, participants=1)
    first = from_prolific(study).consent()
    assert Person(study).consent(recruiter_id=PID).code == first.code
    assert "study is full" in Person(study).consent(recruiter_id=OTHER_PID).html


@given(st.text(st.characters(), max_size=120))
def test_any_id_that_is_kept_fits_both_databases(text):
    kept = clean_id(text)
    assert kept in ("", text.strip())
    assert len(kept) <= 100
    assert b"\0" not in kept.encode()


def test_the_code_is_on_no_page_before_the_last_answers_are_stored(study):
    person = from_prolific(study)
    pages = [person.html, person.consent().html, person.send(q1="4", q2="2").html]
    assert "C0DONE" not in " ".join(pages)
    assert f'{RETURN}C0DONE"' in person.send().html
    assert "C0DONE" in person.open().html


def test_a_last_step_that_cannot_be_stored_gives_no_code(study, monkeypatch):
    person = from_prolific(study).consent().send(q1="4", q2="2")
    with monkeypatch.context() as patch:
        patch.setattr("studies.flow.outcomes.end_visit", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            person.send(q1="Lost?")
    assert "C0DONE" not in person.open().html
    assert (person.row.status, Answer.objects.filter(item="comment").count()) == ("active", 0)
    assert "C0DONE" in person.send(q1="Kept.").html


def test_each_outcome_has_its_page_code_and_link(db):
    study = launch(PROLIFIC, participants=1)
    pages = {
        ("chose not to take part", "C0NO"): from_prolific(study, "a").send(decline="1").html,
        ("ends here", "C0SCREEN"): from_prolific(study, "b").consent().send(q1="1", q2="1").html,
        ("The end.", "C0DONE"): finish(from_prolific(study, "c")).html,
        ("study is full", "C0FULL"): from_prolific(study, "d").html,
    }
    for (words, code), page in pages.items():
        assert words in page
        assert page.count(RETURN) == page.count(f'{RETURN}{code}"') == 1
    set_state(study, "closed")
    assert "return your submission" in from_prolific(study, "e").html


def test_screening_is_final_also_in_another_browser(study):
    person = from_prolific(study).consent()
    form = person.hidden()
    person.send(form, q1="1", q2="1")
    assert "ends here" in person.send({**form, "turn": person.row.turn}, q1="5", q2="1").html
    assert "ends here" in from_prolific(study).html
    assert Answer.objects.get(item="calm_1").value == 1


def test_a_late_finisher_whose_place_was_given_away_still_gets_a_code(db):
    study = launch(PROLIFIC, participants=1)
    late = from_prolific(study).consent().wait(31 * 60)
    finish(from_prolific(study, OTHER_PID))
    assert "C0DONE" in late.send(q1="4", q2="2").send().html


def test_another_panels_id_goes_back_in_its_link_as_text(db):
    link = "https://panel.example/done?who={id}&code={code}"
    settings = {"id_parameter": "uid", "codes": {"finished": "A&B"}, "return_links": {"finished": link}}
    study = launch(QUESTIONS, recruitment=settings)
    page = finish(Person(study, f"{study.path}?uid=a%26x%3D%221")).html
    assert 'href="https://panel.example/done?who=a%26x%3D%221&amp;code=A%26B"' in page


def test_an_invitation_admits_one_person_and_nothing_else_does(by_invitation, tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_bytes(
        "Name;E-Mail\r\nA;jörg@example.org\r\n;\r\nB;=b@example.org \r\nA;Jörg@example.org".encode("cp1252")
    )
    first, second = listed("invite", "questions", "--labels", labels)
    assert (first["label"], second["label"]) == ("jörg@example.org", "'=b@example.org")
    assert "needs your personal link" in Person(by_invitation).html
    assert "not complete" in Person(by_invitation, first["link"][:-1]).html
    finish(Person(by_invitation, first["link"]))
    assert "The end." in Person(by_invitation, first["link"]).html
    again = listed("invite", "questions", "--labels", labels)
    assert again == [{**first, "status": "finished"}, {**second, "status": "unused"}]


def test_an_invitation_to_one_study_opens_no_other(by_invitation):
    other = launch(QUESTIONS, slug="other", recruitment={"via": "invitation"})
    [invitation] = listed("invite", "other", "--count", 1)
    assert "not complete" in Person(by_invitation, invitation["link"].replace(other.code, by_invitation.code)).html


def test_too_many_invitations_are_refused(by_invitation):
    with pytest.raises(CommandError, match="limit of 10,000"):
        command("invite", "questions", "--count", 10_001)
    assert not by_invitation.invitations.exists()


def test_pilots_try_the_draft_and_stay_out_of_quota_payments_and_exports(db, tmp_path):
    study = launch(PROLIFIC, participants=1)
    versions.save_draft(PROLIFIC.replace("I am calm.", "I am at ease."))
    link = command("pilot", "questions").strip()
    pilot = Person(study, link).consent()
    assert "Pilot run" in pilot.html
    assert "I am at ease." in pilot.html
    pilot.send(q1="4", q2="2").send()
    real = from_prolific(study).consent()
    assert "I am calm." in real.html
    assert [row["participant"] for row in listed("payments", "questions")] == [real.code]
    assert exported(study, tmp_path / "out", "participants")["participant"].tolist() == [real.code]
    assert "not complete" in Person(study, link[:-1]).html


def test_an_edit_makes_a_new_version_and_consent_is_to_the_words_that_were_read(study):
    under_way, reading = from_prolific(study).consent(), from_prolific(study, OTHER_PID)
    launch(PROLIFIC.replace("I am calm.", "I am at ease.").replace("I agree.", "I agree to more."))
    assert "I am calm." in under_way.open().html
    assert "I agree to more." in reading.consent().html
    assert study.participants.count() == 1
    assert "I am at ease." in reading.consent().html
    assert (under_way.row.version.number, reading.row.version.number) == (1, 2)


SONA_SERVER = "https://school.sona-systems.com/services/SonaAPI.svc/WebstudyCredit?survey_code=XXXX"


@pytest.mark.parametrize(
    ("recruitment", "message"),
    [
        ("{via: prolific}", "Nobody could be paid for the outcome 'finished'"),
        ("{codes: {finshed: A}}", "Did you mean 'finished'"),
        ("{codes: {finished: A, screened_out: A}}", "also the code for 'finished'"),
        ("{codes: {visit_1: A}}", "No visit ends as 'visit_1'"),
        ("{return_links: {finished: 'javascript:alert(1)'}}", "starts with https://"),
        ("{return_links: {finished: 'https://a.example/{id}'}}", "Set 'id_parameter'"),
        ("{id_parameter: key}", "'key' cannot be used"),
        ("{via: sona, signed: true}", "Only Prolific signs"),
        (f"{{via: sona, credit_links: {{finished: '{SONA_SERVER.replace('.com', '.com.example')}'}}}}", "server-side"),
        (f"{{via: sona, credit_links: {{finished: '{SONA_SERVER.replace('https', 'http')}'}}}}", "server-side"),
    ],
)
def test_a_study_file_that_could_not_pay_is_refused(recruitment, message):
    with pytest.raises(InputError, match=message):
        read_protocol(changed(QUESTIONS, recruitment=recruitment))
