"""What the admin's pages do, beyond showing themselves."""

import io
import re
import zipfile
from html import unescape

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from common import history, jobs
from common.admin.pages import address
from common.documents import load_yaml
from common.models import Job, Role
from recommender import uploads
from recommender.models import Catalog
from studies.admin.sections import SECTIONS
from studies.models import Participant, Study
from studies.protocol import reading
from studies.versions import check_source
from tests.support.forms import fields_of
from tests.support.people import PLAYLIST, QUESTIONS, TEMPLATES, Person, launch, template


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def owner(researchers):
    return signed_in(researchers[0])


def text(response):
    return unescape(response.content.decode())


def run_jobs():
    for job in Job.objects.filter(state="waiting"):
        jobs.run(job.pk)


@pytest.mark.slow
@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.stem)
def test_saving_every_form_unchanged_leaves_a_study_as_it_was(music, admin_client, path):
    study = launch(template(path))
    Study.objects.update(source=template(path))  # with its comments
    for name in SECTIONS:
        page = address(study, "section", name)
        response = admin_client.post(page, fields_of(admin_client.get(page).content.decode()))
        assert response.status_code == 302, response.context["edit"].errors
    study.refresh_from_db()
    assert reading.freeze(check_source(study.source)) == study.live_version.frozen
    assert study.source.startswith("# Question")


def test_an_error_stands_at_its_field_and_keeps_what_was_typed(researchers, owner):
    page = address(launch(QUESTIONS, researchers[0]), "section", "basics")
    form = fields_of(owner.get(page).content.decode())
    form |= {name: {"100": "many", "Some questions": "A <new> title"}.get(value, value) for name, value in form.items()}
    response = owner.post(page, form)
    assert "Participants: 'many' is not a number" in text(response)
    assert {"many", "A <new> title"} <= set(fields_of(response.content.decode()).values())


def test_two_editors_cannot_overwrite_each_other_unawares(researchers, owner):
    study = launch(QUESTIONS, researchers[0])
    form = fields_of(owner.get(page := address(study, "file")).content.decode())
    owner.post(page, form | {"source": QUESTIONS.replace("The end.", "Theirs.")})
    refused = owner.post(page, form | {"source": QUESTIONS.replace("The end.", "Mine.")})
    assert "a colleague changed this" in text(refused)
    assert "Theirs." in Study.objects.get().source
    assert "Mine." in fields_of(refused.content.decode())["source"]


def test_a_changed_study_shows_its_differences_and_those_under_way_keep_their_version(researchers, owner):
    study = launch(QUESTIONS, researchers[0])
    early = Person(study).consent()
    Study.objects.update(source=study.source.replace("I am calm.", "I am at ease."))
    page = address(study, "launch")
    assert "+      calm_1: I am at ease." in text(owner.get(page))
    run_jobs()
    owner.post(page, {"action": "launch", "stamp": Job.objects.get().arguments["stamp"]})

    assert "I am calm." in early.open().html
    assert "I am at ease." in Person(study).consent().html
    assert history.about(study)[0].change_message == "Launched version 2."
    owner.post(page, {"action": "pause"})
    assert 'name="agree"' not in Person(study).html


def test_a_study_cannot_name_a_catalog_that_its_editor_lacks(music, researchers, owner):
    study = launch(QUESTIONS, researchers[0])
    form = fields_of(owner.get(page := address(study, "file")).content.decode())
    assert "You have no catalog 'music'" in text(owner.post(page, form | {"source": PLAYLIST}))


def test_a_studys_team_hears_its_tracks_and_cannot_open_the_catalog(music, researchers):
    study = launch(PLAYLIST, researchers[0])
    study.share(researchers[1], Role.EDITOR)
    client = signed_in(researchers[1])
    assert client.get(address(study, "audio", 1, 0, "en", 0, music.index.entry(0).clip)).status_code == 200
    assert client.get(address(music, "upload")).status_code == 404


def test_an_invitation_works_once(researchers, owner):
    study = launch(QUESTIONS, researchers[0])
    page = text(owner.post(address(study, "team"), {"role": Role.EDITOR}, follow=True))
    link = re.search(r"/admin/join/[\w-]+/", page)[0]
    signed_in(researchers[1]).post(link)
    assert signed_in(researchers[2]).post(link).status_code == 403
    assert [study.role_of(each) for each in researchers] == [Role.OWNER, Role.EDITOR, None]


