"""The payment list, and forgetting ids after payment."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F

from studies.export.bundle import export
from studies.models import Participant, VisitRecord
from tests.support.fieldwork import (
    OTHER_PID,
    PID,
    PROLIFIC,
    command,
    finish,
    from_prolific,
    listed,
    set_state,
    withdraw,
)
from tests.support.people import QUESTIONS, Person, launch


@pytest.fixture
def study(db):
    return launch(PROLIFIC)


def ids():
    return [row["recruiter_id"] for row in listed("payments", "questions")]


def test_the_payment_list_has_id_outcome_and_duration(study):
    from_prolific(launch(PROLIFIC, slug="other"), "stranger").consent()
    slow = from_prolific(study).consent()
    slow.row.visits.update(started=F("started") - timedelta(hours=2))
    slow.send(q1="4", q2="2").send()
    from_prolific(study, OTHER_PID).consent().send(q1="1", q2="1")
    from_prolific(study, "=preview1234").consent()
    from_prolific(study, "c" * 24).consent().wait(31 * 60)
    rows = listed("payments", "questions")
    assert [(row["recruiter_id"], row["outcome"], row["code"], row["odd_id"]) for row in rows] == [
        (PID, "finished", "C0DONE", "0"),
        (OTHER_PID, "screened_out", "C0SCREEN", "0"),
        ("'=preview1234", "active", "", "1"),
        ("c" * 24, "dropped", "", "0"),
    ]
    assert (round(float(rows[0]["minutes"]) / 10), rows[0]["submission_id"]) == (12, "sub-5a9d")


def test_withdrawing_after_the_end_takes_no_pay_away(study):
    person = withdraw(finish(from_prolific(study)))
    assert "C0DONE" in person.html
    [row] = listed("payments", "questions")
    assert (row["recruiter_id"], row["outcome"], row["status"]) == (PID, "finished", "withdrawn")


def test_no_file_of_the_bundle_holds_an_id_or_a_code(study, tmp_path):
    person = finish(from_prolific(study))
    export(study, tmp_path, "real")
    everything = b" ".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()).decode("latin-1")
    assert person.code in everything
    for secret in (PID, "sub-5a9d", person.row.recruiter_key, "C0DONE", study.code):
        assert secret not in everything


def test_a_purge_spares_those_who_can_still_finish_and_nobody_can_enroll_twice(study):
    done = finish(from_prolific(study))
    from_prolific(study, OTHER_PID).consent().wait(31 * 60)
    assert "Nothing changed" in command("purge_ids", "questions")
    assert ids() == [PID, OTHER_PID]
    command("purge_ids", "questions", "--paid")
    assert ids() == ["", OTHER_PID]
    assert done.row.submission_id == ""
    assert from_prolific(study).code == done.code
    assert ids() == ["", OTHER_PID]


def test_someone_purged_while_the_study_was_closed_can_be_paid_after_it_reopens(study):
    from_prolific(study).consent()
    set_state(study, "closed")
    command("purge_ids", "questions", "--paid")
    assert ids() == [""]
    set_state(study, "open")
    from_prolific(study)
    assert ids() == [PID]


def test_a_final_purge_leaves_nothing_that_leads_to_a_person(db, tmp_path):
    study = launch(QUESTIONS, recruitment={"via": "invitation"})
    (tmp_path / "labels.txt").write_text("a@example.org\nb@example.org\n")
    used, _ = listed("invite", "questions", "--labels", tmp_path / "labels.txt", "--columns", "label")
    finish(Person(study, used["link"]))
    command("purge_ids", "questions", "--paid")
    assert [row["label"] for row in listed("invite", "questions")] == ["", "b@example.org"]
    with pytest.raises(CommandError, match="Close 'questions' first"):
        command("purge_ids", "questions", "--paid", "--final")
    set_state(study, "closed")
    command("purge_ids", "questions", "--paid", "--final")
    assert not study.invitations.exists()
    assert list(Participant.objects.values_list("recruiter_id", "recruiter_key", "status")) == [("", "", "finished")]
    assert VisitRecord.objects.get().outcome == "finished"
