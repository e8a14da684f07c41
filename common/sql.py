"""Plain SQL for imports and for the requests that participants make most.

The ORM takes several times as long to put a query together, or a row, as the database takes to run it. Names here
come from models, never from users, and conditions are equalities.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from operator import is_
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.functions import Cast
from pydantic_core import from_json, to_json

from common.bulk import batched

MAX_PARAMETERS = 30_000
MANY = 100
"""Fewer rows than this are not worth any effort to store them faster."""
SKIP_REPEATS = "ON CONFLICT DO NOTHING"
Model = type[models.Model]
Columns = Mapping[str, Sequence[Any]]
M = TypeVar("M", bound=models.Model)


def insert(model: Model, names: Sequence[str], rows: Iterable[Sequence[Any]], clause: str = "") -> None:
    """In `clause`, the table is called `kept`."""
    for part in batched(rows, MAX_PARAMETERS // len(names)):
        source, values = _given(model, names, part)
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(f"INSERT INTO {_table(model)} AS kept ({listed(names)}) {source} {clause}", values)


def update(model: Model, where: Mapping[str, Any], **values: Any) -> int:
    """Returns how many rows it changed."""
    stored = [_stored(model, name, [value])[0] if name in _special(model) else value for name, value in values.items()]
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        statement = f"UPDATE {_table(model)} SET {_equal(values, ', ')} WHERE {_equal(where, ' AND ')}"
        cursor.execute(statement, [*stored, *where.values()])
        return int(cursor.rowcount)


def values(model: Model, names: Sequence[str], lock: bool = False, **where: Any) -> list[Any]:
    """Tuples, in no order. With `lock`, nobody else can change these rows until the transaction ends."""
    connection = connections[DEFAULT_DB_ALIAS]
    locking = " FOR NO KEY UPDATE" if lock and connection.features.has_select_for_no_key_update else ""
    with connection.cursor() as cursor:
        statement = f"SELECT {listed(names)} FROM {_table(model)} WHERE {_equal(where, ' AND ')}{locking}"
        cursor.execute(statement, list(where.values()))
        rows = cursor.fetchall()
    for place, name in enumerate(names):
        for convert, column in _converters(model, name):
            rows = [(*row[:place], convert(row[place], column, connection), *row[place + 1 :]) for row in rows]
    return list(rows)


def select(model: type[M], only: Sequence[str] = (), **where: Any) -> list[M]:
    """Instances, in no order. `only` names fields in the model's order, and the others are read when they are used."""
    names = only or _names(model)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in values(model, names, **where)]


def columns(rows: Any, names: Sequence[str]) -> dict[str, Sequence[Any]]:
    """Each named column of a queryset. A column of JSON is parsed in one call, and times come as text."""
    return parsed(rows.model, names, unparsed(rows, names))


def unparsed(rows: Any, names: Sequence[str]) -> list[Any]:
    """A queryset's rows as tuples, with JSON and times as text."""
    query = rows.values_list(
        *(Cast(name, models.TextField()) if name in _special(rows.model) else name for name in names)
    ).query
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor, suppress(EmptyResultSet):
        cursor.execute(*query.sql_with_params())
        return list(cursor.fetchall())
    return []


def parsed(model: Model, names: Sequence[str], found: list[Any]) -> dict[str, Sequence[Any]]:
    """Such rows as columns, with JSON as values."""
    documents = {name for name, field in _special(model).items() if isinstance(field, models.JSONField)}
    by_column: Iterable[Any] = zip(*found, strict=True) if found else [()] * len(names)
    return {
        name: from_json(f"[{','.join([each or 'null' for each in column])}]") if name in documents else column
        for name, column in zip(names, by_column, strict=True)
    }


