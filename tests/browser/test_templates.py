"""Every template from link to finish, by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from common.documents import load_yaml
from tests.support.browsing import noise_with_the_tone, tones_in
from tests.support.people import QUESTIONS, TEMPLATES, assert_ready_for_analysis, template

pytestmark = pytest.mark.browser


class Typist:
    def __init__(self, site, page, tab_to):
        self.site, self.page, self.tab_to = site, page, tab_to

    def press(self, name, scope=None):
        self.tab_to((scope or self.page).get_by_role("button", name=name).first).press("Enter")

    def send(self, name="Continue"):
        with self.page.expect_navigation():
            self.press(name)

    def choose(self, group, place=0):
        keyboard = self.tab_to(group.get_by_role("radio").first)
        for key in ["Space"] + place * ["ArrowRight"]:
            keyboard.press(key)

    def answer(self, scope):
        for question in scope.locator("fieldset:visible").all():
            if question.get_by_role("radio").count():
                if not question.locator(":checked").count():
                    self.choose(question, 1)
            elif question.get_by_role("textbox").count():
                self.tab_to(question.get_by_role("textbox").first).type("34")

    def take_step(self):
        page = self.page
        if page.locator("[name=tones], [name=noise]").count():
            sound = page.request.get(page.locator("audio").evaluate("audio => audio.src")).body()
            is_noise = page.locator("[name=noise]").count()
            self.choose(page, noise_with_the_tone(sound) - 1 if is_noise else tones_in(sound) - 2)
        elif page.locator("#found").count():
            for number in range(int(page.locator("[data-count]").get_attribute("data-count"))):
                self.tab_to(page.locator("#found").get_by_role("checkbox").nth(number)).press("Space")
        elif page.locator("[type=file]").count():
            return self.send("Go on without a file")
        elif page.get_by_role("button", name="Add to the playlist").count():
            before = page.locator("[name=turn]").input_value()
            self.press("Add to the playlist")
            return expect(page.locator("[name=turn]")).not_to_have_value(before)
        elif page.locator("[data-list]").count():
            self.listen()
        elif not page.locator("#step button").count():
            self.site.sql("UPDATE studies_participant SET due_from = consented_at WHERE due_from IS NOT NULL")
            return page.reload()
        self.answer(page)
        with page.expect_navigation():
            self.tab_to(page.locator(".actions button").first).press("Enter")

    def listen(self):
        page = self.page
        if page.get_by_role("button", name="Move down").count():
            self.press("Move down")
            expect(page.get_by_role("status").filter(has_text="The list has changed")).to_be_attached()
        for tracks in page.locator("[data-list]").all():
            for track in tracks.locator("> li").all()[: int(tracks.get_attribute("data-to-hear")) or None]:
                self.press("Play", track)
                expect(track.get_by_text("Heard")).to_be_visible()
                self.answer(track)
        if page.locator("[name=favorite]").count():
            self.tab_to(page.locator("[name=favorite]")).press("Space")


def test_every_template_runs_from_link_to_finish(site, demo_home, new_page, look, tab_to):
    site.borrow_catalog(demo_home)
    sources = [re.sub(r"seconds: \d+", "seconds: 0.2", template(path)) for path in TEMPLATES]
    # These shares give the first participant the level with the most to do.
    sources = [re.sub(r"(personalized: )\{\}|(      full:\n)", _favored, source) for source in sources]
    links = site.launch_all(sources)
    site.serve(jobs=False)
    seen = set()
    for source, link in zip(sources, links, strict=True):
        page, slug = new_page("phone"), load_yaml(source)["slug"]
        typist = Typist(site, page, tab_to)
        page.goto(link)
        typist.send("I agree")
        for _ in range(40):
            heading = page.get_by_role("heading", level=1).inner_text()
            kind = (heading, page.locator(".tools, .cues").count() > 0)
            if kind not in seen:
                seen.add(kind)
                look(page, f"{slug}-{len(seen)}")
            if heading == "All done":
                break
            typist.take_step()
        else:
            pytest.fail(f"{slug} is stuck at '{heading}': {page.get_by_role('alert').all_inner_texts()}")
        page.context.close()

    for source, bundle in zip(sources, site.export_all(), strict=True):
        assert_ready_for_analysis(source, bundle, people=1)


def _favored(match):
    return "personalized: {share: 9}" if match[1] else f"{match[2]}        share: 9\n"


def test_the_first_questionnaire_is_light_even_with_an_empty_cache(site, new_page):
    link = site.launch(QUESTIONS.replace("ask: [calm]", "ask: [demographics, music_expertise]"))
    site.serve(jobs=False)
    page = new_page()
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    fresh = new_page(storage_state=page.context.storage_state())
    fresh.goto(link, wait_until="networkidle")

    expect(fresh.get_by_text("How old")).to_be_visible()
    sizes = fresh.evaluate("performance.getEntries().map(entry => entry.transferSize ?? 0)")
    assert 5_000 < sum(sizes) <= 30_000
