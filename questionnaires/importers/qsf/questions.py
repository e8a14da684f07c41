"""One Qualtrics question as items. A matrix gives an item for each row."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from questionnaires import shorthand
from questionnaires.importers.qsf import logic
from questionnaires.importers.qsf.logic import Pick, Unsupported
from questionnaires.importers.qsf.markup import plain_text
from questionnaires.importers.qsf.survey import Option, Question, Wording
from questionnaires.importers.result import Written, as_name, unused

LEFT_OUT = {
    "Randomization": "Its options or rows are shown in a fixed order.",
    "QuestionJS": "Its JavaScript is left out.",
    "DynamicChoices": "The options carried forward from another question are left out.",
    "DynamicAnswers": "The scale points carried forward from another question are left out.",
    "DefaultChoices": "Its preselected answers are left out.",
    "GradingData": "Its scoring is left out. Define constructs in its place.",
    "ChoiceGroups": "The headings between its options are left out.",
    "ColumnLabels": "The labels above its scale are left out.",
    "Graphics": "Pictures and media are left out.",
    "InPageDisplayLogic": "Its in-page display logic is left out, so everyone is asked.",
    "VariableNaming": "The codebook has the labels that participants see, not the export labels.",
    "Image": "Pictures and media are left out.",
    "TextEntryValidation": "The validation of the text beside an option is left out.",
    "TextEntryForceResponse": "The text beside an option is optional.",
}
Words = str | dict[str, str]
"""A text, or its translations."""


@dataclass
class Conversion:
    question: Question
    id: str
    language: str
    taken: ChainMap[str, Any]
    """The names of columns so far."""
    picks: ChainMap[str, Pick]
    items: Written = field(default_factory=dict)
    losses: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return as_name(self.question.data_export_tag or self.id, "q")

    @property
    def text(self) -> Words:
        return self.words(lambda wording: wording.question_text)

    def words(self, html_in: Callable[[Wording], str]) -> Words:
        texts: dict[str, str] = {}
        for language, wording in {self.language: self.question, **self.question.language}.items():
            text, losses = plain_text(html_in(wording))
            self.losses += losses
            texts |= {language.lower(): text} if text else {}
        return texts if len(texts) > 1 else next(iter(texts.values()), "")

    def labels(self, part: str) -> dict[str, Words]:
        """Those of the 'choices', 'answers' or 'labels' by their ids, in the order shown."""
        options: dict[str, Option] = getattr(self.question, part)
        order = {"choices": self.question.choice_order, "answers": self.question.answer_order}.get(part, [])

        def label(key: str) -> Words:
            return self.words(lambda wording: getattr(wording, part).get(key, Option()).display)

        return {key: label(key) for key in (*order, *options) if key in options}

    def add(self, name: str, item: Written, *rules: Written) -> str:
        """Returns the name that the item got."""
        name = unused(name, self.taken)
        if self.question.validation.settings.force_response != "ON":
            item = {**item, "required": False}
        self.items[name] = {**item, "when": logic.all_of(rules)} if any(rules) else item
        codes = item["options"] if item["type"] in ("multiple", "ranking") else ()
        self.taken.update(dict.fromkeys([name, *(f"{name}_{code}" for code in codes)]))
        return name

    def rows(self) -> Iterator[tuple[str, str, Written, Written]]:
        """For each row its id, a name, its wording and its rule."""
        question, lead = self.question, self.text
        for key, label in self.labels("choices").items():
            tag = as_name(question.choice_data_export_tags.get(key) or key, self.name)
            name = tag if tag.startswith(self.name) else as_name(f"{self.name}_{tag}", "q")
            wording: Written = {"text": label, "lead": lead} if label and lead else {"text": label or lead}
            rule = self.rule(question.choices[key].model_extra or {}, f"row {key}")
            yield key, name, wording, rule
            if question.choices[key].text_entry and question.question_type != "TE":
                self.add(f"{name}_text", {"type": "text", **wording, "lines": 1, "required": False}, rule)

    def rule(self, part: dict[str, Any], what: str) -> Written:
        try:
            return (
                logic.rule_from(part["DisplayLogic"], self.picks) if isinstance(part.get("DisplayLogic"), dict) else {}
            )
        except Unsupported as why:
            self.losses.append(f"The display logic of {what} is left out, so everyone is asked: {why}.")
            return {}


def convert(conversion: Conversion) -> None:
    """Fills in its items and losses. Raises `Unsupported` if there is no item type for it."""
    question = conversion.question
    kind = question.question_type
    converter = CONVERTERS.get(f"{kind} {question.selector}") or CONVERTERS.get(kind)
    if converter is None:
        raise Unsupported(f"Questions of the type {kind} {question.selector} cannot be asked here.")
    converter(conversion)
    for part in (question, *question.choices.values(), *question.answers.values()):
        extra = part.model_extra or {}
        conversion.losses += [loss for key, loss in LEFT_OUT.items() if key in extra]
    settings = question.validation.settings
    if settings.force_response not in ("ON", "OFF"):
        conversion.losses.append("It is optional, with no reminder to answer.")
    kept = {key for item in conversion.items.values() for key in item} & {"min", "max", "max_length", "decimals"}
    if settings.type != "None" and not (kept and settings.type in _KEPT_VALIDATION):
        conversion.losses.append(f"Its validation ({settings.content_type or settings.type}) is left out.")


_KEPT_VALIDATION = ("ContentType", "MinChoices", "ChoiceRange", "TotalChar")


def _codes(conversion: Conversion, keys: list[str], in_names: bool) -> dict[str, Any]:
    """The code of each option: its recode value or, as in Qualtrics, its id."""
    codes = {key: (conversion.question.recode_values.get(key) or key).strip() for key in keys}
    if in_names:
        usable = {key: re.sub(r"^-(?=\d+$)", "minus", code) for key, code in codes.items()}
        usable = {key: code if re.fullmatch("[a-z0-9]{1,20}", code) else f"id{key}" for key, code in usable.items()}
        conversion.losses += [
            f"The code '{codes[key]}' cannot end a column's name, so it is '{usable[key]}'."
            for key in keys
            if usable[key] != codes[key]
        ]
        codes = usable
    if len(set(codes.values())) < len(codes):
        conversion.losses.append("Several options share a recode value, so each has its id as its code.")
        codes = {key: key for key in keys}
    return {key: int(code) if re.fullmatch(r"-?[1-9][0-9]{0,17}|0", code) else code for key, code in codes.items()}


def _pick(conversion: Conversion, kind: str, part: str, path: str, name: str, wording: Written, rule: Written) -> None:
    """An item whose options are the question's 'choices' or 'answers'."""
    question, labels = conversion.question, conversion.labels(part)
    options: dict[str, Option] = getattr(question, part)
    item: Written = {"type": kind, **wording}
    for key in [key for key in labels if question.analyze_choices.get(key) in ("No", False)]:
        conversion.losses.append(f"Option {key} is excluded from analysis, so it is offered as 'Not applicable'.")
        item["not_applicable"] = True
        del labels[key]
    codes = _codes(conversion, list(labels), in_names=kind in ("multiple", "ranking"))
    if kind == "likert" and not (2 <= len(codes) <= 21 and all(isinstance(code, int) for code in codes.values())):
        item["type"] = kind = "choice"
    item["scale" if kind == "likert" else "options"] = {codes[key]: labels[key] or str(codes[key]) for key in labels}
    if kind == "multiple":
        settings = question.validation.settings
        limits = {"min": settings.min_choices, "max": settings.type == "ChoiceRange" and settings.max_choices}
        limits = limits if settings.type in ("MinChoices", "ChoiceRange") else {}
        exclusive = [codes[key] for key in labels if options[key].exclusive_answer]
        item |= {key: value for key, value in {**limits, "exclusive": exclusive}.items() if value}
    name = conversion.add(name, item, rule)
    for key, code in codes.items():
        if kind != "ranking":
            conversion.picks[f"{path}/{key}"] = Pick(f"{name}_{code}", 1) if kind == "multiple" else Pick(name, code)
        if "DisplayLogic" in (options[key].model_extra or {}):
            conversion.losses.append(f"The display logic of option {key} is left out, so it is always offered.")
        if options[key].text_entry:
            follow_up = shorthand.follow_up(name, kind, code, labels[key] or str(code))
            when = follow_up.pop("when")
            conversion.add(f"{name}_{key}_text", follow_up, *([] if kind == "ranking" else [when]))


