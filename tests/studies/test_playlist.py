import json

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.algorithms import ALGORITHMS
from recommender.importers.catalog import import_catalog
from studies.flow.listening import Span, seconds_listened, seconds_played
from studies.models import Event, TrackList
from tests.support.people import PLAYLIST, Person, exported, launch

RATINGS = {"t1q1": "5", "t1q2": "no", "t2q1": "2", "t2q2": "no"}


@pytest.fixture
def person(music):
    return Person(launch(PLAYLIST)).consent().send(track=[0, 1])


def played(person, *seconds):
    tracks = person.page.tracks
    return [person.event(row=track.entry.row, played=each) for track, each in zip(tracks, seconds, strict=False)]


def test_picking_needs_the_right_number_of_real_tracks(music):
    person = Person(launch(PLAYLIST)).consent().send(track=[3, 3, 999, "x"])
    assert "You have picked 1." in person.html
    assert "4 matches found" in person.send(track=[3], q="robots", search="1").html
    assert 'value="3" checked' in person.html


def test_the_list_is_made_once_and_a_later_import_does_not_change_it(person, tmp_path):
    titles = [track.entry.title for track in person.page.tracks]
    (tmp_path / "t.csv").write_text("track_id,title\n" + "".join(f"demo{n:03},Renamed\n" for n in range(1, 33)))
    import_catalog("music", [tmp_path / "t.csv"])
    assert all(title in person.open().html for title in titles)
    assert TrackList.objects.count() == 1


def test_the_server_checks_listening_and_ratings(person, tmp_path):
    person.wait(60).report(*played(person, 4, 2.5))
    assert "Listen to 1 more track" in person.send(events="[]", **RATINGS).html
    late = json.dumps(played(person, 0, 1))
    assert "Answer this question" in person.send(events=late, t1q1="5").html
    assert "kinds of music" in person.send(events=late, **RATINGS).html
    tracks = exported(person.study, tmp_path, "tracks")
    assert tracks["seconds_listened"].tolist() == [4, 3.5, 0, 0]
    assert tracks["liking"].fillna(0).tolist() == [5, 2, 0, 0]


def test_claimed_listening_cannot_exceed_the_time_that_passed(person):
    assert "before you continue" in person.send(events=json.dumps(played(person, 500, 500)), **RATINGS).html


def test_without_script_time_must_pass_and_listening_is_unverified(person, tmp_path):
    assert "a little longer" in person.send(**RATINGS).html
    person.wait(7).send(**RATINGS)
    [trial] = exported(person.study, tmp_path, "trials").fillna(-1).to_dict("records")
    assert (trial["listening_verified"], trial["seconds_listened"], trial["mean_liking"]) == (0, -1, 3.5)


def test_dead_tracks_do_not_trap_anyone(person):
    dead = [person.event("give_up", row=track.entry.row) for track in person.page.tracks]
    assert "kinds of music" in person.send(events=json.dumps(dead)).html


def test_a_list_that_fails_is_recorded_and_its_trial_skipped(music, monkeypatch, tmp_path):
    monkeypatch.setattr(ALGORITHMS["content"], "score", lambda request: 1 / 0)
    person = Person(launch(PLAYLIST)).consent().send(track=[0, 1])
    assert "could not make" in person.html
    assert "All done" in person.send().html
    [trial] = exported(person.study, tmp_path, "trials").to_dict("records")
    assert (trial["list_error"], trial["trial_complete"]) == ("Unexpected ZeroDivisionError", 0)


def test_events_count_once_and_bad_ones_are_refused(person):
    events = played(person, 1, 1)
    assert [person.report(*batch).status_code for batch in (events, events[::-1])] == [200, 200]
    for bad in ({"type": "dance"}, {"detail": "\0"}, {"played": -1}, {"detail": "\ud800"}):
        assert person.report({**person.event(), **bad}).status_code == 400
    person.report({**person.event(), "position": 99}, person.event(row=10**12))
    assert Event.objects.count() == 2
    body = {"participant": person.row.code, "events": []}
    assert Client().post(f"{person.study.path}events", body, content_type="application/json").status_code == 403


def test_audio_is_for_this_studys_participants(person):
    entry = person.page.tracks[0].entry
    address = f"{person.study.path}audio/{entry.row}/{entry.clip}"
    assert person.client.get(address, headers={"Range": "bytes=0-1"}).status_code == 206
    assert Client().get(address).status_code == 404
    assert Person(launch(PLAYLIST, slug="other")).consent().client.get(address).status_code == 404


def test_repeats_add_up_and_two_tabs_count_once():
    assert seconds_played([Span("a", 1, 10, 110), Span("a", None, 5, 115), Span("a", 1, 10, 120)]) == {1: 20}
    assert seconds_played([Span("a", 1, 10, 110), Span("b", 3, 0, 112), Span("b", 2, 10, 114)]) == {1: 10, 2: 4}


@given(
    st.lists(st.builds(Span, st.sampled_from("ab"), st.integers(0, 3), st.floats(0, 50), st.floats(0, 500))),
    st.floats(0, 200),
)
def test_listening_never_exceeds_what_was_claimed_or_the_time_that_passed(spans, elapsed):
    total = sum(seconds_listened(seconds_played(spans), elapsed).values())
    assert 0 <= total <= min(elapsed + 1, sum(span.played for span in spans)) + 0.01
