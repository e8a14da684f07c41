"""The parts of a Qualtrics survey file that we read."""

import json
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_pascal

from common.encoding import decode
from common.errors import InputError

T = TypeVar("T")
Keyed = Annotated[
    dict[str, T],
    BeforeValidator(lambda value: {str(i): each for i, each in enumerate(value)} if isinstance(value, list) else value),
]
"""Qualtrics writes a mapping as a list if its keys happen to be 0, 1, 2, …"""


class Part(BaseModel):
    """Keys that have no field are kept in `model_extra`, so that we can say what we leave out."""

    model_config = ConfigDict(alias_generator=to_pascal, extra="allow", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        """An unset value is written as null, false, "" or []."""
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not False and value not in (None, "", [], {})}
        return {} if data == [] else data


class Option(Part):
    display: str = ""
    text_entry: bool = False
    exclusive_answer: bool = False


class NumberRange(Part):
    min: float | None = None
    max: float | None = None
    num_decimals: int | None = None


class Settings(Part):
    force_response: str = "OFF"
    type: str = "None"
    content_type: str = ""
    valid_number: NumberRange = Field(default_factory=NumberRange)
    min_choices: int | None = None
    max_choices: int | None = None
    total_chars: int | None = None


class Validation(Part):
    settings: Settings = Field(default_factory=Settings)


class Configuration(Part):
    slider_min: float = Field(0, alias="CSSliderMin")
    slider_max: float = Field(100, alias="CSSliderMax")
    num_decimals: int = 0
    not_applicable: bool = False
    custom_start: bool = False


class Wording(Part):
    """What a translation has of a question."""

    question_text: str = ""
    choices: Keyed[Option] = {}
    answers: Keyed[Option] = {}
    labels: Keyed[Option] = {}


class Question(Wording):
    """A matrix has its rows in `choices` and its columns in `answers`."""

    data_export_tag: str = ""
    question_type: str = ""
    selector: str = ""
    sub_selector: str = ""
    choice_order: list[str] = []
    answer_order: list[str] = []
    recode_values: Keyed[str | None] = {}
    analyze_choices: Keyed[Any] = {}
    choice_data_export_tags: Keyed[str | None] = {}
    additional_questions: Keyed["Question"] = {}
    validation: Validation = Field(default_factory=Validation)
    configuration: Configuration = Field(default_factory=Configuration)
    display_logic: Keyed[Any] = {}
    language: Keyed[Wording] = {}


class Skip(Part):
    locator: str = ""
    condition: str = ""
    skip_to_destination: str = ""


class BlockElement(Part):
    type: str = ""
    question_id: str = Field("", alias="QuestionID")
    skip_logic: list[Skip] = []


class Block(Part):
    id: str = Field("", alias="ID")
    type: str = ""
    description: str = ""
    block_elements: list[BlockElement] = []
    options: Keyed[Any] = {}


class Flow(Part):
    type: str = ""
    id: str = Field("", alias="ID")
    flow_id: str = Field("", alias="FlowID")
    flow: list["Flow"] = []
    branch_logic: Keyed[Any] = {}


class Element(Part):
    element: str = ""
    primary_attribute: str = ""
    payload: Any = None


class Entry(Part):
    survey_language: str = "EN"


class Survey(Part):
    survey_entry: Entry = Field(default_factory=Entry)
    survey_elements: list[Element]

    def payload(self, kind: str) -> Any:
        return next((each.payload for each in self.survey_elements if each.element == kind and each.payload), {})


class Structure(Part):
    blocks: Keyed[Block] = {}
    flow: Flow = Field(default_factory=Flow)


def load(path: Path) -> tuple[Survey, Structure]:
    hint = "In Qualtrics, choose Tools > Import/Export > Export survey."
    try:
        document = json.loads(decode(path.read_bytes(), path.name))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not a whole Qualtrics survey file ({error}). {hint}") from error
    try:
        survey = Survey.model_validate(document)
        return survey, Structure.model_validate({"Blocks": survey.payload("BL"), "Flow": survey.payload("FL")})
    except ValidationError as error:
        raise InputError(f"{path.name} is not a Qualtrics survey file ({first_fault(error)}). {hint}") from error


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join([*map(str, fault["loc"][:6]), fault["msg"]])
