"""An evaluation in words and figures."""

from collections.abc import Mapping
from typing import Any

COLUMNS = ("algorithm", "diversify", "metric", "value", "low", "high", "listeners")
RUNS_ACROSS = 4


def title(result: Mapping[str, Any]) -> str:
    plan = result["plan"]
    return f"{result['catalog']}: {plan['split']} split, {result['listeners']:,} listeners, lists of {plan['length']}"


def grid(result: Mapping[str, Any]) -> list[list[str]]:
    """A header that names the runs, and a row for each metric."""
    cells: dict[str, dict[str, str]] = {}
    for row in result["rows"]:
        cells.setdefault(_name(row), {})[row["metric"]] = _figure(row)
    metrics = dict.fromkeys(row["metric"] for row in result["rows"])
    return [["", *cells], *([name, *(own.get(name, "-") for own in cells.values())] for name in metrics)]


def notes(result: Mapping[str, Any]) -> list[str]:
    lines = []
    if result["liked_above"] is not None:
        lines.append(f"A rated track counts as liked above {result['liked_above']:g}.")
    lines += [f"No {name}. {reason}" for name, reason in result["unsupported"].items()]
    lines += [f"Left out: {reason}" for reason in dict.fromkeys(result["refused"].values())]
    return lines + [
        f"{_name(run)} made no list for {run['listeners']:,} listeners, who count as misses. {run['reason']}"
        for run in result["no_list"]
    ]


def describe(result: Mapping[str, Any]) -> str:
    columns = zip(*grid(result), strict=True)
    metrics, *runs = ([cell.ljust(max(map(len, column))) for cell in column] for column in columns)
    lines = [f"{title(result)}. In brackets, 95% intervals from resampling the listeners."]
    for first in range(0, len(runs), RUNS_ACROSS):
        lines += ["", *("  ".join(line).rstrip() for line in zip(metrics, *runs[first:][:RUNS_ACROSS], strict=True))]
    return "\n".join([*lines, "", *notes(result), f"Wrote {', '.join(result['files'])} in {result['out']}."])


def _name(run: Mapping[str, Any]) -> str:
    return f"{run['algorithm']}, diversify {run['diversify']:g}" if run["diversify"] else run["algorithm"]


def _figure(row: Mapping[str, Any]) -> str:
    if row["value"] is None:
        return "-"
    decimals = 1 if row["value"] >= 10 else 4 if 0 < row["value"] < 0.01 else 3
    interval = "" if row["low"] is None else f" [{row['low']:.{decimals}f}, {row['high']:.{decimals}f}]"
    return f"{row['value']:.{decimals}f}{interval}"
