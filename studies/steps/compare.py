from functools import cached_property, partial
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from questionnaires import forms
from questionnaires.items.likert import Likert
from studies.flow import lists
from studies.flow.visit import Again, Done, answers_to, errors_of
from studies.models import TrackList
from studies.protocol import design
from studies.protocol.steps.compare import LETTERS, TIE, Compare, differences, mirrored
from studies.steps.listing import ListedTrack, ListPage, listen_to_more, ran_script
from studies.steps.text import choice_questions


class ComparePage(ListPage[Compare]):
    @cached_property
    def arrangement(self) -> tuple[int, ...]:
        """For each side, the number of the level that stands there, in the order of the study file."""
        return design.arrangement(self.visit.protocol, self.visit.participant.order_number, self.visit.place.trial)

    @cached_property
    def all_lists(self) -> list[TrackList]:
        visit, levels = self.visit, design.list_levels(self.visit.protocol, self.visit.levels)
        return [
            lists.on_page(visit, partial(lists.first, visit, levels[number], side), side)[0]
            for side, number in enumerate(self.arrangement)
        ]

    @cached_property
    def sides(self) -> list[tuple[str, list[ListedTrack], int]]:
        """Each list's name, its tracks, and how many of them must be heard."""
        return [
            (_("Playlist {letter}").format(letter=letter), tracks, self.required_of(tracks))
            for letter, tracks in zip(LETTERS, map(self.tracks_of, self.all_lists), strict=False)
        ]

    @property
    def in_view(self) -> list[ListedTrack]:
        return [track for _name, tracks, _required in self.sides for track in tracks]

    @property
    def differences(self) -> dict[str, float | None]:
        by_level = sorted(zip(self.arrangement, self.all_lists, strict=True))
        return differences([stored.metrics for _number, stored in by_level])

    @cached_property
    def graded(self) -> list[forms.Question]:
        return self.visit.questions(self.step.asks)

    @cached_property
    def choices(self) -> list[forms.Question]:
        options = [*(name for name, _tracks, _required in self.sides), _("No difference")]
        return choice_questions([(text, options) for text in self.step.choose.values()])

    def show(self) -> dict[str, Any]:
        return self.context(sides=self.sides, questions=[*self.graded, *self.choices])

    def accept(self, form: QueryDict) -> Done | Again:
        if self.failed:
            return Done(skip_trial=True)
        forms.read([*self.graded, *self.choices], form)
        lacking = self._lacking(ran_script(form))
        if errors := [("listening", each) for each in lacking] + errors_of([*self.graded, *self.choices]):
            return Again({**self.show(), "error": " ".join(lacking)}, errors)

        for question in self.graded:
            question.value = self.by_level(question, question.value)
        factor = next(name for name, factor in self.visit.protocol.factors.items() if factor.side_by_side)
        shown = [stored.levels[factor] for stored in self.all_lists]
        chosen = {name: [*shown, TIE][int(q.value) - 1] for name, q in zip(self.step.choose, self.choices, strict=True)}
        data = {"sides": "|".join(shown), **chosen, **self.differences, "verified": ran_script(form)}
        return Done(answers_to(self.graded), data)

    def by_level(self, question: forms.Question, value: Any) -> Any:
        """An answer as it would have been with the first level on side A. It is its own inverse."""
        item, swapped = question.item, self.arrangement[0] != 0
        return mirrored(item, value) if swapped and isinstance(item, Likert) and value in item.scale else value

    def _lacking(self, verified: bool) -> list[str]:
        if not verified:
            required = sum(required for _name, _tracks, required in self.sides)
            return list(filter(None, [self.too_soon(list(self.met.values()), required)]))
        missing = {name: required - sum(track.heard for track in tracks) for name, tracks, required in self.sides}
        return [f"{name}: {listen_to_more(count)}" for name, count in missing.items() if count > 0]
