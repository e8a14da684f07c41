from random import Random

import pytest
from playwright.sync_api import Error, expect

from tests.support.browsing import STOPWATCH, answer_all, go_on, hear, pass_sound_check, pick
from tests.support.people import DIVERSITY, PLAYLIST
from tests.support.site import read_table

pytestmark = pytest.mark.browser


def as_codes(clicked):
    """Options that are no numbers are exported under their names in the library."""
    names = {"Yes": "yes", "Not sure": "unsure", "No": "no", "Woman": "woman", "Man": "man", "A town": "town"}
    names |= {"Non-binary or another gender": "diverse"}
    return {wording: names.get(label, label) for wording, label in clicked.items()}


@pytest.mark.parametrize("size", ["phone", "desktop"])
def test_from_link_to_finish_on_real_music(site, real_home, new_page, look, size):
    site.borrow_catalog(real_home)
    link = site.launch(DIVERSITY)
    site.serve(jobs=False)
    page, rng = new_page(size), Random(size)
    page.goto(link)
    look(page, "consent")
    go_on(page, "I agree")
    look(page, "sound")
    pass_sound_check(page)

    clicked = answer_all(page, rng)
    go_on(page)
    expect(page.get_by_role("alert")).to_be_focused()
    look(page, "error")
    page.get_by_role("textbox", name="How old").fill("34")
    page.reload()
    go_on(page)

    page.locator("#found").get_by_role("button", name="Play").first.click()
    page.wait_for_function("() => document.getElementById('deck').currentTime > 0.3")
    page.locator("#found").get_by_role("checkbox").first.check()
    look(page, "pick")
    page.get_by_role("searchbox").fill("aleksi")
    expect(page.get_by_role("heading", name="found")).to_be_visible()
    look(page, "search")
    pick(page, 2)

    look(page, "playlist")
    page.evaluate(STOPWATCH)
    tracks, ratings = page.locator("[data-list] > li").all(), []
    for track in tracks[:4]:
        hear(track)
        if track is tracks[0]:
            look(page, "player")
            page.get_by_role("slider").press("ArrowRight")
            page.get_by_role("slider").press("Space")
            page.wait_for_timeout(1500)
        ratings.append(answer_all(track, rng))
    page.locator("[data-toggle]").click()
    expect(page.get_by_text("You have listened enough")).to_be_visible()
    played = [
        page.evaluate("row => +(sessionStorage['played ' + row] ?? 0)", t.get_attribute("data-row")) for t in tracks
    ]
    go_on(page)
    look(page, "questions")
    for _ in range(2):
        clicked |= answer_all(page, rng)
        go_on(page)
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    look(page, "finish")
    page.go_back()
    expect(page.get_by_role("heading", name="All done")).to_be_visible()

    bundle = site.export("diversity")
    column = read_table(bundle, "codebook").set_index("label")["column"]
    [row] = read_table(bundle, "participants").merge(read_table(bundle, "trials")).to_dict("records")
    assert (row["status"], row["age"], len(clicked)) == ("finished", 34, 23)
    assert {wording: str(row[column[wording]]) for wording in clicked} == as_codes(clicked)
    exported = read_table(bundle, "tracks")
    assert exported["seconds_listened"].tolist() == pytest.approx(played, abs=1)
    assert row["seconds_listened"] == pytest.approx(sum(played), abs=1)
    for given, (_, track) in zip(ratings, exported.iterrows(), strict=False):
        assert {wording: str(track[column[wording]]).removesuffix(".0") for wording in given} == as_codes(given)
    assert {"play", "pause", "seek", "skip", "rating", "page_shown"} <= set(read_table(bundle, "events")["type"])


@pytest.fixture
def link(site, demo_home):
    site.borrow_catalog(demo_home)
    link = site.launch(PLAYLIST)
    site.serve(jobs=False)
    return link


def to_playlist(page, link):
    page.goto(link)
    go_on(page, "I agree")
    pick(page, 2)
    return page.locator("[data-list] > li").all()


def test_a_crash_a_reload_and_a_second_tab_lose_and_repeat_nothing(site, link, new_page):
    page = new_page()
    tracks = to_playlist(page, link)
    other_tab = page.context.new_page()
    other_tab.goto(link)
    tracks[0].get_by_role("button", name="Play").click()
    page.wait_for_function("() => document.getElementById('deck').currentTime > 0.1")
    site.kill()
    expect(tracks[0].get_by_text("Heard")).to_be_visible()
    answer_all(tracks[0], Random(1))
    page.locator("[data-toggle]").click()
    site.serve(jobs=False)
    page.reload()
    expect(tracks[0].locator(":checked")).to_have_count(2)
    hear(tracks[1])
    answer_all(tracks[1], Random(2))
    with page.expect_navigation():
        page.get_by_role("button", name="Continue").dblclick()
    expect(page.get_by_text("kinds of music")).to_be_visible()
    go_on(other_tab)
    expect(other_tab.get_by_text("kinds of music")).to_be_visible()

    bundle = site.export("playlist")
    assert len(read_table(bundle, "answers")) == 4
    assert len(read_table(bundle, "lists")) == 1
    for _, numbers in read_table(bundle, "events").groupby("page_load")["number"]:
        assert sorted(numbers) == list(range(1, len(numbers) + 1))


def test_a_cut_network_and_a_reload_leave_every_event_stored_once(site, link, new_page):
    page = new_page()
    tracks = to_playlist(page, link)
    hear(tracks[0])
    page.context.set_offline(True)
    answer_all(tracks[0], Random(1))
    page.get_by_role("slider").press("ArrowLeft")
    page.wait_for_function("() => Object.values(localStorage).join().includes('seek')")
    unsent = page.evaluate("Object.values(localStorage).flatMap(JSON.parse)")
    with pytest.raises(Error, match="DISCONNECTED"):
        page.reload()
    page.context.set_offline(False)
    page = page.context.new_page()
    page.goto(link)
    page.wait_for_function("() => !Object.keys(localStorage).some(key => key.startsWith('events'))")

    stored = site.sql("SELECT page_load, number, type FROM studies_event")
    assert {"rating", "seek"} <= {event["type"] for event in unsent}
    assert {(event["page_load"], event["number"], event["type"]) for event in unsent} <= set(stored)
    for load in {load for load, _, _ in stored}:
        numbers = sorted(number for own, number, _ in stored if own == load)
        assert numbers == list(range(1, len(numbers) + 1))


def test_a_track_that_will_not_play_offers_a_way_on(site, link, new_page, look):
    page = new_page("phone")
    page.route("**/audio/**", lambda route: route.abort())
    for track in to_playlist(page, link):
        track.get_by_role("button", name="Play").click()
        expect(track.get_by_role("alert")).to_be_visible()
        look(page, "trouble")
        track.get_by_role("button", name="Go on without it").click()
    go_on(page)
    expect(page.get_by_text("kinds of music")).to_be_visible()
    assert read_table(site.export("playlist"), "events")["type"].value_counts()["give_up"] == 4


def test_the_study_works_without_script(link, new_page):
    page = new_page(java_script_enabled=False)
    tracks = to_playlist(page, link)
    expect(page.locator("audio[controls]")).to_have_count(4)
    for track in tracks[:2]:
        answer_all(track, Random(1))
    page.wait_for_timeout(6000)
    go_on(page)
    expect(page.get_by_text("kinds of music")).to_be_visible()
