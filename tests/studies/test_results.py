import hashlib
import json

import pandas as pd
import pytest
from scipy import stats

from common.errors import InputError
from studies import demo
from studies.analysis.bundle import open_bundle
from studies.analysis.report import analyze
from studies.export.bundle import export
from studies.protocol.reading import read_protocol
from studies.simulation.bots import simulate
from studies.simulation.population import population_for
from studies.simulation.respondent import Respondent
from studies.versions import open_version
from tests.support.people import DIVERSITY, QUESTIONS, Person, changed, exported, launch, template
from tests.support.site import read_table

pytestmark = pytest.mark.django_db(transaction=True)  # bots make whole requests, which end any open transaction


@pytest.mark.parametrize("text", ["=1+1", "NA", "007", "'quoted", 'a,"b"\nç;東'])
def test_answers_come_back_as_given(db, tmp_path, text):
    study = launch(QUESTIONS)
    Person(study).consent().send(q1="4", q2="1").send(q1=text)
    export(study, tmp_path)
    [row] = open_bundle(tmp_path).participants.to_dict("records")
    assert [row[name] for name in ("status", "calm_1", "calm_2", "calm", "comment")] == [
        "finished",
        4,
        1,
        4.5,
        text,
    ]
    assert '"=' not in (tmp_path / "participants.csv").read_text()


def test_the_bundle_describes_itself_and_keeps_cohorts_apart(music, tmp_path):
    study = launch(DIVERSITY)
    simulate(study, 3)
    Person(study).consent().wait(3600)
    assert export(study, tmp_path)["other_cohorts"] == {"simulated": 3}
    assert read_table(tmp_path, "participants")["status"].tolist() == ["dropped"]

    export(study, tmp_path, "simulated")
    codebook = read_table(tmp_path, "codebook")
    for resource in json.loads((tmp_path / "datapackage.json").read_text())["resources"]:
        table = read_table(tmp_path, resource["name"])
        assert len(table) == resource["rows"] > 0
        assert resource["hash"] == "sha256:" + hashlib.sha256((tmp_path / resource["path"]).read_bytes()).hexdigest()
        if resource["name"] != "codebook":
            assert list(table) == codebook[codebook["file"] == resource["path"]]["column"].tolist()
            assert set(table["cohort"]) == {"simulated"}
    assert sorted(read_table(tmp_path, "trials")["diversification"]) == ["high", "low", "medium"]


def test_an_export_does_not_overwrite_other_files(db, tmp_path):
    (tmp_path / "tracks.csv").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        export(launch(QUESTIONS), tmp_path)


def test_serendipity_counts_liked_tracks_that_were_not_expected(music, tmp_path):
    study = launch(DIVERSITY)
    simulate(study, 9)
    rated = exported(study, tmp_path, "tracks", "simulated").dropna(subset="liking")
    assert rated[rated["familiarity"] == "yes"]["expected"].all()
    shares = ((rated["liking"] > 3) & (rated["expected"] == 0)).groupby(rated["participant"]).mean()
    trials = read_table(tmp_path, "trials").set_index("participant")
    assert shares.any()
    assert trials["measured_serendipity"].to_dict() == pytest.approx(shares.to_dict())


@pytest.mark.parametrize(
    ("source", "bots"), [(DIVERSITY, 0), (DIVERSITY, 1), (QUESTIONS, 4)], ids=["0", "1", "no music"]
)
def test_a_report_appears_however_little_there_is(music, tmp_path, source, bots):
    study = launch(source)
    simulate(study, bots)
    export(study, tmp_path, "simulated")
    assert not analyze(tmp_path, tmp_path / "out")["failed_sections"]
    assert "Simulated data" in (tmp_path / "out" / "report.html").read_text()
    assert read_table(tmp_path / "out" / "tables", "links")["p"].isna().all()


@pytest.mark.slow
def test_repeated_trials_are_clustered(music, tmp_path):
    study = launch(DIVERSITY.replace("design: between", "design: within"))
    simulate(study, 12)
    trials = exported(study, tmp_path, "trials", "simulated")
    assert (pd.crosstab(trials["trial"], trials["diversification"]) == 4).all(axis=None)
    analyze(tmp_path, tmp_path)
    assert read_table(tmp_path / "tables", "links")["errors"][0] == "clustered by participant"


def test_bots_follow_the_model_with_the_stated_effect(music):
    population = population_for(read_protocol(DIVERSITY), music.index, 0.5)
    latents = pd.DataFrame(Respondent(population, seed).latents(1, {}) for seed in range(3000))
    slope = stats.linregress(latents["perceived_diversity"], latents["perceived_quality"]).slope
    assert slope == pytest.approx(0.5, abs=0.05)
    with pytest.raises(InputError, match="impossible"):
        population_for(read_protocol(DIVERSITY), music.index, 0.9)


@pytest.mark.slow
def test_the_same_seed_gives_the_same_bots(music, tmp_path):
    def run(slug):
        study = launch(changed(DIVERSITY, slug=slug, model="perceived_serendipity ~ measured_serendipity"))
        simulate(study, 3, seed=5)
        return exported(study, tmp_path / slug, "trials", "simulated").drop(columns="participant")

    pd.testing.assert_frame_equal(run("one"), run("two"))


@pytest.mark.slow
def test_comparative_ratings_are_tested_against_no_difference(music, tmp_path):
    source = template(demo.EXAMPLES / "comparison.yaml").replace(
        "      popular: {recommender: {algorithm: popular}}\n", ""
    )
    study = launch(source)
    simulate(study, 12)
    scores = exported(study, tmp_path, "trials", "simulated")["comparative_diversity"]
    analyze(tmp_path, tmp_path)
    found = read_table(tmp_path / "tables", "preferences").set_index("outcome").loc["comparative_diversity"]
    assert (found["level"], found["estimate"]) == ("neighbors", pytest.approx(scores.mean() - 3))
    assert not read_table(tmp_path, "participants")["flag_no_script"].any()


def test_a_large_export_on_two_cores_equals_a_small_one(music, tmp_path, monkeypatch):
    study = launch(DIVERSITY)
    simulate(study, 8)
    simulate(launch(DIVERSITY, title="A later version, which the first batches do not meet"), 4, seed=1)
    assert export(study, tmp_path / "whole", "simulated")["versions"] == [1, 2]
    open_version.cache_clear()
    monkeypatch.setattr("studies.export.bundle.MANY_EVENTS", 0)
    monkeypatch.setattr("studies.export.records.BATCH", 1)
    export(study, tmp_path / "parts", "simulated")
    for path in (tmp_path / "whole").glob("*.csv"):
        assert path.read_bytes() == (tmp_path / "parts" / path.name).read_bytes()
