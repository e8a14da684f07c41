import csv
import io

import numpy as np
import pyloudnorm
import pytest
import soundfile
import soxr
from django.core.management import call_command
from tinytag import TinyTag

from common.errors import InputError
from recommender.demo.synthesis import RATE, STYLES, tune
from recommender.importers.catalog import import_catalog
from recommender.importers.listens import import_listens
from recommender.models import Catalog, Track, clip_path

pytestmark = pytest.mark.django_db


def write_tune(path, seed, seconds=11, volume=1.0, rate=48_000, tags=None, **options):
    style = list(STYLES.values())[seed % len(STYLES)]
    samples = volume * soxr.resample(tune(style, style.tempo, False, seconds, np.random.default_rng(seed)), RATE, rate)
    path.parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(path, "w", rate, 1, **options) as file:
        for name, value in (tags or {}).items():
            setattr(file, name, value)
        for block in np.array_split(samples, 20):  # libvorbis overflows its stack on large blocks
            file.write(block)


@pytest.mark.slow
def test_every_format_gives_a_leveled_clip_without_tags_and_bad_files_give_reasons(tmp_path):
    write_tune(tmp_path / "a.flac", 0, seconds=40, rate=96_000, tags={"title": "Tagged", "artist": "Someone"})
    write_tune(tmp_path / "02 - The Band - Quiet.WAV", 1, volume=0.02, format="WAV")
    write_tune(tmp_path / "c.mp3", 2)
    write_tune(tmp_path / "deep/d.ogg", 3)
    write_tune(tmp_path / "e.opus", 7, format="OGG", subtype="OPUS")
    write_tune(tmp_path / "short.wav", 5, seconds=3)
    write_tune(tmp_path / "silent.wav", 6, volume=0)
    soundfile.write(tmp_path / "padded.wav", np.pad(np.sin(np.arange(3 * 8000) / 3), (0, 9 * 8000)), 8000)
    (tmp_path / "broken.mp3").write_bytes(b"not audio" * 1000)

    result = import_catalog("music", [tmp_path])

    assert (result["tracks"], result["with_audio"]) == (5, 5)
    reasons = {skip["source"]: skip["reason"] for skip in result["skipped"]}
    assert [reasons[name][:6] for name in ("broken.mp3", "short.wav", "silent.wav")] == [
        "broken",
        "too sh",
        "silent",
    ]
    assert reasons["padded.wav"] == "silent for most of its clip"
    assert {("Tagged", "Someone"), ("Quiet", "The Band")} <= set(Track.objects.values_list("title", "artist"))
    assert {"timbre", "rhythm", "harmony", "features"} <= set(result["aspects"])
    for track in Track.objects.all():
        samples, rate = soundfile.read(clip_path(track.clip))
        assert pyloudnorm.Meter(rate).integrated_loudness(samples) == pytest.approx(-20, abs=1)
        assert len(samples) / rate == pytest.approx(30 if track.title == "Tagged" else 11, abs=0.2)
        assert TinyTag.get(clip_path(track.clip)).title is None


def test_an_interrupted_import_resumes_and_a_repeated_one_adds_nothing(tmp_path):
    for number in range(3):
        write_tune(tmp_path / f"album{number}/01.wav", number)
    folders = sorted(tmp_path.iterdir())

    def interrupt(label, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_catalog("music", folders, progress=interrupt)
    assert Track.objects.count() == 1
    assert import_catalog("music", folders)["tracks"] == 3  # although the files have the same name
    index = Catalog.objects.get().index_name
    assert import_catalog("music", [tmp_path])["tracks"] == 3
    assert Catalog.objects.get().index_name == index


@pytest.fixture
def table_catalog(tmp_path):
    (tmp_path / "tracks.csv").write_text(
        "Track ID;Title;Artist;Year;Genre;Energy;Tempo;album_id\n"
        "007;One;A;1999-05-01;Rock;0,9;120;1\n007;One;A;;Pop;;;1\nb;Two;B;2001;pop;0,1;80;2\n"
        "c;Three;C;;;0,8;130;3\n;No id;;;;;;\nd;Bad;D;;;loud;1;4\n"
    )
    return import_catalog("table", [tmp_path / "tracks.csv"])


def test_a_table_of_tracks(table_catalog):
    track = Track.objects.get(track_id="007")
    assert (track.year, track.tags, track.features) == (1999, ["pop", "rock"], {"energy": 0.9, "tempo": 120})
    assert (table_catalog["tracks"], table_catalog["with_audio"]) == (3, 0)
    assert [skip["source"] for skip in table_catalog["skipped"]] == [
        "tracks.csv, line 6",
        "tracks.csv, line 7",
    ]


def test_listens_import_once_and_feed_the_recommender(table_catalog, tmp_path):
    (tmp_path / "listens.csv").write_text("listener,track_id,count\nann,b,2\nann,b,2\nbob,b,1\nbob,c,5\nbob,zzz,1\n")
    for _ in range(2):
        result = import_listens(Catalog.objects.get(), [tmp_path / "listens.csv"])
        assert (result["listens"], result["listeners"], result["unmatched"]) == (4, 2, 1)
    out = io.StringIO()
    call_command("recommend", "table", "--track", "007", "--set", "algorithm=popular", "length=2", stdout=out)
    rows = csv.DictReader(out.getvalue().splitlines())
    assert [(row["track_id"], float(row["score"])) for row in rows] == [("b", 2), ("c", 1)]


def test_nothing_usable_leaves_no_catalog(tmp_path):
    (tmp_path / "a.mp3").write_bytes(b"")
    with pytest.raises(InputError, match=r"No track could be imported\. Skipped a\.mp3: broken"):
        import_catalog("music", [tmp_path])
    with pytest.raises(InputError, match="name has 1 to 100 characters"):
        import_catalog(101 * "m", [tmp_path])
    assert not Catalog.objects.exists()


@pytest.mark.parametrize("large", [10**6, 0], ids=["read here", "read on the second core"])
def test_a_row_brings_its_audio_but_never_from_outside_the_tables_folder(tmp_path, monkeypatch, large):
    monkeypatch.setattr("recommender.importers.catalog.LARGE_BYTES", large)
    write_tune(tmp_path / "data/music/a.wav", 0)
    write_tune(tmp_path / "private.wav", 1)
    (tmp_path / "data/link.wav").symlink_to(tmp_path / "private.wav")
    (tmp_path / "data/loop").symlink_to("loop")
    lost = ["gone.wav", "loop/../link.wav", "x" * 5000]
    outside = ["../private.wav", "music\\..\\..\\private.wav", str(tmp_path / "private.wav"), "link.wav"]
    rows = [f"{number},{path},CC BY,Someone" for number, path in enumerate(["music\\a.wav", *lost, *outside])]
    (tmp_path / "data/tracks.csv").write_text("\n".join(["track_id,file,license,credit", *rows]))

    result = import_catalog("music", [tmp_path / "data/tracks.csv"])

    assert (result["tracks"], result["with_audio"]) == (8, 1)
    entry = Catalog.objects.get().index.entry(0)
    assert (clip_path(entry.clip).exists(), entry.license, entry.credit) == (True, "CC BY", "Someone")
    assert [skip["reason"][:43] for skip in result["skipped"]] == ["an audio file must be in the table's folder"] * 4
    assert [note["examples"] for text, note in result["notes"].items() if "not found" in text] == [lost]
