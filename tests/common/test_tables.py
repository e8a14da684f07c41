import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from common.cells import number_reader, time_reader
from common.errors import InputError
from common.spreadsheet import csv_lines, unguard
from common.tables import open_table

NAMES = {"track_id": ["id"], "title": []}
CLEAN = "track_id,title\n007,Déjà vu\nNA,Für Élise\n"


def read(path):
    table = open_table(path, NAMES, ["track_id", "title"])
    return [[cells[table.fields[name]] for name in NAMES] for _, cells in table.rows()]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("My tracks, 2026\n\n" + CLEAN.replace("\n", "\n,\n")).encode(),
        CLEAN.replace("track_id,title", " Track ID , TITLE").encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    assert read(tmp_path / "t.csv") == [["007", "Déjà vu"], ["NA", "Für Élise"]]


def test_a_workbook_is_a_table(tmp_path):
    book = Workbook()
    for row in (["Tracks"], ["ID", "Title"], [7, "Déjà vu"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx") == [["7", "Déjà vu"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,song\n1,a\n", "no column for title"),
        ('id,title\n1,"open\n2,b\n', "quotation mark"),
        ("id,title,Title\n", "two columns"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("values", "whole", "expected"),
    [
        (["1,234", "0,5"], False, [1.234, 0.5]),
        (["1,234", "0.5"], False, [1234, 0.5]),
        (["1.234,5", "NA"], False, [1234.5, None]),
        (["1.234", "7"], True, [1234, 7]),
        (["1.234", "-1e-3"], False, [1.234, -0.001]),
    ],
)
def test_a_column_decides_its_decimal_mark(values, whole, expected):
    assert list(map(number_reader(values, "x", whole=whole), values)) == expected


def test_ambiguous_numbers_and_dates_are_refused():
    with pytest.raises(InputError, match="decimal comma or a thousands"):
        number_reader(["1,234"], "x")("1,234")
    with pytest.raises(InputError, match="day or the month"):
        time_reader(["01/02/2024"], "x")("01/02/2024")


@pytest.mark.parametrize(
    "values",
    [
        ["2024-02-01"],
        ["1.2.2024"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/24", "2/13/24"],
        ["1 Feb 2024"],
        ["1706745600"],
    ],
)
def test_dates_of_any_spelling(values):
    assert time_reader(values, "x")(values[0]) == datetime(2024, 2, 1, tzinfo=UTC)


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])) | st.sampled_from(["=1", "'=1", "'"]))
def test_text_survives_csv_and_never_starts_a_formula(text):
    line = csv_lines([{"text": text, "number": -2}], ["text", "number", "missing"])
    [[cell, number, missing]] = csv.reader(io.StringIO(line, newline=""))
    assert (unguard(cell), number, missing) == (text, "-2", "")
    assert not cell.startswith(("=", "+", "-", "@"))


def test_utf_8_with_many_symbols_is_not_taken_for_windows_text(tmp_path):
    (tmp_path / "t.csv").write_bytes("id,title\n1,−1\n2,−4\n".encode())
    assert read(tmp_path / "t.csv") == [["1", "−1"], ["2", "−4"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("sample", [36, 37, 40, 41])
def test_a_file_longer_than_the_sample_keeps_its_encoding(tmp_path, monkeypatch, encoding, sample):
    monkeypatch.setattr("common.rows.SAMPLE_BYTES", sample)
    (tmp_path / "t.csv").write_bytes(("id,title\n" + "1,ééééé\n" * 20).encode(encoding))
    assert read(tmp_path / "t.csv") == [["1", "ééééé"]] * 20


def test_a_stray_quote_swallows_no_other_row(tmp_path):
    (tmp_path / "t.tsv").write_text('id\ttitle\n1\t"Heroes\n2\t12" Mix\n3\t"Weird" Al\n')
    assert read(tmp_path / "t.tsv") == [["1", '"Heroes'], ["2", '12" Mix'], ["3", '"Weird" Al']]


CELL = st.text(',;|"\n aé=', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELL, min_size=2, max_size=2), max_size=5), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["id", "title"], *rows])
    assert read(path) == rows


def test_the_numbers_beside_a_column_settle_its_doubt():
    assert number_reader(["122,036"], "tempo", beside=["7", "0,5"])("122,036") == 122.036
    assert number_reader(["1.270"], "fans", beside=["0,5"])("1.270") == 1270
    with pytest.raises(InputError, match="decimal comma or a thousands"):
        number_reader(["1,234"], "x", beside=["0,5", "0.5"])("1,234")
