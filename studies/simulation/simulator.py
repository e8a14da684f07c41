"""Whole studies in memory: the protocol's design, lists from a dry run, and the answers that bots would give."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

import numpy as np
import pandas as pd

from studies.analysis.dataset import Dataset
from studies.protocol import columns, design
from studies.protocol.schema import Protocol
from studies.simulation.respondent import Facts, Population, propensity, residual

PROPENSITIES = np.linspace(-5, 5, 2001)


class Simulator:
    def __init__(self, protocol: Protocol, trials: Sequence[Facts], effect: float) -> None:
        """`trials` is what `sample_trials` gives."""
        self.protocol, self.population = protocol, Population(protocol, effect, trials)
        self._trials = pd.DataFrame(list(trials))
        tables = columns.tables(protocol)
        self.columns = {column.name: column for table in ("participants", "trials") for column in tables[table]}
        self._personal = frozenset(column.name for column in tables["participants"])
        for name in self._trials.columns.difference(list(protocol.factors)):
            self._trials[name] = self._trials[name].astype(float)
        self.ratings = [name for name, column in self.columns.items() if column.is_rating]

    def assign(self, people: int, rng: np.random.Generator) -> Dataset:
        """A balanced sample in which everyone finishes. Each rating is 0 until it is answered."""
        cells, orders = design.combinations(self.protocol, "between"), design.orders(self.protocol)
        conditions = design.combinations(self.protocol)
        number = {frozenset(levels.items()): place for place, levels in enumerate(conditions)}
        shares = np.array([design.share(self.protocol, cell) for cell in cells])
        # The next person goes to the cell that is furthest behind its share, and there takes the next order.
        places = np.argsort(((np.arange(people)[:, None] + 0.5) / shares).ravel(), kind="stable")[:people]
        met = np.array(
            [
                [number[frozenset((cells[cell] | within).items())] for within in orders[(turn + cell) % len(orders)]]
                for turn, cell in zip(*np.divmod(places, len(cells)), strict=True)
            ]
        )
        profiles = rng.integers(len(self._trials) // len(conditions), size=(people, 1))
        rows = self._trials.iloc[(profiles * len(conditions) + met).ravel()].reset_index(drop=True)
        participant, trial = np.divmod(np.arange(met.size), met.shape[1])
        rows = rows.assign(participant=participant, trial=trial + 1.0, **dict.fromkeys(self.ratings, 0.0))
        return Dataset(rows.reindex(columns=list(self.columns)), self.columns, self._personal)

    def answer(self, data: Dataset, times: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """For each rating, a line of values for each of that many runs of the study on these lists."""
        people, shape = data.rows["participant"].to_numpy(), (times, len(data.rows))

        def normal(name: str, personal: bool = False) -> np.ndarray:
            if personal or name in self._personal:
                return rng.standard_normal((times, people.max() + 1))[:, people]
            return rng.standard_normal(shape)

        def noise(name: str) -> np.ndarray:
            return np.asarray(residual(normal(name, personal=True), normal(name)))

        facts = {name: data.rows[name].to_numpy() for name in self._trials if name in data.rows}
        latents, found = self.population.latents(facts, noise), {}
        for name in self.ratings:
            keyed = [
                table[np.searchsorted(PROPENSITIES[:-1], propensity(latents[name], normal(name)))]
                for table in self._keyed.get(name, ())
            ]
            found[name] = np.mean(keyed, axis=0) if keyed else noise(name)
        return found

    def study(self, people: int, rng: np.random.Generator) -> Dataset:
        data = self.assign(people, rng)
        answers = {name: values[0] for name, values in self.answer(data, 1, rng).items()}
        return Dataset(data.rows.assign(**answers), data.columns, data.personal)

    @cached_property
    def _keyed(self) -> dict[str, list[np.ndarray]]:
        """For each item of each construct, what a bot's answer adds to the score at each propensity."""
        items = {name: item for each in self.protocol.instruments.values() for name, item in each.items.items()}
        rng, tables = Random(0), dict[str, list[np.ndarray]]()
        for name, construct in self.population.construct_of.items():
            item = items[name]
            values = [item.keyed(item.read(item.simulate(rng, each))) for each in PROPENSITIES.tolist()]
            tables.setdefault(construct, []).append(np.array(values, float))
        return tables
