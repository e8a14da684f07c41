"""The manual says what the code does."""

import re

import pytest

from common.documents import load_yaml
from config.cli import HELP
from docs import reference
from studies.protocol.reading import read_protocol
from tests.support.people import changed
from tests.support.site import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [(page.stem, block) for page in PAGES for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)]
[WHOLE] = [block for page, block in BLOCKS if page == "study-file" and block.startswith("slug:")]


@pytest.mark.parametrize(("page", "block"), BLOCKS, ids=[page for page, _ in BLOCKS])
def test_every_study_file_and_part_of_one_loads(music, page, block):
    """A part takes the place of its keys in the manual's first example."""
    parts = {key: value for key, value in load_yaml(block).items() if not isinstance(value, str)}
    base = WHOLE if block == WHOLE else WHOLE.partition("model:")[0]
    assert read_protocol(changed(base, **parts), lambda name: music.index).slug


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs" / "reference.md").read_text() == reference.page(), "Run: python -m docs.reference"


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            assert (path := page.parent / (target or page.name)).exists(), (page.name, target)  # noqa: RUF018
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_help_and_the_manual_name_every_command():
    commands = {path.stem for path in ROOT.glob("*/management/commands/[a-z]*.py")}
    assert set(re.findall(r"(?m)^  (\w+)  ", HELP)) == commands
    manual = "".join(page.read_text() for page in PAGES)
    assert not [name for name in commands if not re.search(rf"(earwitness |`){name}\b", manual)]
