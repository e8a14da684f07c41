"""The one error that is meant for users, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and, if we can, the fix."""


def suggest(word: object, known: Iterable[object]) -> str:
    """A sentence that offers the closest of the known words or, failing that, lists them."""
    names = [str(name) for name in known]
    if close := get_close_matches(str(word).lower(), names, n=1):
        return f"Did you mean '{close[0]}'?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:30])}{', …' if len(names) > 30 else ''}."
