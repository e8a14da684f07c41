"""One model of how people answer, for bots and for anything else that simulates a study.

Every construct is a standard normal latent. Each path into it in the study's model has the weight `effect`,
from a standardized metric, from another construct, or from each dummy of a factor. The rest is noise, of
which a part belongs to the person and recurs in every trial. Items load on their construct with 0.8.
"""

import math
from collections.abc import Callable, Mapping, Sequence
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
SCALING_TRIALS = 20_000
DEFAULT_EFFECT = 0.4
Facts = Mapping[str, Any]
"""A trial's levels and metrics by name, or an array of each for many trials."""


class Population:
    """The study's model, scaled on a sample of trials so that every construct has a variance of 1."""

    def __init__(self, protocol: Protocol, effect: float, sample: Sequence[Facts]) -> None:
        if not -1 <= effect <= 1:
            raise InputError(f"An effect is a standardized path, from -1 to 1, not {effect}.")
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
        columns = _as_columns(sample)
        self.moments = {}
        for name in columns:
            values = self._number(name, columns[name])
            if len(known := values[~np.isnan(values)]) and known.std() > 1e-9:
                self.moments[name] = float(known.mean()), 1.0 if self._is_dummy(name) else float(known.std())
        self.noise: dict[str, float] = {}
        self._scale(columns, len(sample))

    def latents(self, facts: Facts, noise: Callable[[str], Any]) -> dict[str, Any]:
        """`noise` gives a construct's standard normal residual."""
        latents: dict[str, Any] = {}
        for name in self.order:
            latents[name] = self._explained(name, facts, latents) + self.noise[name] * noise(name)
        return latents

    def _explained(self, construct: str, facts: Facts, latents: Mapping[str, Any]) -> Any:
        return self.effect * sum(
            math.prod(self._value(name, facts, latents) for name in term.split(":")) for term in self.paths[construct]
        )

    def _value(self, name: str, facts: Facts, latents: Mapping[str, Any]) -> Any:
        if name in latents:
            return latents[name]
        if facts.get(name) is None or name not in self.moments:
            return 0.0
        mean, deviation = self.moments[name]
        return np.nan_to_num((self._number(name, facts[name]) - mean) / deviation)

    def _is_dummy(self, name: str) -> bool:
        return name in self.protocol.factors and not self.protocol.factors[name].range

    def _number(self, name: str, value: Any) -> np.ndarray:
        """A factor's dummies all have the same weight, so together they say whether it is off its first level."""
        return np.asarray(value != self.protocol.factors[name].values[0] if self._is_dummy(name) else value, float)

    def _scale(self, facts: Facts, trials: int) -> None:
        parents = {name: ":".join(terms).split(":") for name, terms in self.paths.items()}
        try:
            self.order = [name for name in TopologicalSorter(parents).static_order() if name in self.paths]
        except CycleError as error:
            raise InputError(f"Bots cannot follow a model with a loop: {' → '.join(error.args[1])}.") from error
        rng, shape = np.random.default_rng(0), (SCALING_TRIALS // trials + 1, trials)
        latents: dict[str, Any] = {}
        for name in self.order:
            explained = self._explained(name, facts, latents) + np.zeros(shape)
            if explained.var() > 1:
                raise InputError(
                    f"An effect of {self.effect} is impossible: the paths into '{name}' would explain "
                    f"{explained.var():.0%} of its variance. Choose one nearer to zero."
                )
            self.noise[name] = math.sqrt(1 - explained.var())
            latents[name] = explained + self.noise[name] * rng.standard_normal(shape)


@dataclass
class Respondent:
    population: Population
    seed: int

    def latents(self, trial: int, facts: Facts) -> dict[str, float]:
        repeated = self.population.repeated
        return self.population.latents(facts, lambda name: self._noise(name, trial if name in repeated else 0))

    def answer(self, name: str, item: Item, latents: Mapping[str, float], occasion: object) -> list[str]:
        """What they send for an item. One outside any construct follows only the person and chance."""
        rng = Random(f"{self.seed} {name} {occasion}")
        if (construct := self.population.construct_of.get(name)) is None:
            return item.simulate(rng, self._noise(name, occasion))
        return item.simulate(rng, float(propensity(latents[construct], rng.gauss())))

    def _noise(self, name: str, occasion: object) -> float:
        return float(residual(*(Random(f"{self.seed} noise {name} {key}").gauss() for key in ("person", occasion))))


def residual(person: Any, moment: Any) -> Any:
    return math.sqrt(PERSON_SHARE) * person + math.sqrt(1 - PERSON_SHARE) * moment


def propensity(latent: Any, error: Any) -> Any:
    return LOADING * latent + math.sqrt(1 - LOADING**2) * error


def _as_columns(sample: Sequence[Facts]) -> dict[str, np.ndarray]:
    names = dict.fromkeys(name for facts in sample for name in facts)
    return {name: np.array([facts.get(name) for facts in sample], object) for name in names}
