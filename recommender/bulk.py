"""Writing many rows at once. The ORM spends several times as long on a row as the database does."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast
from pydantic_core import from_json, to_json

MAX_PARAMETERS = 30_000


def upsert(
    model: type[models.Model], rows: Sequence[Mapping[str, Any]], unique: Sequence[str], update: Mapping[str, str] = {}
) -> None:
    """Insert rows, given by column, in place of those that agree in the `unique` columns.

    `update` has SQL for columns that are not simply replaced, in which the rows are `kept` and `excluded`.
    """
    if not rows:
        return
    quote, names = connection.ops.quote_name, list(rows[0])
    documents = _json_columns(model)
    changes = [f"{quote(name)} = {update.get(name, f'excluded.{quote(name)}')}" for name in names if name not in unique]
    start = f"INSERT INTO {quote(model._meta.db_table)} AS kept ({', '.join(map(quote, names))}) VALUES "
    end = f" ON CONFLICT ({', '.join(map(quote, unique))}) DO UPDATE SET {', '.join(changes)}"
    marks, size = f"({','.join(['%s'] * len(names))})", MAX_PARAMETERS // len(names)
    with connection.cursor() as cursor:
        for first in range(0, len(rows), size):
            part = rows[first : first + size]
            values = [
                [to_json(row[name]).decode() for row in part] if name in documents else [row[name] for row in part]
                for name in names
            ]
            flat = list(chain.from_iterable(zip(*values, strict=True)))
            cursor.execute(start + ",".join([marks] * len(part)) + end, flat)


def fetch(rows: models.QuerySet[Any], names: Sequence[str]) -> dict[str, Sequence[Any]]:
    """The values of each named column. A column of JSON is parsed in one call."""
    documents = _json_columns(rows.model)
    found = list(rows.values_list(*(Cast(name, models.TextField()) if name in documents else name for name in names)))
    values: Iterable[Any] = zip(*found, strict=True) if found else [()] * len(names)
    return {
        name: from_json(f"[{','.join(column)}]") if name in documents else column
        for name, column in zip(names, values, strict=True)
    }


def by_key(rows: models.QuerySet[Any], key: str, names: Sequence[str]) -> dict[Any, dict[str, Any]]:
    """Rows as dictionaries, under their value of `key`, which is among the `names`."""
    found = (dict(zip(names, values, strict=True)) for values in zip(*fetch(rows, names).values(), strict=True))
    return {row[key]: row for row in found}


def _json_columns(model: type[models.Model]) -> set[str]:
    return {field.name for field in model._meta.fields if isinstance(field, models.JSONField)}
