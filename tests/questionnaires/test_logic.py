"""Rules, order and occasions, on the real pages."""

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.documents import dump_yaml, load_yaml, validate
from common.errors import InputError
from questionnaires import forms, library
from questionnaires.rules import Rule
from studies.export.bundle import export
from studies.protocol.reading import read_protocol
from tests.support.forms import as_form, questions_on
from tests.support.instruments import study_asking
from tests.support.people import Person, launch
from tests.support.site import read_table

GROUPS = {"group": {"levels": {"a": {}, "b": {}}}}


def source(items, steps=None, **more):
    instruments = {"own": {"component": "PC", "scale": "agreement5", "items": load_yaml(items)}}
    return dump_yaml(study_asking(instruments, steps, **more))


def answer(person, **labels):
    page = questions_on(person.html)
    return person.send(**as_form(*(page[text].pick(label) for text, label in labels.items())))


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("{age: {at_least: 18}, group: [a, b]}", True),
        ("{age: 30}", True),
        ("{age: 30.0, valence: -1.0}", True),
        ("{age: {at_most: 29}}", False),
        ("{unasked: {none_of: x}}", False),
        ("{unasked: {answered: false}}", True),
        ("{any: [{group: b}, {age: 30}]}", True),
        ("{not: [{group: b}, {unasked: x}]}", True),
        ("{not: [{group: b}, {age: 30}]}", False),
    ],
)
def test_a_rule_holds_also_after_freezing(rule, holds):
    parsed = validate(Rule, load_yaml(rule))
    for each in (parsed, Rule.model_validate(parsed.model_dump(mode="json"))):
        assert each.holds({"age": 30, "group": "a", "valence": -1.0}) is holds


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("{frist: 1}", "Did you mean 'first'"),
        ("{first: 6}", "is never '6'"),
        ("{third: 1}", "not known by this point"),
        ("{first: }", "tests nothing"),
        ("{first: {at_least: 4, at_most: 2}}", "list both under 'any'"),
        ("{first: {answered: false, one_of: 1}}", "stands alone"),
        ("{not: {first: 1}}", "takes a list of rules"),
        ("first > 3", "key: value"),
    ],
)
def test_a_rule_that_would_mislead_is_refused(when, message):
    with pytest.raises(InputError, match=message):
        read_protocol(source(f"{{first: A, second: {{text: B, when: {when}}}, third: C}}"))


@pytest.mark.django_db(transaction=True)
def test_the_kinds_of_missing_stay_distinct_and_count_for_no_score(tmp_path):
    items = """
    a: A
    b: {text: B, reverse: true}
    c: {text: C, not_applicable: true}
    d: {text: D, prefer_not_to_say: true}
    e: {text: E, required: false}
    f: {text: F, when: {a: 1}}
    g: G
    h: H
    """
    study = launch(source(items))
    given = {"A": "Strongly agree", "B": "Disagree", "C": "Not applicable", "D": "Prefer not to say"}
    answer(Person(study).consent(), **given, F="Strongly disagree", G="Agree", H="Disagree")

    export(study, tmp_path, "real")
    raw, person = read_table(tmp_path, "answers").set_index("item"), read_table(tmp_path, "participants").iloc[0]
    assert list(raw.status[list("cdef")]) == ["not_applicable", "prefer_not_to_say", "skipped", "not_shown"]
    assert raw.value[list("cdef")].isna().all()
    assert person[list("cdef")].isna().all()
    assert (person["b"], person["own"]) == (2, (5 + 4 + 4 + 2) / 4)


def test_without_script_the_server_adds_a_question_that_an_answer_calls_for(db):
    person = Person(launch(source("{a: {text: A, options: [Tea], other: true}}"))).consent()
    assert [question.hidden for question in questions_on(person.html).values()] == [False, True]

    enabled = {name: value for name, value in person.hidden().items() if not name.startswith("q2")}
    person.send(enabled, **as_form(questions_on(person.html)["A"].pick("Other")))
    first, added = questions_on(person.html).values()
    assert (added.hidden, added.error) == (False, "Your answers have added this question.")
    person.send(**as_form(first.entered, added.type("Mate")))
    assert dict(person.row.answers.values_list("item", "value")) == {"a": "other", "a_text": "Mate"}


