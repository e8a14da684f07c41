"""Sample size by simulation: how often the report's own tests find the effects of the study's model."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from common.errors import InputError
from common.progress import Progress, silent
from questionnaires.psychometrics.syntax import parse
from recommender.engine.index import Index
from studies.analysis import effects, figures, links
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.paths import arrows, downstream
from studies.analysis.regression import ALPHA, FEWEST_PEOPLE, holm
from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.simulation.population import sample_trials
from studies.simulation.respondent import DEFAULT_EFFECT
from studies.simulation.simulator import Simulator

TARGET = 0.8
MULTIPLES, LARGEST_BASE = (0.25, 0.5, 1, 1.5, 2, 4), 250  # the default sizes, from the planned one
MOST_SIZES, MOST_PEOPLE = 12, 5000
LISTS = 900
SAMPLES = 20  # of lists, at each size
FITS, FEWEST_STUDIES, MOST_STUDIES = 36_000, 400, 4000  # a study with fewer tests is simulated more often
Test = tuple[str, str, str]
"""A factor's term or a metric, an outcome, and the scope if it is a link."""


def power(
    protocol: Protocol,
    index: Index | None,
    effect: float = DEFAULT_EFFECT,
    progress: Progress = silent,
    sizes: Sequence[int] = (),
    seed: int = 0,
) -> dict[str, Any]:
    sizes, rng = _sizes(protocol, sizes), np.random.default_rng(seed)
    trials = sample_trials(protocol, index, LISTS, progress)
    simulator = Simulator(protocol, trials, effect)
    if not protocol.model:
        assumed = _direct_paths(simulator.assign(sizes[-1], rng))
        simulator = Simulator(protocol.model_copy(update={"model": assumed}), trials, effect)
    data = simulator.assign(sizes[-1], rng)
    tests = list(_tests(simulator, data))
    if not tests:
        raise InputError(
            "There is no effect to simulate. The model needs a path from a factor or a metric into a construct, "
            "which takes a questionnaire with several items."
        )
    fits = len(data.outcomes) + sum(bool(scope) for _, _, scope in tests)
    times = min(max(FITS // fits // len(sizes), FEWEST_STUDIES), MOST_STUDIES) // SAMPLES
    found = {size: Counter[Test]() for size in sizes}
    with threadpool_limits(1):
        for done, size in enumerate(sizes * SAMPLES, start=1):
            found[size] += _rejections(simulator, simulator.assign(size, rng), tests, times, rng)
            progress("Simulating studies", done, len(sizes) * SAMPLES)

    curves = {_name(test): [found[size][test] / (times * SAMPLES) for size in sizes] for test in tests}
    points = [(name, size, share) for name, curve in curves.items() for size, share in zip(sizes, curve, strict=True)]
    stamp = f"Simulated, with paths of {effect:g}"
    return {
        "slug": protocol.slug,
        "effect": effect,
        "assumed": simulator.protocol.model,
        "planned": protocol.participants,
        "sizes": sizes,
        "studies": times * SAMPLES,
        "tests": [
            {
                "test": name,
                "power": curve,
                "needed": _needed(sizes, curve),
                "at_planned": dict(zip(sizes, curve, strict=True)).get(protocol.participants),
            }
            for name, curve in curves.items()
        ],
        "svg": figures.power_figure(pd.DataFrame(points, columns=["test", "participants", "power"]), TARGET, stamp),
    }


def _sizes(protocol: Protocol, given: Sequence[int]) -> list[int]:
    if len(given) > MOST_SIZES or not all(FEWEST_PEOPLE <= size <= MOST_PEOPLE for size in given):
        raise InputError(f"Give at most {MOST_SIZES} sizes, each from {FEWEST_PEOPLE} to {MOST_PEOPLE:,}.")
    fewest = min(max(FEWEST_PEOPLE, 3 * len(design.combinations(protocol, "between"))), MOST_PEOPLE)
    base = protocol.participants if protocol.participants <= 2 * LARGEST_BASE else LARGEST_BASE
    return sorted(set(given) or {max(round(max(base, 2 * fewest) * each), fewest) for each in MULTIPLES})


def _direct_paths(data: Dataset) -> str:
    """For a study without a model: each factor acts on each construct. Without factors, each metric on its own."""
    scores = [name for name in data.outcomes if name in data.constructs]
    paths = [(factor, name) for name in scores for factor in data.factors_for(name)] or links.pairs(data)
    return "\n".join(f"{outcome} ~ {cause}" for cause, outcome in paths)


def _tests(simulator: Simulator, data: Dataset) -> Iterator[Test]:
    """Those of the report's tests for which the model has an effect."""
    protocol = simulator.protocol
    graph = [arrow for arrow in arrows(parse(protocol.model or "")) if arrow[1] in data.constructs]
    products = {cause: set(cause.split(":")) for cause, _ in graph if ":" in cause}
    for factor in data.factors:
        values = protocol.factors[factor].range or protocol.factors[factor].levels
        if len({protocol.settings_for({factor: value}).model_dump_json() for value in values}) > 1:
            graph += [(factor, metric) for metric in data.metrics]
    terms = {name: name for name in data.factors}
    terms |= {
        name: ":".join(filter(own.__contains__, data.factors))
        for name, own in products.items()
        if own <= {*data.factors}
    }
    for cause, term in terms.items():
        yield from ((term, name, "") for name in data.outcomes if name in downstream(graph, cause))
    for measured, perceived in links.pairs(data, graph):
        if measured in data.numbers and perceived in downstream(graph, measured):
            yield from ((measured, perceived, scope) for scope in links.MAIN_SCOPES[: 1 + bool(data.factors)])


def _rejections(
    simulator: Simulator, data: Dataset, tests: list[Test], times: int, rng: np.random.Generator
) -> Counter[Test]:
    """A test that cannot be made finds nothing. As in the report, a factor's tests are adjusted over the outcomes."""
    answers, found = simulator.answer(data, times, rng), Counter[Test]()
    p = {term: np.full((times, len(data.outcomes)), np.nan) for term, _, scope in tests if not scope}
    for place, outcome in enumerate(data.outcomes if p else ()):
        with suppress(NotEstimable):
            model = effects.factorial(data, outcome)
            for run, values in enumerate(answers[outcome][:, model.rows.index]):
                with suppress(NotEstimable):
                    fit = model.design.fit(values)
                    for term in p.keys() & model.terms.keys():
                        p[term][run, place] = fit.test(model.terms[term])["p"]
    for term, runs in p.items():
        counts = (np.apply_along_axis(holm, 1, runs) < ALPHA).sum(axis=0)
        found.update({(term, outcome, ""): int(count) for outcome, count in zip(data.outcomes, counts, strict=True)})
    for measured, perceived, scope in (test for test in tests if test[2]):
        with suppress(NotEstimable):
            slope = links.slope(data, measured, perceived, scope)
            for values in answers[perceived][:, slope.rows.index]:
                with suppress(NotEstimable):
                    found[measured, perceived, scope] += int(slope.fit(values)["p"] < ALPHA)
    return found


def _name(test: Test) -> str:
    cause, outcome, scope = test
    return f"{cause} → {outcome}" + (f" ({scope})" if scope else "")


def _needed(sizes: list[int], curve: list[float]) -> int | None:
    """From which size the target is met, within those tried. Probits rise about evenly with the size's root."""
    last_short = max((place for place, share in enumerate(curve) if share < TARGET), default=None)
    if last_short is None or last_short == len(sizes) - 1:
        return sizes[0] if last_short is None else None
    probits = ndtri(np.clip(curve[last_short : last_short + 2], 0.001, 0.999))
    return math.ceil(np.interp(ndtri(TARGET), probits, np.sqrt(sizes[last_short : last_short + 2])) ** 2)
