"""The registry of pages, one for each step type that has a form."""

from typing import Any

from studies.flow.visit import Visit
from studies.steps.base import Files, Page
from studies.steps.pick_tracks import PickTracksPage
from studies.steps.playlist import PlaylistPage
from studies.steps.questionnaire import QuestionnairePage
from studies.steps.sound_check import SoundCheckPage
from studies.steps.wait import WaitPage

PAGES: dict[str, type[Page[Any]]] = {
    "sound_check": SoundCheckPage,
    "questionnaire": QuestionnairePage,
    "pick_tracks": PickTracksPage,
    "playlist": PlaylistPage,
    "wait": WaitPage,
}


def page_for(visit: Visit, files: Files | None = None) -> Page[Any]:
    return PAGES.get(visit.place.step.type, Page)(visit, visit.place.step, files)
