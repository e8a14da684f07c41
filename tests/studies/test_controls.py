import html
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.errors import InputError
from recommender.engine.reasons import TERMS
from studies.steps import cues
from tests.support.people import PLAYLIST, Person, exported, launch, steps, trial
from tests.support.site import read_table

PICK = "{type: pick_tracks, count: 2}"
ALL = "{remove: true, reorder: true, feedback: true, seeds: true, settings: {diversify: {label: Mix, range: [0, 1]}}}"


def at_playlist(step="{type: playlist, ask_per_track: [liking]}", **changes):
    return Person(launch(PLAYLIST, steps=steps(PICK, trial(step)), **changes)).consent().send(track=[0, 1])


def shown(person):
    return person.page.stored.track_ids


@pytest.fixture
def person(music):
    return at_playlist(controls=ALL)


def test_removing_and_reordering_change_only_what_was_asked(person):
    a, b, c, d = shown(person)
    assert shown(person.send(do="down-0")) == [b, a, c, d]
    assert shown(person.send(do="up-3")) == [b, a, d, c]
    *kept, new = shown(person.send(do="remove-1"))
    assert (kept, new in (a, b, c, d)) == ([b, d, c], False)
    assert a not in shown(person.send(do="dial-0-1"))


def test_the_list_follows_a_moved_setting(person):
    before = person.page.stored.metrics["measured_diversity"]
    stored = person.send(do="dial-0-4").page.stored
    assert stored.settings["diversify"] == 1
    assert stored.metrics["measured_diversity"] > before
    assert 'value="dial-0-4" aria-pressed="true"' in person.html


def test_the_list_follows_feedback_and_seeds(person, music):
    disliked = shown(person)[0]
    assert disliked not in shown(person.send(do="less-0"))
    wanted = music.index.entry(6)
    assert 'value="seed-6"' in person.send(do="search", q=wanted.title).html
    person.send(do="seed-6", q=wanted.title).send(do="drop-0").send(do="drop-1").send(do="drop-6")
    assert person.page.stored.profile["seeds"] == [wanted.track_id]  # the last one stays
    assert person.page.tracks[0].entry.artist.split()[-1] == wanted.artist.split()[-1]  # of the same style


def test_uses_are_counted_and_answers_outlast_a_change(person, tmp_path):
    first, second = person.page.tracks[:2]
    person.listen(first, second, do="down-0", t1q1="5", t2q1="1")
    assert 'name="t1q1" value="5" checked' in person.html
    person.listen(do="remove-0", t1q1="5", t2q1="1").listen(do="dial-0-1", t1q1="4").listen(t1q1="4")
    [row] = exported(person.study, tmp_path, "trials").to_dict("records")
    counts = {"used_reorder": 1, "used_remove": 1, "used_settings": 1, "used_seeds": 0, "used_controls": 3}
    assert {name: row[name] for name in counts} == counts
    rated = exported(person.study, tmp_path, "tracks").dropna(subset="liking")
    assert sorted(rated[["track_id", "liking"]].values.tolist()) == sorted(
        [[first.entry.track_id, 4], [second.entry.track_id, 1]]
    )


def test_a_repeated_form_makes_one_change(person):
    form = person.hidden()
    person.send(form, do="remove-0").send(form, do="remove-0")
    assert person.row.lists.count() == 2


def test_a_control_that_the_level_lacks_does_nothing(music):
    person = at_playlist(controls="{reorder: true}")
    for action in ("remove-0", "more-0", "dial-0-1", "drop-0", "up-0", "down-3", "down-x", "\0"):
        person.send(do=action)
    assert (person.row.lists.count(), person.row.status) == (1, "active")


def test_a_change_that_leaves_too_little_music_is_turned_down(music):
    person = at_playlist(controls=ALL, recommender="{length: 30}")
    assert "stays as it was" in person.send(do="remove-0").html
    assert person.row.lists.count() == 1


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_use_of_the_controls_leaves_a_full_list_without_removed_tracks(person, data):
    person, removed = Person(person.study).consent().send(track=[0, 1]), set()
    for _ in range(5):
        action = data.draw(st.sampled_from(person.page.panel.usable()))
        removed |= {shown(person)[int(action[-1])]} if action.startswith("remove") else set()
        assert len({*shown(person.send(do=action))} - removed) == 4
    assert person.row.lists.count() == 6


def test_a_favorite_is_recorded_with_its_rank_and_time(music, tmp_path):
    person = at_playlist("{type: playlist, choose_favorite: true}")
    assert "Choose your favorite" in person.send(favorite="0").html  # a seed, which is not in the list
    third = person.page.tracks[2].entry
    events = [
        person.event("page_shown", client_time=500),
        person.event("rating", row=third.row, detail=f"favorite={third.row}", client_time=512.5),
    ]
    person.wait(60).send(favorite=third.row, events=json.dumps(events))
    [row] = exported(person.study, tmp_path, "trials").to_dict("records")
    assert (row["favorite_track"], row["favorite_rank"], row["favorite_seconds"]) == (third.track_id, 3, 12.5)


def test_by_default_a_list_shows_artists_and_credits_and_no_cues(music):
    person = at_playlist()
    entry = person.page.tracks[0].entry
    assert f"{entry.title} – {entry.artist} · CC0" in person.html
    assert not [word for word in ("Similar to", "Played by") if word in person.html]


def test_explanations_name_a_seed_and_popularity_counts_listeners(music, demo_home):
    person = at_playlist(display="{explanations: true, popularity: true}")
    assert sum(person.html.count(f"Similar to “{music.index.entry(row).title}”") for row in (0, 1)) == 4
    listens = read_table(demo_home / "files", "listens")
    listeners = set(listens[listens["track_id"] == shown(person)[0]]["listener"])
    assert f"Played by {len(listeners)} listeners" in person.html


def test_every_reason_of_the_engine_has_words():
    assert {term for term, _ in cues.REASONS} == set(TERMS)


def test_hidden_artists_are_credited_only_at_the_end(music):
    person = at_playlist(display="{artists: false}")
    artists = {track.entry.artist for track in person.page.tracks}
    assert not [artist for artist in artists if artist in html.unescape(person.html)]
    person.listen()
    assert all(artist in person.html for artist in artists)


def test_a_dial_must_move_a_number(music):
    with pytest.raises(InputError, match="no numeric setting"):
        at_playlist(controls="{settings: {order: {label: Order, range: [0, 1]}}}")
