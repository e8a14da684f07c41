from random import Random
from typing import Any, Literal

from pydantic import Field

from common.codebook import Column
from questionnaires.items.base import Invalid, Item
from questionnaires.items.likert import point_for
from questionnaires.scales import Scale


class Grid(Item):
    """One cell of a square of valence by arousal. Each gets a column from -1 to 1."""

    type: Literal["grid"] = "grid"
    valence: Scale = Field("pleasantness5", validate_default=True, description="The columns, from unpleasant.")
    arousal: Scale = Field("energy5", validate_default=True, description="The rows, from the least energy.")

    template = "questionnaires/grid.html"
    radios = True
    assets = ("items.css", "items.js")

    @property
    def rows(self) -> list[list[tuple[str, str]]]:
        """Form values and labels, with the most energy at the top."""
        return [
            [(f"{x}:{y}", f"{across}, {up}") for x, across in enumerate(self.valence.values())]
            for y, up in reversed(list(enumerate(self.arousal.values())))
        ]

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [cell for row in self.rows for cell in row]

    @property
    def edges(self) -> dict[str, str]:
        across, up = list(self.valence.values()), list(self.arousal.values())
        return {"start": across[0], "end": across[-1], "bottom": up[0], "top": up[-1]}

    @property
    def how_to_answer(self) -> str:
        return f"One square of a grid of {len(self.valence)} by {len(self.arousal)}"

    @property
    def printed_answers(self) -> list[tuple[str, str]]:
        return [("across", " · ".join(self.valence.values())), ("upward", " · ".join(self.arousal.values()))]

    def read(self, given: list[str]) -> dict[str, float]:
        if len(given) != 1 or given[0] not in dict(self.choices):
            raise Invalid("Choose one of the answers.")
        x, y = map(int, given[0].split(":"))
        return {"valence": _position(x, self.valence), "arousal": _position(y, self.arousal)}

    def columns(self, name: str) -> list[Column]:
        edges = self.edges
        return [
            Column(f"{name}_{axis}", f"{self.wording} – from -1 ({low}) to 1 ({high})", "number", "item")
            for axis, low, high in (
                ("valence", edges["start"], edges["end"]),
                ("arousal", edges["bottom"], edges["top"]),
            )
        ]

    def cells(self, name: str, value: Any) -> dict[str, Any]:
        return {f"{name}_{axis}": position for axis, position in value.items()}

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        x = point_for(list(range(len(self.valence))), propensity)
        return [f"{x}:{point_for(list(range(len(self.arousal))), rng.gauss())}"]


def _position(place: int, axis: Scale) -> float:
    return round(2 * place / (len(axis) - 1) - 1, 4)
