from typing import Any, TypeVar

from django.http import QueryDict
from django.utils.translation import gettext as _

from questionnaires import forms
from recommender.engine.profile import Profile
from studies.flow import profiles
from studies.flow.visit import Again, Done, Stay, answers_to, errors_of
from studies.protocol.steps import ContinuePlaylist, Playlist
from studies.steps.controls import ControlPanel
from studies.steps.listing import ListedTrack, ListPage, listen_to_more, ran_script

R = TypeVar("R", Playlist, ContinuePlaylist)


class RatedListPage(ListPage[R]):
    """One list to hear, with questions about each track that was heard."""

    @property
    def heard_before(self) -> int:
        """Listening counts also when the list has changed since, so that changing it costs nothing."""
        return sum(track.heard for track in self.gone)

    @property
    def required(self) -> int:
        return self.required_of(self.tracks, self.heard_before)

    def show(self) -> dict[str, Any]:
        self.refill()
        return self.context()

    def context(self, **more: Any) -> dict[str, Any]:
        return super().context(**{"tracks": self.tracks, "required": self.required, **more})

    def finish(self, form: QueryDict, errors: list[tuple[str, str]]) -> Done | Again:
        verified, entered = ran_script(form), self.carried(form)
        answers, heard = [], 0
        for tracks, in_view in ((self.tracks, True), (self.gone, False)):
            for track in tracks:
                touched = any(entered.get(question.key) for question in track.questions)
                asked = in_view and (track.heard or (touched and not verified))
                heard += asked
                forms.read(track.questions, entered, optional=not asked)
                if in_view:
                    errors += errors_of(track.questions, about=f"{track.entry.title}: ")
                if asked or touched:
                    answers += answers_to(track.questions, track.entry.track_id)
        if lacking := self._lacking(verified, heard):
            errors.insert(0, ("listening", lacking))
        if errors:
            return Again(self.context(error=lacking, form=form), errors)
        return Done(answers, data={"verified": verified})

    def learned(self, profile: Profile) -> dict[str, Any]:
        """For `Done.profile`: the profile with the answers about the tracks, if the study learns."""
        if not self.visit.protocol.learn:
            return {}
        for track_id, track in self.met.items():
            profile = profiles.taught(profile, track_id, track.questions)
        return profiles.kept(self.visit, profile)

    def _lacking(self, verified: bool, heard: int) -> str:
        if heard < self.required and (verified or self.step.ask_per_track):
            return listen_to_more(self.required - heard)
        return "" if verified else self.too_soon(self.tracks, self.required)


class PlaylistPage(RatedListPage[Playlist]):
    @property
    def panel(self) -> ControlPanel:
        return ControlPanel(self)

    def context(self, **more: Any) -> dict[str, Any]:
        form = more.pop("form", None)
        favorite = self._favorite(form)
        controls = {} if self.failed else self.panel.context(form)
        return super().context(**controls, favorite=favorite.entry.row if favorite else None, **more)

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if self.failed:
            return Done(skip_trial=True)
        if (changed := self.panel.use(form)) is not None:
            return changed
        favorite = self._favorite(form)
        lacks_favorite = self.step.choose_favorite and not favorite
        done = self.finish(form, [("listening", _("Choose your favorite track."))] if lacks_favorite else [])
        if isinstance(done, Done):
            profile = Profile.model_validate(self.stored.profile)
            done.data |= self.panel.counts()
            if favorite:
                done.data |= self._choice(favorite)
                profile = profiles.with_feedback(profile, favorite.entry.track_id, 1)
            done.profile = self.learned(profile)
        return done

    def _favorite(self, form: QueryDict | None) -> ListedTrack | None:
        chosen = self.carried(form).get("favorite") if self.step.choose_favorite else None
        return next((track for track in self.tracks if str(track.entry.row) == chosen), None)

    def _choice(self, favorite: ListedTrack) -> dict[str, Any]:
        shown = [event.client_time for event in self.events if event.type == "page_shown"]
        chosen = [event.client_time for event in self.events if event.detail == f"favorite={favorite.entry.row}"]
        seconds = max(chosen) - min(shown) if shown and chosen else self.elapsed
        return {
            "favorite_track": favorite.entry.track_id,
            "favorite_rank": self.stored.track_ids.index(favorite.entry.track_id) + 1,
            "favorite_seconds": round(min(max(seconds, 0), self.elapsed), 3),
        }
