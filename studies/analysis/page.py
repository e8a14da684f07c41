"""The parts that a report is made of, and how numbers and tables are written in it."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

HEADINGS = {
    "n": "n", "r": "r", "p": "p", "d": "d", "df": "df", "f": "F", "sd": "SD", "se": "SE", "p_holm": "p (Holm)",
    "ci": "95% CI", "d_ci": "95% CI of d", "r_ci": "95% CI of r", "chi2": "χ²", "r2": "R²", "alpha": "α",
    "omega": "ω", "ave": "AVE", "r_corrected": "r, corrected", "r2_beyond_conditions": "R² beyond the conditions",
    "std_all": "Standardized", "dfs": "df", "estimate_position": "Position bias", "p_position": "p of the bias",
    "sqrt_ave": "√AVE", "highest_htmt": "Highest HTMT",
    "item_rest": "r with the rest",
}  # fmt: skip
INTERVALS = {"ci": ("ci_low", "ci_high"), "d_ci": ("d_low", "d_high"), "r_ci": ("r_low", "r_high")}
COUNTS = {"n", "participants", "tracks", "items", "ties", "began", "left", "df", "version"}
NAMES = {"variable", "outcome", "construct", "measured", "perceived", "predictor", "moderator", "scope", "term"}
NAMES |= {"factor", "question", "analysis"}
TWO_PLACES = {"r", "d", "f", "chi2", "alpha", "omega", "ave", "r_corrected", "std_all", "share", "chance", "loading"}
TWO_PLACES |= {"sqrt_ave", "highest_correlation", "highest_htmt", "item_rest"}


@dataclass
class Text:
    text: str
    kind: str = "plain"
    """plain, quiet, warning, heading or code."""


@dataclass
class Finding:
    """A sentence for the top of the report."""

    text: str
    basis: str = ""
    declared: bool | None = None


@dataclass
class Table:
    name: str
    frame: pd.DataFrame
    """All of it goes into the CSV file."""
    caption: str = ""
    show: str = ""
    """The columns for the page. Without any, the table is only a file."""
    rows: pd.DataFrame | None = None
    """The rows for the page, if not all."""
    folded: bool = False

    def printed(self) -> tuple[list[tuple[str, bool]], list[tuple[list[str], str]]]:
        """Each heading with whether it holds text, and each row's cells with the note that stands for the rest."""
        frame, names = self.frame if self.rows is None else self.rows, self.show.split()
        lines, last = [], None
        for row in frame.to_dict("records"):
            cells = [_cell(name, row) for name in names]
            cells[0], last = "" if cells[0] == last else cells[0], cells[0]
            while row.get("note") and len(cells) > 1 and not cells[-1]:
                cells.pop()
            lines.append((cells, row.get("note") or ""))
        text = {name for name in names if name in frame and any(isinstance(value, str) for value in frame[name])}
        return [(HEADINGS.get(name, words(name).capitalize()), name in text) for name in names], lines


@dataclass
class Figure:
    name: str
    svg: str
    caption: str


Block = Text | Finding | Table | Figure


def words(name: str) -> str:
    """A column's name, or that of a dummy or a product in a model."""
    return name.replace("_", " ").replace(":", " × ").replace(".by.", " × ").replace(".", ": ")


def number(value: float, digits: int | None = 2) -> str:
    """Without `digits`, small values get three significant ones."""
    if not math.isfinite(value):
        return ""
    if digits is None:
        digits = 2 if abs(value) >= 1 or abs(value) < 1e-9 else 3 if abs(value) >= 0.01 else 4
    return f"{value:z.{digits}f}".replace("-", "−")


def p_value(p: float, named: str = "") -> str:
    if math.isnan(p):
        return ""
    return f"{named} < 0.001".strip() if p < 0.001 else f"{named} = {p:.3f}" if named else f"{p:.3f}"


def interval(row: Any, kind: str, digits: int | None = None) -> str:
    low, high = (row[end] for end in INTERVALS[kind])
    digits = digits if kind == "ci" else 2
    return "" if math.isnan(low) else f"{number(low, digits)} to {number(high, digits)}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _cell(name: str, row: dict[Any, Any]) -> str:
    if name in INTERVALS:
        return interval(row, name)
    if name == "dfs":
        return "" if math.isnan(row["df1"]) else f"{row['df1']:.0f}, {row['df2']:.0f}"
    value = row[name]
    if isinstance(value, str):
        return words(value).capitalize() if name in NAMES else value
    if value is None:
        return ""
    if name == "p" or name.startswith("p_"):
        return p_value(value)
    return number(value, 0 if name in COUNTS else 2 if name in TWO_PLACES or name.startswith("d_") else None)
