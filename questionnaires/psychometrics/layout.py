"""Where the boxes, arrows and coefficients of a path diagram go. Points are complex numbers, x + iy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from questionnaires.psychometrics.algebra import Array

COLUMNS = ("OSA", "SSA", "EXP", "INT")
ABOVE, BELOW = "SC", "PC"
_ALONG, _FINE = np.linspace(0, 1, 81), np.linspace(0, 1, 600)
_BENDS = (0, 0.12, -0.12, 0.25, -0.25, 0.45, -0.45, 0.7, -0.7, 1, -1)

Link = tuple[str, str]  # cause, outcome


@dataclass(frozen=True)
class Box:
    center: complex
    size: complex

    def covers(self, points: Array, margin: complex = 0) -> Array:
        return _within(points - self.center, self.size / 2 + margin)


@dataclass(frozen=True)
class Arrow:
    points: Array
    label: Box


def place_boxes(components: Mapping[str, str], links: Sequence[Link], size: complex, gap: complex) -> dict[str, Box]:
    """A column for each of COLUMNS that is in use, and a row each above and below for what stands apart."""
    members = {key: [name for name in components if components[name] == key] for key in (*COLUMNS, ABOVE, BELOW)}
    columns, pitch = [members[key] for key in COLUMNS if members[key]], size + gap
    rows = max(map(len, columns), default=1)
    across = max(len(columns), len(members[ABOVE]), len(members[BELOW]))
    lines = [
        [complex(x * pitch.real, (y + (rows - len(names)) / 2) * pitch.imag) for y in range(len(names))]
        for x, names in enumerate(columns)
    ]
    lines += [[complex(x * pitch.real, y * pitch.imag) for x in range(across)] for y in (-1.1, rows + 0.1)]
    seats = [
        [*names, *[""] * (len(line) - len(names))]
        for names, line in zip([*columns, members[ABOVE], members[BELOW]], lines, strict=True)
    ]

    def centers() -> dict[str, complex]:
        return {
            name: at
            for names, line in zip(seats, lines, strict=True)
            for name, at in zip(names, line, strict=True)
            if name
        }

    best, improved = _tangle(centers(), links, size), True
    while improved:
        improved = False
        for names in seats:
            for a, b in combinations(range(len(names)), 2):
                names[a], names[b] = names[b], names[a]
                if (cost := _tangle(centers(), links, size)) < best - 1e-9:
                    best, improved = cost, True
                else:
                    names[a], names[b] = names[b], names[a]
    return {name: Box(center, size) for name, center in centers().items()}


def _tangle(centers: Mapping[str, complex], links: Sequence[Link], size: complex) -> float:
    """How bad straight arrows would be: their crossings, the boxes in their way, and their length."""
    start, end = (np.array([centers[link[side]] for link in links]) for side in (0, 1))
    span = (end - start)[:, None]
    sides = [np.sign(((points - start[:, None]) * span.conj()).imag.round(3)) for points in (start, end)]
    straddles = sides[0] * sides[1] < 0
    along = start[:, None] + span * _ALONG[::4]
    blocked = _within(along - np.array([*centers.values()])[:, None, None], size / 2).any(axis=2).sum()
    return (straddles & straddles.T).sum() / 2 + 2 * blocked + np.abs(span).sum() / (4 * size.real)


def route(boxes: Mapping[str, Box], labels: Mapping[Link, complex]) -> dict[Link, Arrow]:
    """Each arrow in turn takes the curve and the place for its label that collide least with the others."""
    links = sorted(labels, key=lambda link: abs(boxes[link[0]].center - boxes[link[1]].center))
    options = {link: _curves(boxes, link) for link in links}
    arrows: dict[Link, Arrow] = {}
    for link in links * 3:
        others = [arrow for other, arrow in arrows.items() if other != link]
        best = np.inf
        for points, cost in options[link]:
            if cost < best and (choice := _with_label(points, cost, labels[link], boxes, others))[0] < best:
                best, arrows[link] = choice
    return arrows


def _curves(boxes: Mapping[str, Box], link: Link) -> list[tuple[Array, float]]:
    """The best few parabolas from the edge of one box to that of the other, each with its cost."""
    source, target = boxes[link[0]], boxes[link[1]]
    others = [box for name, box in boxes.items() if name not in link]
    facing = np.sign((target.center - source.center).real) * source.size.real * 0.3
    curves = []
    for bend, (leave, reach) in product(_BENDS, [(0, 0), (0.25, 0.25), (-0.25, -0.25)]):
        start = source.center + facing + leave * source.size.imag * 1j + (not facing) * leave * source.size.real
        end = target.center - facing + reach * target.size.imag * 1j + (not facing) * reach * target.size.real

        def at(along: Array, start: complex = start, span: complex = end - start, bend: float = bend) -> Array:
            return start + span * (along + 2j * bend * along * (1 - along))

        whole = at(_FINE)
        outside = _FINE[~source.covers(whole, 1 + 1j) & ~target.covers(whole, 3 + 3j)]
        points = at(outside[0] + (outside[-1] - outside[0]) * _ALONG)
        blocked = _covered(others, points, 10 + 10j).any(axis=1).sum()
        curves.append((points, 200.0 * blocked + abs(bend) * abs(end - start) / 25 + 2 * abs(leave)))
    return sorted(curves, key=lambda curve: curve[1])[:12]


def _with_label(
    points: Array, cost: float, size: complex, boxes: Mapping[str, Box], others: Sequence[Arrow]
) -> tuple[float, Arrow]:
    spots, label = points[8:-8:2], Box(0, size)
    costs = 4 * np.abs(_ALONG[8:-8:2] - 0.5) + 100 * label.covers(points[-1] - spots, 12 + 12j)
    taken = [arrow.label for arrow in others]
    costs += 100 * _covered([*boxes.values(), *taken], spots, size / 2 + 3 + 3j).sum(axis=0)
    if others:
        lines = np.array([arrow.points for arrow in others])
        costs += 12 * label.covers(lines - spots[:, None, None], 4 + 4j).any(axis=2).sum(axis=1)
        cost += 12 * _covered(taken, points, 4 + 4j).any(axis=1).sum()
        cost += 0.6 * Box(0, 16 + 16j).covers(lines[:, ::2, None] - points[::2]).any(axis=1).sum()
        cost += 6 * (np.abs(lines[:, -1] - points[-1]) < 12).sum()
    return cost + costs.min(), Arrow(points, Box(spots[costs.argmin()], size))


def _covered(boxes: Sequence[Box], points: Array, margin: complex) -> Array:
    """Boxes by points."""
    centers, sizes = np.array([[box.center for box in boxes], [box.size for box in boxes]])[..., None]
    return _within(points - centers, sizes / 2 + margin)


def _within(offset: Array, half: Array | complex) -> Array:
    return (np.abs(offset.real) < half.real) & (np.abs(offset.imag) < half.imag)
