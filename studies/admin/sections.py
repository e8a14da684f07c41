"""How the builder divides the protocol into pages. A setting that is named nowhere here appears under Basics."""

from collections.abc import Iterable
from typing import NamedTuple

from common.admin.pages import address
from common.documents import Problem
from studies.models import Study
from studies.protocol.schema import Protocol


class Section(NamedTuple):
    title: str
    lead: str
    keys: tuple[str, ...]


_NAMED = {
    "recommender": Section(
        "Recommender",
        "The music, and how lists are made from it in every condition. A factor's levels then change some of this.",
        ("catalog", "recommender", "display", "controls", "measure_on", "repeat_tracks", "learn"),
    ),
    "factors": Section(
        "Factors and levels",
        "What you manipulate. Each combination of levels is a condition, and people are assigned at random.",
        ("factors", "stratify_by"),
    ),
    "steps": Section(
        "Steps",
        "The pages that participants go through. Open a step to change it. Lists are shown inside the trial.",
        ("steps",),
    ),
    "instruments": Section(
        "Own questionnaires",
        "Write your own questions here, then choose them in a questionnaire step. Built-in ones need no entry.",
        ("instruments",),
    ),
    "recruitment": Section(
        "Recruitment", "Where participants come from, and the codes with which they get paid.", ("recruitment",)
    ),
    "exclusions": Section(
        "Exclusions", "Decide now whom the analysis leaves out, before you have seen any data.", ("exclude", "quality")
    ),
    "model": Section("Model", "Your hypotheses. The report fits them, and bots and power simulate them.", ("model",)),
}
_TAKEN = {key for section in _NAMED.values() for key in section.keys}
SECTIONS = {
    "basics": Section(
        "Basics",
        "What the study is called, who runs it and how many people it needs.",
        tuple(key for key in Protocol.model_fields if key not in _TAKEN),
    ),
    **_NAMED,
}


def section_of(problem: Problem) -> str:
    key = problem.location[0] if problem.location else ""
    return next((name for name, section in SECTIONS.items() if key in section.keys), "basics")


def linked(study: Study, problems: Iterable[Problem]) -> list[tuple[str, str, str]]:
    """The context of `admin/studies/problems.html`: where to fix each, that page's title, and the message."""
    named = ((section_of(problem), problem.message) for problem in problems)
    return [(address(study, "section", name), SECTIONS[name].title, message) for name, message in dict.fromkeys(named)]
