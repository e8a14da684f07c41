import logging

import pytest
from django.db import IntegrityError
from django.test import Client

from tests.support.fieldwork import PID, PROLIFIC, from_prolific
from tests.support.people import launch


@pytest.fixture
def log(caplog):
    """What the site's own handler would write."""
    [console] = [handler for handler in logging.getLogger().handlers if handler.name == "console"]
    return lambda: "\n".join(map(console.format, caplog.records))


def test_a_crash_is_logged_with_its_cause_and_without_what_the_request_brought(db, monkeypatch, log):
    study = launch(PROLIFIC)
    person = from_prolific(study, **{"X-Forwarded-For": "203.0.113.9"})
    secrets = [PID, "203.0.113.9", study.code, person.hidden()["ticket"], person.client.cookies["csrftoken"].value]
    from_database = "row-" + "value"

    def crash(*_):
        try:
            raise IntegrityError(f"null value in column\nDETAIL: Failing row contains ({from_database}).")
        except IntegrityError as error:
            raise KeyError(secrets) from error

    monkeypatch.setattr("studies.flow.enrollment.enroll", crash)
    person.client.raise_request_exception = False
    assert person.client.post(person.address, {**person.hidden(), "agree": "1"}).status_code == 500
    for needed in ("/s/[hidden]/", "IntegrityError: null value in column", "KeyError", "in _consent"):
        assert needed in log()
    for secret in (*secrets, from_database):
        assert secret not in log()


def test_a_sign_in_link_stays_out_of_the_log(db, monkeypatch, log):
    monkeypatch.setattr("common.admin.people.User.objects.filter", lambda **_: 1 / 0)
    token = "one-time-" + "token"
    assert Client(raise_request_exception=False).get(f"/admin/enter/1/{token}/").status_code == 500
    assert "ZeroDivisionError" in log()
    assert token not in log()


def test_an_address_is_logged_without_its_query(log):
    logging.getLogger("any").warning("GET %s failed", "https://school.example/credit?credit_token=s3cret&id=4711")
    assert log().endswith("WARNING GET https://school.example/credit?[hidden] failed")
