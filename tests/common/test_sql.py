"""What plain SQL stores, the ORM reads back unchanged, on either kind of database."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from common import sql
from common.upserts import upsert
from recommender.models import Catalog, Listener, Track
from studies.models import Answer
from tests.support.people import QUESTIONS, launch

pytestmark = pytest.mark.django_db

TEXTS = ["", "null", "007", '{"a": 1}', "it's 100% %s", "\\u0000 \\", '"\r\n\t', "Björk 音 🎧", "'); DROP TABLE x; --"]


def test_texts_numbers_and_documents_stay_what_they_are_across_statements():
    catalog = Catalog.objects.create(name="odd")
    blank = {field.attname: field.get_default() for field in Track._meta.fields if not field.primary_key}
    rows = [
        blank
        | {"catalog_id": catalog.pk, "track_id": str(number), "title": text, "year": number or None}
        | {"clip_seconds": number / 7, "tags": [text], "features": {text: number / 3, "none": None}}
        for number, text in enumerate(TEXTS * 250)
    ]
    assert len(rows) * len(blank) > sql.MAX_PARAMETERS
    upsert(Track, list(blank), rows, ["catalog_id", "track_id"])
    assert list(Track.objects.order_by("pk").values(*blank)) == rows


def test_an_answer_keeps_its_type_and_its_time():
    study, time = launch(QUESTIONS), datetime(2027, 1, 2, 0, 30, 5, 123456, timezone(timedelta(hours=2)))
    person = study.participants.create(
        version=study.versions.get(), consented_at=time, step_started=time, last_seen=time
    )
    values = [*TEXTS, 7, 0.1, True, None, [], ["a", 2], {"b": None}]
    names = ["participant_id", "position", "item", "track_id", "place", "status", "value", "time"]
    sql.insert(Answer, names, [(person.pk, n, "q", "", 1, "answered", value, time) for n, value in enumerate(values)])
    stored = Answer.objects.order_by("position")
    assert [repr(each.value) for each in stored] == [repr(value) for value in values]
    assert {each.time for each in stored} == {datetime(2027, 1, 1, 22, 30, 5, 123456, UTC)}


def test_values_that_are_equal_but_not_alike_are_not_sent_as_one():
    catalog = Catalog.objects.create(name="alike")
    numbers = [{"a": 1}] * sql.MANY + [{"a": True}]
    rows = [(catalog.pk, each, "", str(place)) for place, each in enumerate(numbers)]
    sql.insert(Listener, ["catalog_id", "numbers", "country", "name"], rows)
    assert repr(list(Listener.objects.order_by("pk").values_list("numbers", flat=True))) == repr(numbers)
