"""What every algorithm must do, and what each does of its own."""

import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine import elicitation, genres
from recommender.engine.algorithms import ALGORITHMS, als, ease
from recommender.engine.pipeline import NoList, recommend, score
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings, problems
from recommender.evaluation.listing import make_list
from tests.support.indexes import make_index
from tests.support.site import ROOT

SEEDS = Profile(seeds=("t000", "t006", "t012"))
TRACKS = [f"t{row:03}" for row in range(100, 140)]
seed_tracks = st.integers(0, 599).map("t{:03}".format)


@pytest.fixture
def model(monkeypatch):
    """A researcher's own model, which keeps what it was asked."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            time.sleep(server.delay)
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps(server.reply).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/list"
        server.reply, server.status, server.delay = {"tracks": TRACKS}, 200, 0
        monkeypatch.setenv("EARWITNESS_EXTERNAL_URLS", server.url)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def rows_of(index, profile=SEEDS, **settings):
    return recommend(index, profile, Settings(**settings)).rows


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_contract(rich, model, name):
    own = {"fixed": {"tracks": TRACKS}, "title": {"title": "style3 songs"}, "external": {"url": model.url}}
    settings = Settings(algorithm=name, length=10, **own.get(name, {}))
    assert not list(problems(settings, rich, rich.mix()))

    made = make_list(rich, SEEDS, settings, 1, None)
    ids = [track["track_id"] for track in made["tracks"]]
    assert len(set(ids) - set(SEEDS.seeds)) == 10
    assert json.loads(json.dumps(made, allow_nan=False)) == make_list(rich, SEEDS, settings, 1, None)
    scores = [track["score"] for track in made["tracks"]]
    assert scores == sorted(scores, reverse=True)

    without = make_list(rich, SEEDS.model_copy(update={"exclude": tuple(ids[:3])}), settings, 1, None)
    assert not {track["track_id"] for track in without["tracks"]} & set(ids[:3])
    varied = make_list(rich, SEEDS, settings.model_copy(update={"diversify": 0.9}), 1, None)
    assert varied["metrics"]["measured_diversity"] > made["metrics"]["measured_diversity"]
    if ALGORITHMS[name].needs_seeds:
        with pytest.raises(NoList, match="seed"):
            recommend(rich, Profile(), settings)


@pytest.mark.parametrize("name", ["content", "item_knn", "als", "ease", "hybrid", "serendipity"])
def test_a_personal_list_keeps_to_the_style_of_its_seeds(rich, name):
    best_known = [row for row in np.argsort(-rich.listeners) if row % 6 == 2][:5]
    assert np.mean(rows_of(rich, Profile(seeds=rich.ids(best_known)), algorithm=name) % 6 == 2) >= 0.8


@pytest.mark.parametrize("listeners", [40, 300], ids=["fewer listeners", "fewer tracks"])
def test_ease_equals_its_closed_form(rich, listeners):
    heard = rich.heard[:listeners, :100]
    inverse = np.linalg.inv((heard.T @ heard).toarray() + ease.PENALTY * np.eye(100))
    expected = np.eye(100) - inverse / np.diag(inverse)
    np.testing.assert_allclose(ease.fit(heard).toarray(), expected, atol=1e-5)


def test_als_folds_a_person_in_as_the_library_does(rich):
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix

    library = AlternatingLeastSquares(als.FACTORS, als.REGULARIZATION, als.CONFIDENCE)
    library.item_factors = np.ascontiguousarray(als.factors_of(rich, np.arange(rich.size)).T)
    history = csr_matrix(rich.heard[[0]])
    expected = library.item_factors @ library.recalculate_user(0, history)
    ours = score(rich, Profile(seeds=rich.ids(history.indices)), Settings(algorithm="als")).unconstrained
    np.testing.assert_allclose(np.nan_to_num(ours), expected, atol=1e-3)


def test_popularity_can_be_that_of_a_region_or_of_similar_people(rich):
    assert set(rows_of(rich, algorithm="popular", region="JP") % 3) == {1}
    for age, style in ((20, 0), (60, 5)):
        found = rows_of(rich, Profile(values={"age": age}), algorithm="popular", resemble=["age"], length=5)
        assert np.bincount(found % 6).argmax() == style
    profiles = genres.country_profiles(rich)
    assert set(np.argsort(profiles.deviations[profiles.countries.index("JP")])[-2:]) == {1, 4}


def _serendipity(index, seed, **settings):
    return rows_of(index, Profile(seeds=(seed,)), algorithm="serendipity", **{"similar": {"features": 1}, **settings})


@given(seed_tracks, st.sampled_from(["features", "era", "country", "tags"]), st.sampled_from(["similar", "diverse"]))
def test_an_aspects_weight_moves_the_list_as_its_name_says(rich, seed, aspect, kind):
    def distance(weight):
        weights = {"similar": {"lyrics": 1}, "diverse": {}}
        weights[kind][aspect] = weight
        return rich.mix([aspect]).distances(rich.rows([seed]), _serendipity(rich, seed, **weights)).mean()

    toward = np.array([distance(weight) for weight in (0, 0.3, 1, 10)]) * (1 if kind == "diverse" else -1)
    assert (np.diff(toward) >= -1e-6).all()
    assert toward[-1] > toward[0]


@given(seed_tracks, st.sampled_from(["popularity", "hotness", "recentness", "novelty"]))
def test_a_boost_moves_the_list_as_its_name_says(rich, seed, name):
    times, rows = rich.store.array("dated.time"), rich.store.array("dated.row")
    values = {
        "popularity": np.log1p(rich.listeners),
        "hotness": np.log1p(np.bincount(rows[times > times.max() - 30 * 86400], minlength=rich.size)),
        "recentness": np.exp(rich.attribute("year") / 10 - 200),
        "novelty": rich.artists != rich.artists[rich.find(seed)],
    }[name]
    low, plain, high = (values[_serendipity(rich, seed, boost={name: weight})].mean() for weight in (-5, 0, 5))
    assert low <= plain <= high
    assert low < high


def test_the_serendipity_score_is_fit_times_boost(rich):
    settings = Settings(algorithm="serendipity", similar={"features": 2}, diverse={"era": 1}, boost={"novelty": 3})
    years, near = rich.attribute("year"), 1 - rich.mix(["features"]).distances(np.array([0]), None)[0]
    fit = (2 * near + np.minimum(np.abs(years - years[0]) / 30, 1)) / 3
    boost = (1 + 3 * np.where(np.arange(rich.size) % 60 == 0, 0.5, 1)) / 4
    scores = score(rich, Profile(seeds=("t000",)), settings).scores
    np.testing.assert_allclose(scores[1:], (fit * boost)[1:], atol=1e-5)


@pytest.mark.parametrize("source", ["from_feedback", "from_history"])
def test_weights_are_learned_from_what_the_person_likes(rich, source):
    by_year = np.argsort(rich.attribute("year"))

    def year_for(liked):
        given = (
            {"feedback": dict.fromkeys(rich.ids(liked), 1)} if source == "from_feedback" else {"seeds": rich.ids(liked)}
        )
        rows = rows_of(rich, Profile(**given), algorithm="serendipity", boost={"recentness": 2}, **{source: 1})
        return rich.attribute("year")[rows].mean()

    assert year_for(by_year[:5]) + 20 < year_for(by_year[-5:])


def test_an_explanation_names_the_term_that_ranked_the_track(rich):
    def terms(**settings):
        return {(each.term, each.detail) for each in recommend(rich, SEEDS, Settings(**settings)).reasons()}

    assert terms(algorithm="serendipity", similar={"lyrics": 1}) == {("similar", "lyrics")}
    assert terms(algorithm="serendipity", similar={"lyrics": 0.01}, diverse={"era": 1}) == {("different", "era")}
    assert terms(algorithm="popular", region="AT") == {("regional", "AT")}
    assert terms(targets={"tempo": 170}, target_weight=50) == {("target", "tempo")}
    plain, varied = (recommend(rich, SEEDS, Settings(diversify=weight)) for weight in (0, 0.8))
    assert [each.term == "variety" for each in varied.reasons()] == [row not in plain.rows for row in varied.rows]
    nearest = rich.mix().distances(rich.rows(SEEDS.seeds), plain.rows).argmin(axis=0)
    assert rich.ids(each.seed for each in plain.reasons()) == [SEEDS.seeds[each] for each in nearest]


def test_active_learning_covers_the_styles_and_then_follows_the_answers(rich):
    assert elicitation.next_tracks(rich, Profile(), "popular", 1, 0)[0] == rich.listeners.argmax()
    assert len(set(elicitation.next_tracks(rich, Profile(), "representative", 6, 0) % 6)) >= 5
    liking = Profile(feedback={"t003": 1, "t000": -1, "t001": -1})
    asked = elicitation.next_tracks(rich, liking, "personalized", 6, 0)
    assert np.bincount(asked % 6).argmax() == 3


def test_an_external_model_gets_only_what_the_study_sends(rich, model):
    profile = SEEDS.model_copy(update={"values": {"age": 30, "mood": 1}})
    assert rich.ids(rows_of(rich, profile, algorithm="external", url=model.url, send=["mood"])) == TRACKS[:10]
    assert (model.asked["seeds"], model.asked["values"]) == (list(SEEDS.seeds), {"mood": 1})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"delay": 2}, "did not answer within 0.5 s"),
        ({"status": 302}, "status 302"),
        ({"reply": ["t001"]}, "not JSON such as"),
        ({"reply": {"tracks": ["nothing"]}}, "catalog does not have"),
        ({"reply": {"tracks": TRACKS[:3]}}, "Only 3 tracks"),
    ],
)
def test_an_external_model_that_fails_gives_no_list(rich, model, fault, cause):
    vars(model).update(fault)
    with pytest.raises(NoList, match=cause):
        rows_of(rich, algorithm="external", url=model.url, timeout=0.5 if "delay" in fault else 20)


def test_an_address_that_the_operator_did_not_list_is_never_called(rich, model):
    with pytest.raises(NoList, match="not allowed"):
        rows_of(rich, algorithm="external", url=model.url + "/other")
    assert not hasattr(model, "asked")


def test_another_package_adds_an_algorithm_by_an_entry_point(rich, tmp_path):
    (tmp_path / "newest.py").write_text(
        "from recommender.engine.scoring import Algorithm\n"
        "class Newest(Algorithm):\n"
        "    def score(self, request): return request.index.attribute('year').copy()\n"
    )
    (about := tmp_path / "newest-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: newest\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[earwitness.algorithms]\nnewest = newest:Newest\n")
    code = (
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); from pathlib import Path\n"
        "from recommender.engine.index import open_index; from recommender.engine.pipeline import *\n"
        "from recommender.engine.pipeline import Profile, Settings\n"
        f"index = open_index(Path({str(rich.store.folder)!r}))\n"
        "print(recommend(index, Profile(), Settings(algorithm='newest')).rows[0])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)) == rich.attribute("year").argmax()


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"algorithm": "als"}, "Import listens"),
        ({"algorithm": "serendipity", "boost": {"hotness": 1}}, "'time' column"),
        ({"adapt": "mood_match"}, "no 'valence'"),
        ({"calibrate": 0.5}, "'genre' column"),
        ({"artist_gap": 3}, "'artist' column"),
        ({"diversify": 0.5, "target_diversity": 0.4}, "cannot be combined"),
    ],
)
def test_a_setting_that_lacks_its_data_says_what_to_import(tmp_path, settings, advice):
    index = make_index(tmp_path, 30, dense={"features": np.random.default_rng(0).normal(size=(30, 3))})
    assert advice in next(problems(Settings(**settings), index, index.mix())).message
