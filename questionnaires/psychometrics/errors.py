"""Why a model gives no results."""

from collections.abc import Iterable
from typing import Literal

from common.errors import InputError

Kind = Literal["no_convergence", "not_identified", "not_positive_definite", "constant", "too_few_rows", "bad_data"]


class FitError(InputError):
    """A model that cannot be fitted to these data."""

    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind = kind

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return FitError, (self.kind, str(self))


def listing(names: Iterable[object], most: int = 6) -> str:
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
