"""Rate limits, and the queries that a step costs."""

from itertools import count

import pytest
from django.test import Client

from studies.flow import limits
from studies.flow.entries import Entry
from studies.models import Answer, Cohort, Event
from tests.support.people import QUESTIONS, Person, launch

MINUTES = count(-1, -1)


@pytest.fixture
def next_minute(monkeypatch):
    """Stops the limits' clock. Calling it moves that on."""

    def move():
        minute = next(MINUTES)
        monkeypatch.setattr(limits, "_minute", lambda: minute)

    move()
    return move


@pytest.fixture
def study(db, next_minute):
    return launch(QUESTIONS)


def statuses(client, address, times, **options):
    return [client.get(address, **options).status_code for _ in range(times)]


def test_a_hall_of_750_behind_one_address_gets_in(study, rf):
    hall, used = {"REMOTE_ADDR": "203.0.113.1"}, Person(study)
    used.client.defaults |= hall
    used.open().consent()  # what one person really costs, and then the others likewise
    cost = limits._counts_in(limits._minute())[hash((study.code, "203.0.113.1"))]
    for _ in range(749 * cost):
        limits.count_arrival(rf.get("/", **hall), study, Cohort.REAL)
    refused = Client(**hall).get(study.path)
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert "Anything else?" in used.send(q1="1", q2="1").html
    assert Client(REMOTE_ADDR="203.0.113.9").get(study.path).status_code == 200


def test_behind_a_proxy_only_the_address_that_it_adds_counts(study, settings, monkeypatch):
    monkeypatch.setattr(limits, "PER_ADDRESS", 1)

    def arrive(*chains):
        client = Client(REMOTE_ADDR="203.0.113.1")
        return [client.get(study.path, headers={"X-Forwarded-For": chain}).status_code for chain in chains]

    assert arrive("192.0.2.1", "192.0.2.2") == [200, 429]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    assert arrive("192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.2") == [200, 200, 429]


def test_one_participants_flood_holds_up_only_them_and_only_for_the_minute(study, monkeypatch, next_minute):
    flooder, neighbor = Person(study).consent(), Person(study).consent()
    monkeypatch.setattr(limits, "PER_PARTICIPANT", 5)
    assert statuses(flooder.client, study.path, 5) == [200, 200, 200, 200, 429]
    event, form = flooder.event(), {**flooder.hidden(), "q1": "1", "q2": "1"}
    assert flooder.report(event).status_code == flooder.client.post(study.path, form).status_code == 429
    assert (Event.objects.count(), Answer.objects.count()) == (0, 0)
    assert neighbor.report(neighbor.event()).status_code == 200
    next_minute()
    assert flooder.report(event).status_code == 200
    assert "Anything else?" in flooder.send(form).html


def test_large_batches_count_for_more(study, monkeypatch):
    person = Person(study).consent()
    monkeypatch.setattr(limits, "PER_PARTICIPANT", 10)
    batch = [{**event, "detail": "x" * 200} for event in [person.event()] * 200]
    assert [person.report(*batch).status_code for _ in range(2)] == [200, 429]


def test_bots_are_not_limited(study, monkeypatch):
    monkeypatch.setattr(limits, "PER_ADDRESS", 0)
    monkeypatch.setattr(limits, "PER_PARTICIPANT", 0)
    bot = Person(study, f"{study.path}?entry={Entry(Cohort.SIMULATED).sign(study)}")
    assert "I am calm." in bot.consent().html


def test_a_step_costs_few_queries(study, django_assert_max_num_queries):
    person = Person(study).consent()
    with django_assert_max_num_queries(2):
        person.open()
    with django_assert_max_num_queries(8):  # two of them begin and end the transaction
        assert person.client.post(study.path, {**person.hidden(), "q1": "1", "q2": "1"}).status_code == 303
