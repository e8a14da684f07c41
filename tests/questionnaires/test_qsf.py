import html
import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.documents import dump_yaml, load_yaml, validate
from common.errors import InputError
from common.texts import markdown
from questionnaires.importers import import_file
from questionnaires.importers.qsf.markup import as_markdown
from questionnaires.rules import Rule
from studies.simulation.bots import simulate
from tests.support.instruments import study_asking
from tests.support.people import launch


def shown(*labels, **extra):
    return {str(key): {"Display": label, **extra.get(label, {})} for key, label in enumerate(labels, start=1)}


def question(kind="MC SAVR", text="Which?", required=False, validation=None, **more):
    names = dict(zip(("QuestionType", "Selector", "SubSelector"), kind.split(), strict=False))
    settings = {"ForceResponse": "ON" if required else "OFF", **(validation or {})}
    options = {"Choices": shown("Red", "Blue")} if kind.startswith("MC") else {}
    return {**names, "QuestionText": text, "Validation": {"Settings": settings}, "Language": [], **options, **more}


def logic(*tests):
    """Each test is 'And QID1/2 Selected', say."""
    parts = [test.split() for test in tests]
    numbered = {
        str(number): {
            "Conjuction": joint,
            "LeftOperand": "q://" + path.replace("/", "/SelectableChoice/"),
            "Operator": op,
        }
        for number, (joint, path, op) in enumerate(parts)
    }
    return {"0": {**numbered, "Type": "If"}, "Type": "BooleanExpression"}


def survey(*questions, skips=None, break_before=None, flow=None):
    elements = []
    for number in range(1, len(questions) + 1):
        elements += [{"Type": "Page Break"}] * (number == break_before)
        elements.append({"Type": "Question", "QuestionID": f"QID{number}", "SkipLogic": (skips or {}).get(number)})
    payloads = [
        {"Element": "SQ", "PrimaryAttribute": f"QID{number}", "Payload": {"DataExportTag": f"Q{number}", **each}}
        for number, each in enumerate(questions, start=1)
    ]
    blocks = {"Element": "BL", "Payload": [{"ID": "BL_1", "Description": "Main", "BlockElements": elements}]}
    flow = {"Element": "FL", "Payload": {"Flow": flow or [{"Type": "Block", "ID": "BL_1"}]}}
    return {"SurveyEntry": {"SurveyLanguage": "EN"}, "SurveyElements": [blocks, flow, *payloads]}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def write_and_import(document):
        path = tmp_path_factory.getbasetemp() / "survey.qsf"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return import_file(path)

    return write_and_import


def items_of(imported):
    return {name: item for each in imported.instruments.values() for name, item in each["items"].items()}


