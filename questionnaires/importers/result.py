"""What an import gives, and the names in it."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pydantic import Field

from common.documents import DocumentError, Schema, dump_yaml, validate
from common.texts import Name
from questionnaires.instruments import Instrument

MAX_INSTRUMENTS = 100
NAME_LENGTH = 40  # leaves room for an option's code or an occasion

Written = dict[str, Any]
"""An instrument or an item as in a study file."""


class Instruments(Schema):
    instruments: dict[Name, Instrument] = Field(min_length=1, max_length=MAX_INSTRUMENTS)


@dataclass
class Imported:
    instruments: dict[str, Written] = field(default_factory=dict)
    unsupported: list[dict[str, str]] = field(default_factory=list)
    """What did not carry over: its `name` in the file, and the `reason`."""
    notes: list[str] = field(default_factory=list)
    """What was assumed where the file is silent."""

    def leave_out(self, name: str, reason: str) -> None:
        if (entry := {"name": name, "reason": reason}) not in self.unsupported:
            self.unsupported.append(entry)

    def as_yaml(self) -> str:
        """A part of a study file, with the rest as comments."""
        return dump_yaml({"instruments": self.instruments}) + self.comments

    @property
    def comments(self) -> str:
        remarks = [f"note: {note}" for note in self.notes]
        remarks += [f"unsupported: {each['name']}: {each['reason']}" for each in self.unsupported]
        printable = ("".join(sign if sign.isprintable() else " " for sign in remark) for remark in remarks)
        return "".join(f"# {remark}\n" for remark in printable)


def as_name(text: str, stem: str) -> str:
    """The text as a name. One that has no Latin letter to start with gets the stem before it."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    name = re.sub("[^a-z0-9]+", "_", plain).strip("_")
    return (name if name[:1].isalpha() else f"{stem}_{name}")[:NAME_LENGTH].rstrip("_")


def unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}_{number}" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name


def fault_in(items: Written) -> str:
    """Why these items cannot be asked, or nothing if they can."""
    try:
        validate(Instrument, {"component": "PC", "items": items, "constructs": {}})
    except DocumentError as error:
        problem = error.problems[0]
        return "".join(f"{part}: " for part in problem.location[2:3]) + problem.message
    return ""
