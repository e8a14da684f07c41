"""Storing an import's batches over what is there already."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from operator import itemgetter
from typing import Any

from django.db import connection, connections, transaction

from common import sql

_second: ContextVar[ThreadPoolExecutor | None] = ContextVar("second", default=None)


@contextmanager
def on_two_connections() -> Iterator[None]:
    """PostgreSQL gives each connection one core, so meanwhile a second connection stores half of each large batch."""
    with ThreadPoolExecutor(1) as thread:
        token = _second.set(thread if connection.vendor == "postgresql" else None)
        try:
            yield
        finally:
            _second.reset(token)
            thread.submit(connections.close_all)


def upsert(
    model: sql.Model,
    names: Sequence[str],
    rows: Iterable[Mapping[str, Any]],
    unique: Sequence[str],
    update: Mapping[str, str] = {},
) -> None:
    """Insert rows, which all differ in the `unique` columns, in place of stored ones that agree in them.

    `update` has SQL for columns that are not simply replaced, in which the rows are `kept` and `excluded`.
    """
    changes = (f'"{name}" = ' + update.get(name, f'excluded."{name}"') for name in names if name not in unique)
    clause = f"ON CONFLICT ({sql.listed(unique)}) DO UPDATE SET {', '.join(changes)}"
    store = transaction.atomic(partial(sql.insert, model, names, clause=clause))
    values, thread = list(map(itemgetter(*names), rows)), _second.get()
    if thread and len(values) > sql.MANY and not connection.in_atomic_block:  # which the other could not see into
        other = thread.submit(store, values[: len(values) // 2])
        store(values[len(values) // 2 :])
        other.result()
    elif values:
        store(values)
