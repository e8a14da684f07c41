"""What a release stored opens, whole, in this one. No folder here is ever changed or removed."""

import shutil
from pathlib import Path

import httpx
import pytest
from pandas.testing import assert_frame_equal

from studies.analysis.report import analyze
from tests.support.site import read_table

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_backup_and_bundle_open(site, release, tmp_path):
    shutil.unpack_archive(release / "bundle.zip", then := tmp_path / "then")
    assert not analyze(then, tmp_path / "report")["failed_sections"]

    site.run("restore", release / "backup.zip")
    now = site.export("playlist", "simulated")
    for name in ("participants", "trials", "lists", "tracks", "answers", "events"):
        stored = read_table(then, name)
        assert_frame_equal(read_table(now, name)[stored.columns], stored, atol=1e-5)

    site.serve(jobs=False)
    page = httpx.get(site.url + (release / "under-way.txt").read_text().strip(), follow_redirects=True)
    assert "Your playlist" in page.text
    assert site.run("simulate", "playlist", "--participants", 1)["finished"] == 1
