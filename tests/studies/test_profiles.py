"""What people answer reaches the recommender. Expected tracks come from the catalog's own table."""

import csv
from datetime import UTC, datetime
from statistics import fmean

import pytest
from django.utils import timezone

from common.errors import InputError
from tests.support.people import PLAYLIST, Person, launch, steps, trial

PICK, PLAY = "{type: pick_tracks, count: 2}", "{type: playlist}"
GENRE = "{taste: {component: PC, items: {genre: {text: Which genre, options: {%s: One, %s: Two}}}}}"


@pytest.fixture
def table(music, demo_home):
    with (demo_home / "files" / "tracks.csv").open(encoding="utf-8-sig") as file:
        return {row["track_id"]: row for row in csv.DictReader(file)}


def asking(instrument, recommender, **changes):
    timeline = steps(f"{{type: questionnaire, ask: [{instrument}]}}", PICK, trial(PLAY))
    return launch(PLAYLIST, steps=timeline, recommender=f"{{length: 4, target_weight: 50, {recommender}}}", **changes)


def list_after(study, utc_offset="", **answers):
    person = Person(study).consent(utc_offset=utc_offset)
    person.send(**{asked.key: answers[asked.name] for asked in person.page.questions() if asked.name in answers})
    return person.send(track=[0, 1]).page.stored


def mean(table, stored, column):
    return fmean(float(table[track_id][column]) for track_id in stored.track_ids)


def test_mood_is_matched_or_regulated(table):
    for preset, sign in (("mood_match", 1), ("mood_regulate", -1)):
        study = asking("mood", f"adapt: {preset}")
        low, high = (list_after(study, mood=square) for square in ("0:0", "4:4"))
        assert sign * (mean(table, high, "energy") - mean(table, low, "energy")) > 0.15


def test_activity_sets_the_energy_and_no_other_answer_is_passed_on(table):
    study = asking("activity, demographics", "adapt: activity")
    calm, lively = (list_after(study, activity=own, age="30", gender="man") for own in ("relaxing", "exercising"))
    assert mean(table, lively, "energy") > mean(table, calm, "energy") + 0.2
    assert calm.profile["values"] == {"activity": "relaxing"}


def test_a_big_five_score_is_passed_on_after_keying(table):
    study = asking("big_five", "adapt: [{value: openness, sets: diversify, map: {1: 0, 5: 1}}]")
    items = {asked.name: asked.item for asked in Person(study).consent().page.questions()}
    lists = [
        list_after(study, **{name: str(6 - point if item.reverse else point) for name, item in items.items()})
        for point in (1, 5)
    ]
    assert [stored.profile["values"] for stored in lists] == [{"openness": 1}, {"openness": 5}]
    assert lists[1].metrics["measured_diversity"] > lists[0].metrics["measured_diversity"]


def test_the_country_chooses_whose_favorites_are_played(table):
    study = asking("demographics", "algorithm: popular, adapt: own_country")
    answers = {"age": "30", "gender": "woman"}
    lists = {name: list_after(study, country=name, **answers) for name in ("Japan", "Brazil", "Namibia")}
    assert [stored.profile["values"]["country"] for stored in lists.values()] == ["JP", "BR", "NA"]
    assert lists["Japan"].tracks[0]["explanation"] == {"term": "regional", "detail": "JP"}
    assert lists["Japan"].track_ids != lists["Brazil"].track_ids


def test_a_chosen_genre_limits_the_list(table):
    genres = table["demo005"]["genre"], table["demo006"]["genre"]
    study = asking("taste", "adapt: own_genres", instruments=GENRE % genres)
    assert {table[track_id]["genre"] for track_id in list_after(study, genre="o2").track_ids} == {genres[1]}
    with pytest.raises(InputError, match="'polka', which is no genre"):
        asking("taste", "adapt: own_genres", instruments=GENRE % (genres[0], "polka"))


def test_the_hour_is_the_participants_own(table, monkeypatch):
    study = asking("mood", "adapt: time_of_day")
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 5, 1, 12, tzinfo=UTC))
    night, evening = (list_after(study, offset, mood="2:2") for offset in ("-480", "360"))
    assert (night.profile["values"], evening.profile["values"]) == ({"local_hour": 4}, {"local_hour": 18})
    assert mean(table, evening, "energy") > mean(table, night, "energy")


def test_a_rule_whose_answer_is_never_asked_is_refused(music):
    with pytest.raises(InputError, match="uses 'mood_arousal', which no earlier step asks"):
        asking("activity", "adapt: mood_match")


@pytest.mark.parametrize("learn", [False, True])
def test_ratings_reach_the_next_trial_only_if_the_study_learns(music, learn):
    timeline = steps(PICK, trial("{type: playlist, ask_per_track: [liking, familiarity]}", repeat=2))
    person = Person(launch(PLAYLIST, steps=timeline, learn=learn)).consent().send(track=[0, 1])
    track = person.page.tracks[0]
    stored = person.listen(track, t1q1="1", t1q2="yes").page.stored
    taught = {"known": [track.entry.track_id], "feedback": {track.entry.track_id: -1}}
    assert stored.profile == {"seeds": ["demo001", "demo002"], **(taught if learn else {})}
    assert (track.entry.track_id in stored.track_ids) != learn


def test_seeds_picked_in_a_trial_hold_for_that_trial_alone(music):
    person = Person(launch(PLAYLIST, steps=steps(trial(PICK, PLAY, repeat=2)))).consent()
    assert person.send(track=[0, 1]).send().send(track=[2, 3]).page.stored.profile["seeds"] == ["demo003", "demo004"]


def test_every_condition_must_get_its_seeds(music):
    timeline = steps("{type: pick_tracks, when: {way: a}}", trial(PLAY))
    with pytest.raises(InputError, match="needs seed tracks"):
        launch(PLAYLIST, steps=timeline, factors="{way: {levels: {a: {}, b: {}}}}")
