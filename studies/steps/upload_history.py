from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from common.errors import InputError
from studies.flow import profiles
from studies.flow.visit import Again, Done
from studies.protocol.steps import UploadHistory
from studies.steps.base import Page


class UploadHistoryPage(Page[UploadHistory]):
    """The importers are slow to load, so they stay out of the server's start."""

    def show(self) -> dict[str, Any]:
        from recommender.importers.histories import MAX_BYTES, SUFFIXES

        return {"megabytes": MAX_BYTES // 10**6, "suffixes": SUFFIXES}

    def accept(self, form: QueryDict) -> Done | Again:
        from recommender.importers.histories import MAX_BYTES, match_history

        if "skip" in form:
            return Done()
        if (file := self.files.get("history")) is None:
            return self._refuse(_("Choose a file, or go on without one."))
        if file.size > MAX_BYTES:
            return self._refuse(_("This file is too large. Choose another, or go on without one."))
        try:
            matches = match_history(file, file.name, self.visit.plan.index)
        except InputError:
            return self._refuse(_("We could not read this file. Choose another, or go on without one."))
        profile = profiles.adding(profiles.of(self.visit), "known", matches)
        profile = profiles.adding(profile, "seeds", matches[: self.step.seeds])
        return Done(data={"history_matches": len(matches)}, profile=profiles.kept(self.visit, profile))

    def _refuse(self, error: str) -> Again:
        return Again({**self.show(), "error": error}, [("history", error)])
