import io
import json
import zipfile

import pytest

from common.errors import InputError
from recommender.importers import histories
from recommender.importers.histories import match_history
from tests.support.indexes import make_index

TRACKS = [("Beyoncé", "Déjà Vu"), ("Simon & Garfunkel", "America"), ("Prince", "1999"), ("Yes", "America")]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    artists, titles = zip(*TRACKS, strict=True)
    return make_index(tmp_path_factory.mktemp("index"), 4, {"artist": artists, "title": titles})


def match(index, name, content):
    return match_history(io.BytesIO(content.encode() if isinstance(content, str) else content), name, index)


def spotify(*plays):
    keys = ("artistName", "trackName", "msPlayed")
    return json.dumps([dict(zip(keys, play, strict=True), endTime="2024-03-01 10:00") for play in plays])


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_tracks_match_by_name_and_the_most_played_comes_first(index):
    history = spotify(
        ("BEYONCE", "Deja Vu (feat. Jay-Z)", 200_000),
        ("Simon and Garfunkel", "America - 2001 Remaster", 200_000),
        ("Simon & Garfunkel", "America", 200_000),
        ("Prince", "1999", 5_000),  # skipped after five seconds
        ("Yes", "America (Live)", 200_000),  # another recording
        ("Nobody", "America", 200_000),
    )
    assert match(index, "History.JSON", history) == ["t001", "t000"]
    archive = zipped({"data/history.json": history, "data/Userdata.json": '{"email": "a@example.org"}', "a.pdf": "x"})
    assert match(index, "my_data.zip", archive) == ["t001", "t000"]


@pytest.mark.parametrize(
    "content",
    [
        "artist,title\nPrince,1999\nYes,America\nYes,America\n",
        "Artist;Song;Plays\nPrince;1999;1\nYes;America;7\n",
        "listener,track_id\nme,t002\nme,t003\nme,t003\n",
        "artist,title,date\nPrince,1999,01/02/2024\nYes,America,45366\nYes,America,yesterday\n",
    ],
)
def test_a_table_is_a_history_whatever_its_dates(index, content):
    assert match(index, "mine.csv", content) == ["t003", "t002"]


def test_in_a_catalog_of_artists_the_artist_matches(tmp_path):
    index = make_index(tmp_path, 2, {"title": ["Simon", "Prince"]})
    assert match(index, "h.csv", "artist,title\nprince,Kiss\nSimon & Garfunkel,America\n") == ["t001"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("h.pdf", "x", "ends in"),
        ("h.json", "[{", "not valid JSON"),
        ("h.json", "[" * 100_000, "not valid JSON"),
        ("h.json", '{"playlists": []}', "holds no listens"),
        ("h.zip", "x", "cannot be unpacked"),
        ("h.xlsx", "x", "not an Excel workbook"),
        ("h.xlsx", zipped({"[Content_Types].xml": "<a/>"}), "not an Excel workbook"),
        ("h.csv", "", "is empty"),
        ("h.csv", "a,b\n1,2\n", "has no column"),
    ],
    ids=range(9),
)
def test_what_is_no_history_is_refused_with_its_cause(index, name, content, message):
    with pytest.raises(InputError, match=message):
        match(index, name, content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_UNPACKED_BYTES", "MAX_LISTENS"])
def test_each_limit_holds(index, monkeypatch, limit):
    monkeypatch.setattr(histories, limit, 2)
    with pytest.raises(InputError, match="the limit of"):
        match(index, "h.zip", zipped({"h.json": spotify(*[("Prince", "1999", 60_000)] * 3)}))


def test_a_real_export_finds_the_tracks_that_it_names(third_party, tmp_path):
    path = third_party / "data/personal-histories/StreamingHistory_music_0.json"
    heard = [entry for entry in json.loads(path.read_bytes()) if entry["msPlayed"] >= 30_000]
    artists, titles = zip(*{(entry["artistName"], entry["trackName"]) for entry in heard}, ("No", "Such"), strict=True)
    index = make_index(tmp_path, len(titles), {"artist": artists, "title": titles})

    assert sorted(match(index, path.name, path.read_bytes())) == index.ids(range(len(titles) - 1))
