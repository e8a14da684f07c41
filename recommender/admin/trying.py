"""The playground: two recommender settings side by side, on seeds of one's choice."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from pydantic import Field

from common.documents import Location, Problem, Schema, validate
from common.forms.form import SchemaForm
from recommender.admin.hints import recommender_hints
from recommender.admin.tracks import metric_rows
from recommender.engine import search
from recommender.engine.index import Index
from recommender.engine.pipeline import NoList
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings, problems
from recommender.evaluation.listing import make_list
from recommender.models import Catalog

SEEDS, MOST_SEEDS, RESULTS, LENGTH = 3, 50, 6, 8


class Pair(Schema):
    first: Settings = Field(title="List A")
    second: Settings = Field(title="List B")


def playground(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    index, sent = catalog.index, request.POST
    seeds = _seeds(request, index)
    about_settings, document = recommender_hints(index), _example(index)

    def hints(location: Location) -> Mapping[str, Any]:
        return about_settings(location[1:]) if location else {}

    form = SchemaForm(Pair, document, sent, hints=hints)
    pair = form.validated(Pair) if sent else validate(Pair, document)
    lists = [_list(index, seeds, settings, key, form) for key, settings in pair or ()]
    query = sent.get("q", "").strip()[:200]
    found = [row for row in search.search(index, query)[: RESULTS + len(seeds)] if row not in seeds] if query else []
    context = {
        "form": form,
        "query": query,
        "seeds": [index.entry(row) for row in seeds],
        "results": [index.entry(row) for row in found[:RESULTS]],
        "lists": lists,
        "metrics": metric_rows([each.get("metrics", {}) for each in lists]),
    }
    return TemplateResponse(request, "admin/recommender/playground.html", context)


def _example(index: Index) -> dict[str, Any]:
    length = max(min(LENGTH, index.showable_count - SEEDS), 1)
    if not index.mix_names():
        return {key: {"algorithm": "random", "length": length} for key in Pair.model_fields}
    plain = {"algorithm": "content", "length": length}
    return {"first": plain, "second": {**plain, "diversify": 0.8}}


def _seeds(request: HttpRequest, index: Index) -> list[int]:
    if request.method != "POST":
        return list(search.browse(index, 0)[:SEEDS].tolist())
    named = dict.fromkeys([*request.POST.getlist("seed"), *request.POST.getlist("add")])
    rows = (index.find(track_id) for track_id in named if track_id != request.POST.get("drop"))
    return [row for row in rows if row is not None][:MOST_SEEDS]


def _list(index: Index, seeds: list[int], settings: Settings, key: str, form: SchemaForm) -> dict[str, Any]:
    if found := list(problems(settings, index, index.mix())):
        form.show(Problem((key, *problem.location), problem.message) for problem in found)
        return {"error": found[0].message}
    try:
        made = make_list(index, Profile(seeds=tuple(index.ids(seeds))), settings, 0, None)
    except NoList as error:
        return {"error": str(error)}
    return {**made, "entries": [index.entry(row) for row in index.rows(each["track_id"] for each in made["tracks"])]}
