"""Every item type, from the page to the bundle."""

import csv
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from common.documents import dump_yaml, load_yaml, validate
from questionnaires.instruments import Instrument
from questionnaires.items import ITEM_TYPES
from questionnaires.items.base import Invalid
from questionnaires.items.number import Number
from studies.export.bundle import export
from tests.support.forms import as_form, questions_on
from tests.support.instruments import EVERY_TYPE, study_asking
from tests.support.people import Person, launch

WRITTEN = load_yaml(EVERY_TYPE)["instruments"]["every"]
ITEMS = validate(Instrument, WRITTEN).items
DIGITS = ["0123456789", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९", "０１２３４５６７８９"]
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
COUNTRIES = {"Namibia": "NAM", "germany": "DE", "Österreich": "AT", "Cote d'Ivoire": "CI", "U.S.A.": "US"}
SQUARES = {
    "Very unpleasant, Very high energy": (-1, 1),
    "Pleasant, Low energy": (0.5, -0.5),
    "Neither pleasant nor unpleasant, Very low energy": (0, -1),
}
TRICKY = ["=1+1", "'quoted", "-5", 'a,"b";c', "</textarea><b>", "&amp;", "NA", "007", "👩‍🎤 שלום", "not_applicable"]


def typed_text(longest, exclude):
    letters = st.characters(codec="utf-8", exclude_characters=exclude)
    return (st.sampled_from(TRICKY) | st.text(letters, max_size=longest)).map(str.strip).filter(bool)


def in_digits(number, digits, mark="."):
    return str(number).replace(".", mark).translate(str.maketrans(DIGITS[0], digits))


def picks(name, codes):
    return st.sampled_from([(("pick", label), {name: code}) for label, code in codes.items()])


STYLES = ["Jazz", "Folk", "Pop"]
# For each item: what a person does, and the cells that must come of it.
VALID = {
    "likert": picks("likert", {"Nein": -1, "ربما": 0, "はい": 1, "Not applicable": ""}),
    "differential": picks("differential", {"Quiet": 1, "2": 2, "6": 6, "Loud": 7}),
    "choice": picks("choice", {"Records": "lp", "Tapes & <reels>": "007", "Prefer not to say": ""}),
    "multiple": (
        st.lists(st.sampled_from(STYLES), min_size=1, max_size=2, unique=True) | st.just(["None of these"])
    ).map(
        lambda chosen: (
            ("pick", *chosen),
            {f"multiple_{each.lower()}": int(each in chosen) for each in STYLES}
            | {"multiple_nothing": int(chosen == ["None of these"])},
        )
    ),
    "country": st.sampled_from([(("type", typed), {"country": code}) for typed, code in COUNTRIES.items()]),
    "number": st.builds(
        lambda number, digits, mark: (("type", in_digits(number, digits, mark)), {"number": number}),
        st.decimals(-5, 900, places=2),
        st.sampled_from(DIGITS),
        st.sampled_from(".,"),
    ),
    "slider": st.builds(
        lambda number, digits: (("type", in_digits(number, digits)), {"slider": number}),
        st.integers(0, 100),
        st.sampled_from(DIGITS),
    ),
    "short": typed_text(40, "\0\r\n").map(lambda text: (("type", text), {"short": text})),
    "long": st.lists(typed_text(60, "\0\r"), min_size=1, max_size=3).map(
        lambda lines: (("type", "\r\n".join(lines)), {"long": "\n".join(lines)})
    ),
    "ranking": st.permutations(["Beat", "Tune", "Words"]).map(
        lambda order: (("rank", *order), {f"ranking_{each.lower()}": order.index(each) + 1 for each in order})
    ),
    "grid": st.sampled_from(
        [(("pick", label), {"grid_valence": x, "grid_arousal": y}) for label, (x, y) in SQUARES.items()]
    ),
    "attention": st.sampled_from(
        [
            (("pick", label), {"attention": code, "attention_correct": int(label == "Agree")})
            for code, label in enumerate(AGREEMENT, start=1)
        ]
    ),
}
INVALID = {
    "likert": (("pick", "Nein", "はい"), "Choose one"),
    "differential": (("type", "8"), "Choose one"),
    "choice": (("pick",), "Answer this question"),
    "multiple": (("pick", "Jazz", "None of these"), "not both"),
    "country": (("type", "Germanny"), "Did you mean “Germany”"),
    "number": (("type", "900.01"), "900 or less"),
    "slider": (("type", "2.5"), "whole number"),
    "short": (("type", "é" * 41), "at most 40 characters"),
    "long": (("type", " \r\n "), "Answer this question"),
    "ranking": (("rank", "Beat", "Tune"), "from 1 to 3 exactly once"),
    "grid": (("type", "5:0"), "Choose one"),
    "attention": (("type", "٤"), "Choose one"),
}


def do(page, name, action):
    return getattr(page[ITEMS[name].text], action[0])(*action[1:])


def rows_of(folder, table):
    with (folder / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_given(cell, like):
    """Undoes only what the bundle documents: the mark before text that a spreadsheet would run."""
    return cell.removeprefix("'") if isinstance(like, str) else Decimal(cell)


def test_the_sample_has_every_type():
    assert {item.type for name, item in ITEMS.items() if name in VALID and name in INVALID} == set(ITEM_TYPES)


@pytest.mark.django_db(transaction=True)
def test_an_invalid_answer_costs_no_other_and_the_export_returns_what_was_accepted(tmp_path):
    study, expected, spoilers = launch(EVERY_TYPE), {}, iter([*INVALID] * 1000)

    @settings(max_examples=2 * len(INVALID))
    @given(st.fixed_dictionaries(VALID))
    def take_part(answers):
        person, spoiled = Person(study).consent(), next(spoilers)
        page = questions_on(person.html)
        assert not any(question.entered for question in page.values())
        actions = {name: action for name, (action, _) in answers.items()} | {spoiled: INVALID[spoiled][0]}

        person.send(**as_form(*(do(page, name, action) for name, action in actions.items())))

        again = questions_on(person.html)
        assert [text for text, question in again.items() if question.error] == [ITEMS[spoiled].text]
        assert INVALID[spoiled][1] in again[ITEMS[spoiled].text].error
        assert not person.row.answers.exists()
        kept = [question.entered for question in again.values() if not question.error]
        person.send(**as_form(*kept, do(again, spoiled, answers[spoiled][0])))
        assert "The end." in person.html
        expected[person.code] = {column: cell for _, cells in answers.values() for column, cell in cells.items()}

    take_part()
    export(study, tmp_path, "real")
    rows = {row["participant"]: row for row in rows_of(tmp_path, "participants")}
    for code, cells in expected.items():
        assert {column: as_given(rows[code][column], cell) for column, cell in cells.items()} == cells


@pytest.mark.parametrize("name", VALID)
@settings(max_examples=25)
@given(st.lists(st.text(min_size=1) | st.sampled_from(["1", "o1", "o2:1", "1:1", "9" * 5000]), min_size=1, max_size=3))
def test_whatever_is_sent_is_refused_or_fits_the_item_s_columns(name, sent):
    item = ITEMS[name]
    try:
        cells = item.cells(name, item.read(sent))
    except Invalid:
        return
    columns = {column.name: column for column in item.columns(name)}
    for key, cell in cells.items():
        assert isinstance(cell, {"string": str, "integer": int, "number": int | float}[columns[key].type])
        assert not columns[key].values or str(cell) in columns[key].values


@pytest.mark.parametrize("name", VALID)
@settings(max_examples=10)
@given(st.randoms(), st.floats(-6, 6))
def test_a_bot_s_answer_is_accepted(name, rng, propensity):
    assert ITEMS[name].cells(name, ITEMS[name].read(ITEMS[name].simulate(rng, propensity)))


@pytest.mark.parametrize("text", ["abc", "1e3", "nan", "17", "2001", "20.5", "1,000", "1.000", "١,٠٠٠", "1 000", "2²"])
def test_a_number_refuses_what_is_unclear_or_out_of_range(text):
    with pytest.raises(Invalid):
        Number(text="Records", min=18, max=2000).read([text])


def test_the_work_of_a_page_in_queries_does_not_grow_with_its_items(db):
    def queries(count):
        items = {f"i{number}": f"Statement {number}" for number in range(count)}
        instruments = {"many": {"component": "PC", "scale": "agreement5", "items": items}}
        person = Person(launch(dump_yaml(study_asking(instruments, slug=f"with-{count}")))).consent()
        form = as_form(*(question.pick("Agree") for question in questions_on(person.html).values()))
        with CaptureQueriesContext(connection) as captured:
            person.send(**form)
        made = len(captured)
        assert person.row.answers.filter(value=4).count() == count
        return made

    assert queries(2) == queries(50) == queries(100)
