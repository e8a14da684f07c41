from functools import cached_property

from django.db import models

from common.documents import load_yaml, validate
from common.models import Shared
from questionnaires.instruments import Instrument


class SavedInstrument(Shared):
    """A researcher's own instrument. A launched study holds a copy, so it can be edited freely."""

    name = models.CharField(max_length=50, unique=True, help_text="What a study's 'ask' calls it.")
    source = models.TextField()

    class Meta:
        verbose_name = "instrument"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def instrument(self) -> Instrument:
        return validate(Instrument, load_yaml(self.source))
