"""The commands as a user runs them."""

import json
import subprocess
import sys

import pytest

from tests.support.people import DIVERSITY, QUESTIONS
from tests.support.site import ROOT, read_table

pytestmark = pytest.mark.slow


def test_from_real_music_to_the_link(site, real_home, tmp_path):
    site.borrow_catalog(real_home)
    site.launch(DIVERSITY)
    assert site.run("simulate", "diversity", "--participants", 150, "--effect", 0.5)["finished"] == 150
    bundle = site.export("diversity", "simulated")
    site.run("analyze", bundle, "--out", tmp_path / "report")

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
