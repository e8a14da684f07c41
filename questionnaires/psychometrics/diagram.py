"""A path diagram in the style of Knijnenburg's framework, as SVG."""

import math
import re
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd

from common.errors import InputError
from questionnaires.psychometrics.errors import listing
from questionnaires.psychometrics.layout import ABOVE, BELOW, COLUMNS, Arrow, Box, Link, place_boxes, route

MAX_BOXES, MAX_ARROWS = 30, 60
_COMPONENTS = {
    "OSA": ("Objective system aspects", "#e6dcf2"),
    "SSA": ("Subjective system aspects", "#d9eed6"),
    "EXP": ("User experience", "#fbe3c8"),
    "INT": ("Interaction", "#d6e6f7"),
    "PC": ("Personal characteristics", "#f7d9d9"),
    "SC": ("Situational characteristics", "#d5efee"),
}
_INK, _FAINT = "#1c2126", "#5d666e"
_LINE, _CHARACTER = 16, 7.4  # the height of a line and a generous width of a character, in pixels
_KEY = "Coefficient (standard error). * p < .05, ** p < .01, *** p < .001. Dashed: p ≥ .05. Rounded boxes are factors."


def path_diagram(
    paths: pd.DataFrame,
    components: Mapping[str, str],
    *,
    labels: Mapping[str, str] | None = None,
    latent: Collection[str] = (),
) -> str:
    """`paths` has lhs, rhs, est, se and p. Rows with the same two ends share an arrow, named by a column `level`."""
    rows = (paths[paths.op == "~"] if "op" in paths else paths).to_dict("records")
    grouped: dict[Link, list[dict]] = {}
    for row in rows:
        grouped.setdefault((row["rhs"], row["lhs"]), []).append(row)
    names = list(dict.fromkeys(name for link in grouped for name in link))
    _check(names, list(grouped), components)
    titles = {name: _printable((labels or {}).get(name, name.replace("_", " "))) for name in names}
    wrapped = {name: textwrap.wrap(titles[name], 18, max_lines=4, placeholder="…") for name in names}
    texts = {link: [_coefficient(row) for row in own] for link, own in grouped.items()}
    sizes = {link: complex(max(map(len, lines)) * 6.8 + 6, len(lines) * _LINE + 2) for link, lines in texts.items()}

    size = complex(18 * _CHARACTER + 16, max(2, *map(len, wrapped.values())) * _LINE + 22)
    gap = complex(max(each.real for each in sizes.values()) + 64, max(each.imag for each in sizes.values()) + 62)
    boxes = place_boxes({name: components[name] for name in names}, list(grouped), size, gap)
    arrows = route(boxes, sizes)

    everything = [*boxes.values(), *(arrow.label for arrow in arrows.values())]
    corners = [box.center + side * box.size / 2 for box in everything for side in (-1, 1)]
    points = np.concatenate([corners, *(arrow.points for arrow in arrows.values())])
    left, top, bottom = points.real.min() - 30, points.imag.min() - 56, points.imag.max() + 80
    width, height = max(points.real.max() + 30 - left, 720), bottom - top
    warned = any(isinstance(row.get("warning"), str) and row["warning"] for row in rows)
    described = (f"{titles[a]} to {titles[b]}: {', '.join(lines)}" for (a, b), lines in texts.items())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" '
        f'width="{width:.0f}" height="{height:.0f}" font-family="system-ui, sans-serif" font-size="13" fill="{_INK}" '
        f'text-anchor="middle"><title>Path diagram</title><desc>{escape("; ".join(described))}</desc>',
        _rectangle(Box(complex(left + width / 2, top + height / 2), complex(width, height)), 'fill="#fff"'),
        *_headings(boxes, components),
        *(_arrow(arrows[link], any(row["p"] < 0.05 for row in own)) for link, own in grouped.items()),
    ]
    for name, box in boxes.items():
        style = (
            f'class="variable" rx="{16 * (name in latent)}" fill="{_COMPONENTS[components[name]][1]}" stroke="{_INK}"'
        )
        parts += [_rectangle(box, style), _text(box.center, wrapped[name], 'font-weight="600"')]
    for link, arrow in arrows.items():
        parts.append(_rectangle(arrow.label, 'class="coefficient" rx="3" fill="#fff"'))
        parts.append(_text(arrow.label.center, texts[link], 'font-size="12"'))
    key = [_KEY, *["This solution has warnings: do not report it as it stands."] * warned]
    parts.append(_text(complex(left + width / 2, bottom - 24), key, f'font-size="12" fill="{_FAINT}"'))
    return "\n".join([*parts, "</svg>"])


