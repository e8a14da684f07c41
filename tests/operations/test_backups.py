import json
import sqlite3
import stat
from zipfile import ZipFile

import pytest

from tests.support.crowd import NOTES, Taker, crowd
from tests.support.people import DIVERSITY
from tests.support.site import Site, read_table

pytestmark = pytest.mark.slow


def tables(bundle):
    return {path.name: path.read_bytes() for path in [*bundle.glob("*.csv"), *bundle.glob("versions/*")]}


def refusal(site, *arguments):
    done = site.call(*arguments, "--json")
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return json.loads(done.stdout)["error"]


def test_a_running_site_moves_to_postgresql_and_back(demo_home, postgres, tmp_path):
    with Site.fresh(tmp_path / "old", "") as old, Site.fresh(tmp_path / "new", postgres.url) as new:
        old.borrow_catalog(demo_home)
        old.launch(DIVERSITY)
        old.run("simulate", "diversity", "--participants", 4)
        link = old.launch(NOTES)
        old.serve(jobs=False)
        under_way = Taker(link)
        under_way.step()
        with crowd(link, 3, pause=0.5):
            old.run("backup", tmp_path / "site.zip")
        old.kill()
        assert stat.S_IMODE((tmp_path / "site.zip").stat().st_mode) == 0o600

        new.run("restore", tmp_path / "site.zip")
        expected = tables(old.export("diversity", "simulated"))
        assert tables(new.export("diversity", "simulated")) == expected
        clips = [{path.name: path.read_bytes() for path in site.home.glob("clips/*/*")} for site in (old, new)]
        assert clips[0] == clips[1] != {}
        torn = "SELECT id FROM studies_participant p WHERE turn <> (SELECT count(*) FROM studies_steprecord"
        assert new.sql(f"{torn} WHERE participant_id = p.id)") == []

        new.port, new.url, new.env["EARWITNESS_URL"] = old.port, old.url, old.url
        new.serve(jobs=False)
        under_way.finish()
        (newcomer := Taker(link)).finish()
        assert "already holds data" in refusal(new, "restore", tmp_path / "site.zip")
        new.run("backup", tmp_path / "site.zip")

    back = Site(tmp_path / "back", "")
    back.python("")  # an installation that is set up, and empty
    back.run("restore", tmp_path / "site.zip")
    assert tables(back.export("diversity", "simulated")) == expected
    answers = read_table(back.export("notes"), "answers").groupby("participant")["value"].agg(list)
    assert [answers[under_way.code], answers[newcomer.code]] == [under_way.notes, newcomer.notes]


def test_a_bad_backup_changes_nothing(tmp_path):
    site, empty, good = Site(tmp_path / "home", ""), Site(tmp_path / "empty", ""), tmp_path / "good.zip"
    site.launch(NOTES)
    assert "is not a backup" in refusal(site, "backup", tmp_path / "study.yaml")
    assert (tmp_path / "study.yaml").read_text() == NOTES
    site.run("backup", good)

    content, table = bytearray(good.read_bytes()), ZipFile(good).getinfo("tables/studies_version.jsonl")
    content[table.header_offset + 200] ^= 0xFF
    (tmp_path / "flipped.zip").write_bytes(content)
    assert "damaged" in refusal(empty, "restore", tmp_path / "flipped.zip")
    assert empty.sql("SELECT name FROM sqlite_master") == []

    with ZipFile(good, "a") as archive:
        archive.writestr("files/../../outside", "x")
    empty.run("restore", good)
    assert not (tmp_path / "outside").exists()


def test_an_upgrade_copies_sqlite_first_and_a_downgrade_is_refused(tmp_path):
    site = Site(tmp_path / "home", "")
    site.launch(NOTES)
    assert site.call("migrate", "sessions", "zero").returncode == 0
    site.run("dump_study", "notes")
    [copy] = site.home.glob("backups/*")
    before = sqlite3.connect(copy)
    assert before.execute("SELECT slug FROM studies_study").fetchall() == [("notes",)]
    assert before.execute("SELECT * FROM django_migrations WHERE app = 'sessions'").fetchall() == []
    before.close()

    site.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('studies', '9999_later', '2000-01-01')")
    assert "newer release" in refusal(site, "dump_study", "notes")
