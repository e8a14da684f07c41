"""The order of a page's items."""

from collections.abc import Mapping
from random import Random
from typing import Literal

from questionnaires.instruments import Instrument

Order = Literal["fixed", "random", "interleaved"]


def arrange(instruments: list[Instrument], order: Order, seed: int, needs: Mapping[str, set[str]]) -> list[str]:
    """Item names in the order shown. An item follows the items whose answers it `needs`."""
    if order == "fixed":
        return [name for instrument in instruments for name in instrument.items]
    rng = Random(seed)

    def shuffled(names: list[str]) -> list[str]:
        free = [name for name in names if not needs.get(name)]
        return rng.sample(free, len(free))

    if order == "random":
        names = [name for instrument in instruments for name in shuffled(list(instrument.items))]
    else:
        # Each construct is spread evenly over the page: one of its n items falls in each nth of it.
        groups = [shuffled(group) for instrument in instruments for group in _by_construct(instrument)]
        spread = {name: (place + rng.random()) / len(group) for group in groups for place, name in enumerate(group)}
        names = sorted(spread, key=spread.__getitem__)
    for name in (name for instrument in instruments for name in instrument.items if needs.get(name)):
        place = 1 + max(map(names.index, needs[name]))
        while place < len(names) and needs.get(names[place]):
            place += 1
        names.insert(place, name)
    return names


def _by_construct(instrument: Instrument) -> list[list[str]]:
    construct_of = {item: key for key, each in instrument.constructs_as("all").items() for item in each.items}
    groups: dict[str | None, list[str]] = {}
    for name in instrument.items:
        groups.setdefault(construct_of.get(name), []).append(name)
    return list(groups.values())
