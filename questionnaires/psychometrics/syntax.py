"""lavaan's model syntax."""

import re
from dataclasses import dataclass

from common.errors import InputError

_NAME = r"[A-Za-z][\w.]*"


class ModelError(InputError):
    """A model that cannot be read. `line` counts from 1."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"Line {line} of the model: {message}")
        self.line, self.message = line, message


@dataclass(frozen=True)
class Relation:
    lhs: str
    op: str
    rhs: str
    line: int


def parse(model: str) -> list[Relation]:
    """One relation for each pair of a left and a right term."""
    relations = []
    for line, text in enumerate(model.splitlines(), start=1):
        for statement in filter(str.strip, text.partition("#")[0].split(";")):
            parts = re.split(r"(=~|~~|~)", statement)
            if len(parts) != 3:
                raise ModelError(line, f"'{statement.strip()}' needs one of the operators ~, ~~ and =~.")
            left, right = ([term.strip() for term in side.split("+")] for side in parts[::2])
            for term in left + right:
                if not re.fullmatch(rf"{_NAME}(:{_NAME})*", term):
                    raise ModelError(line, f"'{term}' is not the name of a variable.")
            relations += [Relation(lhs, parts[1], rhs, line) for lhs in left for rhs in right]
    return relations
