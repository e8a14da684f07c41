"""Stores what this release writes, for later releases to open: python -m tests.releases.make VERSION"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from recommender.demo.catalog import write_files
from tests.support.site import Site

UNDER_WAY = """
from studies.flow.identity import Pass
from tests.support.people import Person
study = Study.objects.get()
person = Person(study, Host="127.0.0.1").consent().send(track=["0", "1"])
print(Pass(person.code, private=True).link(study).removeprefix(settings.EARWITNESS_URL))
"""

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.support.people import PLAYLIST

    (out := Path(__file__).with_name(sys.argv[1])).mkdir()
    with TemporaryDirectory() as folder, Site.fresh(Path(folder, "home"), server="") as site:
        write_files(files := Path(folder, "files"), per_style=1, seconds=10)
        site.run("import_catalog", "music", files / "audio", files / "tracks.csv", "--clip", 5)
        site.run("import_listens", "music", files / "listens.csv")
        site.launch(PLAYLIST)
        site.run("simulate", "playlist", "--participants", 12)
        (out / "under-way.txt").write_text(site.python(f"from django.conf import settings{UNDER_WAY}"))
        shutil.make_archive(out / "bundle", "zip", site.export("playlist", "simulated"))
        site.run("backup", out / "backup.zip")
