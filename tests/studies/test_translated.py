"""Everything that the interface says to a participant can be translated, and is, into German."""

import re
import shutil
from pathlib import Path

from django.conf import settings

from common import translations

ROOT = Path(settings.BASE_DIR)
FOR_RESEARCHERS = re.compile(r"/admin/|/enter\.html$|/print")
WORD = r"[^\W\d_]{2,}"


def test_the_german_catalog_is_complete_and_compiled(tmp_path):
    """To mend it: `earwitness translate de --shipped`, fill in the .po file, and run that again."""
    shutil.copytree(translations.SHIPPED_FOLDER, tmp_path, dirs_exist_ok=True)
    assert translations.refresh("de", tmp_path) == []
    compiled = (
        translations.source_file("de", each).with_suffix(".mo") for each in (tmp_path, translations.SHIPPED_FOLDER)
    )
    assert len({path.read_bytes() for path in compiled}) == 1


def bare_words(template):
    """The words of a template that reach people, or their screen readers, and not through a translation."""
    markup = re.sub(
        r"\{% blocktranslate.*?endblocktranslate %\}|\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}", "", template, flags=re.S
    )
    spoken = re.findall(r'\s(?:aria-label|aria-valuetext|alt|title|placeholder)="([^"]*)"', markup)
    text = re.sub(r"<[^>]*>|&\w+;|\bUTC\b", " ", markup)
    return re.findall(WORD, " ".join([text, *spoken]))


def test_no_template_has_bare_words():
    assert bare_words('<a title="Up">Go {{ x }}{% translate "Fine" %}</a>') == ["Go", "Up"]
    paths = [path for path in (ROOT / "templates").rglob("*.html") if not FOR_RESEARCHERS.search(path.as_posix())]
    assert {path.name: words for path in paths if (words := bare_words(path.read_text()))} == {}


def test_no_script_holds_a_sentence():
    """Scripts take their words from the page."""
    sentence = re.compile(r"""["'`][A-Z][a-z]+(?: [a-z]+|[.…!?])[^"'`\n]*["'`]""")
    assert sentence.search('status.textContent = "Not sent yet";')
    used = {
        name
        for path in (ROOT / "templates").rglob("*.html")
        if not FOR_RESEARCHERS.search(path.as_posix())
        for name in re.findall(r"earwitness/(\w+\.js)", path.read_text())
    }
    folder = ROOT / "static" / "earwitness"
    used |= {name for each in used for name in re.findall(r'from "\./(\w+\.js)"', (folder / each).read_text())}
    code = {name: re.sub(r"(?m)(^|\s)//.*", "", (folder / name).read_text()) for name in used}
    assert {name: found for name, text in code.items() if (found := sentence.findall(text))} == {}