def _multiple_choice(conversion: Conversion) -> None:
    selector = conversion.question.selector
    kind = "multiple" if selector.startswith("M") else "likert" if selector in ("SAHR", "NPS") else "choice"
    _pick(conversion, kind, "choices", conversion.id, conversion.name, {"text": conversion.text}, {})


def _ranking(conversion: Conversion) -> None:
    _pick(conversion, "ranking", "choices", conversion.id, conversion.name, {"text": conversion.text}, {})


def _matrix(conversion: Conversion) -> None:
    kind = "multiple" if conversion.question.sub_selector == "MultipleAnswer" else "likert"
    for key, name, wording, rule in conversion.rows():
        _pick(conversion, kind, "answers", f"{conversion.id}/{key}", name, wording, rule)


def _bipolar(conversion: Conversion) -> None:
    """A row is written as 'left:right'."""
    labels = conversion.labels("answers")
    codes = list(_codes(conversion, list(labels), in_names=False).values())
    for _, name, wording, rule in conversion.rows():
        low, high = (_each(wording["text"], lambda text, end=end: _pole(text, end)) for end in (0, 1))
        points = {code: label or str(code) for code, label in zip(codes, labels.values(), strict=True)}
        scale = points | dict(zip(codes[:1] + codes[-1:], (low, high), strict=False))
        text = _each(wording["text"], lambda text: f"{_pole(text, 0)} – {_pole(text, 1)}")
        conversion.add(name, {"type": "likert", **wording, "text": text, "scale": scale}, rule)


