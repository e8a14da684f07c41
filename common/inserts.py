"""Inserting many rows at once. The ORM spends several times as long on a row as the database does."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

MAX_PARAMETERS = 30_000
SKIP_REPEATS = "ON CONFLICT DO NOTHING"


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], clause: str = "") -> None:
    """Values are as the database takes them: see `stored`. In `clause`, the table is called `kept`."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} AS kept ({','.join(map(quote, columns))}) VALUES"
    marks, rest = f"({','.join(['%s'] * len(columns))})", iter(rows)
    with connection.cursor() as cursor:
        while part := list(islice(rest, MAX_PARAMETERS // len(columns))):
            cursor.execute(f"{start} {','.join([marks] * len(part))} {clause}", list(chain.from_iterable(part)))


def stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    """A time or a JSON value as the database takes it. Text, numbers and truth values need nothing."""
    return field.get_db_prep_save(value, connections[DEFAULT_DB_ALIAS])
