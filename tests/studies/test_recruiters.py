"""Prolific's signed links and SONA's credit, against mocks that follow what the two services document."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from common import jobs
from common.models import Job
from studies import versions
from studies.flow import prolific
from tests.support.fieldwork import OTHER_PID, PID, PROLIFIC, command, finish, listed
from tests.support.people import QUESTIONS, Person, launch

pytestmark = pytest.mark.django_db


def new_key():
    return jwt.PyJWK(RSAAlgorithm.to_jwk(rsa.generate_private_key(65537, 2048), as_dict=True))


@pytest.fixture(scope="module")
def key():
    return new_key()


@pytest.fixture(scope="module")
def key_server(key):
    public = {**RSAAlgorithm.to_jwk(key.key.public_key(), as_dict=True), "kid": "k1", "use": "sig"}

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/jwks.json" else 503)
            self.end_headers()
            self.wfile.write(json.dumps({"keys": [public]}).encode())

    with HTTPServer(("127.0.0.1", 0), Keys) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def signed(key_server, monkeypatch):
    monkeypatch.setattr(prolific, "KEYS_ADDRESS", f"{key_server}/jwks.json")
    return launch(PROLIFIC, recruitment="{via: prolific, signed: true, codes: {finished: C0DONE}}")


def signed_link(study, key, algorithm="RS256", **changes):
    claims = {
        "sub": "submission1",
        "aud": versions.recruiter_link(study),
        "exp": time.time() + 120,
        "prolific": {"PROLIFIC_PID": PID},
    }
    token = jwt.encode({**claims, **changes}, key, algorithm, headers={"kid": "k1"})
    return f"{study.path}?PROLIFIC_PID={OTHER_PID}&prolific_token={token}"


def test_a_signature_is_checked_on_arrival_and_names_the_person(signed, key, monkeypatch):
    person = Person(signed, signed_link(signed, key))
    monkeypatch.setattr(prolific, "verified_entry", None)  # it would have expired while they read
    assert "C0DONE" in finish(person).html
    assert (person.row.recruiter_id, person.row.submission_id) == (PID, "submission1")


def test_links_that_prolific_did_not_sign_for_this_study_are_turned_away(signed, key):
    links = [
        f"{signed.path}?PROLIFIC_PID={PID}",
        signed_link(signed, key, exp=time.time() - 60),
        signed_link(signed, key, aud="https://elsewhere.example/s/other/"),
        signed_link(signed, key, prolific={}),
        signed_link(signed, new_key()),
        signed_link(signed, None, algorithm="none"),
    ]
    for link in links:
        person = Person(signed, link)
        assert "Open the study again from Prolific" in person.html
        assert "ticket" not in person.hidden()


def test_an_unsigned_id_does_not_resume_a_signed_enrollment(signed, key):
    person = Person(signed, signed_link(signed, key)).consent()
    assert "needs your personal link" in Person(signed, f"{signed.path}?PROLIFIC_PID={PID}").html
    assert "I am calm." in person.open(f"{signed.path}?PROLIFIC_PID={PID}&prolific_token=expired").html
    assert Person(signed, signed_link(signed, key)).code == person.code


def test_without_prolifics_keys_people_are_asked_to_try_later(signed, key, key_server, monkeypatch, caplog):
    monkeypatch.setattr(prolific, "KEYS_ADDRESS", f"{key_server}/down")
    assert "try again later" in Person(signed, signed_link(signed, key)).html
    assert "keys cannot be fetched" in caplog.text


SCHOOL = "https://school.sona-systems.com"
QUERY = "experiment_id=12&credit_token=s3cret&survey_code="
REPLY = (
    '<WebstudyCreditResponse xmlns="http://tempuri.org/"><WebstudyCreditResult xmlns:a="urn:sona">'
    "{}</WebstudyCreditResult></WebstudyCreditResponse>"
)
GRANTED = REPLY.format("<a:Errors/><a:Result><a:credit_status>G</a:credit_status></a:Result>")
REFUSED = REPLY.format("<a:Errors><a:string>Invalid survey code.</a:string></a:Errors><a:Result/>")


@pytest.fixture
def sona(monkeypatch):
    """Takes the place of the network. It gives `reply`, and notes each request in `asked`."""

    def answer(request):
        answer.asked.append((request.method, str(request.url)))
        if isinstance(answer.reply, Exception):
            raise answer.reply
        return answer.reply

    answer.asked, answer.reply = [], httpx.Response(200, text=GRANTED)
    monkeypatch.setattr(httpx, "get", httpx.Client(transport=httpx.MockTransport(answer)).get)
    return answer


@pytest.fixture
def for_credit(sona):
    link = f"{SCHOOL}/services/SonaAPI.svc/WebstudyCredit?{QUERY}XXXX"
    return launch(QUESTIONS, recruitment={"via": "sona", "credit_links": {"finished": link}})


def test_the_server_grants_credit_once_and_students_never_see_the_token(for_credit, sona):
    person = finish(Person(for_credit, f"{for_credit.path}?id=4711"))
    assert "We report your credit" in person.html
    assert "s3cret" not in person.html
    assert not sona.asked  # nobody waits for SONA
    jobs.run(Job.objects.get().pk)
    assert [row["credit"] for row in listed("payments", "questions", "--credit")] == ["granted"]
    assert sona.asked == [("GET", f"{SCHOOL}/services/SonaAPI.svc/WebstudyCredit?{QUERY}4711")]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (httpx.Response(200, text=REFUSED), "SONA refused: Invalid survey code."),
        (httpx.Response(200, text="<html>Maintenance"), "SONA's reply was not XML"),
        (httpx.Response(503), "SONA answered 503"),
        (httpx.ConnectTimeout("slow"), "SONA could not be reached"),
    ],
)
def test_credit_that_fails_is_shown_kept_from_a_purge_and_asked_for_again(for_credit, sona, reply, shown):
    finish(Person(for_credit, f"{for_credit.path}?id=4711"))
    sona.reply = reply
    jobs.run(Job.objects.get().pk)
    command("purge_ids", "questions", "--paid")
    assert [(row["recruiter_id"], row["credit"]) for row in listed("payments", "questions")] == [("4711", shown)]
    sona.reply = httpx.Response(200, text=GRANTED)
    assert [row["credit"] for row in listed("payments", "questions", "--credit")] == ["granted"]


def test_pilots_earn_no_credit_and_a_link_without_a_code_lets_nobody_in(for_credit):
    finish(Person(for_credit, command("pilot", "questions").strip() + "&id=4711"))
    assert not Job.objects.exists()
    assert "Open the study again from SONA" in Person(for_credit, f"{for_credit.path}?id=%25SURVEY_CODE%25").html


def test_the_browser_route_fills_in_the_code_and_is_advised_against():
    link = f"{SCHOOL}/webstudy_credit.aspx?{QUERY}XXXX"
    study = launch(QUESTIONS, recruitment={"via": "sona", "return_links": {"finished": link}})
    assert versions.recruiter_link(study).endswith("/?id=%SURVEY_CODE%")
    assert 'credit_token=s3cret&amp;survey_code=4711"' in finish(Person(study, f"{study.path}?id=4711")).html
    assert any("Students can read the credit token" in line for line in versions.advice(study))
