"""One algorithm with its settings, tried on one listener after another."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.engine.aspects import Dense, Sparse
from recommender.engine.index import Index
from recommender.engine.pipeline import NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.ranking import known_mean
from recommender.engine.settings import Settings
from recommender.engine.storage import Floats, Rows
from recommender.evaluation import accuracy, measured, variety
from recommender.evaluation.cases import Case, Scale
from recommender.evaluation.listing import shown_to
from recommender.evaluation.plan import Plan

SERENDIPITY = "measured_serendipity"
Values = Iterator[tuple[str, float | None]]


@dataclass
class Run:
    settings: Settings
    counts: NDArray[np.int64]
    """How often each track was recommended."""
    values: dict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    """Each metric's value for each listener who has one."""
    scores: list[NDArray[Any]] = field(default_factory=list)
    """For each listener, a row with the score of each held-out track."""
    rated: list[NDArray[Any]] = field(default_factory=list)
    """For each listener, a row for each held-out rating, as `estimates.predict_ratings` takes them."""
    failures: list[str] = field(default_factory=list)


@dataclass
class Task:
    """What all runs share of one listener."""

    index: Index
    case: Case
    scale: Scale
    plan: Plan

    @cached_property
    def profile(self) -> Profile:
        given, ids = self.case.given, self.index.ids
        return Profile(
            seeds=tuple(ids(given.rows[given.liked])),
            feedback=dict.fromkeys(ids(given.rows[~given.liked]), -1),
            values=self.case.values,
        )

    @cached_property
    def expected(self) -> set[int]:
        any_list = np.arange(self.plan.length)
        shown = shown_to(self.index, self.profile, any_list, self.plan.measure_on)
        return measured.expected_rows(shown, self.case.given.rows.tolist())


def try_on(run: Run, task: Task, seed: int) -> None:
    """A listener who gets no list counts as all misses. To leave them out would reward an algorithm for giving up."""
    index, held = task.index, task.case.held
    try:
        found = recommend(index, task.profile, run.settings, seed, measure_on=task.plan.measure_on)
    except NoList as error:
        run.failures.append(str(error))
        rows, scores, values = np.full(task.plan.length, -1), np.full(index.size, np.nan, np.float32), {}
    else:
        rows, scores = found.rows, found.all_scores
        run.counts[rows] += 1
        values = dict(_of_the_list(shown_to(index, task.profile, rows, task.plan.measure_on, found.scored)))
    ranks = accuracy.percentile_ranks(scores[held.rows], np.delete(scores, task.case.given.rows))
    for name, value in (values | dict(_against_held_out(task, rows, ranks))).items():
        if value is not None:
            run.values[name][task.case.listener] = value
    run.scores.append(scores[held.rows, None])
    run.rated.append(_rated(task.case, ranks))


def _against_held_out(task: Task, rows: Rows, ranks: Floats) -> Values:
    held, scale = task.case.held, task.scale
    same = rows[:, None] == held.rows
    hits, relevant, ideal = same[:, held.liked].any(axis=1), int(held.liked.sum()), scale.gains(held.ratings)
    yield "ndcg", accuracy.ndcg(same @ ideal, ideal)
    yield "precision", accuracy.precision(hits)
    yield "recall", accuracy.recall(hits, relevant)
    yield "map", accuracy.average_precision(hits, relevant)
    neutral = scale.gains(scale.neutral)
    yield "half_life_utility", accuracy.half_life_utility(same @ ideal, ideal, neutral, task.plan.half_life)
    yield "mean_percentile_rank", accuracy.percentile_rank(ranks, ideal)
    if task.index.mix_names(task.plan.measure_on):
        yield SERENDIPITY, measured.serendipity(dict(zip(rows.tolist(), hits.tolist(), strict=True)), task.expected)


def _of_the_list(shown: measured.Shown) -> Values:
    yield from measured.measure(shown).items()
    yield "diversity_summed", variety.summed(measured.diversity(shown), len(shown.rows))
    vectors = [aspect.vectors[shown.rows] for aspect in shown.mix.aspects if isinstance(aspect, Dense | Sparse)]
    yield "diversity_pearson", variety.diversity_by(variety.pearson, vectors)
    yield "diversity_hamming", variety.diversity_by(variety.hamming, vectors)


def _rated(case: Case, ranks: Floats) -> NDArray[Any]:
    own, has = known_mean(case.given.ratings), ~np.isnan(case.held.ratings)
    if own is None:
        return np.empty((0, 3))
    return np.column_stack([case.held.ratings[has], np.full(has.sum(), own), ranks[has]])
