"""Published data sets, as they come. The expected counts are those that their descriptions state."""

from collections import Counter

import pytest

from common.tables import Naming
from recommender.importers.catalog import import_catalog
from recommender.importers.listens import import_listens
from recommender.importers.reading import Options
from recommender.models import Catalog, Listen, Listener, Track

pytestmark = [pytest.mark.slow, pytest.mark.django_db, pytest.mark.usefixtures("untrained")]


@pytest.fixture
def data(third_party):
    return third_party / "data"


def named(columns):
    return Options(Naming.parse(columns))


def listens(*paths, options=None):
    return import_listens(Catalog.objects.get(), paths, options=options)


def distinct(model, field):
    return set(model.objects.values_list(field, flat=True)) - {""}


def test_spotify_rows_become_tracks_playlists_and_tags(data):
    result = import_catalog("spotify", [data / "tidytuesday-spotify/spotify_songs.csv"])

    assert (result["rows"], result["skipped"]) == ({"spotify_songs.csv": 32_833}, [])
    assert (result["tracks"], result["playlists"]) == (28_356, 471)
    genres, tags, years = zip(*Track.objects.values_list("genres", "tags", "year"), strict=True)
    assert (len(set().union(*genres)), len(set().union(*tags))) == (6, 6 + 24)
    assert (min(years), max(years)) == (1957, 2020)
    assert set(Track.objects.first().features) == {
        *("danceability", "energy", "key", "loudness", "mode", "speechiness", "acousticness"),
        *("instrumentalness", "liveness", "valence", "tempo"),
    }


def test_hetrec_is_a_catalog_of_artists_with_tags_and_plays(data):
    folder = data / "hetrec2011-lastfm-2k"
    result = import_catalog("hetrec", [folder / name for name in ("artists.dat", "tags.dat", "user_taggedartists.dat")])

    assert result["rows"] == {"artists.dat": 17_632, "tags.dat": 11_946, "user_taggedartists.dat": 186_479}
    assert (result["tracks"], result["unmatched"], result["skipped"]) == (17_632, 1_538, [])
    assert Track.objects.filter(title__contains='"').count() == 16
    assert "electronic" in Track.objects.get(title="Björk").tags
    result = listens(folder / "user_artists.dat")
    assert (result["listens"], result["listeners"], result["unmatched"]) == (92_834, 1_892, 0)


def test_lfm2b_numbers_its_tracks_and_listeners_by_row(data):
    folder = data / "lfm2b-sample"
    assert import_catalog("lfm", [folder / "tracks.tsv"], options=named("artist,title,country"))["tracks"] == 10_000
    assert (len(distinct(Track, "country")), len(distinct(Track, "artist"))) == (83, 6_697)

    options = Options(namings={folder / "demographics.tsv": Naming.parse("country,age,-,-")})
    result = listens(folder / "dataset.inter", folder / "demographics.tsv", options=options)

    assert (result["listens"], result["listeners"], result["unmatched"]) == (148_561, 6_750, 0)
    assert (Listener.objects.count(), len(distinct(Listen, "track"))) == (10_415, 9_988)
    countries = distinct(Listener, "country")
    assert (len(countries), "GB" in countries, "UK" in countries) == (136, True, False)


def test_lastfm_1k_gives_its_own_tracks_dated_listens_and_countries_by_name(data):
    plays, people = (data / "lastfm-1k").glob("userid-timestamp-*"), data / "lastfm-1k/userid-profile.tsv"
    plays, options = next(plays), named("listener,time,-,artist,track_id,title")
    assert import_catalog("1k", [plays], options=options)["skipped"] == []

    result = listens(plays, options=options)
    assert (result["listens"], result["unmatched"]) == (5_000, 0)
    assert sorted(Counter(Listen.objects.values_list("listener", flat=True)).values()) == [3, 4_997]
    result = listens(people)
    assert result["rows"] == {"userid-profile.tsv": 992}
    # Of the 66 countries, one no longer exists. The summary says so.
    assert result["notes"]["Countries that are not in ISO 3166 were left out"]["examples"] == ["Netherlands Antilles"]
    assert (len(distinct(Listener, "country")), Listener.objects.filter(country="").count()) == (65, 86)


def test_jamendo_has_a_cell_for_each_tag(data):
    result = import_catalog("jamendo", [data / "mtg-jamendo/autotagging-test.tsv"])

    genres, tags = zip(*Track.objects.values_list("genres", "tags"), strict=True)
    assert (result["tracks"], len(distinct(Track, "artist")), result["skipped"]) == (11_565, 713, [])
    assert (len(set().union(*genres)), len(set().union(*tags))) == (87, 183)


def test_fma_has_a_header_of_three_rows_and_names_its_genres_elsewhere(data, tmp_path):
    (tmp_path / "tracks.csv").write_text(
        ",album,album,artist,track,track,track,track\n"
        ",date_released,title,name,genres,license,listens,title\n"
        "track_id,,,,,,,\n"
        '2,2009-01-05 00:00:00,First,Someone,"[21, 10]",CC BY,1293,A Song\n'
    )
    result = import_catalog("fma", [tmp_path / "tracks.csv", data / "fma/genres.csv"])

    assert result["rows"] == {"genres.csv": 163, "tracks.csv": 1}
    assert list(Track.objects.values_list("track_id", "title", "artist", "album", "year", "genres", "license")) == [
        ("2", "A Song", "Someone", "First", 2009, ["hip-hop", "pop"], "CC BY")
    ]


@pytest.mark.parametrize(
    ("name", "features"), [("features_track_id", 12), ("features_track_uri", 12), ("quoted_isrc", 0)]
)
def test_an_exportify_file_is_a_playlist(data, name, features):
    result = import_catalog("mine", [data / f"exportify/{name}.csv"])

    assert (result["rows"], result["skipped"], result["playlists"]) == ({f"{name}.csv": 200}, [], 1)
    assert result["tracks"] == 200
    track = Track.objects.first()
    assert (len(track.features), set(track.attributes)) == (features, {"duration", "popularity"})
    assert not Track.objects.filter(artist="").exists()


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("listenbrainz_listens.jsonl", 2),
        ("listenbrainz_export.zip", 5),
        ("spotify_streaming_2023.json", 5),
        ("spotify_streaming_endsong_0.json", 5),
        ("StreamingHistory_music_0.json", 100),
        ("lastfm_recenttracks.json", 10),
        ("lastfm_scrobbles.csv", 200),
    ],
)
def test_a_personal_export_gives_tracks_and_dated_listens(data, name, count):
    path = data / "personal-histories" / name
    import_catalog("mine", [path])

    result = listens(path)

    assert (result["listens"], result["listeners"], result["unmatched"], result["skipped"]) == (count, 1, 0, [])
    assert not Listen.objects.filter(time__lt=1e9).exists()
