import io
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import soundfile
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from common.errors import InputError
from recommender.importers import histories
from recommender.importers.catalog import import_catalog
from recommender.importers.listens import import_listens
from recommender.models import Catalog
from studies import versions
from studies.simulation.bots import simulate
from tests.support.browsing import noise_with_the_tone
from tests.support.people import PLAYLIST, QUESTIONS, Person, changed, exported, launch, steps, trial

PICK, PLAY = "{type: pick_tracks, count: 2}", "{type: playlist}"
QUIZ = "type: text, text: Read this., questions: [{text: Color, options: [Red, Blue], correct: 2}]"
PAIR = "{kind: {side_by_side: 2, levels: {near: {}, wide: {recommender: {diversify: 1}}}}}"


def only_row(study, folder, table):
    [row] = exported(study, folder, table).to_dict("records")
    return row


def test_comprehension_questions_give_another_try_and_record_it(db, tmp_path):
    person = Person(launch(QUESTIONS, steps=steps(f"{{{QUIZ}}}"))).consent()
    assert "Answer this question" in person.send().html
    assert "You have 1 more try" in person.send(cq1="o1").html
    person.send(cq1="o2")
    row = only_row(person.study, tmp_path, "participants")
    assert (row["status"], row["comprehension_passed"], row["comprehension_attempts"]) == ("finished", 1, 2)


@pytest.mark.parametrize(("screen_out", "status"), [("true", "screened_out"), ("false", "finished")])
def test_failing_them_ends_the_study_only_if_it_says_so(db, screen_out, status):
    person = Person(launch(QUESTIONS, steps=steps(f"{{{QUIZ}, screen_out: {screen_out}}}"))).consent()
    assert person.send(cq1="o1").send(cq1="o1").row.status == status


def sound_of(person):
    address, content = f"{person.study.path}sound/{person.code}/{person.row.turn}", b""
    assert address in person.html
    while (part := person.client.get(address, headers={"Range": f"bytes={len(content)}-"})).status_code == 206:
        content += part.content
    return content


def test_the_tone_is_in_the_phase_around_600_hz_and_in_neither_ear_alone(db):
    person = Person(launch(QUESTIONS, steps=steps("{type: headphone_check}"))).consent()
    samples, rate = soundfile.read(io.BytesIO(sound_of(person)))
    bursts = np.fft.rfft(samples.reshape(3, -1, 2)[:, -rate:], axis=1)  # a bin for each hertz
    turned = (bursts[..., 0] * bursts[..., 1].conj()).real < 0
    assert rate == 44_100
    assert sorted(turned[:, 570:631].mean(axis=1).round(1)) == [0, 0, 1]
    assert turned[:, 20:555].mean() + turned[:, 645:].mean() < 0.001
    power = np.abs(bursts) ** 2
    assert power[:, 564:637].mean(axis=1) / power.mean(axis=1) == pytest.approx(np.ones((3, 2)), abs=0.45)


@pytest.mark.parametrize(("slips", "expected"), [((), (6, 1, 1)), ((2,), (6, 1, 2)), ((0, 7), (5, 0, 2))])
def test_the_headphone_check_needs_six_of_six(db, tmp_path, slips, expected):
    person = Person(launch(QUESTIONS, steps=steps("{type: headphone_check, attempts: 2, screen_out: true}"))).consent()
    assert "choose one of the three" in person.send(noise="4").html
    for number in range(6 * expected[2]):
        heard = noise_with_the_tone(sound_of(person))
        person.send(noise=heard % 3 + 1 if number in slips else heard)
    row = only_row(person.study, tmp_path, "participants")
    assert (row["headphone_score"], row["headphone_passed"], row["headphone_attempts"]) == expected
    assert row["status"] == ("finished" if expected[1] else "screened_out")


@pytest.fixture
def uploader(music):
    return Person(launch(PLAYLIST, steps=steps("{type: upload_history, seeds: 1}", PICK, trial(PLAY)))).consent()


