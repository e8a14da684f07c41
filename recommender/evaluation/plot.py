"""Accuracy against diversity."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

_MARKERS = "osD^vP*X<>"


def plot_tradeoff(rows: Sequence[Mapping[str, Any]], title: str, length: int) -> bytes | None:
    """A PNG with a line for each algorithm through its levels of `diversify`, or None if there is nothing to draw."""
    runs: dict[tuple[str, float], dict[str, Any]] = {}
    for row in rows:
        if row["value"] is not None:
            runs.setdefault((row["algorithm"], row["diversify"]), {})[row["metric"]] = row
    lines: dict[str, list[tuple[float, Any, Any]]] = {}
    for (algorithm, level), metrics in runs.items():
        if "measured_diversity" in metrics:
            lines.setdefault(algorithm, []).append((level, metrics["measured_diversity"], metrics["ndcg"]))
    if not lines:
        return None
    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure((7, 4.5), layout="constrained")
        axes = figure.subplots()
        for number, (algorithm, points) in enumerate(lines.items()):
            levels, across, up = zip(*sorted(points, key=lambda point: point[0]), strict=True)
            x, y = [row["value"] for row in across], [row["value"] for row in up]
            marker = _MARKERS[number % len(_MARKERS)]
            axes.errorbar(x, y, _arms(up), _arms(across), marker=marker, label=algorithm, capsize=2, linewidth=1)
            for level, *place in zip(levels, x, y, strict=True):
                if level:
                    axes.annotate(f"λ = {level:g}", (place[0], place[1]), (5, 5), textcoords="offset points", size=8)
        axes.set(xlabel="Diversity (mean distance within a list)", ylabel=f"NDCG@{length}", title=title)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside right center", frameon=False)
        figure.savefig(png := io.BytesIO(), dpi=150)
    return png.getvalue()


def _arms(rows: Sequence[Mapping[str, Any]]) -> list[list[float]]:
    return [[0 if row[end] is None else abs(row[end] - row["value"]) for row in rows] for end in ("low", "high")]
