from statistics import fmean
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from studies.flow import lists, profiles
from studies.flow.visit import Again, Done, Stay
from studies.protocol.steps import ContinuePlaylist
from studies.steps.listing import MAX_REVISIONS, Button
from studies.steps.playlist import RatedListPage


class ContinuePlaylistPage(RatedListPage[ContinuePlaylist]):
    """Each round of suggestions is a revision. The last revision is the tracks that were added."""

    @property
    def built(self) -> bool:
        return self.stored.change == "built"

    @property
    def added(self) -> list[dict[str, Any]]:
        """The tracks as they were suggested, each with its `rank` among the suggestions."""
        return list(self.visit.participant.scratch.get("added", []))

    def context(self, **more: Any) -> dict[str, Any]:
        if self.built or self.failed:
            return super().context(**more)
        index = self.visit.plan.index
        so_far = [*self.all_lists[0].profile.get("seeds", ()), *(track["track_id"] for track in self.added)]
        for place, track in enumerate(self.tracks):
            track.questions, track.add = [], Button(f"add-{place}", _("Add to the playlist"), "plus")
        return super().context(
            so_far=[index.entry(row) for row in index.rows(so_far)],
            building=True,
            round=len(self.added) + 1,
            rounds=self.step.count,
            required=0,
            **more,
        )

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if self.failed:
            return Done(skip_trial=True)
        if self.built:
            return self._finish(form)
        for place in range(len(self.stored.tracks)):
            if form.get("do") == f"add-{place}":
                return self._add(place)
        if form.get("do") != "refresh":
            return self._refuse(_("Add one of the suggestions to the playlist."))
        profile, settings = lists.inputs(self.visit, self.stored)
        profile = profiles.adding(profile, "exclude", self.stored.track_ids)
        others = lists.recommended(self.visit, profile, settings, change="refresh", revision=self.stored.revision + 1)
        if others.error or others.revision > MAX_REVISIONS:
            return self._refuse(_("There are no other suggestions. Add one of these."))
        return Stay({"added": self.added}, [others])

    def _add(self, place: int) -> Stay:
        added = [*self.added, {**self.stored.tracks[place], "rank": place + 1}]
        start, settings = lists.inputs(self.visit, self.all_lists[0])
        following = None
        if len(added) < self.step.count:
            grown = profiles.adding(start, "seeds", [track["track_id"] for track in added])
            following = lists.recommended(self.visit, grown, settings, change="add")
        if following is None or following.error:  # with nothing left to suggest, the playlist stays shorter
            tracks = [{key: value for key, value in track.items() if key != "rank"} for track in added]
            following = lists.arranged(self.visit, start, settings, tracks, change="built")
        following.revision = self.stored.revision + 1
        return Stay({"added": added}, [following])

    def _refuse(self, error: str) -> Again:
        return Again(self.context(error=error), [("listening", error)])

    def _finish(self, form: QueryDict) -> Done | Again:
        done = self.finish(form, [])
        if isinstance(done, Done):
            done.data["added_rank"] = fmean(track["rank"] for track in self.added)
            done.data["refreshes"] = sum(stored.change == "refresh" for stored in self.all_lists)
            start, _settings = lists.inputs(self.visit, self.stored)
            done.profile = self.learned(profiles.adding(start, "seeds", self.stored.track_ids))
        return done
