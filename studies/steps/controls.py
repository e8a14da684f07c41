"""The controls of a playlist. Each use gives the list a revision, which names the control in `change`."""

from collections import Counter
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from common.errors import InputError
from recommender.engine import search
from recommender.engine.settings import changed, needs_seeds, value_of
from studies.flow import lists, profiles
from studies.flow.visit import Again, Stay
from studies.models import TrackList
from studies.protocol import design
from studies.steps.listing import MAX_REVISIONS, Button, ListPage

MAX_SEEDS = 50
RESULTS = 6


class ControlPanel:
    """A button's value is its action and what it acts on. Only a button that the page offers has an effect."""

    def __init__(self, page: ListPage[Any]) -> None:
        self.page, self.visit, self.index = page, page.visit, page.visit.plan.index
        self.controls = self.visit.protocol.controls_for(self.visit.levels)
        self.profile, self.settings = lists.inputs(self.visit, page.stored)

    def context(self, form: QueryDict | None) -> dict[str, Any]:
        if not self.controls.offered:
            return {}
        for place, track in enumerate(self.page.tracks):
            track.buttons = self._track_buttons(place)
        query = self._query(form)
        return {
            "controls": self.controls,
            "dials": [(dial, self._dial_buttons(n)) for n, dial in enumerate(self.controls.settings.values())],
            "seeds": self._seeds(),
            "query": query,
            "results": self._results(query),
            "focus": self.visit.participant.scratch.get("focus") if form is None else None,
        }

    def usable(self, query: str = "") -> list[str]:
        """The values of the buttons that would change the list."""
        offered = [
            *(button for place in range(len(self.page.tracks)) for button in self._track_buttons(place)),
            *(button for number in range(len(self.controls.settings)) for button in self._dial_buttons(number)),
            *(button for _, button in (*self._seeds(), *self._results(query))),
        ]
        return [button.value for button in offered if not (button.disabled or button.pressed)]

    def use(self, form: QueryDict) -> Stay | Again | None:
        """None if the form was sent to go on."""
        value = form.get("do", "")
        if not value or (value == "enter" and not self._query(form)):
            return None
        if value not in self.usable(self._query(form)):
            return self._unchanged(form, focus="search" if value in ("enter", "search") else value)
        if self.page.stored.revision >= MAX_REVISIONS:
            return self._unchanged(form, _("The playlist cannot be changed any further. Please go on with it."))
        action, *numbers = value.split("-")
        try:
            revision, focus = self._revise(action, *map(int, numbers))
        except InputError:  # the settings do not go together
            revision = None
        if revision is None or revision.error:
            return self._unchanged(form, _("That change leaves too little music, so the playlist stays as it was."))
        revision.revision = self.page.stored.revision + 1
        return Stay(self.page.scratch(form, focus=focus), [revision])

    def counts(self) -> dict[str, int]:
        used = Counter(f"used_{stored.change}" for stored in self.page.all_lists[1:])
        used["used_controls"] = used.total()
        return {column.name: used[column.name] for _, column in design.control_columns(self.visit.protocol)}

    def _unchanged(self, form: QueryDict, error: str = "", focus: str = "") -> Again:
        self.page.refill(form)
        return Again(
            {**self.page.context(form=form, error=error), "focus": focus}, [("listening", error)] * bool(error)
        )

    def _revise(self, action: str, number: int, position: int = 0) -> tuple[TrackList, str]:
        """The new list, and the button that should have the focus on it."""
        visit, profile, settings, tracks = self.visit, self.profile, self.settings, list(self.page.stored.tracks)
        if action in ("up", "down"):
            place = number + (1 if action == "down" else -1)
            tracks.insert(place, tracks.pop(number))
            onward = "down" if place == 0 else "up" if place == len(tracks) - 1 else action
            return lists.arranged(visit, profile, settings, tracks, change="reorder"), f"{onward}-{place}"
        if action == "remove":
            profile = profiles.adding(profile, "exclude", [tracks.pop(number)["track_id"]])
            fresh = lists.recommended(visit, profile, settings)
            tracks += [track for track in fresh.tracks if track["track_id"] not in self.page.stored.track_ids][:1]
            filled = fresh if fresh.error else lists.arranged(visit, profile, settings, tracks, change="remove")
            return filled, f"remove-{number}"
        if action == "dial":
            path, dial = list(self.controls.settings.items())[number]
            moved = changed(settings, {path: dial.values[position]})
            return lists.recommended(visit, profile, moved, change="settings"), f"dial-{number}-{position}"
        if action in ("more", "less"):
            profile = profiles.with_feedback(profile, tracks[number]["track_id"], 1 if action == "more" else -1)
            return lists.recommended(visit, profile, settings, change="feedback"), ""
        [track_id] = self.index.ids([number])
        seeds = [*(seed for seed in profile.seeds if seed != track_id), *([track_id] if action == "seed" else [])]
        return lists.recommended(
            visit, profile.model_copy(update={"seeds": tuple(seeds)}), settings, change="seeds"
        ), ""

    def _track_buttons(self, place: int) -> list[Button]:
        buttons = []
        if self.controls.feedback:
            buttons += [Button(f"more-{place}", _("More like this")), Button(f"less-{place}", _("Less like this"))]
        if self.controls.remove:
            buttons.append(Button(f"remove-{place}", _("Remove"), "cross"))
        if self.controls.reorder:
            buttons.append(Button(f"up-{place}", _("Move up"), "up", disabled=place == 0))
            buttons.append(Button(f"down-{place}", _("Move down"), "down", disabled=place == len(self.page.tracks) - 1))
        return buttons

    def _dial_buttons(self, number: int) -> list[Button]:
        path, dial = list(self.controls.settings.items())[number]
        current = value_of(self.settings, path)
        return [
            Button(f"dial-{number}-{position}", str(position + 1), pressed=value == current)
            for position, value in enumerate(dial.values)
        ]

    def _seeds(self) -> list[tuple[Any, Button]]:
        rows = self.index.rows(self.profile.seeds if self.controls.seeds else ())
        needed = len(rows) <= max(needs_seeds(self.settings), 1)
        return [(self.index.entry(row), Button(f"drop-{row}", _("Remove"), "cross", disabled=needed)) for row in rows]

    def _results(self, query: str) -> list[tuple[Any, Button]]:
        seeds = self.profile.seeds
        found = map(self.index.entry, search.search(self.index, query)[: RESULTS + len(seeds)] if query else ())
        return [
            (entry, Button(f"seed-{entry.row}", _("Add"), "plus", disabled=len(seeds) >= MAX_SEEDS))
            for entry in found
            if entry.track_id not in seeds
        ][:RESULTS]

    def _query(self, form: QueryDict | None) -> str:
        return form.get("q", "").strip()[:200] if form and self.controls.seeds else ""
