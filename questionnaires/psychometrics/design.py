"""Design matrices from lists of terms, such as ["strategy", "step", "strategy:step"]."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from common.errors import InputError
from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.errors import FitError
from questionnaires.psychometrics.sample import numbers

INTERCEPT = "(Intercept)"
MAX_LEVELS = 100


@dataclass(frozen=True)
class Design:
    names: list[str]
    terms: list[str]  # the one that each column belongs to
    values: Array


def design(data: pd.DataFrame, terms: Sequence[str], averaged: bool = False) -> Design:
    """An intercept, and treatment contrasts for what is not a number. The first level is the reference.

    With `averaged`, each dummy is shifted by 1/levels. A term's coefficients are then its effects averaged over the
    levels of the factors that it interacts with, which is what a type III test is about.
    """
    listed = {frozenset(term.split(":")) for term in terms}
    names, owners, columns = [INTERCEPT], [INTERCEPT], [np.ones(len(data))]
    for term in dict.fromkeys(terms):
        parts = term.split(":")
        for lower in combinations(parts, len(parts) - 1):
            if lower and frozenset(lower) not in listed:
                raise InputError(f"The interaction '{term}' needs the term '{':'.join(lower)}' too.")
        # The first part varies fastest, as in R.
        for chosen in product(*(_columns(data, part, averaged).items() for part in reversed(parts))):
            names.append(":".join(name for name, _ in reversed(chosen)))
            owners.append(term)
            columns.append(np.prod([values for _, values in chosen], axis=0))
    return Design(names, owners, np.column_stack(columns))


def _columns(data: pd.DataFrame, name: str, averaged: bool) -> dict[str, Array]:
    if pd.api.types.is_numeric_dtype(data[name]):
        return {name: numbers(data, name)}
    levels = data[name].astype("category").cat.remove_unused_categories().cat.categories
    if len(levels) < 2:
        raise FitError("constant", f"No variation in '{name}': every row used has the same level.")
    if len(levels) > MAX_LEVELS:
        raise FitError("bad_data", f"'{name}' is text with {len(levels)} levels. Should it be a number?")
    return {f"{name}[{level}]": (data[name] == level).to_numpy(float) - averaged / len(levels) for level in levels[1:]}
