from collections import Counter
from itertools import pairwise

import pytest

from common.errors import InputError
from studies import versions
from studies.protocol import design, reading
from tests.support.people import DIVERSITY, QUESTIONS, Person, changed, launch


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("diversify: 0.4", "diversfy: 0.4", "Did you mean 'diversify'?"),
        ("diversify: 0.4", "diversify: 4", "less than or equal to 1"),
        ("algorithm: content", "algorithm: Contnet", "Did you mean 'content'?"),
        ("type: sound_check", "type: soundcheck", "Did you mean 'sound_check'?"),
        ("design: between", "design: betwen", "Did you mean 'between'?"),
        ("[demographics,", "[demografics,", "Did you mean 'demographics'?"),
        ("catalog: music", "catalog: musik", "Did you mean 'music'?"),
        (
            "quality ~ perceived_diversity",
            "quality ~ percieved_diversity",
            "Did you mean 'perceived_diversity'?",
        ),
        ("  diversification:", "  My Factor:", "as in 'my_factor'"),
        ("tracks: 4", "tracks: 9", "only 8 tracks"),
        ("length: 8", "length: 31", "32 tracks are too few"),
        ("title: About you", "title: About: you", "not valid YAML"),
    ],
)
def test_an_error_gives_the_line_the_cause_and_the_fix(music, old, new, message):
    line = DIVERSITY[: DIVERSITY.index(old)].count("\n") + 1
    with pytest.raises(InputError) as error:
        versions.check_source(DIVERSITY.replace(old, new))
    assert str(error.value).startswith((f"Line {line} ", f"Line {line}:"))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: &a [*a]", "aliases"),
        ("".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9 if n else 1}]\n" for n in range(12)), "aliases"),
        ("a: " + "[" * 50 + "]" * 50, "nested"),
        ("#" * 1_000_001, "larger"),
        ("- a", "key: value"),
    ],
    ids=["loop", "bomb", "deep", "large", "list"],
)
def test_limits_give_a_quick_refusal(text, message):
    with pytest.raises(InputError, match=message):
        reading.read_protocol(text)


def test_a_frozen_protocol_means_what_the_file_meant():
    protocol = reading.read_protocol(changed(DIVERSITY, title={"en": "Hello", "de": "Hallo"}))
    thawed = reading.thaw(reading.freeze(protocol), "de")
    settings = thawed.settings_for({"diversification": "high"})
    assert (settings.length, settings.diversify, thawed.title) == (8, 0.8, "Hallo")
    assert reading.freeze(thawed) == reading.freeze(protocol)


def test_launching_freezes_and_those_under_way_keep_their_version(db):
    study = launch(QUESTIONS)
    early = Person(study).consent()
    assert versions.launch(study).number == 1
    study = versions.save_draft(QUESTIONS.replace("I am calm.", "I am serene."))
    assert "I am calm." in Person(study).consent().html
    assert versions.launch(study).number == 2
    assert "I am serene." in Person(study).consent().html
    assert "I am calm." in early.open().html


@pytest.mark.parametrize("size", range(2, 8))
def test_a_williams_square_balances_positions_and_neighbors(size):
    square = design.williams_square(size)
    repeats = len(square) // size
    assert all(sorted(column) == sorted(list(range(size)) * repeats) for column in zip(*square, strict=True))
    assert list(Counter(pair for order in square for pair in pairwise(order)).values()) == [repeats] * size * (size - 1)
