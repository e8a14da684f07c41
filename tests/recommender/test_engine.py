import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import zscore

from recommender.engine import search
from recommender.engine.pipeline import NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.ranking import top
from recommender.engine.settings import Settings
from recommender.evaluation import measured
from recommender.evaluation.recalled import Recalled
from tests.support.indexes import make_index, on_a_circle

FEATURES = np.random.default_rng(1).normal(size=(120, 6)) * [1, 10, 100, 1, 1, 1] + 5
DELTA = cdist(zscore(FEATURES), zscore(FEATURES), "cosine") / 2


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return make_index(tmp_path_factory.mktemp("index"), 120, dense={"features": FEATURES})


def test_each_aspect_follows_its_definition(tmp_path):
    index = make_index(
        tmp_path,
        4,
        {"artist": ["A", "a", "B", ""]},
        dense=on_a_circle(0, 90, 180, 270),
        attributes={"year": np.array([1990, 2005, 2050, np.nan])},
        tags=[["x", "y"], ["x"], ["z"], []],
    )
    expected = {
        ("features",): [0, 0.5, 1, 0.5],
        ("tags",): [0, 1 - math.sqrt(0.5), 1, np.nan],
        ("artist",): [0, 0, 1, np.nan],
        ("era",): [0, 0.5, 1, np.nan],
        ("features", "artist"): [0, 0.25, 1, 0.5],
    }
    for names, distances in expected.items():
        assert_allclose(index.mix(names).distances(np.array([0]), None)[0], distances, atol=1e-6)


def test_content_ranks_by_the_nearest_seed(index):
    found = recommend(index, Profile(seeds=("t003", "t050")), Settings(length=5))
    similarity = 1 - DELTA[[3, 50]].min(axis=0)
    assert found.rows.tolist() == np.argsort(-similarity)[2:7].tolist()
    assert_allclose(found.scores, similarity[found.rows], atol=1e-6)


@pytest.mark.parametrize("weight", [0.2, 0.4, 0.8, 1])
def test_diversify_equals_a_plain_reading_of_its_definition(index, weight):
    def scaled(values):
        return (values - values.min()) / (values.max() - values.min())

    pool = np.argsort(DELTA[7])[1:41]
    taken = [0]
    while len(taken) < 6:
        gain = (1 - weight) * scaled(1 - DELTA[7, pool]) + weight * scaled(DELTA[pool[taken]][:, pool].mean(axis=0))
        taken.append(next(place for place in np.argsort(-gain) if place not in taken))
    found = recommend(index, Profile(seeds=("t007",)), Settings(length=6, diversify=weight, pool=40))
    assert found.rows.tolist() == pool[taken].tolist()


def test_a_list_that_cannot_be_filled_is_refused(index):
    with pytest.raises(NoList, match="Only 119 tracks"):
        recommend(index, Profile(seeds=("t000",)), Settings(length=120))


@given(st.lists(st.sampled_from([0.0, 1.0, 2.0, math.nan]), min_size=1, max_size=20), st.integers(1, 25))
def test_ties_break_by_track_id(scores, count):
    expected = sorted((row for row, score in enumerate(scores) if not math.isnan(score)), key=lambda row: -scores[row])
    assert top(np.array(scores, np.float32), count).tolist() == expected[:count]


def test_metrics_on_an_example_worked_out_by_hand(tmp_path):
    plays = csr_array(np.array([[9, 1, 0, 0], [0, 1, 1, 0], [0, 1, 0, 0]]))
    index = make_index(tmp_path, 4, dense=on_a_circle(0, 90, 180, 270), plays=plays)
    shown = measured.Shown(index, index.mix(["features"]), np.array([1, 2, 3]), np.array([0]))
    metrics = measured.measure(shown)
    assert metrics["measured_diversity"] == pytest.approx((0.5 + 1 + 0.5) / 3)
    assert metrics["measured_unexpectedness"] == pytest.approx((0.5 + 1 + 0.5) / 3)
    assert metrics["measured_novelty"] == pytest.approx((0 + 1 + 2) / 3)  # of 4/4, 2/4 and 1/4
    assert measured.serendipity({1: True, 2: True, 3: False}, expected={1}) == pytest.approx(1 / 3)
    assert recommend(index, Profile(), Settings(algorithm="popular", length=3)).rows.tolist() == [1, 0, 2]


@pytest.mark.parametrize("kind", [measured.Shown, Recalled])
def test_distances_to_seeds_leave_out_tracks_that_cannot_be_compared(tmp_path, kind):
    index = make_index(tmp_path, 121, dense={"features": np.vstack([FEATURES, [np.nan] * 6])})
    shown = kind(index, index.mix(), np.array([3, 120, 1]), np.array([9, 120, 4]))
    delta = np.pad(DELTA, (0, 1), constant_values=np.nan)
    assert_allclose(shown.from_seeds, delta[shown.seeds][:, shown.rows], atol=1e-6)
    assert measured.diversity(shown.part(np.array([True, False, True]))) == pytest.approx(DELTA[3, 1], abs=1e-6)
    assert measured.expected_rows(shown, []) == {120, *np.argsort(DELTA[[9, 4]].min(axis=0))[:5].tolist()}


def test_expected_tracks_are_the_known_and_the_nearest(index):
    shown = measured.Shown(index, index.mix(), np.array([1, 2, 3]), np.array([9]))
    assert measured.expected_rows(shown, known=[100]) == {100, *np.argsort(DELTA[9])[:4].tolist()}
    assert measured.measure(shown)["measured_novelty"] is None


@pytest.mark.parametrize(
    ("query", "rows"),
    [("bjork", [0]), ("JÓG björ", [0]), ("dont", [1]), ("京", [2]), ("jo", [0, 1]), ("%", [])],
)
def test_search_ignores_case_and_accents(tmp_path, query, rows):
    texts = {"title": ["Jóga", "Don't Go", "東京の夜"], "artist": ["Björk", "Jo", ""]}
    assert search.search(make_index(tmp_path, 3, texts), query).tolist() == rows
