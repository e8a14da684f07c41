"""Before anyone is paid: do the conditions give lists, and do those differ as the study intends?"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from common.errors import InputError
from common.progress import Progress, silent
from questionnaires.psychometrics.syntax import parse
from recommender.engine import reach
from recommender.engine.index import Index
from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.protocol.timeline import timeline
from studies.simulation import duration
from studies.simulation.dry_run import Sample, dry_run, seed_count, shows_lists

PROFILES, FEWEST_PROFILES, MOST_LISTS = 60, 10, 1500
NOTICEABLE, MOST_OVERLAP = 0.5, 0.8  # a difference in standard deviations; a share of the tracks
LARGEST_D = 99.0  # stands for a difference in a metric that does not vary at all
MAIN = ("measured_diversity", "measured_unexpectedness", "measured_novelty")
CONFOUNDERS = {"measured_relevance": 0.05, "measured_popularity": 10}
"""With the least difference that matters, in their own units."""
Row = dict[str, Any]


def check(protocol: Protocol, index: Index | None, progress: Progress = silent) -> Row:
    """Raises `InputError` if a condition fails to give some profile a list."""
    conditions = protocol.list_conditions
    count = max(min(PROFILES, MOST_LISTS // len(conditions)), FEWEST_PROFILES)
    profiles = dry_run(protocol, index, lambda seed: conditions, count, progress)
    by_condition = list(zip(*profiles, strict=True))
    summaries = list(map(_summary, by_condition))
    for levels, each in zip(conditions, summaries, strict=True):
        if errors := each["errors"]:
            raise InputError(
                f"In the condition {each['condition']}, {len(errors)} of {count} sample profiles got no list. "
                + errors[0]
            )
        if index and (settings := protocol.settings_for(levels)).target_diversity is not None:
            each["reachable"] = reach.reachable(index, settings, protocol.measure_on, seed_count(protocol))
            for problem in reach.problems(settings, each["reachable"]):
                raise InputError(f"In the condition {each['condition']}: {problem.message}")
    comparisons = list(_comparisons(protocol, by_condition)) if shows_lists(protocol) else []
    return {
        "slug": protocol.slug,
        "pages": len(timeline(protocol)),
        "minutes": duration.minutes(protocol),
        "metrics": [name for name in summaries[0]["metrics"] if name in {*MAIN, *CONFOUNDERS, *intended(protocol)}],
        "conditions": summaries,
        "comparisons": comparisons,
        "warnings": [*_weak(protocol, comparisons), *_confounded(protocol, comparisons)],
    }


def _metrics(samples: Sequence[Sample]) -> dict[str, np.ndarray]:
    """Those that are known of some list."""
    found = {name: np.array([sample.metrics[name] for sample in samples], float) for name in samples[0].metrics}
    return {name: values[~np.isnan(values)] for name, values in found.items() if not np.isnan(values).all()}


def _summary(samples: Sequence[Sample]) -> Row:
    errors = [sample.error for sample in samples if sample.error]
    metrics = {} if errors else _metrics(samples)
    return {
        "condition": design.label(samples[0].levels),
        "profiles": len(samples),
        "errors": errors,
        "metrics": {name: {"mean": float(each.mean()), "sd": float(each.std())} for name, each in metrics.items()},
    }


def _comparisons(protocol: Protocol, by_condition: Sequence[Sequence[Sample]]) -> Iterator[Row]:
    """Each pair of a factor's levels that differ in the recommender, with the other factors and the profile matched."""
    for name, factor in protocol.factors.items():
        at_level = {
            level: [sample for samples in by_condition if samples[0].levels[name] == level for sample in samples]
            for level in factor.range or factor.levels
        }
        for (first, one), (second, other) in combinations(at_level.items(), 2):
            settings = [protocol.settings_for(samples[0].levels) for samples in (one, other)]
            if settings[0] == settings[1]:
                continue
            before, after = _metrics(one), _metrics(other)
            if settings[0].algorithm != settings[1].algorithm:  # each has its own scale of relevance
                before.pop("measured_relevance", None)
            gaps = {metric: float(after[metric].mean() - before[metric].mean()) for metric in before if metric in after}
            shared = [
                len({*a.track_ids} & {*b.track_ids}) / max(len(a.track_ids), len(b.track_ids))
                for a, b in zip(one, other, strict=True)
            ]
            yield {
                "factor": name,
                "levels": [first, second],
                "overlap": float(np.mean(shared)),
                "difference": gaps,
                "d": {metric: _standardized(gap, before[metric], after[metric]) for metric, gap in gaps.items()},
            }


def _standardized(gap: float, one: np.ndarray, other: np.ndarray) -> float:
    return float(np.clip(gap / max(np.sqrt((one.var() + other.var()) / 2), 1e-6), -LARGEST_D, LARGEST_D))


def intended(protocol: Protocol) -> set[str]:
    """The metrics that the model names, or whose perception is asked."""
    named = {name for each in parse(protocol.model or "") for name in (each.lhs, *each.rhs.split(":"))}
    asked = {name for _, step, _ in protocol.all_steps() for name in step.asks}
    kinds = ("measured_", "difference_", "perceived_", "comparative_")
    found = {name.partition("_")[2] for name in named | asked if name.startswith(kinds)}
    return {f"measured_{name}" for name in found} | ({"measured_unexpectedness"} if "serendipity" in found else set())


def _weak(protocol: Protocol, comparisons: list[Row]) -> Iterator[str]:
    meant = intended(protocol)
    for each in comparisons:
        sizes = {name: abs(d) for name, d in each["d"].items() if name in meant}
        pair = "In '{}', {} and {}".format(each["factor"], *each["levels"])
        if each["overlap"] >= MOST_OVERLAP:
            yield f"{pair} share {each['overlap']:.0%} of their tracks, so people may notice no difference."
        elif sizes and max(sizes.values()) < NOTICEABLE:
            name = max(sizes, key=sizes.__getitem__)
            yield f"{pair} differ by only {sizes[name]:.2f} SD in {name}, which may be too little to notice."


def _confounded(protocol: Protocol, comparisons: list[Row]) -> Iterator[str]:
    for name in sorted(CONFOUNDERS.keys() - intended(protocol)):
        for factor in protocol.factors:
            own = [each for each in comparisons if each["factor"] == factor and name in each["d"]]
            worst = max(own, key=lambda each: abs(each["difference"][name]), default=None)
            if worst and abs(worst["d"][name]) >= NOTICEABLE and abs(worst["difference"][name]) >= CONFOUNDERS[name]:
                yield (
                    "'{}' is confounded with {}: from {} to {}, it changes by ".format(factor, name, *worst["levels"])
                    + f"{worst['difference'][name]:+.2f} ({worst['d'][name]:+.1f} SD). "
                    "Hold it level, or add it to the model."
                )
