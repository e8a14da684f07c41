"""The rows and columns that a model is fitted to, checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from common.errors import suggest
from questionnaires.psychometrics.algebra import Array, collinear
from questionnaires.psychometrics.errors import FitError, listing
from questionnaires.psychometrics.model import Model

MAX_CATEGORIES = 20
FEW_CLUSTERS = 50


@dataclass(frozen=True)
class Sample:
    frame: pd.DataFrame  # the model's observed variables, in its order
    responses: Array  # NaN where missing
    predictors: Array
    cluster: Array | None  # each row's, numbered from 0
    notes: tuple[str, ...]

    @property
    def n(self) -> int:
        return len(self.responses)

    @property
    def clusters(self) -> int | None:
        return None if self.cluster is None else int(self.cluster.max()) + 1

    def independent(self, casewise: Array) -> Array:
        """Rows whose cross-product estimates the variance of the sum of `casewise`: one for each cluster, if any."""
        if self.cluster is None or self.clusters is None:
            return casewise
        order = np.argsort(self.cluster, kind="stable")
        sums = np.add.reduceat(casewise[order], np.searchsorted(self.cluster[order], np.arange(self.clusters)))
        return sums * np.sqrt(self.clusters / (self.clusters - 1))


def select(model: Model, data: pd.DataFrame, pairwise: bool, cluster: str | None) -> Sample:
    values = np.column_stack([_variable(data, name, name in model.ordinal) for name in model.observed])
    present, count = ~np.isnan(values), len(model.responses)
    keep = present[:, count:].all(axis=1) & present.any(axis=1) if pairwise else present.all(axis=1)
    if cluster is not None:
        keep &= column(data, cluster).notna().to_numpy()
    values, notes = values[keep], []
    if len(values) < len(data):
        notes.append(f"{len(data) - len(values)} of {len(data)} rows are left out because of missing values.")
    if len(data) and (empty := [model.observed[at] for at in np.flatnonzero(~present.any(axis=0))]):
        raise FitError("too_few_rows", f"Too few rows: there are no values of {listing(empty)}.")
    if len(values) <= len(model.observed):
        message = f"Too few rows: {len(values)} for {len(model.observed)} variables."
        raise FitError("too_few_rows", " ".join([message, *notes]))
    require_variation(values, model.observed)
    require_independence(values[:, count:], model.predictors)
    notes += _category_notes(values, model.ordinal)
    frame = pd.DataFrame(values, index=data.index[keep], columns=model.observed)
    codes = None if cluster is None else pd.factorize(data[cluster][keep])[0]
    if codes is not None and (clusters := codes.max() + 1) < FEW_CLUSTERS:
        if clusters < 2:
            raise FitError("too_few_rows", f"All rows are in one cluster of '{cluster}'.")
        notes.append(f"With only {clusters} clusters, cluster-robust standard errors tend to be too small.")
    return Sample(frame, values[:, :count], values[:, count:], codes, tuple(notes))


def column(data: pd.DataFrame, name: str) -> pd.Series:
    if name not in data.columns:
        raise FitError("bad_data", f"The data have no column '{name}'. {suggest(name, data.columns)}")
    if isinstance(found := data[name], pd.DataFrame):
        raise FitError("bad_data", f"The data have several columns named '{name}'.")
    return found


def numbers(data: pd.DataFrame, name: str) -> Array:
    found = column(data, name)
    try:
        values = found.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        message = f"'{name}' is not numeric. Code answers as numbers, and conditions as 0/1 dummies."
        raise FitError("bad_data", message) from None
    if np.isinf(values).any():
        raise FitError("bad_data", f"'{name}' has infinite values.")
    return values


def require_variation(values: Array, names: Sequence[str]) -> None:
    highest, lowest = np.fmax.reduce(values), np.fmin.reduce(values)
    varies = highest - lowest > 1e-13 * np.abs(highest)
    if constant := [name for name, fine in zip(names, varies, strict=True) if not fine]:
        message = f"No variation in {listing(constant)}: every row used has the same value. Take it out of the model."
        raise FitError("constant", message)


def require_independence(values: Array, names: Sequence[str]) -> None:
    if len(dependent := collinear(values)):
        message = (
            f"The covariance matrix is not positive definite: {listing(names[at] for at in dependent)} "
            "determine each other. Leave one of them out."
        )
        raise FitError("not_positive_definite", message)


def _variable(data: pd.DataFrame, name: str, ordinal: bool) -> Array:
    if ":" in name and name not in data.columns:
        return np.prod([numbers(data, part) for part in name.split(":")], axis=0)
    found = column(data, name)
    if ordinal and isinstance(found.dtype, pd.CategoricalDtype) and found.dtype.ordered:
        return np.where(found.isna(), np.nan, found.cat.codes + 1.0)
    return numbers(data, name)


def _category_notes(values: Array, ordinal: Sequence[str]) -> Iterable[str]:
    gapped = []
    for name, answers in zip(ordinal, values.T, strict=False):
        used = np.unique(answers[~np.isnan(answers)])
        if len(used) > MAX_CATEGORIES:
            message = f"'{name}' has {len(used)} different values; an ordinal one has at most {MAX_CATEGORIES}."
            raise FitError("bad_data", f"{message} Leave it out of `ordered`.")
        if (used % 1 == 0).all() and (np.diff(used) > 1).any():
            gapped.append(name)
    if gapped:
        yield f"Nobody chose some middle categories of {listing(gapped)}. These get no threshold."
