import io
import zipfile

import pytest

from common import jobs
from common.models import Job
from recommender.models import Track
from studies.models import Study
from tests.support.people import DIVERSITY, QUESTIONS, Person, launch


def test_a_researcher_creates_launches_pauses_and_downloads(client, researchers):
    client.force_login(researchers[0])
    refused = client.post("/admin/studies/study/add/", {"source": QUESTIONS.replace("title", "titel")})
    assert "Did you mean &#x27;title&#x27;?" in refused.content.decode()
    client.post("/admin/studies/study/add/", {"source": QUESTIONS})
    study = Study.objects.get(owner=researchers[0])
    for action, state in (("launch", "open"), ("pause", "paused"), ("close", "closed"), ("resume", "open")):
        client.post(f"/admin/studies/study/{study.pk}/act/", {"action": action})
        assert Study.objects.get().state == state
    Person(study).consent()
    client.post(f"/admin/studies/study/{study.pk}/act/", {"action": "export", "cohort": "real"})
    jobs.run(job := Job.objects.get().pk)
    reply = client.get(f"/admin/studies/study/{study.pk}/exports/{job}/bundle.zip")
    assert {"participants.csv", "report/report.html"} <= set(zipfile.ZipFile(io.BytesIO(reply.getvalue())).namelist())


@pytest.mark.parametrize(("who", "sees"), [(0, True), (1, True), (2, False)])
def test_only_those_with_whom_it_is_shared_see_anything(client, researchers, music, who, sees):
    study = launch(DIVERSITY, researchers[0])
    music.owner = researchers[0]
    music.save()
    for shared in (study, music):
        shared.share(researchers[1])
    track = Track.objects.create(catalog=music, track_id="x", title="Secret song", clip=music.index.entry(0).clip)
    participant = Person(study).consent().row
    client.force_login(researchers[who])
    for model, row, text in (
        ("studies/study", study, ">diversity<"),
        ("studies/participant", participant, participant.code),
        ("recommender/catalog", music, ">music<"),
        ("recommender/track", track, "Secret song"),
    ):
        assert (text in client.get(f"/admin/{model}/").content.decode()) is sees
        assert (client.get(f"/admin/{model}/{row.pk}/change/").status_code == 200) is sees
    assert (client.get(f"/admin/recommender/track/{track.pk}/audio/").status_code == 200) is sees
    assert (client.post(f"/admin/studies/study/{study.pk}/act/", {"action": "pause"}).status_code == 302) is sees
    client.post("/admin/studies/study/add/", {"source": DIVERSITY.replace("slug: diversity", "slug: copy")})
    assert Study.objects.filter(slug="copy").exists() is sees
