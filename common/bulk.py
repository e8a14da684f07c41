"""For work on rows by the million."""

import gc
import marshal
import multiprocessing
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection

CAN_FORK = sys.platform == "linux"
"""Elsewhere, forking is unsafe."""
ALONE = 3
"""So many items are done before a second process is worth starting."""
T = TypeVar("T")


class PlainRows(list[Any]):
    """Tuples of numbers and text. They pass to another process without pickle's search for repeated objects."""

    def __reduce__(self) -> tuple[Any, ...]:
        return marshal.loads, (marshal.dumps(list(self), 2),)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Rows hold no cycles, yet at the usual threshold the search for them takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def second_core(worthwhile: bool = True) -> Executor:
    """A forked process, whose work must not use the database, or else a thread."""
    if worthwhile and CAN_FORK:
        return ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _start_helper)
    return ThreadPoolExecutor(1)


def ahead(items: Iterator[T], worthwhile: bool) -> Generator[T, None, None]:
    """The same items, each made in a forked process while the one before is used. Their side effects stay there."""
    if not (worthwhile and CAN_FORK):
        yield from items
        return
    ours, theirs = multiprocessing.Pipe(duplex=False)

    def send() -> None:
        _start_helper()
        try:
            while True:
                theirs.send(next(items))
        except Exception as end:
            end.add_note(traceback.format_exc())  # its own does not pass to the parent
            theirs.send(end)

    helper = multiprocessing.get_context("fork").Process(target=send)
    with theirs:
        helper.start()
    try:
        while not isinstance(item := ours.recv(), Exception):
            yield item
    finally:
        helper.kill()
        helper.join()
        ours.close()
    if not isinstance(item, StopIteration):
        raise item


def on_two_cores(work: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """`map`, with the second core taking each item that it has time for."""
    rest = iter(items)
    yield from map(work, islice(rest, ALONE))
    results: deque[Future[T]] = deque()
    with second_core() as pool:
        for item in rest:
            if sum(not each.done() for each in results) < 3:
                results.append(pool.submit(work, item))
            else:
                results.append(Future())
                results[-1].set_result(work(item))
            while results and results[0].done():
                yield results.popleft().result()
        yield from (each.result() for each in results)


def _start_helper() -> None:
    """It ends with its parent. It has the parent's connection too, on which two would garble each other's rows."""

    def refuse(*_: Any) -> None:
        raise RuntimeError("A forked helper must not use the database.")

    def wait(parent: Any) -> None:
        parent.join()
        os._exit(1)

    connection.execute_wrappers.append(refuse)
    threading.Thread(target=wait, args=[multiprocessing.parent_process()], daemon=True).start()
