"""Instruments from a Qualtrics survey file: one for each page, in the order of the survey's flow."""

from collections import ChainMap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from common.errors import InputError
from questionnaires.importers.qsf import logic, survey
from questionnaires.importers.qsf.logic import Pick, Unsupported
from questionnaires.importers.qsf.markup import as_markdown
from questionnaires.importers.qsf.questions import Conversion, Words, convert
from questionnaires.importers.qsf.survey import Block, BlockElement, Flow, Question
from questionnaires.importers.result import Imported, Written, as_name, fault_in, unused
from questionnaires.instruments import MAX_ITEMS

MAX_QUESTIONS = 1000
BLOCK_OPTIONS = {
    "RandomizeQuestions": "Its questions are in a fixed order. A step's 'order: random' shuffles them.",
    "Looping": "Its loop is left out, so it is asked once.",
}
ELEMENTS = {"QO": "Quotas are left out.", "QG": "Quotas are left out.", "TR": "Triggers are left out."}


@dataclass
class _Walk:
    """The survey, as far as it has been read."""

    language: str
    payloads: dict[str, Any]
    """Of the questions that have not come up yet, by id."""
    blocks: dict[str, Block]
    """Likewise."""
    imported: Imported = field(default_factory=Imported)
    taken: ChainMap[str, Any] = field(default_factory=ChainMap)
    picks: ChainMap[str, Pick] = field(default_factory=ChainMap)
    skips: list[tuple[str, Written]] = field(default_factory=list)
    """For each skip under way, where it ends and the rule for what it passes over."""
    intros: list[tuple[str, Words]] = field(default_factory=list)
    """Texts that wait for the next question, with their names."""
    page: Written | None = None


def read(path: Path) -> Imported:
    whole, structure = survey.load(path)
    payloads = {each.primary_attribute: each.payload for each in whole.survey_elements if each.element == "SQ"}
    if len(payloads) > MAX_QUESTIONS:
        raise InputError(f"{path.name} passes the limit of {MAX_QUESTIONS:,} questions.")
    walk = _Walk(whole.survey_entry.survey_language, payloads, {each.id: each for each in structure.blocks.values()})
    imported = walk.imported
    for step in structure.flow.flow:
        _follow(walk, step, [])
    for name, text in walk.intros:
        imported.leave_out(name, f"No question follows this text. Put it in a step: {_first(text)}")
    for key, payload in walk.payloads.items():
        imported.leave_out(_tag(key, payload), "It is in the trash, or in no block of the survey's flow.")
    for element in whole.survey_elements:
        if element.element in ELEMENTS:
            imported.leave_out(element.primary_attribute or element.element, ELEMENTS[element.element])
    if not imported.instruments:
        reasons = " ".join(f"{each['name']}: {each['reason']}" for each in imported.unsupported[:5])
        raise InputError(f"{path.name} has no question that can be imported. {reasons}".strip())
    imported.notes.append(
        "A survey file has no keying, so there are no scores. Mark reversed items and add constructs."
    )
    return imported


def _follow(walk: _Walk, step: Flow, rules: list[Written]) -> None:
    name = f"{step.type} {step.flow_id}"
    if step.type in ("Block", "Standard", "Default"):
        if block := walk.blocks.pop(step.id, None):
            _block(walk, block, rules)
        else:
            walk.imported.leave_out(name, "Its block is missing, or was asked before. Each is asked once.")
    elif step.type == "Branch":
        try:
            rules = [*rules, logic.rule_from(step.branch_logic, walk.picks)]
        except Unsupported as why:
            walk.imported.leave_out(name, f"Its logic is left out, so everyone gets its blocks: {why}.")
    elif step.type != "Group":
        advice = {
            "BlockRandomizer": " Everyone gets all its blocks. Use a factor and 'when' to show some.",
            "EndSurvey": " Use a step's 'require' to screen people out.",
        }
        walk.imported.leave_out(name, f"This part of the survey's flow is left out.{advice.get(step.type, '')}")
    for inner in step.flow:
        _follow(walk, inner, rules)


