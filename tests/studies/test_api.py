import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from django.core.management import call_command
from drf_spectacular.validation import validate_schema
from rest_framework.test import APIClient

from common import jobs
from tests.support.people import QUESTIONS, Person, launch

STUDY = "/api/studies/questions/"


def token_of(user, *options):
    out = io.StringIO()
    call_command("api_token", user.username, "--json", *options, stdout=out)
    return json.loads(out.getvalue())["token"]


def client_of(user):
    return APIClient(HTTP_AUTHORIZATION=f"Token {token_of(user)}")


@pytest.fixture
def study(researchers):
    study = launch(QUESTIONS, researchers[0])
    study.share(researchers[1])
    Person(study).consent().send(q1="4", q2="1").send(q1="fine")
    Person(study).consent()
    return study


def test_a_notebook_can_pull_fresh_data(study, researchers):
    client = client_of(researchers[1])
    assert [(each["slug"], each["version"]) for each in client.get("/api/studies/").json()] == [("questions", 1)]
    progress = client.get(f"{STUDY}progress/").json()
    assert (progress["wanted"], progress["finished"]) == (100, 1)
    assert sorted(row["status"] for row in progress["counts"]) == ["active", "finished"]

    started = client.post(f"{STUDY}exports/", {}, format="json")
    address = f"{STUDY}exports/{started.json()['id']}/"
    assert (started.status_code, started.json()["bundle"]) == (202, None)
    assert client.post(f"{STUDY}exports/", {}, format="json").json()["id"] == started.json()["id"]
    assert client.get(f"{address}bundle.zip").status_code == 404
    jobs.run(started.json()["id"])
    download = client.get(client.get(address).json()["bundle"])
    with zipfile.ZipFile(io.BytesIO(download.getvalue())) as bundle:
        assert pd.read_csv(bundle.open("participants.csv"))["calm"].dropna().tolist() == [4.5]
    assert "cohort" in client.post(f"{STUDY}exports/", {"cohort": "all"}, format="json").json()


def test_only_a_current_token_of_someone_who_shares_the_study_opens_it(study, researchers):
    owner, colleague, stranger = map(client_of, researchers)
    job = owner.post(f"{STUDY}exports/", {}, format="json").json()["id"]
    launch(QUESTIONS, researchers[2], slug="theirs")
    token_of(researchers[1], "--revoke")
    for address in ("", "progress/", "exports/", f"exports/{job}/"):
        codes = [client.get(STUDY + address).status_code for client in (owner, stranger, colleague, APIClient())]
        assert codes == [200, 404, 401, 401]
    assert stranger.post(f"{STUDY}exports/", {}, format="json").status_code == 404
    assert stranger.get(f"/api/studies/theirs/exports/{job}/").status_code == 404
    assert [each["slug"] for each in stranger.get("/api/studies/").json()] == ["theirs"]


def test_the_schema_is_valid_openapi(client):
    schema = client.get("/api/schema/").json()
    validate_schema(schema)
    assert len(schema["paths"]) == 6
    assert "tokenAuth" in schema["components"]["securitySchemes"]


@pytest.mark.slow
def test_the_api_keeps_to_its_schema_whatever_is_sent(site):
    site.launch(QUESTIONS)
    site.run("admin_link")
    token = site.run("api_token", "admin")["token"]
    site.serve(jobs=False)
    (site.home.parent / "schemathesis.toml").write_text('[parameters]\n"path.slug" = "questions"\n')
    options = ["--header", f"Authorization: Token {token}", "--max-examples=15", "--seed=1", "--checks=all"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/schema/", *options]
    done = subprocess.run([*command, "--phases=coverage,fuzzing"], cwd=site.home.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:]
