"""Real processes that die, servers that stop, and a disk that fills, while people take a study."""

import json
import os
import re
import signal
import subprocess
from contextlib import suppress
from zipfile import ZipFile

import psutil
import pytest

from tests.support import servers
from tests.support.crowd import NOTES, assert_stored_once, crowd
from tests.support.servers import Process, eventually, free_port, listens, program
from tests.support.site import ROOT, Site

pytestmark = pytest.mark.slow
START_EXPORT = """
from common import jobs
from studies.export import downloads
study = Study.objects.get()
jobs.start(downloads.prepare, study, study_id=study.pk, cohort="real")
"""


START_IMPORT = """
from django.core.files.base import ContentFile
from django.utils.datastructures import MultiValueDict
from common import jobs
from recommender import uploads
table = ContentFile(("track_id,title\\n" + "".join(f"{n},Song\\n" for n in range(30_000))).encode(), "tracks.csv")
catalog, folder = Catalog.objects.create(name="c"), uploads.store(MultiValueDict({"music": [table]}))
jobs.start(uploads.import_upload, catalog, catalog_id=catalog.pk, folder=folder, whole=False, embedding=None)
"""


def job_state(site):
    return site.sql("SELECT state FROM common_job ORDER BY id DESC")[0][0]


def a_minute_passes(site):
    site.sql("UPDATE common_job SET heartbeat = '2000-01-01 00:00:00' WHERE state IN ('waiting', 'running')")


def finished_exports(site):
    return [path for path in site.home.glob("exports/*/*/*/bundle.zip") if not path.parent.name.startswith(".")]


def test_a_deployment_loses_nothing_when_each_of_its_parts_fails(postgres, tmp_path):
    with servers.redis(tmp_path) as redis, Site.fresh(tmp_path / "home", postgres.url) as site:
        site.env["CELERY_BROKER_URL"] = redis.url
        link = site.launch(NOTES)
        site.serve(workers=2)
        with site.worker() as worker:
            with crowd(link) as people:
                site.kill()
                people.is_held_up()
                site.serve(workers=2)
                people.goes_on()

                postgres.kill(signal.SIGQUIT)
                people.is_held_up()
                postgres.start()
                people.goes_on()

                redis.kill()
                people.goes_on()
            site.python(START_EXPORT)
            assert job_state(site) == "waiting"
            redis.start()
            eventually(lambda: a_minute_passes(site) or job_state(site) != "waiting", pause=1)

            eventually(lambda: list(site.home.glob("exports/*/*/.partial-*/bundle")), pause=0.005)
            worker.kill()
            assert (job_state(site), finished_exports(site)) == ("running", [])
            a_minute_passes(site)
            worker.start()
            eventually(lambda: job_state(site) == "done", pause=0.3)

            site.python(START_IMPORT)
            eventually(lambda: site.sql("SELECT id FROM recommender_track LIMIT 1"), pause=0.005)
            worker.kill()
            assert (job_state(site), site.sql("SELECT index_name FROM recommender_catalog")) == ("running", [("",)])
            a_minute_passes(site)
            worker.start()
            eventually(lambda: job_state(site) == "done", pause=0.3)
            assert site.sql("SELECT COUNT(*) FROM recommender_track") == [(30_000,)]
            assert len(site.run("recommend", "c", "--track", 29_999, "--set", "algorithm=random")["recommendations"])

    [archive] = finished_exports(site)
    ZipFile(archive).extractall(tmp_path / "bundle")
    assert_stored_once(tmp_path / "bundle", people.people)
    secrets = [(site.home / "secret").read_text(), *(note for each in people.people for note in each.notes)]
    assert not any(secret in site.log.read_text() for secret in secrets)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.call([program("mount"), "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk]):
        pytest.skip("needs the right to mount a small disk")
    yield disk
    subprocess.check_call(["umount", "--lazy", disk])


def test_sqlite_loses_nothing_to_a_killed_server_or_a_full_disk(small_disk, tmp_path):
    with Site.fresh(tmp_path / "home", "") as site:
        site.home.symlink_to(small_disk)
        link = site.launch(NOTES)
        site.serve(workers=2)
        with crowd(link) as people:
            site.kill()
            people.is_held_up()
            site.serve(workers=2)
            people.goes_on()

            site.sql("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would have room to spare
            with suppress(OSError):
                (small_disk / "filler").write_bytes(bytes(40 << 20))
            people.is_held_up()
            refused = site.call("backup", small_disk / "site.zip", "--json")
            assert re.search("No space left|disk", json.loads(refused.stdout)["error"])
            assert not list(small_disk.glob("*.zip"))
            (small_disk / "filler").unlink()
            people.goes_on()
        assert_stored_once(site.export("notes"), people.people)


def test_the_servers_own_worker_comes_back(tmp_path):
    def workers():
        children = psutil.Process(site.server.pid).children()
        return [each for each in children if "worker" in each.as_dict(["cmdline"], ad_value=[])["cmdline"]]

    with Site.fresh(tmp_path / "home", "") as site:
        site.serve()
        [first] = eventually(workers)
        first.kill()
        eventually(lambda: not first.is_running())
        [second] = eventually(workers)
        site.server.process.terminate()
        assert site.server.process.wait(30) == 0
        assert not second.is_running()


def test_an_https_address_is_all_that_a_site_behind_caddy_needs(postgres, tmp_path):
    port, here_only = free_port(), "skip_install_trust\ndefault_bind 127.0.0.1\nauto_https disable_redirects\nadmin off"
    (tmp_path / "Caddyfile").write_text((ROOT / "deploy" / "Caddyfile").read_text().replace("admin off", here_only))
    with Site.fresh(tmp_path / "home", postgres.url) as site:
        site.env["EARWITNESS_URL"] = public = f"https://localhost:{port}"
        checked = site.call("check", "--deploy", "--fail-level", "WARNING")
        assert checked.returncode == 0, checked.stderr
        site.launch(NOTES)
        site.serve(workers=2)
        folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        env = {**os.environ, **folders, "EARWITNESS_URL": public, "EARWITNESS_WEB": f"127.0.0.1:{site.port}"}

        def ready():
            return listens(port) and list(tmp_path.glob("caddy/certificates/*/localhost/*.json"))

        with Process([program("caddy"), "run"], tmp_path / "caddy.log", ready, env=env, cwd=tmp_path):
            site.env["SSL_CERT_FILE"] = str(tmp_path / "caddy/pki/authorities/local/root.crt")
            assert site.run("simulate", "notes", "--participants", 4, "--url", public)["finished"] == 4
