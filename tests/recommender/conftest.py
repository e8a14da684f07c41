from functools import partial

import pytest

from recommender import indexing
from tests.support.indexes import rich_index


@pytest.fixture
def untrained(monkeypatch):
    """Imports build their index without the trained models, which take most of the time."""
    monkeypatch.setattr(indexing, "build_index", partial(indexing.build_index, algorithms=()))


@pytest.fixture(scope="session")
def rich(tmp_path_factory):
    return rich_index(tmp_path_factory.mktemp("rich"))