def test_only_the_matches_of_a_history_are_kept(uploader, music, tmp_path):
    plays = [(music.index.entry(row).artist, music.index.entry(row).title) for row in (4, 9, 9)]
    history = [
        {"artistName": artist, "trackName": title, "msPlayed": 200_000, "endTime": "2026-01-01 10:00"}
        for artist, title in [*plays, ("Somebody", "A Private Song")]
    ]
    uploader.send(history=SimpleUploadedFile("StreamingHistory0.json", json.dumps(history).encode()))
    given = uploader.send(track=[0, 1]).page.stored.profile
    assert (given["known"], given["seeds"]) == (["demo010", "demo005"], ["demo010", "demo001", "demo002"])
    assert only_row(uploader.study, tmp_path, "participants")["history_matches"] == 2
    assert "Private" not in repr([vars(uploader.row), list(uploader.row.steps.values())])
    assert not list(Path(settings.EARWITNESS_HOME).rglob("*History*"))


def test_a_bad_history_is_explained_and_can_be_left_out(uploader, monkeypatch):
    assert "Choose a file" in uploader.send().html
    assert "could not read this file" in uploader.send(history=SimpleUploadedFile("a.json", b"\xff{")).html
    monkeypatch.setattr(histories, "MAX_BYTES", 3)
    assert "too large" in uploader.send(history=SimpleUploadedFile("a.json", b"[  ]")).html
    assert "Pick 2 tracks" in uploader.send(skip="1").html


def rater(strategy="popular"):
    rate = f"{{type: rate_tracks, count: 3, per_page: 2, strategy: {strategy}}}"
    return Person(launch(PLAYLIST, steps=steps(rate, trial(PLAY)))).consent()


def test_rated_tracks_build_the_profile_and_are_exported(music, tmp_path):
    person = rater()
    assert "Answer this question" in person.send(t1q1="5").html
    person.send(t1q1="5", t2q1="1").send(t3q1="4")
    tracks = exported(person.study, tmp_path, "tracks")
    rated, recommended = tracks[tracks["trial"].isna()], tracks[tracks["trial"] == 1]
    first, second, third = rated["track_id"]
    assert rated["liking"].tolist() == [5, 1, 4]
    assert person.page.stored.profile == {"seeds": [first, third], "feedback": {first: 1, second: -1, third: 0.5}}
    assert not {first, second, third} & {*recommended["track_id"]}


def test_the_next_tracks_to_rate_follow_the_answers(music):
    following = set()
    for answers in ({"t1q1": "5", "t2q1": "1"}, {"t1q1": "1", "t2q1": "5"}):
        following |= {*rater("personalized").send(**answers).page.stored.track_ids}
    assert len(following) == 2


def test_someone_who_likes_nothing_still_gets_a_playlist(music):
    person = rater().send(t1q1="1", t2q1="2")
    least_bad = person.page.all_lists[0].track_ids[1]
    assert person.send(t3q1="1").page.stored.profile["seeds"] == [least_bad]
    assert len(person.page.tracks) == 4


def test_suggestions_follow_each_choice_and_the_playlist_is_the_trials_list(music, tmp_path):
    build = "{type: continue_playlist, count: 2, ask_per_track: [fit], listen: {tracks: 1, seconds: 2}}"
    person = Person(launch(PLAYLIST, steps=steps(PICK, trial(build)))).consent().send(track=[0, 1])
    assert "Add one of the suggestions" in person.send(do="add-4").html
    refused = person.page.stored.track_ids
    added = [person.send(do="refresh").page.stored.track_ids[3]]
    assert not {*refused} & {*person.page.stored.track_ids}
    assert person.send(do="add-3").page.stored.profile["seeds"] == ["demo001", "demo002", *added]
    added.append(person.page.stored.track_ids[0])
    first = person.send(do="add-0").page.tracks[0]
    assert "Listen to 1 more track" in person.listen().html
    person.listen(first, **{first.questions[0].key: "4"})

    row, tracks = only_row(person.study, tmp_path, "trials"), exported(person.study, tmp_path, "tracks")
    built = tracks[tracks["list"] == 4]
    assert (built["track_id"].tolist(), built["fit"].fillna(0).tolist()) == (added, [4, 0])
    assert (row["added_rank"], row["refreshes"], row["trial_complete"]) == (2.5, 1, 1)


