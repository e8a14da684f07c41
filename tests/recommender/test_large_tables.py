"""Tables of many batches, stored outside a transaction as the commands do, give what pandas makes of them."""

import multiprocessing

import numpy as np
import pandas as pd
import pytest
from django.db import IntegrityError

from common.errors import InputError
from common.upserts import on_two_connections, upsert
from recommender.importers import listens
from recommender.importers.catalog import import_catalog
from recommender.models import Catalog, Listen, Listener, Playlist, Track

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("untrained")]


@pytest.fixture(autouse=True)
def every_table_is_large(monkeypatch):
    monkeypatch.setattr("recommender.importers.catalog.LARGE_BYTES", 0)


@pytest.mark.parametrize("before", [[], ["old"]])
def test_a_fault_on_the_last_line_leaves_the_catalog_as_it_was(tmp_path, before):
    catalog = Catalog.objects.create(name="large")
    Track.objects.bulk_create(Track(catalog=catalog, track_id=each) for each in before)
    rows = "".join(f"t{number},Song,Mix\n" for number in range(4500))
    (tmp_path / "tracks.csv").write_text(f'track_id,title,playlist\n{rows}last,"Unclosed,Mix\n')
    with pytest.raises(InputError, match="line 4502: a quotation mark is never closed"):
        import_catalog("large", [tmp_path / "tracks.csv"])
    assert list(catalog.tracks.values_list("track_id", flat=True)) == before
    assert not Playlist.objects.exists()
    assert not multiprocessing.active_children()


def test_rows_add_up_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(listens, "BATCH", 700)
    monkeypatch.setattr(listens, "MOST_KNOWN", 600)
    rng, size = np.random.default_rng(5), 5000

    def some(prefix, most, share=1.0):
        return pd.Series([f"{prefix}{each}" for each in rng.integers(most, size=size)]).where(rng.random(size) < share)

    tracks = pd.DataFrame({"track_id": some("t", 2500), "title": some("Song ", 9, 0.5), "playlist": some("p", 400)})
    tracks = tracks.assign(genre=some("g", 5), tempo=some("1", 99, 0.5).astype(float))
    heard = pd.DataFrame({"listener": some("u", 900), "track_id": rng.choice(tracks.track_id[:8], size)})
    heard = heard.assign(count=rng.integers(1, 9, size), age=some("2", 10, 0.3).astype(float))
    tracks.to_csv(tmp_path / "tracks.csv", index=False)
    heard.to_csv(tmp_path / "listens.csv", index=False)
    import_catalog("large", [tmp_path / "tracks.csv"])
    for _ in range(2):
        listens.import_listens(Catalog.objects.get(), [tmp_path / "listens.csv"])

    stored, by_track = list(Track.objects.all()), tracks.groupby("track_id")
    assert {each.track_id: each.title for each in stored if each.title} == by_track.title.last().dropna().to_dict()
    tempos = {each.track_id: each.features["tempo"] for each in stored if each.features}
    assert tempos == by_track.tempo.last().dropna().to_dict()
    assert {each.track_id: set(each.genres) for each in stored} == by_track.genre.agg(set).to_dict()
    assert {each.track_id: set(each.playlists) for each in stored} == by_track.playlist.agg(set).to_dict()
    assert set(Playlist.objects.values_list("key", flat=True)) == set(tracks.playlist)
    counts = Listen.objects.values_list("listener__name", "track__track_id", "count")
    assert sorted(counts) == [(*key, n) for key, n in heard.groupby(["listener", "track_id"])["count"].sum().items()]
    ages = {each.name: each.numbers["age"] for each in Listener.objects.exclude(numbers={})}
    assert ages == heard.groupby("listener").age.last().dropna().to_dict()


@pytest.mark.parametrize("place", [0, -1])
def test_a_refusal_in_either_half_of_a_batch_is_raised(place):
    catalog = Catalog.objects.create(name="large")
    rows = [{"catalog_id": catalog.pk, "key": str(number), "title": ""} for number in range(500)]
    rows[place]["title"] = None
    with pytest.raises(IntegrityError), on_two_connections():
        upsert(Playlist, list(rows[0]), rows, ["catalog_id", "key"])
