"""Offline evaluation and the recommender's other commands, on the synthesized catalog."""

import json

import numpy as np
import pytest

from recommender.evaluation.listens import LISTEN, pair_keys
from recommender.evaluation.splits import SPLITS
from tests.support.site import Site, read_table


@pytest.mark.parametrize("name", SPLITS)
def test_nothing_that_is_tested_was_learned_or_given(name):
    rng, listens = np.random.default_rng(0), np.ones(3000, LISTEN)
    for field, high in (("listener", 60), ("row", 200), ("time", 10**6)):
        listens[field] = rng.integers(1, high, 3000)
    split = SPLITS[name](listens, 0.2, rng)

    assert 300 < len(split.test) < 800
    assert not np.isin(pair_keys(split.test), pair_keys(np.concatenate([split.train, split.given]))).any()
    if name == "temporal":
        assert split.train["time"].max() < split.test["time"].min()
    elif field := {"cold_listeners": "listener", "cold_tracks": "row"}.get(name):
        assert not np.isin(split.test[field], split.train[field]).any()


@pytest.mark.slow
def test_the_commands_evaluate_recommend_and_profile(demo_home, tmp_path):
    site = Site(demo_home, database_url="")
    options = ["--algorithm", "random", "ease", "--diversify", 0, 0.9, "--length", 5, "--listeners", 100]
    result = site.run("evaluate", "music", *options, "--out", tmp_path)

    table = read_table(tmp_path, "evaluation").set_index(["algorithm", "diversify", "metric"])
    assert table["low"]["ease", 0, "ndcg"] > table["high"]["random", 0, "ndcg"]
    assert table["value"]["ease", 0.9, "measured_diversity"] > table["value"]["ease", 0, "measured_diversity"]
    assert "ratings" in result["unsupported"]["rmse"]
    assert (tmp_path / "tradeoff.png").read_bytes().startswith(b"\x89PNG")

    header, *rows = site.call("recommend", "music", "--track", "demo001", "--set", "length=3").stdout.splitlines()
    assert (header, len(rows)) == ("listener,rank,track_id,score", 3)
    refused = site.call("recommend", "music", "--track", "demo001", "--set", "lenght=3", "--json")
    assert "Did you mean 'length'" in json.loads(refused.stdout)["error"]
    austria = [row["share"] for row in site.run("genre_profiles", "music")["profiles"] if row["country"] == "AT"]
    assert sum(austria) == pytest.approx(1, abs=1e-4)
