"""How long work tells a terminal or a job's page how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much of it is done, and how much there is if that is known."""


def silent(label: str, done: int, total: int | None) -> None:
    """Report to nobody."""
