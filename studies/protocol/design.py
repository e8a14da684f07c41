"""The conditions that a protocol's factors give, and the orders in which a person meets them."""

import itertools
import math
from random import Random
from typing import Any

from common.codebook import Column
from recommender.engine.settings import changed, value_of
from studies.protocol.factors import VERSUS, Controls, Factor, crossed
from studies.protocol.schema import Levels, Protocol


def combinations(protocol: Protocol, design: str | None = None) -> list[dict[str, Any]]:
    """Every combination of values of the `between` factors, the `within` factors, or all of them."""
    return crossed({name: factor.values for name, factor in _factors(protocol, design).items()})


def label(levels: Levels) -> str:
    return ", ".join(f"{factor}={level}" for factor, level in levels.items()) or "all"


def share(protocol: Protocol, levels: Levels) -> float:
    """A cell's share of people, relative to the other cells'."""
    return math.prod(level.share for level in protocol.levels_of(levels))


def draw(protocol: Protocol, levels: Levels, rng: Random) -> dict[str, Any]:
    """The levels, with each continuous factor drawn evenly from the part of its range that was assigned."""
    drawn = dict(levels)
    for name, factor in protocol.factors.items():
        if factor.sets and name in levels:
            value = round(levels[name] + rng.uniform(-0.5, 0.5) * factor.part_width, 6)
            # Read back, since a setting that takes whole numbers rounds it.
            drawn[name] = value_of(changed(protocol.recommender, {factor.sets: value}), factor.sets)
    return drawn


def williams_square(size: int) -> list[list[int]]:
    """Orders in which each of `size` treatments is in each position, and after each other, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % size for place in range(size)]
    square = [[(each + shift) % size for each in first] for shift in range(size)]
    return square + [order[::-1] for order in square] if size % 2 and size > 1 else square


def orders(protocol: Protocol) -> list[list[dict[str, Any]]]:
    """Each order is a list of the within levels of one trial after another.

    There is a square for each choice of levels that a person can get. Where lists are shown side by side,
    each row comes once for each way to arrange them.
    """
    choices = {
        name: list(itertools.combinations(factor.values, factor.each or len(factor.values)))
        for name, factor in _factors(protocol, "within").items()
    }
    return [
        [treatments[each] for each in row] * _repeats(protocol)
        for treatments in map(crossed, crossed(choices))
        for row in williams_square(len(treatments))
        for _ in arrangements(protocol)
    ]


def trial_count(protocol: Protocol) -> int:
    within = _factors(protocol, "within").values()
    return _repeats(protocol) * math.prod(factor.each or len(factor.values) for factor in within)


def choice_count(protocol: Protocol) -> int:
    """How many different sets of within levels people can get."""
    within = _factors(protocol, "within").values()
    return math.prod(math.comb(len(factor.values), factor.each or len(factor.values)) for factor in within)


def arrangements(protocol: Protocol) -> list[tuple[int, ...]]:
    """The ways to place the lists that are compared: for each side, which of `list_levels` stands there."""
    together = max((factor.side_by_side or 1 for factor in protocol.factors.values()), default=1)
    return list(itertools.permutations(range(together)))


def arrangement(protocol: Protocol, order_number: int, trial: int) -> tuple[int, ...]:
    ways = arrangements(protocol)
    return ways[(order_number + trial - 1) % len(ways)]


def list_levels(protocol: Protocol, levels: Levels) -> list[dict[str, Any]]:
    """The levels of each list that a condition shows together, in the order of the study file."""
    for name, factor in protocol.factors.items():
        if factor.side_by_side and name in levels:
            return [{**levels, name: level} for level in levels[name].split(VERSUS)]
    return [dict(levels)]


def factor_columns(protocol: Protocol) -> list[tuple[str, Column]]:
    """Each factor's column, with the table where it belongs."""
    return [
        ("participants" if factor.design == "between" else "trials", _column(name, factor))
        for name, factor in protocol.factors.items()
    ]


def control_columns(protocol: Protocol) -> list[tuple[str, Column]]:
    """A count for each control that some condition has."""
    offered = {name for levels in protocol.list_conditions for name in protocol.controls_for(levels).offered}
    label = "Changes made to the playlist with {}. 0 also where the condition lacks it."
    counts = {f"used_{name}": f"the control '{name}'" for name in Controls.model_fields if name in offered}
    counts |= {"used_controls": "any control"} if offered else {}
    return [("trials", Column(name, label.format(what), "integer", "behavior")) for name, what in counts.items()]


def _column(name: str, factor: Factor) -> Column:
    label = f"A {factor.design} factor"
    if factor.range:
        label += f": '{factor.sets}', drawn from {factor.range[0]:g} to {factor.range[1]:g}."
        return Column(name, label, "number", "factor", "OSA")
    label += ": the levels shown side by side, which the other columns call A, B and C." if factor.side_by_side else "."
    role: Any = "factor" if len(factor.values) > 1 else "design"
    return Column(name, label, "string", role, "OSA", {value: value for value in factor.values})


def _factors(protocol: Protocol, design: str | None) -> dict[str, Factor]:
    return {name: factor for name, factor in protocol.factors.items() if design in (None, factor.design)}


def _repeats(protocol: Protocol) -> int:
    return protocol.trial.repeat if protocol.trial else 1