def _check(names: list[str], links: list[Link], components: Mapping[str, str]) -> None:
    if not links:
        raise InputError("A path diagram needs at least one path (~).")
    if len(names) > MAX_BOXES or len(links) > MAX_ARROWS:
        raise InputError(f"A path diagram can show at most {MAX_BOXES} variables and {MAX_ARROWS} arrows.")
    if unplaced := [name for name in names if components.get(name) not in _COMPONENTS]:
        raise InputError(f"Give {listing(unplaced)} a component: {', '.join(_COMPONENTS)}.")
    if loops := [cause for cause, outcome in links if cause == outcome]:
        raise InputError(f"{listing(loops)} cannot predict itself.")


def _printable(text: object) -> str:
    """Without the characters that XML forbids."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(text))


def _coefficient(row: Mapping) -> str:
    """With enough decimals for two digits of the standard error."""
    est, se, level = row["est"], row["se"], row.get("level")
    scale = se if se > 0 else abs(est)
    decimals = max(1 - math.floor(math.log10(scale)), 0) if 0 < scale < math.inf else 2
    form = f".{decimals}f" if decimals < 7 and abs(est) < 1e7 else ".2e"
    numbers = f"{est:{form}} ({format(se, form) if se else 'fixed'})".replace("-", "−")
    name = "" if pd.isna(level) else _printable(level)
    prefix = f"{name if len(name) <= 16 else name[:15] + '…'}: " if name else ""
    return prefix + numbers + "*" * sum(row["p"] < limit for limit in (0.05, 0.01, 0.001))


def _headings(boxes: Mapping[str, Box], components: Mapping[str, str]) -> Iterator[str]:
    """Each component's boxes stand on a tinted panel with its name."""
    groups = {key: [box for name, box in boxes.items() if components[name] == key] for key in _COMPONENTS}
    in_columns = [box.center.imag for key in COLUMNS for box in groups[key]]
    for key, own in groups.items():
        if own:
            xs = [box.center.real for box in own]
            ys = [own[0].center.imag] if key in (ABOVE, BELOW) else in_columns
            center = complex(min(xs) + max(xs), min(ys) + max(ys) + (20 if key == BELOW else -20)) / 2
            panel = Box(center, own[0].size + complex(max(xs) - min(xs) + 44, max(ys) - min(ys) + 44))
            yield _rectangle(panel, f'rx="8" fill="{_COMPONENTS[key][1]}" fill-opacity="0.35"')
            heading = center + (1j if key == BELOW else -1j) * (panel.size.imag / 2 - 15)
            yield _text(heading, [f"{_COMPONENTS[key][0]} ({key})"], f'font-size="11" fill="{_FAINT}"')


def _arrow(arrow: Arrow, significant: bool) -> str:
    tip = arrow.points[-1]
    shaft = arrow.points[np.abs(arrow.points - tip) > 9]
    back = (shaft[-1] - tip) / abs(shaft[-1] - tip)
    color, dashes = (_INK, "none") if significant else (_FAINT, "5 4")
    line, head = [*shaft[::2], tip + 9 * back], [tip, tip + back * (11 + 4.5j), tip + back * (11 - 4.5j)]
    return (
        f'<polyline points="{_points(line)}" fill="none" stroke="{color}" stroke-width="1.4" '
        f'stroke-dasharray="{dashes}"/><polygon points="{_points(head)}" fill="{color}"/>'
    )


def _points(points: Sequence[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _rectangle(box: Box, style: str) -> str:
    corner, size = box.center - box.size / 2, box.size
    return (
        f'<rect x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{size.real:.1f}" height="{size.imag:.1f}" {style}/>'
    )


def _text(center: complex, lines: Sequence[str], style: str) -> str:
    first = center.imag - (len(lines) - 1) * _LINE / 2 + 4.5
    spans = (
        f'<tspan x="{center.real:.1f}" y="{first + at * _LINE:.1f}">{escape(line)}</tspan>'
        for at, line in enumerate(lines)
    )
    return f"<text {style}>{''.join(spans)}</text>"