def test_deleting_real_data_takes_the_studys_name(researchers, owner):
    study = launch(QUESTIONS, researchers[0])
    Person(study).consent().send(q1="4", q2="1")
    owner.post(address(study, "delete"), {"delete": "", "name": "question"})
    assert Participant.objects.exists()
    owner.post(address(study, "delete"), {"delete": "", "name": "questions"})
    assert not Participant.objects.exists()
    assert "Deleted the study" in text(owner.get("/admin/activity/"))


def test_the_dashboard_counts_and_shows_no_answer_with_queries_that_do_not_grow(researchers, owner):
    study, queries = launch(QUESTIONS, researchers[0]), []
    for _ in range(3):
        for _ in range(3):
            Person(study).consent().send(q1="4", q2="1").send(q1="Private words")
        Person(study).consent().wait(3600)
        with CaptureQueriesContext(connection) as captured:
            pages = [owner.get(address(study, name)) for name in ("dashboard", "participants", "payments")]
        queries.append(len(captured))
    assert queries[1] == queries[2]
    assert pages[0].context["totals"] == {"finished": 9, "dropped": 3, "active": 0, "screened_out": 0, "withdrawn": 0}
    assert "Private words" not in text(pages[0])
    assert "Private words" in text(owner.get(address(study, "participant", study.participants.order_by("pk")[0].code)))


def test_a_copy_gets_no_completion_codes(researchers, owner):
    study = launch(QUESTIONS, researchers[0], recruitment="{codes: {finished: PAYME}}")
    owner.post("/admin/studies/study/add/", {"name": "Second try", "start": "copy", "original": study.pk})
    copy = load_yaml(Study.objects.get(slug="second-try").source)
    assert (copy["title"], copy["recruitment"]) == ("Some questions", {})


def upload(client, **files):
    sent = {kind: SimpleUploadedFile(*file) for kind, file in files.items()}
    client.post("/admin/recommender/catalog/add/", {"name": "c", **sent})
    run_jobs()
    return Job.objects.latest("pk")


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return "music.zip", content.getvalue()


@pytest.mark.django_db(transaction=True)
def test_a_table_without_a_header_is_imported_once_its_columns_are_named(owner):
    job = upload(owner, music=("t.csv", "Björk;Jóga\nAir;Talisman\n".encode("cp1252")))
    catalog = Catalog.objects.get()
    assert not catalog.tracks.exists()
    owner.post(address(catalog, "upload"), {"columns": job.pk, "0.0": "artist", "0.1": "title", "0.headerless": "on"})
    run_jobs()
    assert sorted(map(str, catalog.tracks.all())) == ["Air – Talisman", "Björk – Jóga"]
    assert not uploads.folder_of(job.arguments["folder"]).exists()


@pytest.mark.django_db(transaction=True)
def test_paths_in_an_archive_cannot_leave_its_folder(owner):
    table = "track_id,title,audio\na,A,../../../secret\n"
    job = upload(owner, music=zipped({"../../../../escaped.csv": table, "/also.txt": "x"}))
    assert "must be in the table's folder" in " ".join(job.result["lines"])
    assert not list(settings.EARWITNESS_HOME.rglob("escaped.csv"))
    assert not (settings.EARWITNESS_HOME.parent / "escaped.csv").exists()


@pytest.mark.django_db(transaction=True)
def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(owner, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED_BYTES", 10**6)
    assert "more than the limit of 1 MB" in upload(owner, music=zipped({"a.wav": bytes(2 * 10**6)})).error


def test_an_edited_instrument_changes_the_draft_and_no_launched_study(researchers, owner):
    owner.post("/admin/questionnaires/savedinstrument/library/tiredness/")
    saved = researchers[0].owned_savedinstrument.get()
    study = launch(QUESTIONS.replace("ask: [calm]", "ask: [my_tiredness]"), researchers[0])
    form = fields_of(owner.get(page := address(saved, "edit")).content.decode())
    owner.post(page, {name: value.replace("How tired", "How sleepy") for name, value in form.items()})

    assert "How tired" in Person(study).consent().html
    assert "How sleepy" in text(owner.get(address(study, "step", 1, 0, "en")))
