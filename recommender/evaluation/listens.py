"""Listens as one array, and the index's columns that follow from any part of it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from recommender.engine.build import Columns, Dated

LISTEN = np.dtype([("listener", "i8"), ("row", "i8"), ("time", "f8"), ("count", "f4"), ("rating", "f4")])
"""An unknown time is 0, and an unknown rating NaN."""
Listens = NDArray[Any]


def with_listens(columns: Columns, listens: Listens) -> Columns:
    """`columns`, which describe every listener, with these listens and only the listeners who have any."""
    played = listens[listens["count"] > 0]
    if not len(played):
        return replace(columns, listener_countries=None, listener_numbers={})
    people, listener = np.unique(played["listener"], return_inverse=True)
    shape = (len(people), len(columns.texts["track_id"]))
    dated = played["time"] != 0
    countries = columns.listener_countries
    places = listener.astype(np.int32), played["row"].astype(np.int32)
    return replace(
        columns,
        plays=coo_array((played["count"], places), shape).tocsr(),
        dated=Dated(listener[dated], played["row"][dated], played["time"][dated]) if dated.any() else None,
        listener_countries=[countries[person] for person in people] if countries and any(countries) else None,
        listener_numbers={name: values[people] for name, values in columns.listener_numbers.items()},
    )


def latest_ratings(listens: Listens) -> Listens:
    """For each listener and track, the last listen that has a rating."""
    rated = listens[~np.isnan(listens["rating"])]
    rated = rated[np.lexsort((-rated["time"], rated["row"], rated["listener"]))]
    return rated[np.unique(pair_keys(rated), return_index=True)[1]]


def pair_keys(listens: Listens) -> NDArray[np.int64]:
    """A number for each listen that is the same for all of one listener and track."""
    return listens["listener"] << 32 | listens["row"]
