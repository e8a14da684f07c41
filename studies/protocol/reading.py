"""From a study file's text to a protocol that holds all its instruments, and to and from its frozen form."""

import json
from collections.abc import Callable, Iterator

from common.documents import DocumentError, Problem, load_yaml, validate
from common.errors import InputError, suggest
from questionnaires import library
from recommender.engine.index import Index
from studies.protocol import checks
from studies.protocol.schema import FORMAT, Protocol


def read_protocol(text: str, find_index: Callable[[str], Index] | None = None) -> Protocol:
    """Raises `InputError`. The catalog is checked only if there is a way to find it."""
    document = load_yaml(text)
    if not isinstance(document, dict):
        raise InputError("A study file is a set of 'key: value' lines, starting with 'slug:' and 'title:'.")
    protocol = validate(Protocol, document)

    def refuse(problems: Iterator[Problem]) -> None:
        if found := list(dict.fromkeys(problems)):
            raise DocumentError(found, document)

    refuse(_unknown_instruments(protocol))
    asked = [name for _, step, _ in protocol.all_steps() for name in (*step.asks, *step.asks_per_track)]
    instruments = {name: protocol.instruments.get(name) or library.instrument(name) for name in asked}
    protocol = protocol.model_copy(update={"instruments": instruments})
    refuse(checks.problems(protocol))
    if find_index and protocol.catalog:
        try:
            index = find_index(protocol.catalog)
        except InputError as error:
            raise DocumentError([Problem(("catalog",), str(error))], document) from error
        refuse(checks.catalog_problems(protocol, index))
    return protocol


def freeze(protocol: Protocol) -> str:
    """JSON with every default written out, so that a later release's defaults cannot change it."""
    return json.dumps({"format": FORMAT, "protocol": protocol.model_dump(mode="json")}, ensure_ascii=False)


def thaw(frozen: str, language: str | None = None) -> Protocol:
    document = json.loads(frozen)
    if document["format"] > FORMAT:
        raise InputError("This study was launched with a later release of Earwitness. Upgrade to open it.")
    return Protocol.model_validate(document["protocol"], context={"language": language})


def _unknown_instruments(protocol: Protocol) -> Iterator[Problem]:
    known = [*protocol.instruments, *library.names()]
    for where, step, _ in protocol.all_steps():
        for key, names in (("ask", step.asks), ("ask_per_track", step.asks_per_track)):
            for number, name in enumerate(names):
                if name not in known:
                    yield Problem((*where, key, number), f"There is no instrument '{name}'. {suggest(name, known)}")
