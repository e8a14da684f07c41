from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.db import connection

from studies.models import Answer, Participant, StepRecord
from tests.support.people import DIVERSITY, QUESTIONS, Person, exported, launch

pytestmark = pytest.mark.django_db


def at_once(function, arguments):
    def call(argument):
        try:
            return function(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(call, arguments))


def test_looking_and_declining_store_nothing():
    person = Person(launch(QUESTIONS))
    person.client.head(person.study.path)
    assert "chose not to take part" in person.send(decline="1").html
    assert not Participant.objects.exists()


def test_a_double_click_on_consent_enrolls_one_person():
    person = Person(launch(QUESTIONS))
    form = person.hidden()
    person.send(form, agree="1")
    del person.client.cookies["participant"]  # the first reply never arrived
    assert "I am calm." in person.send(form, agree="1").html
    assert Participant.objects.count() == 1


def test_a_repeated_or_stale_form_changes_nothing():
    person = Person(launch(QUESTIONS)).consent()
    form = person.hidden()
    person.send(form, q1="5", q2="1")
    assert "Anything else?" in person.send(form, q1="1", q2="5").html
    assert dict(Answer.objects.values_list("item", "value")) == {"calm_1": 5, "calm_2": 1}


def test_a_form_from_the_previous_person_at_this_computer_is_refused():
    study = launch(QUESTIONS)
    first, second = Person(study).consent(), Person(study).consent()
    second.send({**second.hidden(), "participant": first.row.code}, q1="1", q2="1")
    assert not Answer.objects.exists()


def test_an_error_keeps_the_other_answers():
    person = Person(launch(QUESTIONS)).consent().send(q1="4", q2="9")
    assert "<title>Error:" in person.html
    assert 'name="q1" value="4" checked' in person.html
    assert not Answer.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_simultaneous_arrivals_are_balanced_and_fit_the_quota():
    study = launch(QUESTIONS, participants=21)
    at_once(Person.consent, [Person(study) for _ in range(30)])
    assert Counter(study.participants.values_list("cell", flat=True)) == {f"group={level}": 7 for level in "abc"}


@pytest.mark.django_db(transaction=True)
def test_simultaneous_submissions_store_one():
    person = Person(launch(QUESTIONS)).consent()
    form = person.hidden()
    at_once(lambda value: person.client.post(person.address, {**form, "q1": value, "q2": value}), "12345")
    assert len(set(Answer.objects.values_list("value", flat=True))) == 1
    assert (Answer.objects.count(), StepRecord.objects.count(), person.row.position) == (2, 2, 2)


def test_assignment_is_random():
    study = launch(QUESTIONS)
    cells = [Person(study).consent().row.cell for _ in range(45)]
    assert len(set(cells[::3])) > 1  # in rotation, every third person would get the same


def test_a_full_study_opens_again_when_a_place_lapses():
    study = launch(QUESTIONS, participants=1)
    first = Person(study).consent()
    assert "study is full" in Person(study).html
    first.wait(31 * 60)
    assert "I agree" in Person(study).html


def test_pausing_lets_people_finish_and_closing_does_not():
    study = launch(QUESTIONS)
    person = Person(study).consent()
    study.state = "paused"
    study.save()
    assert "not open" in Person(study).html
    assert "Anything else?" in person.send(q1="1", q2="1").html
    study.state = "closed"
    study.save()
    assert "has closed" in person.send().html


def test_assignment_waits_for_the_sound_check(music):
    person = Person(launch(DIVERSITY)).consent()
    person.send(tones=person.page.count % 5 + 2)
    assert (person.row.cell, person.row.position) == ("", 1)
    person.send(tones=person.page.count)
    assert person.row.cell.startswith("diversification=")


def test_failing_the_sound_check_is_final(music):
    person = Person(launch(DIVERSITY)).consent()
    for _ in range(3):
        person.send(tones=person.page.count % 5 + 2)
    assert "ends here" in person.open().html
    assert (person.row.status, person.row.cell) == ("screened_out", "")


def test_screening_and_conditional_steps(tmp_path):
    steps = """
    - {type: consent, text: Yes.}
    - {type: questionnaire, ask: [calm], require: {calm: {at_least: 3}}}
    - {type: questionnaire, ask: [closing], when: {calm_1: 5}}
    - {type: finish}
    """
    study = launch(QUESTIONS, steps=steps)
    for answer in "145":
        Person(study).consent().send(q1=answer, q2="3")
    people = exported(study, tmp_path, "participants")
    assert people["status"].tolist() == ["screened_out", "finished", "active"]
    assert people["group"].isna().tolist() == [True, False, False]


def test_pages_give_nothing_away(music):
    person = Person(launch(DIVERSITY))
    pages = [person.html, person.consent().html, person.send(tones=person.page.count).html]
    pages += [person.send(**{q.key: q.item.simulate(Random(0), 0) for q in person.page.questions()}).html]
    pages += [person.send(track=[0, 1, 2]).html]
    assert "Your playlist" in pages[-1]
    for word in ("diversi", "expertise", "medium", "algorithm"):
        assert word not in " ".join([*pages, person.address]).lower()


def test_researchers_and_participants_text_stays_text():
    source = QUESTIONS.replace("I am calm.", "<b>calm</b>").replace("I agree.", "'<script>x</script> ![a](http://a/b)'")
    person = Person(launch(source))
    assert "<script>x" not in person.html
    assert "<img" not in person.html
    assert "&lt;b&gt;calm" in person.consent().html
