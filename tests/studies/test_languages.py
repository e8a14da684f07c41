"""Choosing a language, a study's texts in it, and translating the interface into another."""

import gettext
from random import Random

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils.translation import trans_real

from common import translations
from common.errors import InputError
from studies import versions
from studies.protocol.reading import read_protocol
from tests.support.fieldwork import command
from tests.support.people import Person, changed, exported, launch

STUDY = """
slug: moods
title: {en: Moods, de: Stimmungen, ar: أمزجة}
participants: 100
instruments:
  calm:
    component: SC
    items:
      calm_1:
        type: choice
        text: {en: 'Calm?', de: 'Ruhig?', ar: 'هادئ؟'}
        options: {agreed: {en: 'Yes', de: Ja, ar: نعم}, denied: {en: 'No', de: Nein, ar: لا}}
steps:
  - {type: consent, text: {en: I agree., de: Ich stimme zu., ar: أوافق.}}
  - {type: questionnaire, ask: [calm]}
  - {type: finish}
"""


@pytest.fixture
def study(db):
    return launch(STUDY)


@pytest.mark.parametrize(
    ("query", "browser", "page"),
    [
        ("", "", 'lang="en" dir="ltr"'),
        ("", "fr, de-AT;q=0.8, en;q=0.5", 'lang="de" dir="ltr"'),
        ("", "de;q=0, fr", 'lang="en" dir="ltr"'),
        ("?lang=AR", "de", 'lang="ar" dir="rtl"'),
        ("?lang=../x", "de", 'lang="de" dir="ltr"'),
    ],
)
def test_the_link_chooses_the_language_or_else_the_browser(study, query, browser, page):
    assert f"<html {page}>" in Person(study, study.path + query, **{"Accept-Language": browser}).html


def test_the_language_of_the_consent_stays_and_is_exported_beside_the_same_codes(study, tmp_path):
    german = Person(study, f"{study.path}?lang=de", **{"Accept-Language": "en"}).consent()
    assert "Ruhig?" in german.open(f"{study.path}?lang=en").html
    for person in (german, Person(study).consent()):
        [question] = person.page.questions()
        person.send(q1=question.item.simulate(Random(1), 0))
    people = exported(study, tmp_path, "participants")
    assert people["language"].tolist() == ["de", "en"]
    assert (people["calm_1"].nunique(), people["consent_version"].nunique()) == (1, 2)


def test_a_text_that_lacks_an_offered_language_is_refused():
    with pytest.raises(InputError, match=r"'Calm\?' has no 'de' text"):
        read_protocol(STUDY.replace("de: 'Ruhig?', ", ""))
    assert read_protocol(changed(STUDY.replace("de: 'Ruhig?', ", ""), languages=["en", "ar"]))


def test_error_pages_follow_the_browser(db):
    reply = Client().get("/s/nothing/", headers={"Accept-Language": "de"})
    assert (reply.status_code, b'<html lang="de"' in reply.content) == (404, True)


@pytest.fixture
def own_catalogs(settings, tmp_path, monkeypatch):
    settings.EARWITNESS_HOME, settings.LOCALE_PATHS = tmp_path, [tmp_path / "locale"]
    monkeypatch.setattr(translations, "_sources", lambda: iter([SOURCE]))
    return tmp_path / "locale" / "ar" / "LC_MESSAGES" / "django.po"


SOURCE = "gettext('Continue'); gettext('This page could not be sent'); gettext('Return to %(recruiter)s')"


def fill_in(path, english, text):
    path.write_text(path.read_text().replace(f'msgid "{english}"\nmsgstr ""', f'msgid "{english}"\nmsgstr "{text}"'))


def test_a_site_adds_a_language_without_the_gettext_tools(study, own_catalogs, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert any("English for 'ar'" in line for line in versions.advice(study))
    assert ": 3. Then run this again" in command("translate", "ar")
    fill_in(own_catalogs, "Continue", "متابعة")
    fill_in(own_catalogs, "This page could not be sent", "تعذر الإرسال")
    # As Notepad saves it.
    own_catalogs.write_bytes(b"\xef\xbb\xbf" + own_catalogs.read_bytes().replace(b"\n", b"\r\n"))
    assert ": 1. Then run this again" in command("translate", "ar")
    monkeypatch.setattr(trans_real, "_translations", {})  # a restart
    monkeypatch.setattr(gettext, "_translations", {})
    assert ">متابعة</button>" in Person(study, f"{study.path}?lang=ar").consent().html
    assert not any("English for 'ar'" in line for line in versions.advice(study))


def test_a_translation_that_would_break_a_page_is_refused_and_kept(own_catalogs):
    command("translate", "ar")
    fill_in(own_catalogs, "Return to %(recruiter)s", "إلى %(name)s")
    with pytest.raises(CommandError, match=r"must have the placeholders of 'Return to %\(recruiter\)s'"):
        command("translate", "ar")
    assert "%(name)s" in own_catalogs.read_text()
    with pytest.raises(CommandError, match="no language code"):
        command("translate", "../x")
