import html
import re

from django.test import RequestFactory

from studies.printable import printable
from studies.protocol.reading import read_protocol

STUDY = """
slug: printed
title: {en: A study, de: Eine Studie}
participants: 10
debriefing: It was about variety.
instruments:
  own:
    component: PC
    items:
      items: {text: <b>Bold?</b>, options: {y: Sure, n: Never}, other: true}
      hours: {type: number, text: How long?, max: 24, required: false, when: {items: y, age: {at_least: 18}}}
steps:
  - {type: consent, text: I **agree**.}
  - {type: questionnaire, ask: [demographics], require: {age: {at_least: 18}}}
  - {type: questionnaire, ask: [own, tiredness], order: random}
  - {type: finish, text: Goodbye.}
"""


def printed(query=""):
    page = printable(RequestFactory().get(f"/{query}"), read_protocol(STUDY), "Draft").content.decode()
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def test_it_has_every_text_answer_and_rule_in_the_order_of_the_study():
    expected = [
        "I agree.",
        "Participants go on only if age is at least 18.",
        "The wording is model-written and not validated.",
        "How old are you?",
        "Prefer not to say",
        "The items come in random order.",
        "<b>Bold?</b> y Sure n Never",
        "Please say what.",
        "A whole number up to 24 · optional · asked only if items is y and age is at least 18",
        "How tired are you right now?",
        "Goodbye.",
        "It was about variety.",
    ]
    assert re.search(".*".join(map(re.escape, expected)), printed())


def test_it_comes_in_each_language_of_the_study():
    assert "Wie alt sind Sie?" in printed("?language=de")
    assert "How old are you?" in printed("?language=xx")
