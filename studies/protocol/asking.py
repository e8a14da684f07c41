"""The instruments that a protocol's steps ask: finding them, and fitting them to the study."""

from collections.abc import Iterator, Mapping
from typing import Any

from common.codebook import Column
from common.documents import Location, Problem, validate
from common.errors import InputError, suggest
from questionnaires import library
from questionnaires.instruments import Instrument
from questionnaires.items.factual import Factual
from questionnaires.rules import Rule, code_of
from studies.protocol.schema import Levels, Protocol
from studies.protocol.steps import Questionnaire, Step


def gather(protocol: Protocol, saved: Mapping[str, Instrument]) -> tuple[dict[str, Instrument], list[Problem]]:
    """Each instrument under the name by which it is asked. The study's own come first, then the library's."""
    found: dict[str, Instrument] = {}
    problems = []
    for where, step, _ in protocol.all_steps():
        for key, number, name, occasion in _requests(step):
            try:
                instrument = _fitted(protocol, _find(protocol, saved, name))
                if occasion:
                    instrument, name = instrument.on_occasion(name, occasion), f"{name}_{occasion}"
                if found.setdefault(name, instrument) != instrument:
                    raise InputError(f"With the occasion, two instruments would be called '{name}'. Rename one.")
            except InputError as error:
                problems.append(Problem((*where, key, number), str(error)))
    return found, problems


def names_asked(protocol: Protocol) -> set[str]:
    """Those that the steps ask and the study does not define itself."""
    asked = {name for _, step, _ in protocol.all_steps() for _, _, name, _ in _requests(step)}
    return asked - protocol.instruments.keys()


def _requests(step: Step) -> Iterator[tuple[str, int, str, str | None]]:
    once, occasion = (step.ask, step.occasion) if isinstance(step, Questionnaire) else (step.asks, None)
    yield from (("ask", number, name, occasion) for number, name in enumerate(once))
    yield from (("ask_per_track", number, name, None) for number, name in enumerate(step.asks_per_track))


def _find(protocol: Protocol, saved: Mapping[str, Instrument], name: str) -> Instrument:
    if name in protocol.instruments:
        return protocol.instruments[name]
    if instrument := library.instrument(name) if name in library.names() else saved.get(name):
        return instrument
    known = [*protocol.instruments, *saved, *library.names()]
    raise InputError(f"There is no instrument '{name}'. {suggest(name, known)}")


def _fitted(protocol: Protocol, instrument: Instrument) -> Instrument:
    """With the right answers of the items that ask about a setting."""
    items = dict(instrument.items)
    for name, item in instrument.items.items():
        if isinstance(item, Factual) and item.setting:
            items[name] = item.changed(correct=_right_answers(protocol, item.setting))
    return instrument.model_copy(update={"items": items})


def _right_answers(protocol: Protocol, setting: str) -> dict[str, Rule]:
    answers = [(levels, _answer(protocol, levels, setting)) for levels in protocol.list_conditions]

    def matters(factor: str) -> bool:
        pairs = {(repr({**levels, factor: None}), answer) for levels, answer in answers}
        return len(pairs) > len(dict(pairs))

    factors = list(filter(matters, protocol.factors))
    if any(protocol.factors[name].range or protocol.factors[name].side_by_side for name in factors):
        raise InputError(f"'{setting}' has no single value in each condition, so it cannot be a right answer.")
    conditions: dict[str, dict[str, Any]] = {}
    for levels, answer in answers:
        own = {name: levels[name] for name in factors}
        conditions.setdefault(answer, {})[repr(own)] = own
    return {answer: validate(Rule, {"any": list(each.values())}) for answer, each in conditions.items()}


def _answer(protocol: Protocol, levels: Levels, setting: str) -> str:
    parts = {"recommender": protocol.settings_for, "display": protocol.display_for, "controls": protocol.controls_for}
    value: Any = {name: part(levels).model_dump() for name, part in parts.items()}
    for key in setting.split("."):
        if not isinstance(value, dict) or key not in value:
            raise InputError(
                f"There is no setting '{setting}'. {suggest(key, value if isinstance(value, dict) else ())}"
            )
        value = value[key]
    return ("yes" if value else "no") if isinstance(value, bool) else code_of(value)


def item_rules(
    protocol: Protocol, step: Step, answers: Mapping[str, Column], levels: Mapping[str, Column]
) -> Iterator[tuple[Rule, Location, dict[str, Column]]]:
    """The rules in a step's items, each with its place and the columns that it may use."""
    for names in (step.asks, step.asks_per_track):
        known = {**answers, **levels}
        for name in names:
            for key, item in protocol.instruments[name].items.items():
                where = ("instruments", name, "items", key)
                if item.when:
                    yield item.when, (*where, "when"), dict(known)
                if isinstance(item, Factual):
                    yield from ((rule, (*where, "correct"), dict(levels)) for rule in (item.correct or {}).values())
                # Whether an answer is right is known only after its page, which could otherwise give it away.
                known |= {each.name: each for each in item.columns(key) if each.role == "item" or each.name == key}
