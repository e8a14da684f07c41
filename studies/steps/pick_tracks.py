import json
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from recommender.engine import search
from studies.flow import profiles
from studies.flow.visit import Again, Done
from studies.protocol.steps import PickTracks
from studies.steps import cues
from studies.steps.base import Page

PAGE_SIZE = 8
MAX_PICKED = 100


class PickTracksPage(Page[PickTracks]):
    def show(self) -> dict[str, Any]:
        return self.browse(QueryDict())

    def browse(self, form: QueryDict) -> dict[str, Any]:
        """The picks so far, and a page of results for the query or, without one, of tracks to browse."""
        index, picked = self.visit.plan.index, self._picked(form)
        query = form.get("q", "").strip()[:200]
        found = search.search(index, query) if query else search.browse(index, self.visit.seed("browse"))
        start = _number(form.get("more", "")) or 0
        start = start if start < len(found) else 0
        chosen = [index.entry(row) for row in picked]
        results = [index.entry(row) for row in found[start : start + PAGE_SIZE] if row not in picked]
        return {
            "query": query,
            "picked": chosen,
            "results": results,
            "credits": cues.credited([*results, *chosen]),
            "of_artists": cues.lists_artists(index),
            "found": len(found),
            "more": start + PAGE_SIZE if len(found) > PAGE_SIZE else None,
        }

    def accept(self, form: QueryDict) -> Done | Again:
        if "search" in form or "more" in form:
            return Again(self.browse(form))
        picked, count = self._picked(form), self.step.count
        if len(picked) != count:
            message = _("Pick exactly {count}. You have picked {picked}.").format(count=count, picked=len(picked))
            return Again({**self.browse(form), "error": message}, [("picks", message)])
        seeds = self.visit.plan.index.ids(picked)
        profile = profiles.kept(self.visit, profiles.adding(profiles.of(self.visit), "seeds", seeds))
        return Done(data={"seed_tracks": json.dumps(seeds, ensure_ascii=False)}, profile=profile)

    def _picked(self, form: QueryDict) -> list[int]:
        index = self.visit.plan.index
        rows = dict.fromkeys(_number(value) for value in form.getlist("track")[:MAX_PICKED])
        return [
            row
            for row in rows
            if row is not None and row < index.size and (index.showable is None or index.showable[row])
        ]


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None
