"""Tables as people save and type them give what a clean one gives, or a message with the cause."""

import csv
import io
import json
import zipfile
from datetime import UTC, date, datetime

import pytest
from openpyxl import Workbook

from common.errors import InputError
from common.tables import Naming
from recommender.importers.catalog import import_catalog
from recommender.importers.listens import import_listens
from recommender.importers.reading import Options
from recommender.importers.summary import describe
from recommender.models import Catalog, Listen, Listener, Track

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("untrained")]

TRACKS = [
    ["track_id", "title", "artist", "release_date", "tempo", "energy", "duration_ms"],
    ["007", "Déjà vu", "Beyoncé", date(2006, 6, 24), 105.253, 0.5, 239906],
    ["b", 'Hello; "You", there', "=Müller", date(1967, 11, 3), 98.125, 0.25, 208840],
]
LISTENS = [
    ["listener", "track_id", "count", "rating", "time"],
    ["Zoë", "007", 1200, 4.5, date(2024, 3, 15)],
    ["Zoë", "b", 2, 1.5, date(2024, 3, 2)],
]


def text(rows, separator=",", number=str, day=str, **options):
    out = io.StringIO()
    spell = {int: number, float: number, date: day, str: str}
    cells = ([spell[type(cell)](cell) for cell in row] for row in rows)
    csv.writer(out, delimiter=separator, **options).writerows(cells)
    return out.getvalue()


def workbook(*sheets):
    book, out = Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([f" {cell}" if isinstance(cell, str) else cell for cell in row])  # or '=' starts a formula
    book.save(out)
    return out.getvalue()


def german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


SAVED = {
    "clean.csv": text,
    "german.csv": lambda rows: text(rows, ";", german, "{:%d.%m.%Y}".format).encode("cp1252"),
    "american.CSV": lambda rows: text(rows, ",", "{:,}".format, "{:%m/%d/%Y}".format).encode("utf-8-sig"),
    "unicode.txt": lambda rows: text(rows, "\t", day="{:%d %B %Y}".format).encode("utf-16"),
    "quoted.csv": lambda rows: "sep=;\n" + text(rows, ";", quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "titled.csv": lambda rows: text([["Our data", ""], [], rows[0], [""] * 3, rows[1], [], rows[2], [" "]]),
    "headings.csv": lambda rows: text([[f" {name.replace('_', ' ').upper()}" for name in rows[0]], *rows[1:]]),
    "reordered.csv": lambda rows: text([[*reversed(row), ""] for row in rows]),
    "summed.csv": lambda rows: text([*rows, ["Total", "", "", "", 203]]),
    "book.xlsx": lambda rows: workbook([["Our data"], *rows]),
}


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def catalog(save):
    import_catalog("c", [save("tracks.csv", text(TRACKS))])
    return Catalog.objects.get()


def tracks(*fields):
    return list(Track.objects.order_by("track_id").values_list(*fields))


@pytest.mark.parametrize("name", SAVED)
def test_tracks_and_listens_however_they_were_saved(save, name):
    import_catalog("c", [save(name, SAVED[name](TRACKS))])
    import_listens(Catalog.objects.get(), [save(name, SAVED[name](LISTENS))])

    assert tracks("track_id", "title", "artist", "year", "features", "attributes") == [
        ("007", "Déjà vu", "Beyoncé", 2006, {"tempo": 105.253, "energy": 0.5}, {"duration": 239.906}),
        ("b", 'Hello; "You", there', "=Müller", 1967, {"tempo": 98.125, "energy": 0.25}, {"duration": 208.84}),
    ]
    assert list(Listen.objects.order_by("time").values_list("listener__name", "count", "rating", "time")) == [
        ("Zoë", 2, 1.5, datetime(2024, 3, 2, tzinfo=UTC).timestamp()),
        ("Zoë", 1200, 4.5, datetime(2024, 3, 15, tzinfo=UTC).timestamp()),
    ]


def test_a_spreadsheets_day_number_gives_a_year_but_no_time(save, catalog):
    import_catalog("c", [save("years.csv", "track_id,release_date\n007,24800\n")])
    assert tracks("year", "title")[0] == (1967, "Déjà vu")
    with pytest.raises(InputError, match="'45366' in the column 'time' is not a date; in a spreadsheet, format"):
        import_listens(catalog, [save("listens.csv", "listener,track_id,time\nann,b,45366\n")])


def test_a_fault_on_the_last_line_stores_nothing(save, catalog):
    rows = "".join(f"ann{number},b,\n" for number in range(2500))
    with pytest.raises(InputError, match="01/02/2024 could have the day or the month first"):
        import_listens(catalog, [save("listens.csv", f"listener,track_id,time\n{rows}bob,b,01/02/2024\n")])
    assert not Listener.objects.exists()


def test_sheets_that_go_unread_are_mentioned(save):
    with pytest.raises(InputError, match=r"book\.xlsx \(first sheet only\) has no column for track_id"):
        import_catalog("c", [save("book.xlsx", workbook([["Notes"]], TRACKS))])
    assert import_catalog("c", [save("book.xlsx", workbook(TRACKS, TRACKS))])["rows"] == {
        "book.xlsx (first sheet only)": 2
    }


def test_columns_are_named_by_heading_and_the_summary_says_how_each_was_read(save):
    path = save("t.csv", "Nr,Lied,Band,BPM,arousal,Notiz\n1,Eins,A,120,0.5,gut\n2,Zwei,B,fast,0.1,\n3,Drei,C,90,0.2,\n")
    with pytest.raises(InputError, match=r"Its header seems to be: Nr, Lied.* Name the columns with --columns"):
        import_catalog("c", [path])

    result = import_catalog("c", [path], options=Options(Naming.parse("track_id=Nr,title=Lied,artist=Band")))

    assert tracks("title", "features")[0] == ("Eins", {"tempo": 120, "energy": 0.5})
    assert describe(result) == [
        "t.csv has 3 rows.",
        "  Matched: Nr as track_id, Lied as title, Band as artist",
        "  Audio features: BPM as tempo, arousal as energy",
        "  Ignored: Notiz",
        "Skipped t.csv, line 3: 'fast' in the column 'BPM' is not a number",
    ]


@pytest.mark.parametrize(("content", "line"), [("Our tracks,\nA,One\nB,Two\n", 1), ("A,One\n\nB,Two\n", 2)])
def test_rows_are_not_numbered_where_a_line_may_or_may_not_count(save, content, line):
    with pytest.raises(InputError, match=f"line {line} is empty or a title"):
        import_catalog("c", [save("t.csv", content)], options=Options(Naming.parse("artist,title")))


def test_a_second_numbered_table_cannot_take_over_ids(save):
    options = Options(Naming.parse("artist,title"))
    import_catalog("c", [save("a.csv", "A,One\nB,Two\n\n")], options=options)
    with pytest.raises(InputError, match="row number 0 is already the id of 'One'"):
        import_catalog("c", [save("b.csv", "C,Three\n")], options=options)
    import_catalog("c", [save("b.csv", "C,Three\n")], options=Options(options.naming, first_id=2))
    assert tracks("track_id", "title") == [("0", "One"), ("1", "Two"), ("2", "Three")]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("track_id,d1,d2,d10\n007,0.5,-1.5,3\nb,1,2,0\n", ""),
        ("track_id,d1,d2,d10\n007,0.5,−1.5,3\nb,1,2,0\n", ""),
        ("track_id;d1;d2;d10\n007;0,5;-1,5;3\nb;1;2;0\n", ""),
        ("d10,d2,d1,track_id\n3,-1.5,0.5,007\n0,2,1,b\n", ""),
        ('track_id,vector\n007,"[0.5, -1.5, 3]"\nb,"[1, 2, 0]"\n', ""),
        ("item_id:token\temb:float_seq\n007\t0.5 -1.5 3\nb\t1 2 0\n", ""),
        ("007,0.5,-1.5,3\nb,1,2,0\n", "track_id"),
    ],
)
def test_an_embedding_however_it_was_saved(save, catalog, content, columns):
    result = import_catalog("c", [save("e.csv", content)], options=Options(Naming.parse(columns), embedding="lyrics"))

    assert tracks("vectors") == [({"lyrics": [0.5, -1.5, 3]},), ({"lyrics": [1, 2, 0]},)]
    assert "lyrics" in result["aspects"]


