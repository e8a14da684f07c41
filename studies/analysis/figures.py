"""The report's figures, as SVG."""

import io
import math
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from studies.analysis.page import words

COLORS = ["#0b6b6b", "#d98a1f", "#6a4fb3", "#c2455d", "#3f86c9", "#6b7a1f", "#8a5a44", "#555555"]
INK, RED = "#1c2126", "#b3261e"
MOST_DOTS, MOST_LABELS = 500, 12  # for a condition; for a legend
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


def _title(name: str) -> str:
    return words(name).capitalize()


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
        axes.set_title(_title(variable), loc="left", fontsize=10)
        axes.xaxis.set_major_locator(MaxNLocator(4))
    return _svg(figure, stamp)


@matplotlib.rc_context(STYLE)
def link_figure(rows: pd.DataFrame, cells: pd.Series, links: pd.DataFrame, stamp: str) -> str:
    """The same points twice: with the pooled line, and with the common slope through each condition's mean."""
    measured, perceived = links["measured"].iloc[0], links["perceived"].iloc[0]
    figure = Figure((9, 3.3), layout="constrained")
    for axes, link in zip(figure.subplots(1, 2, sharey=True), links.itertuples(), strict=True):
        pooled = link.scope == "pooled"
        for number, (condition, group) in enumerate(rows.groupby(cells, observed=True)):
            color, marker = COLORS[number % len(COLORS)], MARKERS[number % len(MARKERS)]
            label = condition if pooled and number < MOST_LABELS else None
            dots = group.head(MOST_DOTS)
            axes.plot(dots[measured], dots[perceived], marker, color=color, alpha=0.45, ms=4, mew=0, label=label)
            if not pooled:
                axes.plot(*_line(group[measured], group[perceived], link.estimate), color=color, lw=2)
        if pooled:
            axes.plot(*_line(rows[measured], rows[perceived], link.estimate), color=INK, lw=2)
            axes.set_ylabel(_title(perceived))
        axes.set_title(_title(link.scope), loc="left", fontsize=10)
        axes.set_xlabel(_title(measured))
    if cells.nunique() > 1:
        figure.legend(loc="outside right center", frameon=False, markerscale=1.6)
    return _svg(figure, stamp)


@matplotlib.rc_context(STYLE)
def power_figure(power: pd.DataFrame, target: float, stamp: str) -> str:
    figure = Figure((9, 4.2), layout="constrained")
    axes = figure.add_subplot()
    for number, (test, curve) in enumerate(power.groupby("test", sort=False)):
        style: Any = {"color": COLORS[number % len(COLORS)], "ls": ("-", "--", ":")[number // len(COLORS) % 3]}
        axes.plot(
            curve["participants"], curve["power"], marker=MARKERS[number % len(MARKERS)], label=words(test), **style
        )
    axes.axhline(target, color=INK, lw=0.6)
    axes.set(xlabel="Finished participants", ylabel="Power", ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", frameon=False, fontsize=8, ncols=2)
    figure.set_figheight(4 + 0.09 * power["test"].nunique())
    return _svg(figure, stamp)


def stamped(svg: str, stamp: str) -> str:
    """For a figure that was drawn elsewhere."""
    left, top = map(float, svg.partition('viewBox="')[2].split()[:2])
    mark = f'<text x="{left + 8}" y="{top + 14}" text-anchor="start" font-size="11" fill="{RED}">{stamp}</text>'
    return svg.replace("</svg>", f"{mark}</svg>") if stamp else svg


def _line(x: pd.Series, y: pd.Series, slope: float) -> tuple[np.ndarray, np.ndarray]:
    ends = np.array([x.min(), x.max()])
    return ends, y.mean() + slope * (ends - x.mean())


def _svg(figure: Figure, stamp: str) -> str:
    if stamp:
        figure.suptitle(stamp, x=0.995, ha="right", fontsize=8, color=RED)
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()
