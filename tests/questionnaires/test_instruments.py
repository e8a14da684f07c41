import pytest

from common.documents import load_yaml, validate
from questionnaires import library
from questionnaires.instruments import Instrument
from questionnaires.items.base import Invalid
from questionnaires.items.number import Number
from questionnaires.psychometrics.reliability import cronbach_alpha
from questionnaires.rules import Rule

SCALE = "{component: PC, scale: agreement5, items: {a: A, b: B, c: {text: C, reverse: true}}}"


@pytest.mark.parametrize(
    ("answers", "score"), [({"a": 5, "b": 3, "c": 2}, 4), ({"a": 2, "c": 5}, 1.5), ({"a": 2}, None)]
)
def test_scores_apply_the_keying_and_items_stay_as_given(answers, score):
    assert validate(Instrument, load_yaml(SCALE)).cells("total", answers) == {**answers, "total": score}


@pytest.mark.parametrize("name", library.names())
def test_built_in_instruments_say_that_they_are_not_validated(name):
    assert library.instrument(name).validated is False


@pytest.mark.parametrize("text", ["abc", "1e3", "nan", "17", "100", "20.5", "1,000"])
def test_a_number_refuses_what_is_not_in_its_range(text):
    with pytest.raises(Invalid):
        Number(text="Age", min=18, max=99).read([text])


def test_a_number_takes_a_decimal_comma():
    assert Number(text="Hours", decimals=True).read(["2,5"]) == 2.5


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("{age: {at_least: 18}, group: [a, b]}", True),
        ("{age: 30}", True),
        ("{age: {at_most: 29}}", False),
        ("{unasked: {none_of: x}}", False),
        ("{unasked: {answered: false}}", True),
        ("{any: [{group: b}, {age: 30}]}", True),
    ],
)
def test_rules(rule, holds):
    parsed = validate(Rule, load_yaml(rule))
    assert Rule.model_validate(parsed.model_dump(mode="json")).holds({"age": 30, "group": "a"}) is holds


def test_alpha_on_an_example_worked_out_by_hand():
    # Both items have a variance of 1 and their sum has 3, so alpha = 2 * (1 - 2/3).
    assert cronbach_alpha([[1, 1], [2, 3], [3, 2], [4, float("nan")]]) == pytest.approx(2 / 3)
