"""The registry of pages, one for each step type that has a form."""

from typing import Any

from studies.flow.visit import Visit
from studies.steps.base import Files, Page
from studies.steps.compare import ComparePage
from studies.steps.continue_playlist import ContinuePlaylistPage
from studies.steps.headphone_check import HeadphoneCheckPage
from studies.steps.pick_tracks import PickTracksPage
from studies.steps.playlist import PlaylistPage
from studies.steps.questionnaire import QuestionnairePage
from studies.steps.rate_tracks import RateTracksPage
from studies.steps.sound_check import SoundCheckPage
from studies.steps.text import TextPage
from studies.steps.upload_history import UploadHistoryPage
from studies.steps.wait import WaitPage

PAGES: dict[str, type[Page[Any]]] = {
    "text": TextPage,
    "sound_check": SoundCheckPage,
    "headphone_check": HeadphoneCheckPage,
    "questionnaire": QuestionnairePage,
    "pick_tracks": PickTracksPage,
    "rate_tracks": RateTracksPage,
    "upload_history": UploadHistoryPage,
    "playlist": PlaylistPage,
    "wait": WaitPage,
    "compare": ComparePage,
    "continue_playlist": ContinuePlaylistPage,
}


def page_for(visit: Visit, files: Files | None = None) -> Page[Any]:
    return PAGES.get(visit.place.step.type, Page)(visit, visit.place.step, files)
