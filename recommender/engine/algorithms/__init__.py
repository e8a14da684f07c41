"""The registry of algorithms. The study file's schema and the reference docs read it."""

from recommender.engine.algorithms.base import Algorithm
from recommender.engine.algorithms.content import Content
from recommender.engine.algorithms.popular import Popular
from recommender.engine.algorithms.random import Random

ALGORITHMS: dict[str, Algorithm] = {
    "random": Random(),
    "popular": Popular(),
    "content": Content(),
}
