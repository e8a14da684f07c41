import numpy as np

from recommender.engine.build import Columns, build_index
from recommender.engine.index import open_index


def make_index(folder, size, texts=None, **columns):
    """Tracks t000, t001 and so on."""
    ids = [f"t{row:03}" for row in range(size)]
    return open_index(build_index(folder, Columns({"track_id": ids, **(texts or {})}, **columns)))


def on_a_circle(*degrees):
    """Features with a mean of 0 and equal spread, if the angles are even, so standardizing keeps the angles."""
    angles = np.radians(degrees)
    return {"features": np.column_stack([np.cos(angles), np.sin(angles)])}
