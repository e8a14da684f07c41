"""The report's figures, as SVG."""

import io
import math
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

COLORS = ["#0b6b6b", "#d98a1f", "#6a4fb3", "#c2455d", "#3f86c9", "#6b7a1f", "#8a5a44", "#555555"]
MARKERS = "os^Dv<>p"
STYLE: Any = {
    "font.size": 9.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "earwitness",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#7d868d",
    "text.parse_math": False,
}


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


@matplotlib.rc_context(STYLE)
def means_figure(means: pd.DataFrame, stamp: str) -> str:
    variables = list(means["variable"].unique())
    conditions = list(means["condition"].unique())
    columns = min(len(variables), 3)
    rows = math.ceil(len(variables) / columns)
    figure = Figure((9, rows * (0.9 + 0.28 * len(conditions))), layout="constrained")
    for number, variable in enumerate(variables):
        axes = figure.add_subplot(rows, columns, number + 1)
        for row in means[means["variable"] == variable].itertuples():
            place = conditions.index(row.condition)
            color = COLORS[place % len(COLORS)]
            axes.plot([row.ci_low, row.ci_high], [place, place], color=color)
            axes.plot(row.mean, place, MARKERS[place % len(MARKERS)], color=color)
        axes.set_yticks(range(len(conditions)), conditions if number % columns == 0 else [""] * len(conditions))
        axes.set_ylim(len(conditions) - 0.5, -0.5)
        axes.set_title(words(variable), loc="left", fontsize=10)
    return _svg(figure, stamp)


@matplotlib.rc_context(STYLE)
def link_figure(data: pd.DataFrame, links: pd.DataFrame, stamp: str) -> str:
    """The same points twice: with the pooled line, and with the common slope through each condition's mean."""
    measured, perceived = links["measured"].iloc[0], links["perceived"].iloc[0]
    data = data.dropna(subset=[measured, perceived])
    figure = Figure((9, 3.7), layout="constrained")
    for axes, link in zip(figure.subplots(1, 2, sharey=True), links.itertuples(), strict=True):
        pooled = link.scope == "pooled"
        for number, (condition, group) in enumerate(data.groupby("_condition", observed=True)):
            color, marker = COLORS[number % len(COLORS)], MARKERS[number % len(MARKERS)]
            label = condition if pooled else None
            axes.plot(group[measured], group[perceived], marker, color=color, alpha=0.45, ms=4, mew=0, label=label)
            if not pooled:
                axes.plot(*_line(group[measured], group[perceived], link.estimate), color=color, lw=2)
        if pooled:
            axes.plot(*_line(data[measured], data[perceived], link.estimate), color="#1c2126", lw=2)
            axes.set_ylabel(words(perceived))
        axes.set_title(words(link.scope), loc="left", fontsize=10)
        axes.set_xlabel(words(measured))
    figure.legend(loc="outside right center", frameon=False, markerscale=1.6)
    return _svg(figure, stamp)


def _line(x: pd.Series, y: pd.Series, slope: float) -> tuple[np.ndarray, np.ndarray]:
    ends = np.array([x.min(), x.max()])
    return ends, y.mean() + slope * (ends - x.mean())


def _svg(figure: Figure, stamp: str) -> str:
    if stamp:
        figure.suptitle(stamp, x=0.995, ha="right", fontsize=8, color="#b3261e")
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()
