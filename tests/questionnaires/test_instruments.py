"""Scoring, and the library."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.documents import dump_yaml, load_yaml, validate
from common.errors import InputError
from questionnaires import library
from questionnaires.instruments import NOT_VALIDATED, Instrument
from studies.protocol.reading import freeze, read_protocol, thaw
from tests.support.instruments import study_asking

ITEMS = "component: PC, scale: agreement5, items: {a: A, b: B, c: {text: C, reverse: true}}"


def instrument(text):
    return validate(Instrument, load_yaml(f"{{{text}}}"))


@pytest.mark.parametrize(
    ("settings", "answers", "score"),
    [
        ("", {"a": 5, "b": 3, "c": 2}, 4),
        ("", {"a": 2, "c": 5}, 1.5),
        ("", {"a": 2}, None),
        ("score: sum", {"a": 5, "b": 3, "c": 2}, 12),
        ("score: sum", {"a": 2, "c": 5}, 4.5),
        ("min_answered: 1", {"a": 2, "c": 5}, None),
        ("min_answered: 0.3", {"c": 1}, 5),
    ],
)
def test_scores_apply_the_keying_and_items_stay_as_given(settings, answers, score):
    scored = instrument(f"{ITEMS}, constructs: {{total: {{items: [a, b, c], {settings}}}}}")
    assert scored.cells("any", answers) == {**answers, "total": score}


@given(st.integers(-5, 5), st.integers(1, 10), st.data())
def test_an_answer_and_its_reverse_average_to_the_midpoint(low, steps, data):
    scale = dict.fromkeys(data.draw(st.permutations(range(low, low + steps + 1))), "Label")
    pair = validate(
        Instrument, {"component": "PC", "scale": scale, "items": {"a": "A", "b": {"text": "B", "reverse": 1}}}
    )
    point = data.draw(st.sampled_from(list(scale)))
    assert pair.cells("both", {"a": point, "b": point})["both"] == low + steps / 2


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("items: {a: {text: A, scale: agreement5}, b: {text: B, scale: agreement7}}", "different points"),
        ("items: {a: {type: text, text: A}}, constructs: {c: {items: [a]}}", "gives no number"),
        ("items: {a: {text: A, scale: agreement5}}, constructs: {c: {items: [aa]}}", "Did you mean 'a'"),
        ("items: {a: {type: grid, text: A}, a_valence: {type: text, text: B}}", "column 'a_valence'"),
        ("items: {a: {text: A, options: {NA: Namibia}}}", "as missing"),
        ("items: {a: {text: ' ', scale: agreement5}}", "needs a text"),
        ("items: {a: {type: differential, text: A, low: L, high: H, scale: agreement5}}", "in place of a scale"),
    ],
)
def test_an_instrument_that_would_give_wrong_data_is_refused(items, message):
    with pytest.raises(InputError, match=message):
        instrument(f"component: PC, {items}")


def test_the_library_covers_the_framework():
    expected = {
        "OSA": "check_artists check_explanations check_length",
        "SSA": "perceived_quality perceived_diversity perceived_novelty perceived_serendipity perceived_coherence "
        "perceived_transparency perceived_control perceived_usability surprise fit comparative_diversity",
        "EXP": "system_effectiveness choice_difficulty effort playlist_satisfaction choice_satisfaction liking",
        "INT": "intention_to_give_feedback intention_to_listen",
        "PC": "demographics music_expertise music_training variety_seeking big_five trust_in_technology "
        "social_influence familiarity",
        "SC": "mood activity place company weather tiredness listening_device privacy_concern",
    }
    for component, names in expected.items():
        assert {library.instrument(name).component for name in names.split()} == {component}
    assert {"country", "first_language", "residence"} <= library.instrument("demographics").items.keys()


def test_each_built_in_construct_is_defined_balanced_and_marked_as_not_validated():
    for name in library.names():
        built_in = library.instrument(name)
        assert built_in.definition, name
        assert built_in.literature, name
        assert {column.note for column in built_in.columns(name) if column.role == "item"} <= {NOT_VALIDATED}, name
        assert all(item.text.translations.keys() == {"en", "de"} for item in built_in.items.values()), name
        for construct in built_in.constructs_as(name).values():
            items = [built_in.items[key] for key in construct.items]
            assert 4 <= len(items) <= 6, name
            assert {item.reverse for item in items} == {True, False}, name
            assert not [item.text for item in items if re.search(r"\b(not|no|never)\b|n't", item.text)], name


def test_one_study_can_ask_the_whole_library_in_each_language():
    protocol = read_protocol(
        dump_yaml(
            study_asking({}, [{"ask": [name]} for name in library.names() if not name.startswith("comparative_")])
        )
    )
    assert thaw(freeze(protocol), "de").instruments["tiredness"].items["tiredness"].text == "Wie müde sind Sie gerade?"
