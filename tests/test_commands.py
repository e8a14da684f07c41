"""The commands as a user runs them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from django.apps import apps

from tests.support.people import QUESTIONS
from tests.support.site import ROOT, Site, read_table

pytestmark = pytest.mark.slow


def test_the_readmes_commands_lead_from_real_music_to_the_link(real_home, tmp_path):
    """The music is in the catalog already, in short clips, so importing it again has only to notice that."""
    site = Site(shutil.copytree(real_home, tmp_path / "home"), database_url="")
    (tmp_path / "path" / "to").mkdir(parents=True)
    (tmp_path / "path" / "to" / "audio").symlink_to(os.environ["EARWITNESS_TEST_MUSIC"])
    (tmp_path / "studies").symlink_to(ROOT / "studies")
    install, *commands, serve = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1].splitlines()
    assert (install.split()[:3], serve.split()[:2]) == (["pip", "install", "."], ["earwitness", "serve"])
    script = "\n".join([f'earwitness() {{ {shlex.join(site.command)} "$@"; }}', *commands])
    script = script.replace("import_catalog", "import_catalog --clip 15")
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=site.env, check=True)

    # Of the 96 files of 10 s or more, 3 are silent in the middle and 2 are effects that fade into silence.
    assert site.sql("SELECT COUNT(*) FROM recommender_track") == [(91,)]
    bundle = tmp_path / "bundle"
    levels = read_table(bundle, "trials").groupby("diversification")["measured_diversity"]
    means, spreads = levels.mean(), levels.std()
    for lower, higher in (("low", "medium"), ("medium", "high")):
        assert means[higher] - means[lower] > max(spreads[lower], spreads[higher])
    pooled = read_table(tmp_path / "report" / "tables", "links").iloc[0]
    assert (pooled["measured"], pooled["scope"]) == ("measured_diversity", "pooled")
    assert pooled["estimate"] > 0
    assert pooled["p"] < 0.001


def test_bad_input_gives_a_cause_and_no_traceback(site):
    for arguments in (
        ["load_study", "nowhere.yaml"],
        ["export", "nothing", "--out", "x"],
        ["analyze", ".", "--out", "x"],
    ):
        done = site.call(*arguments, "--json")
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        assert json.loads(done.stdout)["error"] in done.stderr


def test_the_built_wheel_serves_bots_from_a_folder_with_a_users_config_py(site, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", tmp_path / "installed"]
    subprocess.run([*pip, "install", *options, ROOT], check=True)
    site.command = [sys.executable, str(tmp_path / "installed" / "bin" / "earwitness")]
    site.env["PYTHONPATH"] = str(tmp_path / "installed")
    (tmp_path / "config.py").write_text("raise SystemExit('the wrong config')")
    site.launch(QUESTIONS)
    site.serve()
    assert site.run("simulate", "questions", "--participants", 3, "--url", site.url)["finished"] == 3
    assert site.run("dump_study", "questions")["yaml"] == QUESTIONS
    assert site.run("analyze", site.export("questions", "simulated"), "--out", "report")["cohort"] == "simulated"
    assert "Cannot listen" in site.call("serve", "--bind", f"127.0.0.1:{site.port}").stderr


def test_the_migrations_match_the_models(site):
    assert site.call("makemigrations", "--check", "--dry-run").returncode == 0


def test_only_names_that_are_validated_have_a_length_in_the_database():
    """PostgreSQL refuses a longer value where SQLite stores it, so limits belong where input is read."""
    ours = [model for model in apps.get_models() if (ROOT / model._meta.app_label).is_dir()]
    limited = {str(field) for model in ours for field in model._meta.fields if field.max_length}
    assert limited == {"questionnaires.SavedInstrument.name", "recommender.Catalog.name"}
