"""Each metric on an example worked out on paper. The working is in the comments."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from recommender.evaluation import accuracy, measured, variety
from tests.support.indexes import make_index, on_a_circle

HITS = np.array([True, False, True, False, False])


def test_mae_and_rmse():
    ratings, predicted = np.array([4, 2, 5]), np.array([3, 2, 1])  # errors 1, 0 and 4
    assert accuracy.mae(ratings, predicted) == pytest.approx(5 / 3)
    assert accuracy.rmse(ratings, predicted) == pytest.approx(2.380476)  # √(17/3)


def test_precision_and_recall():
    assert accuracy.precision(HITS) == pytest.approx(0.4)
    assert accuracy.recall(HITS, relevant=8) == pytest.approx(0.25)


@pytest.mark.parametrize(("relevant", "expected"), [(2, 5 / 6), (3, 5 / 9), (8, 1 / 3)])
def test_average_precision(relevant, expected):
    assert accuracy.average_precision(HITS, relevant) == pytest.approx(expected)  # (1/1 + 2/3) / min(relevant, 5)


def test_ndcg():
    # DCG = 3/1 + 0 + 5/2 = 5.5. The best three of 3, 5, 4, 1 give 5 + 4/1.58496 + 3/2 = 9.02372.
    assert accuracy.ndcg(np.array([3, 0, 5]), np.array([3, 5, 4, 1])) == pytest.approx(0.609505)


def test_half_life_utility():
    # With a half-life of 3 the weights are 1, 0.70711 and 0.5. Above the neutral 3, the list has 1, 0 and 2,
    # which gives 2; the best list has 2 and 1, which gives 2.70711.
    assert accuracy.half_life_utility(np.array([4, 2, 5]), np.array([4, 2, 5]), 3, 3) == pytest.approx(0.738796)


def test_percentile_ranks_with_ties_and_tracks_without_a_score():
    among = np.array([9, 7, 7, 1, np.nan])  # places 0, 1.5, 1.5, 3 and 4, of 4
    assert accuracy.percentile_ranks(among, among).tolist() == [0, 37.5, 37.5, 75, 100]
    assert accuracy.percentile_rank(np.array([0, 75]), np.array([4, 1])) == 15  # (4·0 + 1·75) / 5


def test_spread_and_coverage():
    counts = np.array([2, 1, 1, 0, 0])
    assert accuracy.spread(counts) == pytest.approx(1.039721)  # ½ ln 2 + 2 · ¼ ln 4
    assert accuracy.catalog_coverage(counts) == pytest.approx(0.6)
    assert accuracy.coverage(np.array([0.5, np.nan, 0, np.nan])) == 0.5


@given(st.lists(st.booleans(), min_size=2, max_size=12), st.integers(1, 5), st.data())
def test_moving_a_hit_up_never_lowers_a_ranking_metric(hits, missed, data):
    hits, place = np.array(hits), data.draw(st.integers(0, len(hits) - 2))
    better, ideal = hits.copy(), np.ones(hits.sum() + missed)
    better[place : place + 2] = sorted(hits[place : place + 2], reverse=True)
    for metric in (
        lambda hits: accuracy.ndcg(hits * 1.0, ideal),
        lambda hits: accuracy.half_life_utility(hits * 1.0, ideal, 0, 5),
        lambda hits: accuracy.average_precision(hits, len(ideal)),
    ):
        assert 0 <= metric(hits) <= metric(better) <= 1 + 1e-12


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """Six tracks, 60° apart in their features, so that 1, 2 and 3 steps are distances of ¼, ¾ and 1."""
    genres = [["pop"], ["pop", "rock"], ["jazz"], ["rock"], ["folk"], []]
    plays = np.zeros((7, 6))
    plays[:7, 0] = plays[:3, 1] = plays[:1, 3] = 1
    return make_index(
        tmp_path_factory.mktemp("index"),
        6,
        {"artist": list("AABBCC")},
        dense=on_a_circle(0, 60, 120, 180, 240, 300),
        attributes={"year": np.array([1990, 2005, 2000, 1930, np.nan, 2000])},
        tags=genres,
        genres=genres,
        plays=csr_array(plays),
    )


def measure(index, rows, seeds=(), aspects=("features",)):
    return measured.measure(measured.Shown(index, index.mix(aspects), np.array(rows), np.array(seeds, int)))


@pytest.mark.parametrize(
    ("aspects", "expected"),
    [
        (["features"], 2 / 3),  # the pairs of tracks 0, 1 and 3: ¼, 1, ¾
        (["tags"], 0.528595),  # 1 − 1/√2, 1, 1 − 1/√2
        (["listeners"], 0.463344),  # 1 − 3/√21, 1 − 1/√7, 1 − 1/√3
        (["artist"], 2 / 3),  # 0, 1, 1
        (["era"], 5 / 6),  # 15/30, 1, 1
        (["features", "era"], 3 / 4),
    ],
)
def test_diversity_by_aspect(index, aspects, expected):
    assert measure(index, [0, 1, 3], aspects=aspects)["measured_diversity"] == pytest.approx(expected, abs=1e-5)


def test_summed_diversity():
    assert variety.summed(2 / 3, length=3) == pytest.approx(1 / 4 + 1 + 3 / 4)


def test_novelty(index):
    # Of 7 listeners the tracks have 7, 3, 0 and 1: shares of 8/8, 4/8, 1/8 and 2/8, or 0, 1, 3 and 2 bits.
    assert measure(index, [0, 1, 2, 3])["measured_novelty"] == pytest.approx(1.5)


def test_unexpectedness_takes_the_nearest_seed_and_unserendipity_all(index):
    # From track 2 the seeds are ¾ and ¼ away, and from track 3 they are 1 and ¾ away.
    found = measure(index, [2, 3], seeds=[0, 1])
    assert found["measured_unexpectedness"] == pytest.approx((1 / 4 + 3 / 4) / 2)
    assert found["measured_unserendipity"] == pytest.approx((1 / 4 + 3 / 4 + 0 + 1 / 4) / 4)


def test_serendipity(index):
    # The two tracks nearest to seed 0 are 1 and 5. Track 2 is known. Of the liked 1, 2 and 3, that leaves 3.
    shown = measured.Shown(index, index.mix(["features"]), np.array([1, 3]), np.array([0]))
    expected = measured.expected_rows(shown, known=[2])
    assert expected == {0, 1, 2, 5}
    assert measured.serendipity({1: True, 2: True, 3: True, 4: False}, expected) == 1 / 4


def test_coherence_depends_on_the_order(index):
    assert measure(index, [0, 1, 3])["measured_coherence"] == pytest.approx((3 / 4 + 1 / 4) / 2)
    assert measure(index, [1, 0, 3])["measured_coherence"] == pytest.approx((3 / 4 + 0) / 2)


def test_genre_coverage_and_redundancy(index):
    found = measure(index, [0, 1, 2, 5])  # pop, pop, rock, jazz: 3 of 4 genres, and 1 of 4 mentions is a repeat
    assert (found["measured_genre_coverage"], found["measured_genre_redundancy"]) == (3 / 4, 1 / 4)


def test_a_metric_without_its_data_is_empty(index):
    found = measure(index, [5])
    for name in ("diversity", "unexpectedness", "unserendipity", "coherence", "genre_coverage", "genre_redundancy"):
        assert found[f"measured_{name}"] is None


@pytest.mark.parametrize("kind", [np.array, csr_array])
def test_pearson_and_hamming(kind):
    # The correlations are 0, −1 and 0; the tracks differ in 2, 4 and 2 of 4 places. The last lacks the aspect.
    vectors = kind(np.array([[1.0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1], [0, 0, 0, 0]]))
    assert variety.pearson(vectors)[0, :3] == pytest.approx([0, 0.5, 1])
    assert variety.hamming(vectors)[0, :3] == pytest.approx([0, 0.5, 1])
    for distance in (variety.pearson, variety.hamming):
        assert variety.diversity_by(distance, [vectors]) == pytest.approx(2 / 3)


@given(st.integers(0, 1000))
def test_pearson_and_hamming_agree_with_scipy(seed):
    vectors = np.random.default_rng(seed).normal(size=(5, 7))
    assert variety.diversity_by(variety.pearson, [vectors]) == pytest.approx(pdist(vectors, "correlation").mean() / 2)
    assert variety.diversity_by(variety.hamming, [vectors]) == pytest.approx(pdist(vectors > 0, "hamming").mean())
