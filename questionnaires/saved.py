"""The saved instruments that a researcher may ask."""

from collections.abc import Iterator, Mapping

from django.contrib.auth.models import User
from django.db.models import QuerySet

from questionnaires.instruments import Instrument
from questionnaires.models import SavedInstrument


def usable_by(owner: User | None) -> QuerySet[SavedInstrument]:
    """What has no owner belongs to the administrators, who see everything."""
    return SavedInstrument.visible_to(owner) if owner else SavedInstrument.objects.all()


class SavedInstruments(Mapping[str, Instrument]):
    """Rows by name. Only those that are looked up are parsed."""

    def __init__(self, rows: QuerySet[SavedInstrument]) -> None:
        self.rows = rows

    def __getitem__(self, name: str) -> Instrument:
        if row := self.rows.filter(name=name).first():
            return row.instrument
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows.values_list("name", flat=True))

    def __len__(self) -> int:
        return self.rows.count()
