"""What must hold across the parts of a protocol, and between it and its catalog."""

import math
from collections import Counter
from collections.abc import Iterator

from common.codebook import Column
from common.documents import Location, Problem
from common.errors import InputError, suggest
from questionnaires.items.choice import READ_AS_MISSING
from questionnaires.psychometrics.syntax import ModelError, parse
from questionnaires.rules import Rule
from recommender.engine import settings as recommender_settings
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.index import Index
from studies.protocol import columns, design
from studies.protocol.schema import Protocol
from studies.protocol.steps import Consent, Finish, PickTracks, Playlist, Trial

MAX_CONDITIONS = 256
MAX_TRIALS = 24
MAX_ITEMS_A_PAGE = 900  # a request may have 1,000 fields
# Words that SPSS, R or Python reserve, and those that rules use.
RESERVED = set(
    "all and any by eq ge gt le lt ne not or to with if else for in while function next break repeat "  # noqa: SIM905
    "is as class def from import lambda pass return try".split()
)


def problems(protocol: Protocol) -> Iterator[Problem]:
    if too_large := list(_size(protocol)):
        yield from too_large
        return
    for check in (_order, _factors, _names, _rules, _model):
        yield from check(protocol)


def _size(protocol: Protocol) -> Iterator[Problem]:
    if math.prod(len(factor.levels) for factor in protocol.factors.values()) > MAX_CONDITIONS:
        yield Problem(("factors",), f"The factors give more than the limit of {MAX_CONDITIONS} conditions.")
    elif len(design.combinations(protocol, "within")) > MAX_TRIALS:
        yield Problem(("factors",), f"The within factors give more than the limit of {MAX_TRIALS} trials.")


def _order(protocol: Protocol) -> Iterator[Problem]:
    steps = list(protocol.all_steps())
    for end, kind, name in ((0, Consent, "consent"), (len(protocol.steps) - 1, Finish, "finish")):
        if not isinstance(protocol.steps[end], kind):
            yield Problem(("steps", end), f"The {'last' if end else 'first'} step must be of type '{name}'. Add one.")
        for where, step, _ in steps:
            if isinstance(step, kind) and (where != ("steps", end) or step.when):
                yield Problem(where, f"A study has one '{name}' step, {'last' if end else 'first'} and for everyone.")
    trials = [number for number, step in enumerate(protocol.steps) if isinstance(step, Trial)]
    if len(trials) > 1:
        yield Problem(("steps", trials[1]), "A study has one 'trial'. To repeat it, add a within factor.")
    trial_began = False
    for where, step, in_trial in steps:
        trial_began |= in_trial
        if step.shows_list and not in_trial:
            yield Problem(where, f"A '{step.type}' belongs in a trial. Put it under the steps of a 'type: trial'.")
        if step.screens and trial_began and not isinstance(step, Consent):
            yield Problem(where, "This step can turn people away, so it must come before the trial. Move it up.")
        if step.needs_catalog and protocol.catalog is None:
            yield Problem(where, f"A '{step.type}' needs music. Add 'catalog: NAME' at the top of the file.")


def _factors(protocol: Protocol) -> Iterator[Problem]:
    setter: dict[tuple[str, str], str] = {}
    for name, factor in protocol.factors.items():
        if factor.design == "within" and not any(isinstance(step, Trial) for step in protocol.steps):
            yield Problem(("factors", name), "A within factor needs a step of type 'trial' to repeat. Add one.")
        for level_name, level in factor.levels.items():
            where = ("factors", name, "levels", level_name)
            if level_name in READ_AS_MISSING:
                yield Problem(where, f"pandas would read the level '{level_name}' as missing. Rename it.")
            for part in ("recommender", "display"):
                for key in sorted(getattr(level, part).model_fields_set):
                    if (other := setter.setdefault((part, key), name)) != name:
                        yield Problem((*where, part, key), f"The factor '{other}' sets this too. Keep it in one.")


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
    asked: set[str] = set()
    for where, step, _ in protocol.all_steps():
        for name in (*step.asks, *step.asks_per_track):
            if name in asked:
                yield Problem(where, f"'{name}' is asked twice, and would overwrite its own columns. Ask it once.")
            asked.add(name)
        once, per_track = (
            sum(len(protocol.instruments[name].items) for name in names) for names in (step.asks, step.asks_per_track)
        )
        longest = max(protocol.settings_for(levels).length for levels in design.combinations(protocol))
        if once + per_track * longest > MAX_ITEMS_A_PAGE:
            yield Problem(where, f"This page would pass the limit of {MAX_ITEMS_A_PAGE} items. Ask fewer.")


def _rules(protocol: Protocol) -> Iterator[Problem]:
    steps = list(protocol.all_steps())
    gate = max((number for number, (_, step, _) in enumerate(steps) if step.screens), default=0)
    factors = [(table, column) for table, column in columns.own_columns(protocol) if column.role == "factor"]
    answers: dict[str, Column] = {}
    for number, (where, step, in_trial) in enumerate(steps):
        levels = {c.name: c for table, c in factors if number > gate and (in_trial or table == "participants")}
        yield from _rule(step.when, (*where, "when"), answers | levels)
        answers |= {column.name: column for name in step.asks for column in protocol.instruments[name].columns(name)}
        yield from _rule(getattr(step, "require", None), (*where, "require"), answers)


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


def catalog_problems(protocol: Protocol, index: Index) -> Iterator[Problem]:
    try:
        mix = index.mix(protocol.measure_on)
    except InputError as error:
        yield Problem(("measure_on",), str(error))
        return
    seeds = 0
    for where, step, _ in protocol.all_steps():
        if step.gives_seeds:
            seeds = step.count if isinstance(step, PickTracks) else 1
            if seeds > index.showable_count:
                yield Problem(where, f"The catalog has only {index.showable_count} tracks to pick from.")
        listen = step.listen if isinstance(step, Playlist) else None
        if listen and not index.has_audio:
            yield Problem((*where, "listen"), "The catalog has no audio. Import some, or remove 'listen'.")
        for levels in design.combinations(protocol) if step.shows_list else ():
            settings = protocol.settings_for(levels)
            for problem in recommender_settings.problems(settings, index, mix):
                yield Problem(_origin(protocol, levels, problem.location), problem.message)
            if ALGORITHMS[settings.algorithm].needs_seeds and not seeds:
                yield Problem(where, f"'{settings.algorithm}' needs seed tracks. Put a 'pick_tracks' step before this.")
            if settings.length + seeds > index.showable_count:
                message = f"The catalog's {index.showable_count} tracks are too few for the seeds and this list."
                yield Problem(_origin(protocol, levels, ("length",)), message)
            if listen and listen.tracks > settings.length:
                message = f"A list has only {settings.length} tracks. Lower 'tracks', or raise 'length'."
                yield Problem((*where, "listen"), message)


def _origin(protocol: Protocol, levels: dict[str, str], setting: Location) -> Location:
    """Where in the file a condition's setting comes from."""
    for name, level in levels.items():
        if setting[0] in protocol.factors[name].levels[level].recommender.model_fields_set:
            return ("factors", name, "levels", level, "recommender", *setting)
    return ("recommender", *setting)
