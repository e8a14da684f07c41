"""The conditions that a protocol's factors give, and the orders in which a person meets them."""

from itertools import product

from studies.protocol.schema import Protocol


def combinations(protocol: Protocol, design: str | None = None) -> list[dict[str, str]]:
    """Every combination of levels of the `between` factors, the `within` factors, or all of them."""
    factors = {name: factor for name, factor in protocol.factors.items() if design in (None, factor.design)}
    return [dict(zip(factors, levels, strict=True)) for levels in product(*(f.levels for f in factors.values()))]


def label(levels: dict[str, str]) -> str:
    return ", ".join(f"{factor}={level}" for factor, level in levels.items()) or "all"


def williams_square(size: int) -> list[list[int]]:
    """Orders in which each of `size` treatments is in each position, and after each other, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % size for place in range(size)]
    square = [[(each + shift) % size for each in first] for shift in range(size)]
    return square + [order[::-1] for order in square] if size % 2 and size > 1 else square


def orders(protocol: Protocol) -> list[list[dict[str, str]]]:
    """Each order is a list of the within levels of one trial after another."""
    treatments = combinations(protocol, "within")
    return [[treatments[each] for each in order] for order in williams_square(len(treatments))]
