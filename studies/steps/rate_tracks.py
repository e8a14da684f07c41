import math
from typing import Any

from django.http import QueryDict

from questionnaires import forms
from recommender.engine.elicitation import next_tracks
from recommender.engine.pipeline import NoList
from recommender.engine.profile import Profile
from studies.flow import lists, profiles
from studies.flow.visit import Again, Done, Stay, answers_to, errors_of
from studies.models import TrackList
from studies.protocol.steps import RateTracks
from studies.steps.listing import ListPage, ran_script

EXTRA_PAGES = 3  # for someone who knew none of the tracks, where there is no audio


class RateTracksPage(ListPage[RateTracks]):
    """Each page of tracks is a revision, chosen from the answers on the pages before."""

    def first_list(self) -> TrackList:
        return self._next(profiles.of(self.visit), min(self.step.per_page, self.step.count))

    @property
    def pages(self) -> int:
        return math.ceil(self.step.count / self.step.per_page)

    def show(self) -> dict[str, Any]:
        number = len(self.all_lists)
        return self.context(tracks=self.tracks, rate_all=True, round=number, rounds=max(self.pages, number))

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if self.failed:
            return Done(skip_trial=bool(self.visit.place.trial))
        entered, errors = self.carried(form), []
        for track in self.gone:
            forms.read(track.questions, entered, optional=True)
        for track in self.tracks:
            forms.read(track.questions, entered, optional=track.given_up or not track.entry.clip)
            errors += errors_of(track.questions, about=f"{track.entry.title}: ")
        if errors:
            return Again(self.show(), errors)

        profile = Profile.model_validate(self.all_lists[0].profile)
        for track_id, track in self.met.items():
            profile = profiles.taught(profile, track_id, track.questions)
        rated = {track_id: profile.feedback[track_id] for track_id in self.met if track_id in profile.feedback}
        left = self.step.count - len(self.met)
        if left > 0 or (not rated and len(self.all_lists) < self.pages + EXTRA_PAGES):
            count = min(left, self.step.per_page) if left > 0 else self.step.per_page
            following = self._next(profiles.adding(profile, "exclude", self.met), count, len(self.all_lists))
            if not following.error:
                return Stay(self.scratch(form), [following])

        liked = [track_id for track_id, liking in rated.items() if liking > 0]
        # Someone who liked nothing still needs a seed. It is the track that they minded least.
        seeds = liked or ([] if profile.seeds else sorted(rated, key=lambda track_id: -rated[track_id])[:1])
        feedback = {key: value for key, value in profile.feedback.items() if value > 0 or key not in seeds}
        profile = profiles.adding(profile.model_copy(update={"feedback": feedback}), "seeds", seeds)
        return Done(
            [answer for key, track in self.met.items() for answer in answers_to(track.questions, key)],
            data={"elicited_ratings": len(rated), "elicited_likes": len(liked), "verified": ran_script(form)},
            profile=profiles.kept(self.visit, profile),
        )

    def _next(self, profile: Profile, count: int, revision: int = 0) -> TrackList:
        index, measure_on = self.visit.plan.index, self.visit.protocol.measure_on

        def choose(seed: int) -> dict[str, Any]:
            if not len(rows := next_tracks(index, profile, self.step.strategy, count, seed, measure_on)):
                raise NoList("No tracks are left to ask about.")
            return {"tracks": [{"track_id": track_id} for track_id in index.ids(rows)]}

        return lists.made(self.visit, profile, None, choose, revision=revision)
