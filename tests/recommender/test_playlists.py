"""The settings that work with every algorithm: the dose, limits, shapes, order and rules."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine import reach
from recommender.engine.pipeline import NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings, adapted
from recommender.evaluation.listing import make_list

ids = st.integers(0, 599).map("t{:03}".format)
profiles = st.lists(ids, min_size=3, max_size=3, unique=True).map(lambda seeds: Profile(seeds=seeds))
SEEDS = Profile(seeds=("t000", "t001", "t007"))


def metric(index, profile, name, **settings):
    return make_list(index, profile, Settings(**settings), 0, None)["metrics"][f"measured_{name}"]


def rows_of(index, profile, **settings):
    return recommend(index, profile, Settings(**settings)).rows


@pytest.fixture(scope="module")
def reachable(rich):
    return reach.reachable(rich, Settings())


@given(profiles, st.floats(0.05, 0.95))
def test_a_list_lands_at_its_target_diversity(rich, reachable, profile, share):
    target = reachable[0] + share * (reachable[1] - reachable[0])
    assert metric(rich, profile, "diversity", target_diversity=target) == pytest.approx(target, abs=0.02)


@given(profiles, st.sampled_from([{"diversify": 1}, {"target_diversity": 0.9}]))
def test_a_tolerance_holds_relevance_level(rich, profile, variety):
    plain = metric(rich, profile, "relevance")
    assert metric(rich, profile, "relevance", relevance_tolerance=0.05, **variety) >= plain - 0.0501
    assert metric(rich, profile, "relevance", **variety) < plain - 0.05


def test_a_stated_share_is_familiar_or_there_is_no_list(rich):
    known = SEEDS.model_copy(update={"known": rich.ids(range(500, 510))})
    assert metric(rich, known, "familiarity", familiar=0.4) == pytest.approx(0.4)
    with pytest.raises(NoList, match="needs 5 familiar tracks"):
        rows_of(rich, SEEDS, familiar=0.5)


def test_calibration_gives_the_genres_their_shares_among_the_seeds(rich):
    rows = rows_of(rich, SEEDS, algorithm="popular", calibrate=0.99, length=12)
    assert np.bincount(rows % 6)[:2].tolist() == pytest.approx([4, 8], abs=1)


@given(profiles, st.integers(2, 8), st.sampled_from(["rank", "shuffled", "smooth"]))
def test_limits_and_gaps_hold_in_every_order(rich, profile, gap, order):
    limits = {"limits": {"year": {"min": 1990}, "tempo": {"max": 150}}, "genres": ["style0", "Style 1"]}
    rows = rows_of(rich, profile, artist_gap=gap, order=order, max_minutes=35, skip=["same_artist"], **limits)
    artists = (rows % 60).tolist()
    assert all(artist not in artists[max(place - gap + 1, 0) : place] for place, artist in enumerate(artists))
    assert not set(artists) & set(rich.rows(profile.seeds) % 60)
    assert set(rows % 6) <= {0, 1}
    assert rich.attribute("year")[rows].min() >= 1990
    assert rich.attribute("tempo")[rows].max() <= 150
    assert rich.attribute("duration")[rows].sum() <= 35 * 60 + 0.01


@given(profiles)
def test_a_smooth_order_has_the_same_tracks_and_smaller_steps(rich, profile):
    assert set(rows_of(rich, profile, order="smooth")) == set(rows_of(rich, profile))
    assert metric(rich, profile, "coherence", order="smooth") >= metric(rich, profile, "coherence", order="shuffled")


def test_a_path_leads_from_the_first_seed_to_the_last(rich):
    rows = rows_of(rich, Profile(seeds=("t000", "t003")), shape="path")
    from_start, from_end = rich.mix().distances(rows[[0, -1]], rows)
    assert (rows[0], rows[-1]) == (0, 3)
    assert (np.diff(from_start - from_end) > 0).all()


def test_a_circle_closes_and_a_continuation_follows_on(rich):
    def around(rows):
        return sum(rich.mix().distances(np.array([a]), np.array([b]))[0, 0] for a, b in pairwise([*rows, rows[0]]))

    assert around(rows_of(rich, SEEDS, shape="circle")) <= around(rows_of(rich, SEEDS, order="smooth")) + 1e-4
    for seeds in (("t000", "t003"), ("t003", "t000")):
        assert rows_of(rich, Profile(seeds=seeds), shape="continuation")[0] % 6 == int(seeds[-1][1:])


def test_a_title_alone_gives_a_playlist(rich):
    assert set(rows_of(rich, Profile(), algorithm="title", title="My STYLE4 mix") % 6) == {4}


def test_mood_is_matched_or_regulated(rich):
    def valence(preset, mood):
        profile = SEEDS.model_copy(update={"values": {"mood_valence": mood}})
        return rich.attribute("valence")[rows_of(rich, profile, adapt=preset, target_weight=5)].mean()

    assert valence("mood_match", -1) < 0.3 < 0.7 < valence("mood_match", 1)
    assert valence("mood_regulate", -1) > 0.7


@pytest.mark.parametrize(("values", "expected"), [({"weather": "rain", "age": 30}, (90, 0.25)), ({}, (None, 0))])
def test_a_rule_turns_an_answer_into_a_setting(rich, values, expected):
    rules = [
        {"value": "weather", "sets": "targets.tempo", "map": {"rain": 90, "sun": 130}},
        {"value": "age", "sets": "diversify", "map": {20: 0, 60: 1}},
    ]
    settings = adapted(Settings(adapt=rules), rich, Profile(values=values))
    assert (settings.targets.get("tempo"), settings.diversify) == expected
