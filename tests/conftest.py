import os
import shutil
from pathlib import Path

import hypothesis
import pytest
from django.conf import settings
from django.contrib.auth.models import User
from filelock import FileLock

from recommender.demo.catalog import write_files
from recommender.models import Catalog
from studies import versions
from tests.support.site import Site

hypothesis.settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
hypothesis.settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI provides everything, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("EARWITNESS_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Would skip: {report.longrepr}"
    return report


def pytest_collection_modifyitems(items):
    for item in items:
        if not ({"db", "transactional_db", "site"} & {*item.fixturenames} or item.get_closest_marker("django_db")):
            item.add_marker("no_database")
    # Long tests go first, so that no core idles at the end. One of them imports the real music while the others run.
    long = [item for item in items if item.get_closest_marker("browser") or item.get_closest_marker("slow")]
    real = [item for item in long if "real_home" in item.fixturenames]
    items[:] = dict.fromkeys([*real[:1], *(item for item in long if item not in real), *real, *items])


@pytest.fixture(autouse=True)
def _forget_versions():
    versions.open_version.cache_clear()  # ids repeat from test to test


def _folder_from(variable, what):
    if not os.environ.get(variable):
        pytest.skip(f"needs {what}: set {variable} (see docs/development.md)")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def third_party():
    """The folder with data/, reference/ and examples/, which the project does not ship."""
    return _folder_from("EARWITNESS_TEST_DATA", "third-party data")


@pytest.fixture(scope="session")
def build_once(tmp_path_factory):
    """Fills a folder once for all test processes or, with EARWITNESS_TEST_CACHE, for all runs."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    base = Path(os.environ.get("EARWITNESS_TEST_CACHE") or base)
    base.mkdir(exist_ok=True)

    def build(name, fill):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                shutil.rmtree(base / name, ignore_errors=True)
                fill(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return build


@pytest.fixture(scope="session")
def demo_home(build_once):
    """A data folder with the catalog 'music': 32 synthesized tracks of 10 s, and listens."""

    def fill(home):
        files = home / "files"
        write_files(files, per_style=4, seconds=10)
        site = Site(home, database_url="")
        site.run("import_catalog", "music", files / "audio", files / "tracks.csv")
        site.run("import_listens", "music", files / "listens.csv")

    return build_once("demo_home", fill)


@pytest.fixture(scope="session")
def real_home(build_once):
    """A data folder with the catalog 'music', imported from Debian's game music. Short clips encode sooner."""
    music = _folder_from("EARWITNESS_TEST_MUSIC", "a folder of real music")
    return build_once("real_home", lambda home: Site(home, "").run("import_catalog", "music", music, "--clip", 15))


@pytest.fixture
def music(db, demo_home):
    """That synthesized catalog, in the test database."""
    index_name = Site(demo_home, database_url="").lend_catalog(settings.EARWITNESS_HOME)
    return Catalog.objects.create(name="music", index_name=index_name)


@pytest.fixture
def site(tmp_path):
    """An empty installation, run as real processes."""
    with Site.fresh(tmp_path / "home") as site:
        yield site


@pytest.fixture
def researchers(db):
    """An owner, a colleague to share with, and a stranger."""
    return [User.objects.create_user(name, is_staff=True) for name in ("owner", "colleague", "stranger")]
