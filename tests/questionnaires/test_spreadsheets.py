import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from common.documents import dump_yaml, load_yaml, validate
from common.errors import InputError
from questionnaires.importers import import_file
from questionnaires.instruments import Instrument
from studies.export.bundle import export
from studies.simulation.bots import simulate
from tests.support.instruments import study_asking
from tests.support.people import launch
from tests.support.site import read_table

FACETS = ("Calm", "Drive", "Nostalgia")
HEADER = ["name", "text", "construct", "reverse", "answers"]
THIRTY = [
    [f"m{n}", f'Statement {n}, "quoted"; café', FACETS[n % 3], "yes" if n % 4 == 0 else "no", ""] for n in range(1, 31)
]
THIRTY[0][-1] = "0 = Never | 6 = Always"


def write(folder, rows, delimiter=",", encoding="utf-8"):
    with (folder / "scale.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return folder / "scale.csv"


def one_item(folder, **cells):
    cells = {"name": "x", "text": "Some text", **cells}
    imported = import_file(write(folder, [cells, cells.values()]))
    return validate(Instrument, imported.instruments["scale"]).items["x"]


def run(*arguments):
    out = io.StringIO()
    call_command("import_instrument", *map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.mark.django_db(transaction=True)
def test_a_scale_of_thirty_items_goes_from_a_spreadsheet_to_scores(tmp_path):
    path = write(tmp_path, [HEADER, *THIRTY])
    assert json.loads(run(path, "--json"))["unsupported"] == []
    study = launch(
        run(path) + dump_yaml({key: v for key, v in study_asking({"scale": 0}).items() if key != "instruments"})
    )

    assert simulate(study, 2)["finished"] == 2

    export(study, tmp_path / "bundle", "simulated")
    people = read_table(tmp_path / "bundle", "participants")
    for facet in FACETS:
        keyed = [
            6 - people[name] if reverse == "yes" else people[name] for name, _, of, reverse, _ in THIRTY if of == facet
        ]
        assert list(people[facet.lower()]) == pytest.approx(list(sum(keyed) / 10))
    assert read_table(tmp_path / "bundle", "codebook").eq('Statement 30, "quoted"; café').any(axis=None)


def test_a_file_as_people_save_it_gives_the_same(tmp_path):
    clean = import_file(write(tmp_path, [HEADER, *THIRTY]))
    header = ["Item ID", "Question", "SUBSCALE", "Reverse-coded", "Response options"]
    rows = [[name.upper(), f" {text} ", of, {"yes": "R", "no": ""}[r], a] for name, text, of, r, a in THIRTY]
    untidy = [["Music and mood, version 2"], [], header, *rows[:9], [""] * 5, *rows[9:]]
    book = Workbook()
    for row in untidy:
        book.active.append(row)
    book.save(tmp_path / "scale.xlsx")

    assert import_file(write(tmp_path, untidy, ";", "cp1252")) == clean
    assert import_file(write(tmp_path, untidy, "\t", "utf-16")) == clean
    assert import_file(tmp_path / "scale.xlsx") == clean


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"answers": "No, never | Yes, often"}, {1: "No, never", 2: "Yes, often"}),
        ({"answers": "Never\nOften\n"}, {1: "Never", 2: "Often"}),
        ({"answers": "0=No, thanks, 1=Yes"}, {0: "No, thanks", 1: "Yes"}),
        ({"answers": "1 - Low; 2; 3 - High"}, {1: "Low", 2: "2", 3: "High"}),
        ({"answers": "-1 = Bad; +1 = Good"}, {-1: "Bad", 0: "0", 1: "Good"}),
        ({"answers": "3 = Good; 1 = Bad"}, {3: "Good", 2: "2", 1: "Bad"}),
        ({"answers": "1-2 hours | 3-4 hours"}, {1: "1-2 hours", 2: "3-4 hours"}),
        ({"answers": "0-2"}, {0: "0", 1: "1", 2: "2"}),
        ({"answers": "Low | High", "min": "0", "max": "2"}, {0: "Low", 1: "1", 2: "High"}),
        (
            {"answers": "calm | lively", "type": "Semantic differential"},
            dict(enumerate(["calm", *"23456", "lively"], 1)),
        ),
        ({"scale": "Frequency 5"}, dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Very often"], 1))),
    ],
)
def test_scales_as_people_type_them(tmp_path, cells, expected):
    assert list(one_item(tmp_path, **cells).scale.items()) == list(expected.items())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"reverse": "1"}, {"reverse": True}),
        ({"keying": "1"}, {"reverse": False}),
        ({"keying": "-"}, {"reverse": True}),
        ({"text": "I am bored. (R)"}, {"reverse": True, "text": "I am bored."}),
        ({"required": "FALSCH", "not applicable": "x"}, {"required": False, "not_applicable": True}),
        ({"answers": "f = Woman | m = Man"}, {"type": "choice", "options": {"f": "Woman", "m": "Man"}}),
        ({"type": "number", "min": "0,5", "max": "24"}, {"min": 0.5, "max": 24}),
        ({"type": "slider", "answers": "0 = Off | 11 = Loud"}, {"max": 11, "high": "Loud"}),
        ({"type": "attention", "correct": "2"}, {"correct": 2}),
        ({"answers": "Countries"}, {"type": "list"}),
    ],
)
def test_the_other_columns(tmp_path, cells, expected):
    item = one_item(tmp_path, **cells)
    assert {key: getattr(item, key) for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,label\na,b", "write the heading 'text'"),
        ("text,reverse\nA,maybe", "line 2: 'maybe' in the column 'reverse'"),
        ("text,reverse\nA (R),no", "line 2: .* both"),
        ('text,answers\nA,"Never, Often"', r"line 2: .* Put \| between them"),
        ("text,answers\nA,1=Never|Often", "line 2: .*'Often' has no code"),
        ("text,answers\nA,1=Never|1=Often", "line 2: Two answers"),
        ("text,type\nA,multiple choice", "one answer or several"),
        ("text,type\nA,choice", "line 2: .*'options' is missing"),
        ("name,text\na,A\nA,B", "line 3: .* taken by line 2"),
        ("name,text\na,Soft, slow music", "line 2 has more cells"),
        ("text,construct\nA,calm\nB,\nC,drive\nD,", "on every row"),
        ("text,component\nA,PC\nB,SC", "line 3: .* another component"),
        ("text\n", "no items"),
        pytest.param("text\n" + "A\n" * 301, "at most 300 items", id="too many"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "scale.csv").write_text(text)
    with pytest.raises(CommandError, match=message):
        run(tmp_path / "scale.csv")


def test_what_is_left_out_or_assumed_is_listed(tmp_path):
    book = Workbook()
    for row in (["no", "item", "loading"], ["Part one"], [1, "A", 0.7], [2, "B", 0.8]):
        book.active.append(row)
    book.create_sheet("German").append(["text"])
    book.save(tmp_path / "Calm scale.xlsx")

    imported = import_file(tmp_path / "Calm scale.xlsx")

    assert imported.instruments["calm_scale"]["items"] == {"calm_scale_1": "A", "calm_scale_2": "B"}
    assert [each["name"] for each in imported.unsupported] == ["line 2", "column loading", "sheet German"]
    assert "agreement5" in imported.notes[0]


def test_the_template_imports_and_never_replaces_a_file(tmp_path):
    run(tmp_path / "mine.xlsx", "--template")
    imported = import_file(tmp_path / "mine.xlsx")
    assert (len(imported.instruments["mine"]["items"]), imported.unsupported) == (6, [])
    with pytest.raises(CommandError, match="exists"):
        run(tmp_path / "mine.xlsx", "--template")


WORDS = (
    st.text(st.characters(exclude_categories=["C"], exclude_characters="'", include_characters="\n"), max_size=20)
    .map(str.strip)
    .filter(bool)
)


@settings(max_examples=25)
@given(st.lists(WORDS, min_size=1, max_size=3), WORDS)
def test_any_wording_comes_out_of_the_printed_yaml_as_it_went_in(tmp_path_factory, texts, heading):
    rows = [[f"i{number}", text, "x"] for number, text in enumerate(texts)]
    printed = load_yaml(run(write(tmp_path_factory.getbasetemp(), [["name", "text", f"my {heading}"], *rows])))
    assert list(printed) == ["instruments"]
    assert list(printed["instruments"]["scale"]["items"].values()) == texts


CELLS = st.sampled_from(["", "", "1", "-1", "7", "x", "a|b", "1=a|9=b", "0-999", "5-1", "a=b|c=d", "countries", "n/a"])


@given(st.sampled_from(["", "choice", "multiple", "list", "slider", "differential", "ranking", "grid"]), st.data())
def test_any_row_gives_an_item_or_a_message_with_its_line(tmp_path_factory, kind, data):
    cells = data.draw(
        st.dictionaries(st.sampled_from(["answers", "min", "max", "correct", "other", "construct"]), CELLS)
    )
    try:
        outcome = one_item(tmp_path_factory.getbasetemp(), type=kind, **cells).text
    except InputError as error:
        outcome = str(error)
    assert outcome == "Some text" or outcome.startswith("scale.csv, line 2: ")
