"""Reading a bundle. The analysis uses nothing else, so whoever has the bundle can reproduce the report."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from common.errors import InputError
from common.spreadsheet import unguard

FORMAT = 1


@dataclass
class Bundle:
    folder: Path
    package: dict[str, Any]

    @property
    def about(self) -> dict[str, Any]:
        return dict(self.package["earwitness"])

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
            frame[column] = frame[column].map(unguard, na_action="ignore").astype(object)
        return frame

    @cached_property
    def protocol(self) -> dict[str, Any]:
        """That of the latest version."""
        path = self.folder / "versions" / f"{int(self.about['versions'][-1])}.json"
        return dict(json.loads(path.read_bytes())["protocol"])

    @cached_property
    def codebook(self) -> pd.DataFrame:
        """The columns of participants.csv and trials.csv, by name."""
        codebook = self.table("codebook")
        ours = codebook[codebook["file"].isin(["participants.csv", "trials.csv"])]
        return ours.drop_duplicates("column").set_index("column")

    def with_role(self, role: str) -> list[str]:
        return list(self.codebook.index[self.codebook["role"] == role])

    def codes(self, column: str) -> list[str]:
        scale = self.codebook.loc[column, "scale"]
        return list(json.loads(scale)) if isinstance(scale, str) else []

    @cached_property
    def participants(self) -> pd.DataFrame:
        return self.table("participants")

    @cached_property
    def data(self) -> pd.DataFrame:
        """A row per trial, with its participant's columns. Someone without a trial has one row."""
        trials = self.table("trials")
        own = ["participant", *trials.columns.difference(self.participants.columns)]
        data = self.participants.merge(trials[own], on="participant", how="left")
        factors = self.with_role("factor")
        for factor in factors:
            data[factor] = pd.Categorical(data[factor], self.codes(factor))
        groups = data.dropna(subset=factors).sort_values(factors)
        labels = pd.Series([" / ".join(row) or "all" for row in groups[factors].to_numpy()], groups.index, object)
        return data.assign(_condition=pd.Categorical(labels.reindex(data.index), labels.unique()))

    def rows_for(self, column: str) -> pd.DataFrame:
        """The rows in which a column has a value. What was asked once of a person counts once."""
        data = self.data.dropna(subset=[column])
        return data.drop_duplicates("participant") if column in self.participants.columns else data


def open_bundle(folder: Path) -> Bundle:
    try:
        bundle = Bundle(folder, json.loads((folder / "datapackage.json").read_bytes()))
        later = bundle.about["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not a bundle's folder, as the export command writes it.") from error
    if later:
        raise InputError(f"{folder} was written by a later release of Earwitness. Upgrade to read it.")
    return bundle