def _pole(text: str, end: int) -> str:
    if len(poles := text.split(":")) != 2:
        raise Unsupported(f"The two ends of the row '{text}' cannot be told apart.")
    return poles[end].strip()


def _each(words: Words, change: Callable[..., str]) -> Words:
    return change(words) if isinstance(words, str) else {language: change(text) for language, text in words.items()}


def _typed(conversion: Conversion) -> Written:
    question = conversion.question
    settings = question.validation.settings
    if (settings.type, settings.content_type) == ("ContentType", "ValidNumber"):
        limits = settings.valid_number.model_dump(include={"min", "max"}, exclude_none=True)
        return {"type": "number", **limits, "decimals": settings.valid_number.num_decimals != 0}
    longest = {"max_length": settings.total_chars} if settings.type == "TotalChar" and settings.total_chars else {}
    return {"type": "text", "lines": {"ML": 3, "ESTB": 8}.get(question.selector, 1), **longest}


def _text(conversion: Conversion) -> None:
    conversion.add(conversion.name, {**_typed(conversion), "text": conversion.text})


def _form(conversion: Conversion) -> None:
    for _, name, wording, rule in conversion.rows():
        conversion.add(name, {**_typed(conversion), **wording}, rule)


def _text_matrix(conversion: Conversion) -> None:
    for _, name, wording, rule in conversion.rows():
        for key, label in conversion.labels("answers").items():
            conversion.add(f"{name}_{key}", {**_typed(conversion), **wording, "hint": label}, rule)


def _slider(conversion: Conversion) -> None:
    settings, labels = conversion.question.configuration, list(conversion.labels("labels").values())
    ends = [int(end) if end.is_integer() else end for end in map(float, (settings.slider_min, settings.slider_max))]
    item: Written = {"type": "slider", "min": ends[0], "max": ends[1]}
    item |= {"low": labels[0], "high": labels[-1]} if len(labels) > 1 else {}
    item |= {"not_applicable": True} if settings.not_applicable else {}
    losses = {
        "Its slider gives whole numbers.": settings.num_decimals,
        "Its slider has no starting position.": settings.custom_start,
        "Its slider is labeled at most at its two ends.": len(labels) not in (0, 2),
    }
    conversion.losses += [loss for loss, applies in losses.items() if applies]
    for _, name, wording, rule in conversion.rows():
        conversion.add(name, {**item, **wording}, rule)


def _side_by_side(conversion: Conversion) -> None:
    """Each column is a matrix of its own."""
    whole = conversion.question
    if whole.language:
        conversion.losses.append("Its translations are left out.")
    for number, (key, column) in enumerate(whole.additional_questions.items()):
        rows = {
            row: option.model_copy(update={"text_entry": option.text_entry and number == 0})
            for row, option in (whole.choices or column.choices).items()
        }
        changes = {
            "question_text": f"{whole.question_text}<br>{column.question_text}",
            "data_export_tag": f"{conversion.name}_{key}",
            "choices": rows,
            "choice_order": whole.choice_order,
            "choice_data_export_tags": whole.choice_data_export_tags,
            "validation": whole.validation if whole.validation.settings.force_response == "ON" else column.validation,
            "additional_questions": {},
        }
        own = {"question": column.model_copy(update=changes), "id": f"{conversion.id}#{key}"}
        convert(Conversion(**{**vars(conversion), **own}))


CONVERTERS: dict[str, Callable[[Conversion], None]] = {
    "MC": _multiple_choice,
    "RO": _ranking,
    "TE": _text,
    "TE FORM": _form,
    "Matrix Likert": _matrix,
    "Matrix Bipolar": _bipolar,
    "Matrix TE": _text_matrix,
    "Slider HSLIDER": _slider,
    "Slider HBAR": _slider,
    "SBS": _side_by_side,
}
