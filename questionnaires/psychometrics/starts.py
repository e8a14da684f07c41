"""Starting values, and a choice of marker items that is safe to optimize with."""

from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from questionnaires.psychometrics.algebra import Array, unit_diagonal
from questionnaires.psychometrics.errors import FitError, listing
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.model import Model


def starting_point(model: Model, covariance: Array) -> Implied:
    """Values in the variables' own units, for a model that is equivalent to the given one.

    A marker that hardly loads puts the other loadings near infinity, or beyond it if its sign is guessed wrong.
    So the strongest item is the marker during the search, and `restore_markers` converts the result.
    """
    count, size, cells = len(model.responses), len(model.number), model.cells
    correlation, deviation = np.eye(size), np.ones(size)
    correlation[:count, :count], deviation[:count] = unit_diagonal(covariance)
    table, values, unexplained = list(model.table), np.zeros(len(model.table)), np.ones(size)
    for factor in _lower_orders_first(model):
        at, rows = model.number[factor], model.loadings(factor)
        items = cells.row[rows]
        loadings = _principal_axis(correlation[np.ix_(items, items)])
        if (marker := _movable_marker(model, factor)) is not None:
            table[marker] = replace(table[marker], value=None)
            strongest = rows[np.abs(loadings).argmax()]
            table[strongest] = replace(table[strongest], value=1.0)
        raw = loadings * deviation[items]
        anchors = [raw[place] / value for place, row in enumerate(rows) if (value := table[row].value)]
        variance = next(row.value for row in table if row.key == (factor, "~~", factor))
        unit = anchors[0] if anchors else np.copysign(np.sqrt(abs(variance or 1)), raw[0])
        values[rows], deviation[at] = raw / unit, abs(unit)
        unexplained[items] = np.maximum(unexplained[items] - loadings**2, 0.1)
        implied = np.sign(unit) * loadings @ correlation[items] / (loadings @ loadings)
        correlation[at] = correlation[:, at] = np.clip(implied, -0.9, 0.9)
        correlation[at, at] = 1

    variances = ~cells.is_path & (cells.row == cells.column)
    values[variances] = (unexplained * deviation**2)[cells.row[variances]]
    # A little of each observed relation, so that factors with two items are identified from the first step.
    related = ~variances & np.array([row.op != "=~" for row in table])
    units = deviation[cells.row] * deviation[cells.column] ** np.where(cells.is_path, -1, 1)
    values[related] = (0.1 * correlation[cells.row, cells.column] * units)[related]
    return _at(replace(model, table=table), values)


def restore_markers(model: Model, found: Implied) -> Implied:
    """The same solution, with each factor in the unit and direction that `model` gives it."""
    unit = np.ones(len(model.number))
    for factor in _lower_orders_first(model):
        if (marker := _movable_marker(model, factor)) is not None:
            unit[model.number[factor]] = found.values[marker] * unit[model.cells.row[marker]] / model.fixed[marker]
    if not unit.all():
        factor = list(model.number)[np.abs(unit).argmin()]
        raise FitError("not_identified", f"The first item of '{factor}' does not load on it. List another one first.")
    cells = model.cells
    return _at(model, found.values * unit[cells.row] * unit[cells.column] ** np.where(cells.is_path, -1, 1))


def _at(model: Model, values: Array) -> Implied:
    return Implied(model, values @ model.assignment / model.assignment.sum(axis=0))


def _lower_orders_first(model: Model) -> list[str]:
    items = {factor: [model.table[row].rhs for row in model.loadings(factor)] for factor in model.factors}
    try:
        return [name for name in TopologicalSorter(items).static_order() if name in items]
    except CycleError as error:
        raise FitError("not_identified", f"The factors {listing(error.args[1][1:])} measure each other.") from None


def _movable_marker(model: Model, factor: str) -> int | None:
    """The row of the loading that sets the factor's unit, if nothing else in the model depends on that unit."""
    at, cells = model.number[factor], model.cells
    shared = model.assignment @ model.assignment.sum(axis=0) > 1
    bound = np.flatnonzero(((cells.row == at) | (cells.column == at)) & (shared | (model.fixed != 0)))
    rows = model.loadings(factor)
    movable = (
        len(bound) == 1 and bound[0] in rows and not shared[bound[0]] and model.is_free[rows].sum() == len(rows) - 1
    )
    return int(bound[0]) if movable else None


def _principal_axis(correlation: Array) -> Array:
    """Standardized loadings on one factor, kept away from 0 and 1."""
    reduced = correlation - np.eye(len(correlation))
    loadings = np.sqrt(np.abs(reduced).max(axis=0)) if len(correlation) > 1 else np.ones(1)
    for _ in range(3):
        np.fill_diagonal(reduced, np.minimum(loadings**2, 0.9))
        values, vectors = np.linalg.eigh(reduced)
        loadings = vectors[:, -1] * np.sqrt(values[-1])
    return np.copysign(np.clip(np.abs(loadings), 0.05, 0.95), loadings)
