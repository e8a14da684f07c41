"""Plain SQL for imports and for the requests that participants make most.

The ORM takes several times as long to put a query together, or a row, as the database takes to run it. Names here
come from models, never from users, and conditions are equalities.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.functions import Cast
from pydantic_core import from_json, to_json

MAX_PARAMETERS = 30_000
SKIP_REPEATS = "ON CONFLICT DO NOTHING"
Model = type[models.Model]
M = TypeVar("M", bound=models.Model)


def insert(model: Model, names: Sequence[str], rows: Iterable[Sequence[Any]], clause: str = "") -> None:
    """In `clause`, the table is called `kept`."""
    connection, rest = connections[DEFAULT_DB_ALIAS], iter(rows)
    encode = _as_document if connection.vendor == "postgresql" else _as_values
    while part := list(islice(rest, MAX_PARAMETERS // len(names))):
        source, values = encode(model, names, part)
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {_table(model)} AS kept ({_listed(names)}) {source} {clause}", values)


def upsert(
    model: Model, rows: Sequence[Mapping[str, Any]], unique: Sequence[str], update: Mapping[str, str] = {}
) -> None:
    """Insert rows in place of those that agree in the `unique` columns.

    `update` has SQL for columns that are not simply replaced, in which the rows are `kept` and `excluded`.
    """
    names = list(rows[0]) if rows else ["id"]
    changes = (f'"{name}" = ' + update.get(name, f'excluded."{name}"') for name in names if name not in unique)
    clause = f"ON CONFLICT ({_listed(unique)}) DO UPDATE SET {', '.join(changes)}"
    insert(model, names, ([row[name] for name in names] for row in rows), clause)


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
        statement = f"SELECT {_listed(names)} FROM {_table(model)} WHERE {_equal(where, ' AND ')}{locking}"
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


def by_key(rows: models.QuerySet[Any], key: str, names: Sequence[str]) -> dict[Any, dict[str, Any]]:
    """Rows as dictionaries, under their value of `key`, which is among the `names`."""
    found = (dict(zip(names, each, strict=True)) for each in zip(*columns(rows, names).values(), strict=True))
    return {row[key]: row for row in found}


def _as_document(model: Model, names: Sequence[str], rows: list[Sequence[Any]]) -> tuple[str, list[Any]]:
    """PostgreSQL reads one JSON document much faster than a long list of values."""
    document = to_json([dict(zip(names, row, strict=True)) for row in rows]).decode()
    return f"SELECT {_listed(names)} FROM json_populate_recordset(NULL::{_table(model)}, %s)", [document]


def _as_values(model: Model, names: Sequence[str], rows: list[Sequence[Any]]) -> tuple[str, list[Any]]:
    values, marks = list(chain.from_iterable(rows)), f"({','.join(['%s'] * len(names))})"
    for place, name in enumerate(names):
        if name in _special(model):
            values[place :: len(names)] = _stored(model, name, values[place :: len(names)])
    return f"VALUES {','.join([marks] * len(rows))}", values


def _stored(model: Model, name: str, given: list[Any]) -> list[Any]:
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


def _listed(names: Iterable[str]) -> str:
    return ",".join(f'"{name}"' for name in names)


def _equal(names: Iterable[str], joint: str) -> str:
    return joint.join(f'"{name}" = %s' for name in names)
