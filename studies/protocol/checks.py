"""What must hold across the parts of a protocol."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from common.codebook import Column
from common.documents import Location, Problem
from common.errors import suggest
from questionnaires.psychometrics.syntax import ModelError, parse
from questionnaires.rules import Rule
from studies.protocol import asking, columns, design, design_checks, fieldwork_checks, timeline
from studies.protocol.schema import Protocol
from studies.protocol.steps import Consent, Finish, Step

MAX_ITEMS_A_PAGE = 900  # a request may have 1,000 fields
# Words that SPSS, R or Python reserve, and those that rules use.
RESERVED = set(
    "all and any by eq ge gt le lt ne not or to with if else for in while function next break repeat "  # noqa: SIM905
    "is as class def from import lambda pass return try".split()
)


def problems(protocol: Protocol) -> Iterator[Problem]:
    # The later checks go through the conditions, so these must be few and sound.
    if unsound := list(design_checks.size(protocol)) or list(design_checks.factors(protocol)):
        yield from unsound
        return
    for check in (_order, design_checks.trial, design_checks.comparisons, _names, _rules, _model):
        yield from check(protocol)
    for where, step, _ in protocol.all_steps():
        yield from under(where, step.problems(protocol))
    yield from fieldwork_checks.problems(protocol)


def under(where: Location, found: Iterable[Problem]) -> Iterator[Problem]:
    return (Problem((*where, *problem.location), problem.message) for problem in found)


def _order(protocol: Protocol) -> Iterator[Problem]:
    steps = list(protocol.all_steps())
    for end, kind, name in ((0, Consent, "consent"), (len(protocol.steps) - 1, Finish, "finish")):
        if not isinstance(protocol.steps[end], kind):
            yield Problem(("steps", end), f"The {'last' if end else 'first'} step must be of type '{name}'. Add one.")
        for where, step, _ in steps:
            if isinstance(step, kind) and (where != ("steps", end) or step.when):
                yield Problem(where, f"A study has one '{name}' step, {'last' if end else 'first'} and for everyone.")
    trial_began = False
    for where, step, in_trial in steps:
        trial_began |= in_trial
        if step.shows_list and not in_trial:
            yield Problem(where, f"A '{step.type}' belongs in a trial. Put it under the steps of a 'type: trial'.")
        if step.screens and trial_began and not isinstance(step, Consent):
            yield Problem(where, "This step can turn people away, so it must come before the trial. Move it up.")
        if step.needs_catalog and protocol.catalog is None:
            yield Problem(where, f"A '{step.type}' needs music. Add 'catalog: NAME' at the top of the file.")


def _names(protocol: Protocol) -> Iterator[Problem]:
    def location(name: str) -> Location:
        for key, instrument in protocol.instruments.items():
            if name in instrument.items:
                return ("instruments", key, "items", name)
        return ("factors", name) if name in protocol.factors else ("instruments", name)

    fixed = {column.name for table in ("participants", "trials", "tracks") for column in columns.FIXED[table]}
    for name, count in Counter(column.name for _, column in columns.own_columns(protocol)).items():
        if name in fixed | RESERVED:
            yield Problem(location(name), f"The name '{name}' is reserved. Choose another.")
        elif count > 1:
            yield Problem(location(name), f"Two things would fill the column '{name}'. Rename one.")
    asked = {name for _, step, _ in protocol.all_steps() for name in step.asks_per_track}
    longest = max(protocol.list_lengths)
    recorded: dict[tuple[bool, str], Step] = {}
    for where, step, in_trial in protocol.all_steps():
        for name in step.asks:
            if name in asked:
                yield Problem(where, f"'{name}' is asked twice. To keep the columns apart, add 'occasion: after' here.")
            asked.add(name)
        for column in step.columns():
            other = recorded.setdefault((in_trial, column.name), step)
            if other is not step and not (step.when and other.when):
                yield Problem(where, f"An earlier step fills the column '{column.name}' too. Keep one, or use 'when'.")
                break
        once, per_track = (
            sum(protocol.instruments[name].most_fields for name in names) for names in (step.asks, step.asks_per_track)
        )
        if once + per_track * longest > MAX_ITEMS_A_PAGE:
            yield Problem(where, f"This page would pass the limit of {MAX_ITEMS_A_PAGE} items. Ask fewer.")


def _rules(protocol: Protocol) -> Iterator[Problem]:
    steps = list(protocol.all_steps())
    gate = max((number for number, (_, step, _) in enumerate(steps) if timeline.is_gate(protocol, step)), default=0)
    factors = design.factor_columns(protocol)
    answers: dict[str, Column] = {}
    for number, (where, step, in_trial) in enumerate(steps):
        levels = {c.name: c for table, c in factors if number > gate and (in_trial or table == "participants")}
        yield from _rule(step.when, (*where, "when"), answers | levels)
        for rule, place, usable in asking.item_rules(protocol, step, answers, levels):
            yield from _rule(rule, place, usable)
        answers |= protocol.answer_columns(step)
        yield from _rule(getattr(step, "require", None), (*where, "require"), answers)
    before_trial = takewhile(lambda each: not each[2], steps)
    early = {name: column for _, step, _ in before_trial for name, column in protocol.answer_columns(step).items()}
    for number, rule in enumerate(protocol.stratify_by):
        yield from _rule(rule, ("stratify_by", number), early)
    exported = {
        column.name: column for table in ("participants", "trials") for column in columns.tables(protocol)[table]
    }
    for name, rule in protocol.exclude.items():
        yield from _rule(rule, ("exclude", name), exported)


def _rule(rule: Rule | None, where: Location, known: dict[str, Column]) -> Iterator[Problem]:
    for name, test in rule.tests() if rule else ():
        if name not in known:
            yield Problem((*where, name), f"'{name}' is not known by this point of the study. {suggest(name, known)}")
            continue
        column = known[name]
        for code in (*(test.one_of or ()), *(test.none_of or ())):
            if column.values and code not in column.values:
                yield Problem((*where, name), f"'{name}' is never '{code}'. {suggest(code, column.values)}")
        if column.type == "string" and (test.at_least, test.at_most) != (None, None):
            yield Problem((*where, name), f"'{name}' is not a number. List the answers that count.")


def _model(protocol: Protocol) -> Iterator[Problem]:
    try:
        relations = parse(protocol.model or "")
    except ModelError as error:
        yield Problem(("model", error.line - 1), error.message)
        return
    tables = columns.tables(protocol)
    known = {column.name for table in ("participants", "trials") for column in tables[table]}
    known |= {relation.lhs for relation in relations if relation.op == "=~"}
    for relation in relations:
        for name in (*relation.lhs.split(":"), *relation.rhs.split(":")):
            if name not in known:
                message = f"The study has no factor, metric, construct or item '{name}'. {suggest(name, sorted(known))}"
                yield Problem(("model", relation.line - 1), message)
