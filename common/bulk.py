"""For work on rows by the million."""

import gc
import marshal
import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

ALONE = 3
"""So many items are done before a second process is worth starting."""
T = TypeVar("T")


class PlainRows(list[Any]):
    """Tuples of numbers and text. They pass to another process without pickle's search for repeated objects."""

    def __reduce__(self) -> tuple[Any, ...]:
        return marshal.loads, (marshal.dumps(list(self), 2),)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Rows hold no cycles, yet at the usual threshold the search for them takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def on_two_cores(work: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """`map`, with a forked process taking each item that it has time for. `work` must not use the database."""
    rest = iter(items)
    yield from map(work, islice(rest, ALONE if sys.platform == "linux" else None))  # elsewhere, forking is unsafe
    if sys.platform != "linux":
        return
    results: deque[Future[T]] = deque()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _end_with_parent) as pool:
        for item in rest:
            if sum(not each.done() for each in results) < 3:
                results.append(pool.submit(work, item))
            else:
                results.append(Future())
                results[-1].set_result(work(item))
            while results and results[0].done():
                yield results.popleft().result()
        yield from (each.result() for each in results)


def _end_with_parent() -> None:
    def wait(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, args=[multiprocessing.parent_process()], daemon=True).start()
