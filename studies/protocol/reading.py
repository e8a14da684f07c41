"""From a study file's text to a protocol that holds all its instruments, and to and from its frozen form."""

import json
from collections.abc import Callable, Iterable, Mapping

from common.documents import DocumentError, Problem, load_yaml, validate
from common.errors import InputError
from questionnaires.instruments import Instrument
from recommender.engine.index import Index
from studies.protocol import asking, catalog_checks, checks, design_checks
from studies.protocol.schema import FORMAT, Protocol


def read_protocol(
    text: str, find_index: Callable[[str], Index] | None = None, saved: Mapping[str, Instrument] | None = None
) -> Protocol:
    """Raises `InputError`. The catalog is checked only if there is a way to find it.

    `saved` has the instruments that it may ask besides its own and the library's.
    """
    document = load_yaml(text)
    if not isinstance(document, dict):
        raise InputError("A study file is a set of 'key: value' lines, starting with 'slug:' and 'title:'.")
    protocol = validate(Protocol, document)

    def refuse(problems: Iterable[Problem]) -> None:
        if found := list(dict.fromkeys(problems)):
            raise DocumentError(found, document)

    refuse(design_checks.size(protocol))
    refuse(design_checks.factors(protocol))
    instruments, problems = asking.gather(protocol, saved or {})
    refuse(problems)
    protocol = protocol.model_copy(update={"instruments": instruments})
    refuse(checks.problems(protocol))
    if find_index and protocol.catalog:
        try:
            index = find_index(protocol.catalog)
        except InputError as error:
            raise DocumentError([Problem(("catalog",), str(error))], document) from error
        refuse(catalog_checks.problems(protocol, index))
    return protocol


def freeze(protocol: Protocol) -> str:
    """JSON with every default written out, so that a later release's defaults cannot change it."""
    return json.dumps({"format": FORMAT, "protocol": protocol.model_dump(mode="json")}, ensure_ascii=False)


def thaw(frozen: str, language: str | None = None) -> Protocol:
    document = json.loads(frozen)
    if document["format"] > FORMAT:
        raise InputError("This study was launched with a later release of Earwitness. Upgrade to open it.")
    return Protocol.model_validate(document["protocol"], context={"language": language})