def by_key(model: Model, names: Sequence[str], key: str, wanted: Iterable[Any], **where: Any) -> dict[Any, Any]:
    """The rows with a `wanted` value of `key`, as dictionaries under that value. With `where`, the key is unique.

    Each is looked up by itself. Given `IN` or a join, PostgreSQL would read all that an import has stored so far,
    for each batch, because its statistics do not know of those rows yet.
    """
    if not (keys := list(zip(wanted))):
        return {}
    source, given = _given(model, [key], keys)
    one = f'SELECT id FROM {_table(model)} WHERE "{key}" = wanted.value AND {_equal(where, " AND ")}'
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f"WITH wanted (value) AS ({source}) SELECT ({one}) FROM wanted", [*given, *where.values()])
        ids = [pk for (pk,) in cursor.fetchall() if pk is not None]
    found = columns(model._base_manager.filter(pk__in=ids), list({key, *names}))
    rows = zip(*map(found.__getitem__, names), strict=True)
    return {value: dict(zip(names, row, strict=True)) for value, row in zip(found[key], rows, strict=True)}


def _given(model: Model, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> tuple[str, list[Any]]:
    """A query that gives these rows, and its parameters. What many rows all share, such as a default, is sent once."""
    encode = _as_arrays if connections[DEFAULT_DB_ALIAS].vendor == "postgresql" else _as_values
    varied = dict(zip(names, zip(*rows, strict=True), strict=True))
    candidates = names[:-1] if len(rows) > MANY else ()
    shared = {name: varied.pop(name)[:1] for name in candidates if all(map(is_, varied[name], varied[name][1:]))}
    if not shared:
        return encode(model, varied)
    (one, once), (many, each) = encode(model, shared), encode(model, varied)
    parts = f"one ({listed(shared)}) AS ({one}), many ({listed(varied)}) AS ({many})"
    # SQLite needs the WHERE to tell a following ON CONFLICT from the ON of a join.
    return f"WITH {parts} SELECT {listed(names)} FROM one, many WHERE true", once + each


def _as_arrays(model: Model, given: Columns) -> tuple[str, list[Any]]:
    """PostgreSQL reads a JSON array for each column several times as fast as a long list of values."""
    return _from_arrays(model, tuple(given)), [to_json(column).decode() for column in given.values()]


@cache
def _from_arrays(model: Model, names: Sequence[str]) -> str:
    # Types go without their lengths, since a cast would cut off text that the column should refuse.
    types = {each.column: str(each.db_type(connections[DEFAULT_DB_ALIAS])).split("(")[0] for each in model._meta.fields}
    cells = (
        f"""NULLIF("{name}", 'null')""" if types[name] == "jsonb" else f'"{name}"::{types[name]}' for name in names
    )
    arrays = (
        "jsonb_array_elements(%s)" if types[name] == "jsonb" else "json_array_elements_text(%s)" for name in names
    )
    return f"SELECT {','.join(cells)} FROM ROWS FROM ({','.join(arrays)}) AS given ({listed(names)})"


def _as_values(model: Model, given: Columns) -> tuple[str, list[Any]]:
    stored = [_stored(model, name, column) if name in _special(model) else column for name, column in given.items()]
    marks = f"({','.join(['%s'] * len(stored))})"
    return f"VALUES {','.join([marks] * len(stored[0]))}", list(chain.from_iterable(zip(*stored, strict=True)))


def _stored(model: Model, name: str, given: Sequence[Any]) -> list[Any]:
    field = _special(model)[name]
    if isinstance(field, models.JSONField):
        return [None if value is None else to_json(value).decode() for value in given]
    times = {time: field.get_db_prep_save(time, connections[DEFAULT_DB_ALIAS]) for time in set(given)}
    return list(map(times.__getitem__, given))


@cache
def _special(model: Model) -> dict[str, Any]:
    """The fields whose values the database does not take as they are."""
    return {each.attname: each for each in model._meta.fields if isinstance(each, models.JSONField | models.DateField)}


@cache
def _converters(model: Model, name: str) -> list[tuple[Any, Any]]:
    field: Any = model._meta.get_field(name)
    column, connection = field.cached_col, connections[DEFAULT_DB_ALIAS]
    return [(each, column) for each in connection.ops.get_db_converters(column) + column.get_db_converters(connection)]


@cache
def _names(model: Model) -> list[str]:
    return [field.attname for field in model._meta.fields]


def _table(model: Model) -> str:
    return f'"{model._meta.db_table}"'


def listed(names: Iterable[str]) -> str:
    return ",".join(f'"{name}"' for name in names)


def _equal(names: Iterable[str], joint: str) -> str:
    return joint.join(f'"{name}" = %s' for name in names)
