from functools import partial

import pytest

from recommender import indexing


@pytest.fixture
def untrained(monkeypatch):
    """Imports build their index without the trained models, which take most of the time."""
    monkeypatch.setattr(indexing, "build_index", partial(indexing.build_index, algorithms=()))
