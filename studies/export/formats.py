"""The bundle's tables again, as an Excel workbook and as SPSS files."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat
import xlsxwriter

from common.codebook import Column
from studies.analysis.bundle import Bundle

SPSS_TABLES = ("participants", "trials", "tracks")
SHEETS = ("codebook", "participants", "trials", "lists", "tracks")
MOST_CELLS = 1_000_000
"""Filled cells in the workbook. It keeps the export quick, and every sheet within Excel's rows."""
MOST_COLUMNS = 16_384


def write_formats(bundle: Bundle, tables: dict[str, list[Column]]) -> None:
    (bundle.folder / "spss").mkdir()
    notes = [bundle.stamp] if bundle.stamp else []
    notes += [f"{key}: {bundle.about[key]}" for key in ("slug", "cohort", "versions", "exported_at")]
    notes.append("Single answers and events are only in answers.csv and events.csv.")
    room = MOST_CELLS
    with xlsxwriter.Workbook(bundle.folder / "data.xlsx", {"constant_memory": True, "tmpdir": bundle.folder}) as book:
        about, bold = book.add_worksheet("about"), book.add_format({"bold": True})
        for name in SHEETS:
            frame = bundle.table(name)
            if name in SPSS_TABLES:
                _write_spss(bundle.folder / "spss" / f"{name}.sav", frame, tables[name], bundle.stamp)
            if (cells := int(frame.count().sum())) > room or frame.shape[1] > MOST_COLUMNS:
                notes.append(f"{name}.csv is too large for this workbook.")
            else:
                room -= cells
                _write_sheet(book.add_worksheet(name), frame, bold)
        about.set_column(0, 0, 100)
        for row, note in enumerate(notes):
            about.write_string(row, 0, note)


def _write_sheet(sheet: Any, frame: pd.DataFrame, bold: Any) -> None:
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, frame.shape[1] - 1, 16)
    sheet.write_row(0, 0, frame.columns, bold)
    for row, values in enumerate(frame.itertuples(index=False, name=None), start=1):
        for column, value in enumerate(values):
            if not isinstance(value, str):
                if value == value:  # not NaN
                    sheet.write_number(row, column, value)
            elif value.startswith("<r>"):  # XlsxWriter would take it for its own markup, unless it comes in parts
                sheet.write_rich_string(row, column, value[0], value[1], value[2:])
            else:
                sheet.write_string(row, column, value)


def _write_spss(path: Path, frame: pd.DataFrame, own: list[Column], stamp: str) -> None:
    numeric = {column.name for column in own if column.type in ("integer", "number")}
    labels: Any = {
        column.name: {
            float(code) if column.name in numeric else code: _cut(label, 120) for code, label in column.values.items()
        }
        for column in own
        if column.values
    }
    pyreadstat.write_sav(
        frame.fillna({column.name: "" for column in own if column.name not in numeric}),
        path,
        file_label=stamp,
        column_labels={column.name: _cut(column.label, 255) for column in own},
        variable_value_labels=labels,
        variable_measure={c.name: "ordinal" if c.values else "scale" for c in own if c.name in numeric},
        variable_format={column.name: "F16.0" for column in own if column.type == "integer"},
        row_compress=True,
    )


def _cut(text: str, size: int) -> str:
    """SPSS limits labels in bytes."""
    return text.encode()[:size].decode(errors="ignore")
