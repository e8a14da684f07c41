"""The list of catalogs, and what one holds and supports."""

from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import ProtectedError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse

from common.admin import teams
from common.admin.pages import address, paged
from common.errors import InputError
from common.models import Role
from recommender.engine import genres
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.index import SOURCES, Index
from recommender.engine.ranking import sample
from recommender.engine.settings import Settings
from recommender.models import Catalog

BARS, MOST_CHARTS, MOST_GENRES, MOST_COUNTRIES = 20, 16, 8, 20


def listing(request: HttpRequest) -> HttpResponse:
    context = paged(request, Catalog.visible_to(request.user).order_by("name"), size=24)
    return render(request, "admin/recommender/catalogs.html", context)


def overview(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if not catalog.index_name and catalog.role_of(request.user) != Role.ANALYST:
        return redirect(address(catalog, "upload"))
    return TemplateResponse(request, "admin/recommender/overview.html", _facts(catalog.index))


def delete(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    try:
        return teams.deletion(request, catalog, "Its tracks and listens go with it.", must_name=True)
    except ProtectedError:
        raise InputError("A study uses this catalog, or has used it, so it cannot be deleted.") from None


@lru_cache(maxsize=32)
def _facts(index: Index) -> dict[str, Any]:
    attributes = sorted(index.store.facts["attributes"], key=len)[:MOST_CHARTS]
    numbers = {name: index.attribute(name) for name in attributes}
    if index.listener_count:
        numbers["listeners"] = index.listeners
    return {
        "index": index,
        "aspects": [(name, name in index.aspects, SOURCES.get(name)) for name in {**SOURCES, **index.aspects}],
        "algorithms": [
            (name, (each.__doc__ or "").partition("\n")[0], each.lacks(index, Settings(algorithm=name), index.mix()))
            for name, each in ALGORITHMS.items()
        ],
        "charts": [_histogram(name, values) for name, values in numbers.items()],
        **_genres(index),
    }


def _histogram(name: str, values: Any) -> dict[str, Any]:
    known = sample(values)[~np.isnan(sample(values))].astype(float)
    counts, edges = np.histogram(known, BARS)
    ends = [f"{end:.4g}" for end in (edges[0], edges[-1])]
    return {"name": name, "heights": np.round(100 * counts / max(counts.max(), 1), 1).tolist(), "ends": ends}


def _genres(index: Index) -> dict[str, Any]:
    """Each country's deviation from the mean of all, for the genres that are heard most."""
    if index.genres is None:
        return {"no_profiles": genres.NEEDS_GENRES}
    sizes = np.diff(index.store.sparse("genres.transposed").indptr)
    common = [(index.genre_names[each], int(sizes[each])) for each in np.argsort(-sizes)[: 2 * MOST_GENRES]]
    try:
        found = genres.country_profiles(index)
    except InputError as error:
        return {"genres": common, "no_profiles": str(error)}
    shown = np.argsort(-found.mean)[:MOST_GENRES]
    rows = zip(found.countries, found.listeners, found.mainstreaminess, 100 * found.deviations[:, shown], strict=True)
    return {
        "genres": common,
        "profiled": [found.genres[each] for each in shown],
        "profiles": [
            (*row[:3], [f"{each:+z.0f}%" for each in row[3]])
            for row in sorted(rows, key=lambda row: -row[1])[:MOST_COUNTRIES]
        ],
    }
