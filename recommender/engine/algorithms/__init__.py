"""The registry of algorithms. The study file's schema reads it, and other packages add to it by an entry point."""

from importlib.metadata import entry_points

from recommender.engine.algorithms.als import Als
from recommender.engine.algorithms.content import Content
from recommender.engine.algorithms.ease import Ease
from recommender.engine.algorithms.external import External
from recommender.engine.algorithms.fixed import Fixed
from recommender.engine.algorithms.hybrid import Hybrid
from recommender.engine.algorithms.item_knn import ItemKnn
from recommender.engine.algorithms.popular import Popular
from recommender.engine.algorithms.random import Random
from recommender.engine.algorithms.serendipity import Serendipity
from recommender.engine.algorithms.title import Title
from recommender.engine.scoring import Algorithm

ALGORITHMS: dict[str, Algorithm] = {
    "random": Random(),
    "popular": Popular(),
    "content": Content(),
    "item_knn": ItemKnn(),
    "als": Als(),
    "ease": Ease(),
    "hybrid": Hybrid(),
    "serendipity": Serendipity(),
    "title": Title(),
    "fixed": Fixed(),
    "external": External(),
}

for _point in entry_points(group="earwitness.algorithms"):
    if _point.name in ALGORITHMS:
        raise ImportError(f"'{_point.value}' takes the name of another algorithm, '{_point.name}'. Rename it.")
    ALGORITHMS[_point.name] = _point.load()()
