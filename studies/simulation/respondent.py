"""One model of how people answer, for bots and for anything else that simulates a study.

Every construct is a standard normal latent. Each path into it in the study's model has the weight `effect`,
from a standardized metric, from another construct, or from each dummy of a factor. The rest is noise, of
which a part belongs to the person and recurs in every trial. Items load on their construct with 0.8.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import Any

import numpy as np

from common.errors import InputError
from questionnaires.items.base import Item
from questionnaires.psychometrics.syntax import parse
from studies.protocol.schema import Protocol

LOADING = 0.8
PERSON_SHARE = 0.3  # of the unexplained variance
Facts = Mapping[str, Any]
"""A trial's levels and metrics, by name."""


class Population:
    """The study's model, scaled on a sample of trials so that every construct has a variance of 1."""

    def __init__(self, protocol: Protocol, effect: float, sample: Sequence[Facts]) -> None:
        self.protocol, self.effect = protocol, effect
        constructs = {
            key: construct
            for name, instrument in protocol.instruments.items()
            for key, construct in instrument.constructs_as(name).items()
        }
        self.construct_of = {item: key for key, construct in constructs.items() for item in construct.items}
        self.paths: dict[str, list[str]] = {name: [] for name in constructs}
        for relation in parse(protocol.model or ""):
            if relation.op == "~" and relation.lhs in constructs:
                self.paths[relation.lhs].append(relation.rhs)
        in_trials = [name for _, step, in_trial in protocol.all_steps() if in_trial for name in step.asks]
        self.repeated = {key for name in in_trials for key in protocol.instruments[name].constructs_as(name)}
        self.moments = _moments(protocol, sample)
        self.noise: dict[str, float] = {}
        self._scale(sample)

    def explained(self, construct: str, facts: Facts, latents: Mapping[str, Any]) -> Any:
        return self.effect * sum(
            math.prod(self._value(name, facts, latents) for name in term.split(":")) for term in self.paths[construct]
        )

    def _value(self, name: str, facts: Facts, latents: Mapping[str, Any]) -> Any:
        if name in latents:
            return latents[name]
        if facts.get(name) is None or name not in self.moments:
            return 0.0
        mean, deviation = self.moments[name]
        return (_number(self.protocol, name, facts[name]) - mean) / deviation

    def _scale(self, sample: Sequence[Facts]) -> None:
        parents = {name: ":".join(terms).split(":") for name, terms in self.paths.items()}
        try:
            self.order = [name for name in TopologicalSorter(parents).static_order() if name in self.paths]
        except CycleError as error:
            raise InputError(f"Bots cannot follow a model with a loop: {' → '.join(error.args[1])}.") from error
        rng, shape = np.random.default_rng(0), (len(sample), 4000 // len(sample) + 1)
        latents: list[dict[str, Any]] = [{} for _ in sample]
        for name in self.order:
            explained = np.zeros(shape)
            for row, facts in enumerate(sample):
                explained[row] = self.explained(name, facts, latents[row])
            if explained.var() > 1:
                raise InputError(
                    f"An effect of {self.effect} is impossible: the paths into '{name}' would explain "
                    f"{explained.var():.0%} of its variance. Choose one nearer to zero."
                )
            self.noise[name] = math.sqrt(1 - explained.var())
            for own, values in zip(latents, explained + self.noise[name] * rng.standard_normal(shape), strict=True):
                own[name] = values


@dataclass
class Respondent:
    population: Population
    seed: int

    def latents(self, trial: int, facts: Facts) -> dict[str, float]:
        latents: dict[str, float] = {}
        for name in self.population.order:
            noise = self._noise(name, trial if name in self.population.repeated else 0)
            latents[name] = self.population.explained(name, facts, latents) + self.population.noise[name] * noise
        return latents

    def answer(self, name: str, item: Item, latents: Mapping[str, float], occasion: object) -> list[str]:
        """What they send for an item. One outside any construct follows only the person and chance."""
        rng = Random(f"{self.seed} {name} {occasion}")
        if (construct := self.population.construct_of.get(name)) is None:
            return item.simulate(rng, self._noise(name, occasion))
        return item.simulate(rng, LOADING * latents[construct] + math.sqrt(1 - LOADING**2) * rng.gauss())

    def _noise(self, name: str, occasion: object) -> float:
        person, moment = (Random(f"{self.seed} noise {name} {key}").gauss() for key in ("person", occasion))
        return math.sqrt(PERSON_SHARE) * person + math.sqrt(1 - PERSON_SHARE) * moment


def _number(protocol: Protocol, name: str, value: Any) -> float:
    """A factor's dummies all have the same weight, so together they say whether it is off its first level."""
    return float(value != next(iter(protocol.factors[name].levels)) if name in protocol.factors else value)


def _moments(protocol: Protocol, sample: Sequence[Facts]) -> dict[str, tuple[float, float]]:
    moments = {}
    for name in {name for facts in sample for name in facts}:
        values = np.array([_number(protocol, name, facts[name]) for facts in sample if facts.get(name) is not None])
        if len(values) and values.std() > 1e-9:
            moments[name] = (float(values.mean()), 1.0 if name in protocol.factors else float(values.std()))
    return moments
