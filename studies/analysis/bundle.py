"""Reading a bundle. The analysis uses nothing else, so whoever has the bundle can reproduce the report."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from common.codebook import Column
from common.errors import InputError, suggest
from common.spreadsheet import unguard
from studies.analysis.dataset import Dataset
from studies.protocol.columns import FORMAT

STAMPS = {"simulated": "Simulated data: not findings", "pilot": "Pilot data"}


@dataclass
class Bundle:
    folder: Path
    package: dict[str, Any]
    versions: list[int]
    """Those that are analyzed."""

    @property
    def about(self) -> dict[str, Any]:
        return dict(self.package["earwitness"])

    @property
    def stamp(self) -> str:
        return STAMPS.get(self.about["cohort"], "")

    def table(self, name: str) -> pd.DataFrame:
        """With the declared types, so that `NA` and `007` stay text and only an empty cell is missing."""
        resource = next(each for each in self.package["resources"] if each["name"] == name)
        numeric = {field["name"]: field["type"] in ("integer", "number") for field in resource["schema"]["fields"]}
        try:
            frame = pd.read_csv(
                self.folder / f"{name}.csv",
                dtype={column: float if number else object for column, number in numeric.items()},
                keep_default_na=False,
                na_values=[""],
            )[list(numeric)]
        except (ValueError, KeyError) as error:
            raise InputError(f"{name}.csv does not fit datapackage.json ({error}). Export the bundle again.") from error
        for column in (column for column, number in numeric.items() if not number):
            if guarded := {text: unguard(text) for text in frame[column].dropna().unique() if text[0] == "'"}:
                frame[column] = frame[column].map(guarded).fillna(frame[column]).astype(object)
        return frame

    def version(self, number: int) -> dict[str, Any]:
        path = self.folder / "versions" / f"{int(number)}.json"
        try:
            return dict(json.loads(path.read_bytes()))
        except ValueError as error:
            raise InputError(f"{path} is damaged ({error}). Export the bundle again.") from error

    @cached_property
    def protocol(self) -> dict[str, Any]:
        """That of the latest version that is analyzed."""
        return dict(self.version(self.versions[-1])["protocol"])

    @cached_property
    def declared_model(self) -> str:
        """The hypotheses as they stood before the first of these participants came."""
        return self.version(self.about["versions"][0])["protocol"]["model"] or ""

    @cached_property
    def participants(self) -> pd.DataFrame:
        """Everyone who consented to one of the analyzed versions."""
        everyone = self.table("participants")
        return everyone[everyone["version"].isin(self.versions)]

    @cached_property
    def data(self) -> Dataset:
        """Everyone who was randomized, described as the analyzed versions describe them."""
        columns: dict[str, Column] = {}
        personal = set()
        for number in self.versions:
            for table, own in self.version(number)["columns"].items():
                for column in (Column(**fields) for fields in own):
                    values = columns.get(column.name, column).values | column.values
                    columns[column.name] = replace(column, values=values)
                    personal |= {column.name} if table == "participants" else set()
        people, trials = self.participants[self.participants["randomized"] == 1], self.table("trials")
        rows = people[[name for name in people if name in personal]].merge(
            trials[["participant", *(name for name in trials if name in columns and name not in personal)]],
            on="participant",
            how="left",
        )
        for name, column in columns.items():
            if column.type in ("integer", "number") and rows[name].dtype != float:  # another version made it text
                rows[name] = pd.to_numeric(rows[name], errors="coerce").astype(float)
        return Dataset(rows.copy(), columns, frozenset(personal))

    @cached_property
    def tracks(self) -> pd.DataFrame:
        """The tracks that the randomized participants got in their trials."""
        tracks = self.table("tracks")
        return tracks[tracks["participant"].isin(self.data.rows["participant"]) & tracks["trial"].notna()]


def open_bundle(folder: Path, versions: Sequence[int] | None = None) -> Bundle:
    """By default, the versions analyzed are the largest group whose columns all mean the same."""
    try:
        package = json.loads((folder / "datapackage.json").read_bytes())
        about = package["earwitness"]
        if about["format"] <= FORMAT:
            known, chosen = about["versions"], sorted(set(versions or about["poolable_versions"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not a bundle's folder, as the export command writes it.") from error
    if about["format"] > FORMAT:
        raise InputError(f"{folder} was written by a later release of Earwitness. Upgrade to read it.")
    for number in set(chosen) - set(known):
        raise InputError(f"The bundle has nobody of version {number}. {suggest('', known)}")
    return Bundle(folder, package, chosen)
