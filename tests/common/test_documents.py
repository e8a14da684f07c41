"""The parser of study files: what it keeps, its limits, and that no text can crash it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.documents import dump_yaml, load_yaml, read_text
from common.errors import InputError
from studies.protocol.reading import freeze, read_protocol, thaw
from tests.support.instruments import EVERY_TYPE

PIECES = [
    *("a", "b: ", ": ", "- ", "? ", "\n", "\n  ", "[", "]", "{", "}", ", ", "'", '"', "#", "|", ">", "\t", "\\"),
    *(
        "&x ",
        "*x",
        "<<: ",
        "!",
        "!!int ",
        "!!binary ",
        "!!set ",
        "---\n",
        "...\n",
        "%YAML 1.1\n",
        "%YAML 1.3\n",
        "%TAG ",
    ),
    *("~", "=", "0x", "0o8", "1_", "2026-13-45", ".inf", "1e999", "9" * 5000, '"\\ud800"', '"\\0"', '"\\U99999999"'),
    *("\x85", "\u2028", "\ufeff", "\0", "true", "é"),
]
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**15), 10**15) | st.sampled_from([0.5, "007", "1e3", "a\n b"]) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS | st.integers(0, 3), inner, max_size=3),
    max_leaves=6,
)
KEYS = ["type", "text", "items", "options", "scale", "when", "any", "not", "other", "correct", "min", "en", "steps"]
ODD_VALUES = st.recursive(
    st.sampled_from([None, True, 0, -1, 2.5, 10**17, "", "likert", "list", "countries", "a b", "likert_2"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*KEYS, 1, None, 2.5]), inner, max_size=2)
    ),
    max_leaves=3,
)
SAMPLE = EVERY_TYPE.replace("options: countries", "options: [Here, There]")


def bomb(levels):
    lines = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, levels)]
    return "\n".join(["l0: &l0 [x, x, x]", *lines])


@pytest.mark.parametrize(
    "text", ["no", "on", "007", "00123456", "12E45678", "0x1F", "1_000", "2026-01-31", "=", ".inf"]
)
def test_what_only_looks_like_another_value_stays_as_written(text):
    assert load_yaml(f"code: {text}") == {"code": text}


def test_plain_numbers_aliases_and_merges_are_read():
    document = load_yaml("a: &a {x: -3, y: 0.25, z: true}\nb: {<<: *a, x: 0}")
    assert dict(document["b"]) == {"x": 0, "y": 0.25, "z": True}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("#" * 1_000_001, "limit of 1,000,000 bytes", id="size"),
        pytest.param("#" + "é" * 500_000, "limit of 1,000,000 bytes", id="size in bytes"),
        pytest.param("[" * 21 + "]" * 21, "limit of 20 levels", id="nesting"),
        pytest.param("- " * 100_000, "limit of 20 levels", id="deep nesting"),
        pytest.param(
            "\n".join(["l0: &l0 x", *(f"l{n}: &l{n} [[[[*l{n - 1}]]]]" for n in range(1, 9))]),
            "limit of 20 levels",
            id="nesting by aliases",
        ),
        pytest.param(bomb(9), "limit of 50,000 values", id="aliases"),
        pytest.param("a: &a [*a]", "limit of 50,000 values", id="endless alias"),
        pytest.param(f"a: &a [{'x' * 100_000}]\nb: [{'*a, ' * 30}]", "limit of 50,000 values", id="repeated text"),
        ("a: 1\na: 2", "Line 2.*duplicate key"),
        ("a: !!python/name:len", "Line 1.*'!'"),
        ("title: {{name}}", "Line 1.*quotes"),
        ('a: "\\0"', "cannot be stored"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        load_yaml(text)


def test_a_large_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "huge.yaml").open("wb") as file:
        file.truncate(10**10)
    with pytest.raises(InputError, match="limit of 1,000,000 bytes"):
        read_text(tmp_path / "huge.yaml")


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_gives_a_message_and_no_crash(text):
    with pytest.raises(InputError, match=r"\w"):
        read_protocol(text)


@given(VALUES)
def test_what_is_written_is_read_back(value):
    assert load_yaml(dump_yaml({"value": value})) == {"value": value}


def _containers(node):
    if isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from _containers(child)


@settings(max_examples=30)
@given(st.data())
def test_a_study_with_any_one_value_changed_is_refused_or_can_be_frozen(data):
    document = load_yaml(SAMPLE)
    containers = [each for each in _containers(document) if each]
    container = containers[data.draw(st.integers(0, len(containers) - 1))]
    keys = [*container, *KEYS] if isinstance(container, dict) else range(len(container))
    container[data.draw(st.sampled_from(keys))] = data.draw(ODD_VALUES)
    try:
        frozen = freeze(read_protocol(dump_yaml(document)))
    except InputError:
        return
    assert freeze(thaw(frozen)) == frozen