def test_items_and_steps_follow_the_condition_and_earlier_pages_without_naming_them(db):
    steps = [{"ask": ["tiredness"]}, {"ask": ["own"]}, {"ask": ["weather"], "when": {"group": "b"}}]
    items = "{x: X, y: {text: Y, when: {group: a, tiredness: {at_least: 4}}}}"
    study, seen = launch(source(items, steps, factors=GROUPS)), set()
    for tired in ("Very", "Very", "Slightly", "Slightly"):
        person = answer(Person(study).consent(), **{"How tired are you right now?": tired})
        asked = list(questions_on(person.html))
        assert "group" not in person.html
        answer(person, **dict.fromkeys(asked, "Agree"))
        seen.add((person.row.levels["group"], tired, "Y" in asked, "weather" in person.html))
    assert seen == {
        ("a", "Very", True, False),
        ("a", "Slightly", False, False),
        ("b", "Very", False, True),
        ("b", "Slightly", False, True),
    }


@pytest.mark.django_db(transaction=True)
def test_a_random_order_survives_a_reload_and_is_recorded(tmp_path):
    items = "{" + ", ".join(f"{letter}: {letter.upper()}" for letter in "abcdefgh") + "}"
    study, orders = launch(source(items, [{"ask": ["own"], "order": "random"}])), {}
    for _ in range(3):
        person = Person(study).consent()
        orders[person.code] = order = list(questions_on(person.html))
        assert list(questions_on(person.open().html)) == order
        answer(person, **{**dict.fromkeys(order, "Agree"), "C": "Disagree"})

    export(study, tmp_path, "real")
    raw = read_table(tmp_path, "answers").sort_values("position")
    assert {code: list(rows["item"].str.upper()) for code, rows in raw.groupby("participant")} == orders
    assert len(set(map(tuple, orders.values()))) > 1
    assert set(raw["item"][raw.value == 2]) == {"c"}


def test_each_item_comes_first_about_equally_often():
    instrument = library.instrument("effort")
    first = Counter(forms.questions([instrument], order="random", seed=seed)[0].name for seed in range(800))
    assert len(first) == 4
    assert all(160 < count < 240 for count in first.values())  # 200, within 3.3 standard deviations


@given(st.integers(0, 2**48))
def test_interleaving_spreads_each_construct_and_keeps_a_follow_up_with_its_question(seed):
    instruments = [library.instrument(name) for name in ("big_five", "listening_device")]
    names = [question.name for question in forms.questions(instruments, order="interleaved", seed=seed)]
    assert ("listening_device", "listening_device_text") in pairwise(names)
    traits = [name[:-2] for name in names if not name.startswith("listening")]
    assert [len(set(traits[start : start + 5])) for start in range(0, 20, 5)] == [5] * 4


@pytest.mark.django_db(transaction=True)
def test_an_instrument_asked_before_and_after_has_columns_for_each(tmp_path):
    steps = [{"ask": ["own"], "occasion": occasion} for occasion in ("before", "after")]
    study = launch(source("{a: A, b: {text: B, when: {a: {at_least: 4}}}}", steps))
    answer(answer(Person(study).consent(), A="Agree", B="Strongly agree"), A="Disagree", B="Agree")

    export(study, tmp_path, "real")
    row = read_table(tmp_path, "participants").iloc[0]
    asked = row[["a_before", "b_before", "own_before", "a_after", "b_after", "own_after"]]
    assert asked.dropna().to_dict() == {"a_before": 4, "b_before": 5, "own_before": 4.5, "a_after": 2, "own_after": 2}


@pytest.mark.django_db(transaction=True)
def test_a_factual_check_is_right_or_wrong_by_condition(tmp_path):
    levels = {"hidden": {"display": {"explanations": False}}, "shown": {"display": {"explanations": True}}}
    study = launch(dump_yaml(study_asking({}, [{"ask": ["check_explanations"]}], factors={"why": {"levels": levels}})))
    for _ in range(2):
        person = Person(study).consent()
        answer(person, **dict.fromkeys(questions_on(person.html), "Yes"))

    export(study, tmp_path, "real")
    rows = read_table(tmp_path, "participants")
    assert dict(zip(rows.why, rows.check_explanations_correct, strict=True)) == {"hidden": 0, "shown": 1}
