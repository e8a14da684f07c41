import numpy as np
from scipy.sparse import csr_array

from recommender.engine.build import Columns, Dated, build_index
from recommender.engine.index import open_index


def make_index(folder, size, texts=None, **columns):
    """Tracks t000, t001 and so on."""
    ids = [f"t{row:03}" for row in range(size)]
    return open_index(build_index(folder, Columns({"track_id": ids, **(texts or {})}, **columns)))


def on_a_circle(*degrees):
    """Features with a mean of 0 and equal spread, if the angles are even, so standardizing keeps the angles."""
    angles = np.radians(degrees)
    return {"features": np.column_stack([np.cos(angles), np.sin(angles)])}


def rich_index(folder, size=600, people=300):
    """Every kind of data, in six styles. Each listener prefers one style, and each country another."""
    rng, rows = np.random.default_rng(0), np.arange(size)
    style, taste = rows % 6, np.arange(people) % 6
    appeal = rng.lognormal(size=size) * np.where(taste[:, None] == style, 12, 1)
    plays = csr_array((rng.random((people, size)) < 25 * appeal / appeal.sum(axis=1, keepdims=True)).astype("f4"))
    listener, row = plays.nonzero()
    genres = [[f"style{each}"] for each in style]
    return make_index(
        folder,
        size,
        texts={
            "title": [f"Song {each}" for each in rows],
            "artist": [f"Artist {each % 60}" for each in rows],
            "album": [f"Album {each % 120}" for each in rows],
            "country": [("AT", "JP", "BR", "US")[each % 4] for each in rows],
        },
        attributes={
            "year": rng.integers(1970, 2026, size).astype(float),
            "duration": rng.uniform(100, 400, size),
            "tempo": rng.uniform(60, 180, size),
            "energy": rng.random(size),
            "valence": rng.random(size),
        },
        dense={
            "features": rng.normal(size=(6, 8))[style] + rng.normal(size=(size, 8)),
            "lyrics": rng.normal(size=(size, 4)),
        },
        tags=[[*own, f"mood{each % 7}"] for each, own in enumerate(genres)],
        genres=genres,
        plays=plays,
        dated=Dated(listener, row, rng.integers(1_700_000_000, 1_710_000_000, len(row))),
        listener_countries=[("AT", "JP", "BR")[each % 3] for each in taste],
        listener_numbers={"age": 20.0 + 8 * taste},
    )
