"""What must hold between a protocol's fieldwork and the rest of it, and what merely ought to."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from common.documents import Location, Problem
from common.texts import Text, closest
from studies.protocol.quality import EXCLUSION_PREFIX
from studies.protocol.recruitment import SECRETS, visit_outcome
from studies.protocol.schema import Protocol
from studies.protocol.steps.wait import Wait
from studies.protocol.timeline import timeline


def problems(protocol: Protocol) -> Iterator[Problem]:
    for check in (_payment, _exclusions, _translations):
        yield from check(protocol)


def _payment(protocol: Protocol) -> Iterator[Problem]:
    recruitment = protocol.recruitment
    waits = sum(isinstance(place.step, Wait) for place in timeline(protocol))
    visits = [*(visit_outcome(number + 1) for number in range(waits)), "finished"]
    for setting in SECRETS:
        for outcome in getattr(recruitment, setting):
            if outcome.startswith("visit_") and outcome not in visits:
                message = f"No visit ends as '{outcome}'. This study's visits end as: {', '.join(visits)}."
                yield Problem(("recruitment", setting, outcome), message)
    if recruitment.name:
        fix = "its link under 'return_links' or 'credit_links'" if recruitment.via == "sona" else "it under 'codes'"
        for outcome in visits:
            if not recruitment.pays_for(outcome):
                yield Problem(("recruitment",), f"Nobody could be paid for the outcome '{outcome}'. Add {fix}.")
    codes = recruitment.codes
    for outcome, code in codes.items():
        if same := next((each for each in visits if each != outcome and codes.get(each) == code), None):
            message = f"This is also the code for '{same}', so it would claim that pay. Give each its own."
            yield Problem(("recruitment", "codes", outcome), message)
            return


def _exclusions(protocol: Protocol) -> Iterator[Problem]:
    for name, rule in protocol.exclude.items():
        tested = [column for column, _ in rule.tests()]
        if not tested:
            yield Problem(("exclude", name), "This rule tests nothing, so it would exclude everyone.")
        for column in tested:
            if column.startswith(EXCLUSION_PREFIX) and column.removeprefix(EXCLUSION_PREFIX) in protocol.exclude:
                yield Problem(("exclude", name, column), "A rule cannot rest on a rule. Repeat that one's tests here.")


def _translations(protocol: Protocol) -> Iterator[Problem]:
    """Plain text serves every language. Text that is given by language must have all that are on offer."""
    told: set[tuple[Location, str]] = set()
    for where, text in _texts(protocol, ()):
        for language in protocol.offered_languages if text.translations else ():
            if not closest(language, text.translations or ()) and (where[:2], language) not in told:
                told.add((where[:2], language))
                yield Problem(where, f"'{text[:40]}' has no '{language}' text. Add one, or change 'languages'.")


def _texts(value: object, where: Location) -> Iterator[tuple[Location, Text]]:
    if isinstance(value, Text):
        yield where, value
    elif isinstance(value, BaseModel | Mapping | tuple | list):
        parts = enumerate(value) if isinstance(value, tuple | list) else dict(value).items()
        for key, part in parts:
            yield from _texts(part, (*where, key))


def advice(protocol: Protocol) -> Iterator[str]:
    """What does not stop a launch, but an ethics board or a participant would miss."""
    if not protocol.contact:
        yield "The study has no 'contact', so its pages name nobody to ask."
    if protocol.recruitment.via == "invitation":
        yield "This link alone lets nobody in. Make personal ones with 'earwitness invite'."
    if not protocol.debriefing:
        yield "The study has no 'debriefing'."
    screens = any(place.step.screens for place in timeline(protocol)[1:])
    if screens and protocol.recruitment.name and not protocol.recruitment.pays_for("screened_out"):
        yield "People can be screened out, but 'recruitment' has no code or link for 'screened_out'."
    if protocol.recruitment.via == "sona" and "credit_token" in " ".join(protocol.recruitment.return_links.values()):
        yield "Students can read the credit token in a return link. 'credit_links' keeps it on the server."