def _block(walk: _Walk, block: Block, rules: list[Written]) -> None:
    for key, loss in BLOCK_OPTIONS.items():
        if block.options.get(key) not in (None, False, "", "false", "None"):
            walk.imported.leave_out(block.description or block.id, loss)
    walk.page = None
    for element in block.block_elements:
        if element.type != "Question":  # a page break
            walk.page = None
        elif (key := element.question_id) in walk.payloads:
            walk.skips = [skip for skip in walk.skips if skip[0] != key]
            name = _tag(key, payload := walk.payloads.pop(key))
            try:
                _question(walk, block, key, name, payload, [*rules, *(rule for _, rule in walk.skips)])
            except Unsupported as why:
                walk.imported.leave_out(name, f"It is not imported. {why}")
            _begin_skips(walk, element, name)
    walk.skips = [skip for skip in walk.skips if skip[0] == "ENDOFSURVEY"]


def _question(walk: _Walk, block: Block, key: str, name: str, payload: Any, rules: list[Written]) -> None:
    try:
        question = Question.model_validate(payload)
    except ValidationError as error:
        raise Unsupported(f"It cannot be read ({survey.first_fault(error)}).") from error
    conversion = Conversion(question, key, walk.language, walk.taken.new_child(), walk.picks.new_child())
    if question.question_type == "DB":
        walk.intros += [(name, conversion.text)] if conversion.text else []
        walk.page = None
        conversion.losses += ["This text is shown to everyone."] if rules or question.display_logic else []
        conversion.losses += ["Only its text is kept."] if question.selector != "TB" or not conversion.text else []
    else:
        own = conversion.rule({"DisplayLogic": question.display_logic or None}, "the question")
        convert(conversion)
        for item in conversion.items.values():
            if rule := logic.all_of([*rules, own, item.get("when", {})]):
                item["when"] = rule
        if fault := fault_in(conversion.items):
            raise Unsupported(fault)
        walk.taken.update(conversion.taken.maps[0])
        walk.picks.update(conversion.picks.maps[0])
        _page(walk, block, len(conversion.items))["items"] |= conversion.items
    for loss in conversion.losses:
        walk.imported.leave_out(name, loss)


def _page(walk: _Walk, block: Block, adding: int) -> Written:
    if walk.page is None or len(walk.page["items"]) + adding > MAX_ITEMS:
        intro = {"intro": _as_intro([text for _, text in walk.intros])} if walk.intros else {}
        walk.page, walk.intros = {**intro, "items": {}, "constructs": {}}, []
        instruments = walk.imported.instruments
        instruments[unused(as_name(block.description, "block"), instruments)] = walk.page
    return walk.page


def _as_intro(texts: list[Words]) -> Words:
    def joined(language: str) -> str:
        own = (text if isinstance(text, str) else text.get(language, _first(text)) for text in texts)
        return as_markdown("\n".join(own))

    languages = [language for text in texts if isinstance(text, dict) for language in text]
    return {language: joined(language) for language in languages} or joined("")


def _begin_skips(walk: _Walk, element: BlockElement, name: str) -> None:
    for skip in element.skip_logic:
        try:
            walk.skips.append((skip.skip_to_destination, logic.unless(walk.picks, skip.locator, skip.condition)))
        except Unsupported as why:
            walk.imported.leave_out(name, f"Its skip logic is left out: {why}.")
            continue
        if skip.skip_to_destination == "ENDOFSURVEY":
            walk.imported.leave_out(name, "Its skip logic passes over the later questions, but does not end the study.")


def _tag(key: str, payload: Any) -> str:
    return str((isinstance(payload, dict) and payload.get("DataExportTag")) or key)


def _first(text: Words) -> str:
    return text if isinstance(text, str) else next(iter(text.values()))