def listed(imported):
    return [f"{each['name']}: {each['reason']}" for each in imported.unsupported]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            question(
                text="<p>Rock&nbsp;&amp; roll?</p><div>Or not?</div>",
                RecodeValues={"1": "10", "2": "-5"},
                ChoiceOrder=[2, 1],
            ),
            {"q1": {"type": "choice", "text": "Rock & roll?\nOr not?", "options": {-5: "Blue", 10: "Red"}}},
        ),
        (
            question("MC NPS", Choices=[{"Display": 0}, {"Display": 1}]),
            {"q1": {"type": "likert", "text": "Which?", "scale": {0: "0", 1: "1"}}},
        ),
        (
            question(
                "MC MAVR",
                validation={"Type": "ChoiceRange", "MinChoices": "1", "MaxChoices": "2"},
                Choices=shown("Red", "None", **{"None": {"ExclusiveAnswer": True}}),
            ),
            {
                "q1": {
                    "type": "multiple",
                    "text": "Which?",
                    "options": {1: "Red", 2: "None"},
                    "min": 1,
                    "max": 2,
                    "exclusive": [2],
                }
            },
        ),
        (
            question(Language={"DE": {"QuestionText": "Welche?", "Choices": shown("Rot")}}),
            {
                "q1": {
                    "type": "choice",
                    "text": {"en": "Which?", "de": "Welche?"},
                    "options": {1: {"en": "Red", "de": "Rot"}, 2: "Blue"},
                }
            },
        ),
        (
            question(
                "Matrix Likert SingleAnswer",
                Choices=shown("Jazz"),
                Answers=shown("No", "Yes"),
                ChoiceDataExportTags={"1": "Jazz"},
            ),
            {"q1_jazz": {"type": "likert", "lead": "Which?", "text": "Jazz", "scale": {1: "No", 2: "Yes"}}},
        ),
        (
            question("Matrix Bipolar", Choices=shown("Soft:Loud"), Answers=shown("", "", "")),
            {
                "q1_1": {
                    "type": "likert",
                    "lead": "Which?",
                    "text": "Soft – Loud",
                    "scale": {1: "Soft", 2: "2", 3: "Loud"},
                }
            },
        ),
        (
            question(
                "TE SL",
                validation={
                    "Type": "ContentType",
                    "ContentType": "ValidNumber",
                    "ValidNumber": {"Min": "0", "Max": "", "NumDecimals": "0"},
                },
            ),
            {"q1": {"type": "number", "text": "Which?", "min": 0, "decimals": False}},
        ),
        (
            question(
                "Slider HSLIDER", Choices=shown(""), Labels=shown("Off", "Loud"), Configuration={"CSSliderMax": 11}
            ),
            {"q1_1": {"type": "slider", "text": "Which?", "min": 0, "max": 11, "low": "Off", "high": "Loud"}},
        ),
        (
            question("RO DND", Choices=shown("Beat", "Tune")),
            {"q1": {"type": "ranking", "text": "Which?", "options": {1: "Beat", 2: "Tune"}}},
        ),
    ],
)
def test_texts_codes_and_labels_carry_over(read, given, expected):
    imported = read(survey(given))
    assert items_of(imported) == {name: {**item, "required": False} for name, item in expected.items()}
    assert listed(imported) == []


def test_required_flags_texts_pages_and_the_text_beside_an_option_carry_over(read):
    other = question(required=True, Choices=shown("Red", "Other", Other={"TextEntry": "true"}))
    imported = read(survey(question("DB TB", "Welcome"), other, question(), break_before=3))
    first, second = imported.instruments.values()
    assert (first["intro"], list(first["items"]), list(second["items"])) == ("Welcome", ["q2", "q2_2_text"], ["q3"])
    assert "required" not in first["items"]["q2"]
    assert (first["items"]["q2_2_text"]["when"], first["items"]["q2_2_text"]["required"]) == ({"q2": 2}, False)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (question("HeatMap HeatMap"), "not imported.* HeatMap"),
        (question(Choices=[]), "not imported"),
        (question(Choices=7), "not imported.* cannot be read"),
        (question("DB TB", "Goodbye"), "Put it in a step: Goodbye"),
        (question(text="Hear <audio src='x'></audio>"), "media"),
        (question(text="You said ${q://QID1/ChoiceTextEntryValue}"), "Piped text"),
        (question(QuestionJS="hide()"), "JavaScript"),
        (question(Randomization={"Type": "All"}), "fixed order"),
        (question(RecodeValues={"1": "0", "2": "0"}), "share a recode value"),
        (question("MC MAVR", RecodeValues={"1": "-1"}), "'minus1'"),
        (question(AnalyzeChoices={"2": "No"}), "Not applicable"),
        (question("TE SL", validation={"Type": "ContentType", "ContentType": "ValidEmail"}), "ValidEmail"),
        (question(DisplayLogic=logic("If QID1/1 Displayed")), "display logic"),
        (question(DisplayLogic=logic("If QID1/1 Selected", "And QID1/2 Selected", "Or QID1/1 Selected")), "mixes"),
    ],
)
def test_what_does_not_carry_over_is_listed_by_name(read, given, reason):
    (entry,) = listed(read(survey(question(), given)))
    assert re.match(f"Q2: .*{reason}", entry)


