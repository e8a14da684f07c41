"""What every step type provides."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.http import QueryDict

from studies.flow.visit import Again, Done, Stay, Visit
from studies.protocol.steps import Step

S = TypeVar("S", bound=Step)
Files = Mapping[str, Any]
"""Those that came with the form, by field."""


class Page(Generic[S]):
    """One step for one participant. Its template is `studies/steps/<type>.html`."""

    def __init__(self, visit: Visit, step: S, files: Files | None = None) -> None:
        self.visit, self.step, self.files = visit, step, files or {}

    def show(self) -> dict[str, Any]:
        """The template's context."""
        return {}

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        return Done()

    def sound(self) -> Path | None:
        """A WAV file that belongs to the step and to no track."""
        return None