def test_an_embedding_keeps_its_length(save, catalog):
    import_catalog("c", [save("e.csv", "track_id,x,y\n007,1,2\n")], options=Options(embedding="lyrics"))
    with pytest.raises(InputError, match="vectors of 3 numbers, and 'lyrics' has 2"):
        import_catalog("c", [save("e.csv", "track_id,x,y,z\nb,1,2,3\n")], options=Options(embedding="lyrics"))


def test_listeners_countries_in_any_spelling(save, catalog):
    people = "user;Country;Age;Openness\na;Österreich;31;3,5\nb;uk;0;\nc;USA;;\nd;Atlantis;;\n"
    result = import_listens(catalog, [save("people.csv", people)])

    assert list(Listener.objects.order_by("name").values_list("country", "numbers")) == [
        ("AT", {"age": 31, "openness": 3.5}),
        ("GB", {}),
        ("US", {}),
        ("", {}),
    ]
    assert [note["examples"] for note in result["notes"].values()] == [["0"], ["Atlantis"]]


def test_overlapping_exports_count_a_listen_once_and_keep_no_address(save, catalog):
    def export(*days):
        entry = {"ip_addr": "192.0.2.1", "ms_played": 60_000, "master_metadata_album_artist_name": "BEYONCE"}
        return json.dumps([entry | {"master_metadata_track_name": "Deja Vu", "ts": f"2024-03-0{day}"} for day in days])

    paths = [save("a.json", export(1, 2)), save("b.json", export(2, 3).encode("utf-16"))]
    result = import_listens(catalog, paths, options=Options(listener="me"))

    assert (result["listens"], result["listeners"]) == (3, 1)
    assert set(Listen.objects.values_list("track__track_id", "count")) == {("007", 1)}
    assert "192.0.2.1" not in json.dumps(result)


def test_a_workbook_that_unpacks_to_too_much_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w") as archive:
        for number in range(2001):
            archive.writestr(str(number), "")
    with pytest.raises(InputError, match="limit of 2,000 MB or 2,000 files"):
        import_catalog("c", [tmp_path / "t.xlsx"])