TESTS = st.tuples(st.sampled_from([1, 2]), st.sampled_from([1, 2]), st.booleans())


@given(st.sampled_from(["And", "Or"]), st.lists(TESTS, min_size=1, max_size=4), TESTS)
def test_display_and_skip_logic_show_a_question_to_the_same_people(read, joint, tests, skip):
    operator = {True: "Selected", False: "NotSelected"}
    display = logic(*(f"{joint} QID{number}/{option} {operator[chosen]}" for number, option, chosen in tests))
    locator = f"q://QID{skip[0]}/SelectableChoice/{skip[1]}"
    skips = {2: [{"Locator": locator, "Condition": operator[skip[2]], "SkipToDestination": "QID4"}]}
    items = items_of(read(survey(question(), question(), question(DisplayLogic=display), question(), skips=skips)))

    assert "when" not in items["q4"]
    rule = validate(Rule, items["q3"]["when"])
    for answers in itertools.product([1, 2, None], repeat=2):
        *held, skipped = ((answers[number - 1] == option) == chosen for number, option, chosen in (*tests, skip))
        expected = (all if joint == "And" else any)(held) and not skipped
        assert rule.holds({"q1": answers[0], "q2": answers[1]}) == expected


@given(st.lists(st.text("ab1 .)#*_-+=[](<>&;`~|\\!:/", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=3))
def test_a_text_between_questions_is_not_read_as_markdown(lines):
    assert html.unescape(markdown(as_markdown("\n".join(lines)))) == "".join(f"<p>{line}</p>\n" for line in lines)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"SurveyElements": [', "not a whole Qualtrics survey file"),
        pytest.param("[" * 100_000, "not a whole Qualtrics survey file", id="nested"),
        ('{"tracks": []}', "not a Qualtrics survey file"),
        (json.dumps(survey(question("Draw Signature"))), "no question that can be imported. Q1"),
    ],
)
def test_another_kind_of_file_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def letters(text):
    return re.sub(r"\W", "", html.unescape(re.sub("<[^>]*>", "", text)))


@pytest.mark.parametrize("name", ["Long_Exhaustive_Sample_Survey", "Survey_Logic_EVERYWHERE"])
def test_each_question_of_a_real_survey_is_converted_or_listed_and_a_bot_finishes(transactional_db, third_party, name):
    path = third_party / "data" / "surveys" / f"{name}.qsf"
    imported = import_file(path)
    left_out = {each["name"] for each in imported.unsupported if "trash" in each["reason"]}
    assert left_out == ({"Q38", "Q49"} if name.startswith("Long") else set())
    for element in json.loads(path.read_text())["SurveyElements"]:
        if element["Element"] != "SQ" or (tag := element["Payload"]["DataExportTag"]) in left_out:
            continue
        payload = element["Payload"]
        own = [item for key, item in items_of(imported).items() if f"{key}_".startswith(f"{tag.lower()}_")]
        texts = [text for item in own for text in (item["text"], item.get("lead", ""), item.get("hint", ""))]
        texts += [label for item in own for label in item.get("options", item.get("scale", {})).values()]
        texts += [each.get("intro", "") for each in imported.instruments.values()]
        parts = [payload, *payload.get("AdditionalQuestions", {}).values()]
        wanted = [part["QuestionText"] for part in parts]
        wanted += [
            each["Display"] for part in parts for key in ("Choices", "Answers") for each in part.get(key, {}).values()
        ]
        assert [text for text in wanted if letters(text) not in "".join(map(letters, map(html.escape, texts)))] == []

    study = launch(dump_yaml(study_asking(load_yaml(imported.as_yaml())["instruments"])))
    assert simulate(study, 1)["finished"] == 1
