"""Finding and hearing a catalog's tracks, and what other pages need to show lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from common.admin.pages import paged
from common.forms.shapes import in_words
from common.ranges import range_reply
from recommender.engine import search
from recommender.engine.index import Index
from recommender.evaluation.measured import MAIN_METRICS, METRICS
from recommender.models import Catalog, clip_path


def tracks(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    index, query = catalog.index, request.GET.get("q", "").strip()[:200]
    rows: Any = search.search(index, query) if query else range(index.size)
    if (row := index.find(query)) is not None and row not in rows:
        rows = [row]
    context = paged(request, rows, size=25)
    context |= {"rows": map(index.entry, context["rows"]), "found": len(rows), "query": query}
    return TemplateResponse(request, "admin/recommender/tracks.html", context)


def audio(request: HttpRequest, catalog: Catalog, row: int, clip: str) -> HttpResponse:
    return clip_reply(request, catalog.index, row, clip)


def clip_reply(request: HttpRequest, index: Index | None, row: int, clip: str) -> HttpResponse:
    if index is None or not index.plays(row, clip):
        raise Http404
    return range_reply(request, clip_path(clip))


def metric_rows(lists: Sequence[Mapping[str, float | None]]) -> list[dict[str, Any]]:
    """Each metric that one of these lists has, with its value in each."""
    return [
        {
            "name": in_words(name.removeprefix("measured_")),
            "definition": metric.definition,
            "values": [each.get(name) for each in lists],
            "is_main": name in MAIN_METRICS,
        }
        for name, metric in METRICS.items()
        if any(each.get(name) is not None for each in lists)
    ]
