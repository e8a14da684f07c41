"""The pages around a study's steps: accessible, by keyboard alone, at 320 px, in German and right to left."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.fieldwork import PID

pytestmark = pytest.mark.browser
STUDY = """
slug: visits
title: {en: Music in everyday life, de: Musik im Alltag, ar: الموسيقى في الحياة اليومية}
contact:
  en: 'Questions? Write to [the lab](mailto:lab@example.org).'
  de: 'Fragen? Schreiben Sie [dem Labor](mailto:lab@example.org).'
  ar: 'للأسئلة، راسل [المختبر](mailto:lab@example.org).'
debriefing: {en: We compared two days., de: Wir haben zwei Tage verglichen., ar: قارنّا بين يومين.}
participants: 10
recruitment:
  via: prolific
  codes: {visit_1: C1A2B3C4, finished: C9Z8Y7X6, declined: C0NO0NO0, screened_out: C5S5S5S5}
instruments:
  today:
    component: SC
    items:
      hours:
        type: number
        min: 0
        max: 24
        text: {en: 'Hours of music today?', de: 'Stunden Musik heute?', ar: 'كم ساعة استمعت اليوم؟'}
      which: {type: text, required: false, text: {en: 'Which music?', de: 'Welche Musik?', ar: 'أي موسيقى؟'}}
steps:
  - type: consent
    text:
      en: This study has **two short visits**, and you are paid for each.
      de: Diese Studie hat **zwei kurze Termine**, und jeder wird bezahlt.
      ar: تتكون هذه الدراسة من **زيارتين قصيرتين**، وتُدفع لك مكافأة عن كل منهما.
  - {type: questionnaire, ask: [today], require: {hours: {at_least: 1}}}
  - {type: wait, hours: 24}
  - {type: finish}
"""
MAKE_DUE = (
    "from studies.models import Participant; from django.db.models import F; "
    "Participant.objects.exclude(due_from=None).update(due_from=F('step_started'))"
)


def test_every_page_around_the_steps(site, new_page, look, tab_to):
    link = site.launch(STUDY)
    site.serve(jobs=False)

    def press(page, selector):
        with page.expect_navigation():
            tab_to(page.locator(selector)).press("Enter")

    def begin(page, name, recruiter_id):
        press(page, "[name=agree]")
        expect(page.get_by_role("alert")).to_be_focused()
        look(page, f"{name}-consent")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#recruiter_id")).to_be_focused()
        page.keyboard.type(recruiter_id)
        press(page, "[name=agree]")

    def answer(page, hours):
        tab_to(page.locator("[name=q1]")).type(hours)
        press(page, "#step button")

    german = new_page("phone", locale="de-DE", timezone_id="Asia/Tokyo")
    german.goto(link)
    begin(german, "de", PID)
    answer(german, "2")
    expect(german.locator("time").first).to_have_text(re.compile(r"(tag|Mittwoch), .* GMT\+9"))
    look(german, "de-wait")
    return_link = german.locator(".address a").inner_text()

    arabic = new_page("phone")
    arabic.goto(link)
    press(arabic, "nav [lang=ar]")
    begin(arabic, "ar", "another")
    field = arabic.locator("[name=q1]").bounding_box()
    assert field["x"] > 375 / 2  # a short field, which starts on the right
    answer(arabic, "2")
    look(arabic, "ar-wait")
    press(arabic, "footer [href$=your-data]")
    look(arabic, "ar-your-data")

    assert site.call("shell", "-c", MAKE_DUE).returncode == 0
    laptop = new_page()
    laptop.goto(return_link)
    look(laptop, "de-welcome")
    press(laptop, "#step button")
    expect(laptop.locator(".code")).to_have_text("C9Z8Y7X6")
    look(laptop, "de-finished")
    press(laptop, "footer [href$=your-data]")
    with laptop.expect_download() as download:
        tab_to(laptop.locator("[value=download]")).press("Enter")
    assert json.loads(download.value.path().read_text())["answers"][0]["answer"] == 2
    press(laptop, "[value=withdraw]")
    look(laptop, "de-your-data")
    tab_to(laptop.locator("#sure")).press("Space")
    press(laptop, "[value=withdraw]")
    look(laptop, "de-withdrawn")

    english = new_page("phone")
    english.goto(f"{link}?PROLIFIC_PID=third")
    press(english, "[name=decline]")
    look(english, "declined")
    english.goto(f"{link}?PROLIFIC_PID=third")
    press(english, "[name=agree]")

    # Unsent answers outlast a reload, and Back leads to the page that the server is at.
    english.locator("[name=q2]").fill("Choirs")
    english.reload()
    expect(english.locator("[name=q2]")).to_have_value("Choirs")
    other_tab = english.context.new_page()
    other_tab.goto(link)
    answer(english, "0")
    look(english, "screened-out")
    other_tab.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(other_tab.locator(".code")).to_have_text("C5S5S5S5")
    for name, address in (("broken-link", f"{link}?key=cut"), ("not-found", f"{site.url}/s/nothing/")):
        english.goto(address)
        look(english, name)