def test_comparisons_are_exported_by_level_whichever_side_it_had(music, tmp_path):
    compare = "{type: compare, ask: [comparative_diversity], choose: {kept: Which}, listen: {tracks: 1, seconds: 2}}"
    study = launch(PLAYLIST, factors=PAIR, steps=steps(PICK, trial(compare)))
    for _ in range(4):
        person = Person(study).consent().send(track=[0, 1])
        assert "wide" not in person.html.replace("width", "")
        wide_is_a = person.page.all_lists[0].settings["diversify"] == 1
        wide, near = ("1", "5") if wide_is_a else ("5", "1")
        form = {"q1": wide, "q2": near, "q3": wide, "q4": near, "cq1": "o1" if wide_is_a else "o2"}
        assert "Playlist B: Listen to 1 more track" in person.listen(**form).html
        person.listen(*(tracks[0] for _, tracks, _ in person.page.sides), **form)

    trials, lists = exported(study, tmp_path, "trials"), exported(study, tmp_path, "lists")
    assert Counter(trials["sides"]) == {"near|wide": 2, "wide|near": 2}
    assert (set(trials["kept"]), set(trials["comparative_diversity"])) == ({"wide"}, {5})
    diversity = lists.groupby("level")["measured_diversity"].mean()
    assert trials["difference_diversity"].tolist() == pytest.approx(
        4 * [diversity["kind=wide"] - diversity["kind=near"]]
    )
    assert trials["measured_diversity"].isna().all()


def test_three_lists_stand_in_every_order_equally_often(music, tmp_path):
    timeline = steps(PICK, trial("{type: compare, lists: 3, choose: {kept: Which one}}"))
    study = launch(PLAYLIST, factors="{kind: {side_by_side: 3, levels: {a: {}, b: {}, c: {}}}}", steps=timeline)
    for _ in range(6):
        Person(study).consent().send(track=[0, 1]).send(cq1="o3")
    trials = exported(study, tmp_path, "trials")
    assert sorted(trials["sides"]) == ["a|b|c", "a|c|b", "b|a|c", "b|c|a", "c|a|b", "c|b|a"]
    assert trials["kept"].tolist() == [sides[-1] for sides in trials["sides"]]


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        ("{type: compare, ask: [perceived_quality]}", "could not be turned from sides into levels"),
        ("{type: compare, choose: {a: A}}, {type: questionnaire, ask: [comparative_quality]}", "Move it to the 'ask'"),
        ("{type: compare}", "Nothing is asked"),
        ("{type: compare, lists: 3, choose: {a: A}}", "shows 2 levels side by side"),
    ],
)
def test_a_comparison_that_could_mix_up_sides_is_refused(music, inner, cause):
    with pytest.raises(InputError, match=cause):
        versions.check_source(changed(PLAYLIST, factors=PAIR, steps=steps(PICK, trial(inner))))


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_a_study_runs_on_a_catalog_of_artists_without_audio(db, third_party, tmp_path):
    folder = third_party / "data" / "hetrec2011-lastfm-2k"
    import_catalog("music", [folder / "artists.dat"])
    import_listens(Catalog.objects.get(), [folder / "user_artists.dat"])
    with pytest.raises(InputError, match="has no audio"):
        launch(PLAYLIST)
    study = launch(PLAYLIST, steps=steps(PICK, trial("{type: playlist, ask_per_track: [liking]}")))
    person = Person(study).consent()
    assert "Pick 2 artists" in person.html
    assert "Radiohead" in person.send(q="radioh", search="1").html
    person.send(track=[0, 1])
    assert not [word for word in ("<audio", "player", "Listen") if word in person.html]
    person.send(t1q1="1", t2q1="2", t3q1="3", t4q1="4")
    assert only_row(study, tmp_path, "trials")["mean_liking"] == 2.5
    assert simulate(study, 1)["finished"] == 1
