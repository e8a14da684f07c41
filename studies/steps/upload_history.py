from django.http import QueryDict
from django.utils.translation import gettext as _

from common.errors import InputError
from studies.flow import profiles
from studies.flow.visit import Again, Done
from studies.protocol.steps import UploadHistory
from studies.steps.base import Page


class UploadHistoryPage(Page[UploadHistory]):
    def accept(self, form: QueryDict) -> Done | Again:
        from recommender.importers.histories import MAX_BYTES, match_history  # its readers are slow to import

        if "skip" in form:
            return Done()
        if (file := self.files.get("history")) is None:
            return _refusal(_("Choose a file, or go on without one."))
        if file.size > MAX_BYTES:
            message = _("This file is larger than the limit of {size} MB. Choose another, or go on without one.")
            return _refusal(message.format(size=MAX_BYTES // 10**6))
        try:
            matches = match_history(file, file.name, self.visit.plan.index)
        except InputError:
            return _refusal(_("We found no listening history in this file. Choose another, or go on without one."))
        profile = profiles.adding(profiles.of(self.visit), "known", matches)
        profile = profiles.adding(profile, "seeds", matches[: self.step.seeds])
        return Done(data={"history_matches": len(matches)}, profile=profiles.kept(self.visit, profile))


def _refusal(error: str) -> Again:
    return Again({"error": error}, [("history", error)])
