"""`import_listens`: who listened to what, and who they are."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.db.models import Count, Sum

from common import sql
from common.bulk import seldom_collecting
from common.errors import InputError
from common.progress import Progress, silent
from common.upserts import on_two_connections, upsert
from recommender import indexing
from recommender.engine import names
from recommender.importers import columns
from recommender.importers.listen_table import Person, open_listens, read_listeners, read_listens
from recommender.importers.reading import Options, Source, distinct, spool
from recommender.importers.summary import Summary
from recommender.models import Catalog, Listen, Listener

Matched = tuple[tuple[str, str, dict[str, float]], int, float, float, float | None]
"""The person, the track's key in the database, and the time, count and rating. Plain tuples spool fastest."""
Known = dict[str, dict[str, Any]]
"""Listeners as they are stored, by name, to save looking them up for each batch."""
MOST_KNOWN = 50_000
BATCH = 10_000
"""Listens fall all over their index, and each batch writes anew every page that it touches."""

_PERSON = ("catalog_id", "name", "country", "numbers")
_UNIQUE = ("listener_id", "track_id", "time")
_SAME_ORIGIN = "CASE WHEN kept.origin = excluded.origin THEN kept.{0} ELSE 0 END + excluded.{0}"
_UPDATE = {
    "count": _SAME_ORIGIN.format('"count"'),
    "rows": _SAME_ORIGIN.format('"rows"'),
    "rating": "COALESCE(excluded.rating, kept.rating)",
}


def import_listens(
    catalog: Catalog, paths: Sequence[Path], progress: Progress = silent, options: Options | None = None
) -> dict[str, Any]:
    options, summary = options or Options(), Summary()
    sources = [open_listens(path, options.of(path), summary, or_listeners=True) for path in distinct(paths)]
    with indexing.import_lock(catalog), seldom_collecting(), TemporaryFile(dir=settings.EARWITNESS_HOME) as file:
        catalog.refresh_from_db()
        tracks = dict(catalog.tracks.values_list("track_id", "pk").iterator(20_000))
        listens, people = [], []
        for source in sources:
            if source.table.layout is columns.LISTENS:
                listens.append(spool(_matched(source, catalog, tracks), file, source.table.name, progress, BATCH))
            else:
                people.append(spool(read_listeners(source), file, source.table.name, progress))
        del tracks
        if sum(summary.rows.values()) == summary.skipped_count + summary.unmatched:
            raise InputError(_why_none(catalog, summary))

        before = _totals(catalog)["listens"]
        stored = _store(catalog, listens, people)
        totals = _totals(catalog)
        if replaced := before + stored - totals["listens"]:
            summary.note("Listens with the listener, track and time of earlier ones replaced those", count=replaced)
        indexing.rebuild(catalog, progress)
    return {"catalog": catalog.name, **totals, **asdict(summary)}


def _matched(source: Source, catalog: Catalog, tracks: dict[str, int]) -> Iterator[Matched]:
    index = catalog.index
    match = lru_cache(100_000)(partial(names.match, index))
    for listen in read_listens(source):
        track = tracks.get(listen.track_id)
        if track is None and (row := match(listen.track_id, listen.artist, listen.title)) is not None:
            track = tracks[index.texts["track_id"][row]]
        if track is None:
            source.summary.miss(listen.track)
        else:
            yield listen.person[:], track, listen.time, listen.plays, listen.rating


def _why_none(catalog: Catalog, summary: Summary) -> str:
    if summary.unmatched:
        ours = catalog.index.entry(0)
        return (
            "No listen matches a track of the catalog. "
            f"The table's tracks look like '{summary.unmatched_examples[0]}', and the catalog's like "
            f"'{ours.track_id}' ({' – '.join(filter(None, (ours.artist, ours.title)))})."
        )
    if summary.skipped:
        return "No row could be imported. Skipped {source}: {reason}.".format(**summary.skipped[0])
    return "The table has no rows."


def _totals(catalog: Catalog) -> dict[str, int]:
    listens = Listen.objects.filter(listener__catalog=catalog)
    totals = listens.aggregate(listens=Sum("rows", default=0), listeners=Count("listener", distinct=True))
    return {**totals, "described_listeners": catalog.listeners.exclude(country="", numbers={}).count()}


@on_two_connections()
def _store(catalog: Catalog, listens: list[Iterator[list[Matched]]], people: list[Iterator[list[Person]]]) -> int:
    """Counts without times add up over the files of one import. A dated listen in two files is one listen."""
    known: Known = {}
    undated, stored = secrets.randbits(62), 0
    for dated, batches in enumerate(listens, start=undated + 1):
        for batch in batches:
            _store_listens(catalog, batch, known, undated, dated)
            stored += len(batch)
    for persons in chain.from_iterable(people):
        _store_people(catalog, persons, known)
    return stored


def _store_listens(catalog: Catalog, batch: list[Matched], known: Known, undated: int, dated: int) -> None:
    _store_people(catalog, [listen[0] for listen in batch], known)
    listens: dict[tuple[str, int, float], dict[str, Any]] = {}
    for (name, _, _), track, time, count, rating in batch:
        if listen := listens.get((name, track, time)):
            listen["count"] += count
            listen["rows"] += 1
            listen["rating"] = listen["rating"] if rating is None else rating
        else:
            listens[name, track, time] = {
                "listener_id": known[name]["id"],
                "track_id": track,
                "time": time,
                "count": count,
                "rating": rating,
                "rows": 1,
                "origin": dated if time else undated,
            }
    upsert(Listen, (*_UNIQUE, *_UPDATE, "origin"), listens.values(), _UNIQUE, _UPDATE)


def _store_people(catalog: Catalog, people: Sequence[tuple[str, str, dict[str, float]]], known: Known) -> None:
    """Add what is new about each. Afterwards they are all `known`."""
    if len(known) > MOST_KNOWN:
        known.clear()
    find = partial(sql.by_key, Listener, ("id", *_PERSON), "name", catalog_id=catalog.pk)
    known |= find({name for name, _, _ in people if name not in known})
    changed = {}
    for name, country, numbers in people:
        old = known.get(name)
        if old is None or (country and country != old["country"]) or not numbers.items() <= old["numbers"].items():
            old = old or {"catalog_id": catalog.pk, "name": name, "country": "", "numbers": {}}
            known[name] = changed[name] = old | {
                "country": country or old["country"],
                "numbers": old["numbers"] | numbers,
            }
    upsert(Listener, _PERSON, changed.values(), ["catalog_id", "name"])
    known |= find(name for name, person in changed.items() if "id" not in person)
