"""From the protocol's model, or the default chain, to one that can be fitted."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby, islice, pairwise, product

import pandas as pd

from questionnaires.psychometrics.diagnosis import unfit_for_wlsmv
from questionnaires.psychometrics.syntax import Definition, Relation, read
from studies.analysis import links
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.paths import Arrow, arrows, downstream, routes
from studies.analysis.variables import Specification, Variable, is_latent, measurement, specify, variables

CHAIN = ("SSA", "EXP", "INT")
MOST_ROUTES = 500


@dataclass(frozen=True)
class Indirect:
    """The sum over every way from a cause to an outcome that passes through something else."""

    name: str
    cause: str
    outcome: str
    via: tuple[str, ...]
    formula: str


@dataclass(frozen=True)
class Expanded:
    specification: Specification
    latent: frozenset[str]
    indirect: list[Indirect]
    omitted: dict[Arrow, str]
    """The direct paths that the model leaves out between things that it connects, each as a line of syntax."""


def default_chain(data: Dataset) -> str:
    """Conditions → metrics → SSA → EXP → INT. Each layer depends on all of the last one that the study has."""
    paired = (measured for measured, _ in links.pairs(data) if measured not in links.ADJUSTED_FOR)
    layers = [data.factors, [name for name in dict.fromkeys(paired) if data.rows[name].nunique() > 1]]
    scores = [name for name in data.constructs if name in data.outcomes]
    layers += [[name for name in scores if data.columns[name].component == component] for component in CHAIN]
    layers = list(filter(None, layers))
    lines = [f"{name} ~ {' + '.join(before)}" for before, layer in pairwise(layers) for name in layer]
    return "\n".join(lines + [f"{a} ~~ {b}" for layer in layers[1:] for a, b in combinations(layer, 2)])


def expand(data: Dataset, model: str) -> Expanded:
    """Constructs get their items, factors become dummies, and every path gets a label for the indirect effects."""
    relations, definitions = read(model or default_chain(data))
    if not relations:
        raise NotEstimable("the protocol has no model, and the study has too few constructs for the default chain")
    names = list(dict.fromkeys(name for each in relations for name in (each.lhs, each.rhs)))
    own = {each.lhs for each in relations if each.op == "=~"}
    multiplied = {part for name in names if ":" in name for part in name.split(":")}
    if latent_parts := sorted(multiplied & own):
        raise NotEstimable(f"an interaction needs observed variables, and {latent_parts[0]} is a factor")
    constructs = [name for name in names if name not in own | multiplied and is_latent(data, name)]
    latent = frozenset({*own, *constructs})
    responses = {each.key[0] for each in relations if each.op != "~~"} - multiplied
    observed = {name: _observed(data, name, name in responses) for name in names if name not in latent}

    def stands_for(name: str) -> list[str]:
        return [name] if name in latent else [variable.name for variable in observed[name]]

    written, labels = _spelled_out(relations, {name: stands_for(name) for name in names})
    indirect = list(_indirect(written))
    lines, items = measurement(data, constructs)
    lines += _joined(written)
    lines += [*_defined(definitions, labels), *(f"{each.name} := {each.formula}" for each in indirect)]
    omitted = {(a, b): f"{b} ~ {' + '.join(stands_for(a))}" for a, b in _omitted(relations)}
    used = [*(variable for each in observed.values() for variable in each), *items]
    if _needs_mlr(
        data,
        [each for name in responses - latent for each in observed[name]],
        [each for name in observed.keys() - responses for each in observed[name]],
    ):
        used = [replace(each, kind="standardized") if each.kind == "ordinal" else each for each in used]
    return Expanded(specify(data, lines, used), latent, indirect, omitted)


def _needs_mlr(data: Dataset, responses: list[Variable], predictors: list[Variable]) -> bool:
    """Whether a continuous outcome is unfit for WLSMV. MLR holds up."""
    for response in (each for each in responses if each.kind == "standardized"):
        values = pd.concat([each.values(data.rows) for each in (response, *predictors)], axis=1).dropna().to_numpy()
        if len(values) and unfit_for_wlsmv(values[:, 0], values[:, 1:]):
            return True
    return False


def _observed(data: Dataset, name: str, response: bool) -> list[Variable]:
    if ":" not in name:
        return variables(data, name, response)
    ways = product(*(variables(data, part, response=False) for part in name.split(":")))
    return [Variable(".by.".join(part.name for part in parts), name, "product", parts=parts) for parts in ways]


def _spelled_out(
    relations: Sequence[Relation], stands_for: dict[str, list[str]]
) -> tuple[list[Relation], dict[str, list[str]]]:
    """A relation for each dummy, and what became of the protocol's labels. One on several dummies is numbered."""
    written: list[Relation] = []
    labels: dict[str, list[str]] = {}
    for relation in relations:
        ends = list(product(stands_for[relation.lhs], stands_for[relation.rhs]))
        for number, (lhs, rhs) in enumerate(ends, start=1):
            label = relation.label and relation.label + f".{number}" * (len(ends) > 1)
            labels[relation.label] = list(dict.fromkeys([*labels.get(relation.label, []), label]))
            if relation.op == "~" and not label:
                label = f"b.{len(written) + 1}"
            written.append(replace(relation, lhs=lhs, rhs=rhs, label=label))
    return written, labels


def _joined(relations: Sequence[Relation]) -> Iterator[str]:
    for (lhs, op), group in groupby(relations, lambda relation: (relation.lhs, relation.op)):
        yield f"{lhs} {op} " + " + ".join(str(relation).partition(f" {op} ")[2] for relation in group)


def _defined(definitions: Sequence[Definition], labels: dict[str, list[str]]) -> Iterator[str]:
    """A definition that uses a numbered label is made once for each number."""
    labels = dict(labels)
    for definition in definitions:
        used = list(dict.fromkeys(definition.expression.labels))
        if math.prod(len(labels[label]) for label in used) > MOST_ROUTES:
            raise NotEstimable(f"the definition of {definition.name} combines too many levels")
        ways = list(product(*(labels[label] for label in used)))
        labels[definition.name] = [definition.name + f".{n + 1}" * (len(ways) > 1) for n in range(len(ways))]
        for name, way in zip(labels[definition.name], ways, strict=True):
            chosen = dict(zip(used, way, strict=True))
            yield f"{name} := " + "".join(chosen.get(part, part) for part in re.split(r"([\w.]+)", definition.text))


def _indirect(relations: Sequence[Relation]) -> Iterator[Indirect]:
    graph = arrows(relations)
    label = {(each.rhs, each.lhs): each.label for each in relations if each.op == "~"}
    causes = dict.fromkeys(cause for cause, _ in graph)
    found = list(islice((route for cause in causes for route in routes(graph, cause)), MOST_ROUTES + 1))
    if len(found) > MOST_ROUTES or any((route[-1], route[0]) in label for route in found):
        return  # in a loop, an effect is no longer a sum of products
    by_ends: dict[Arrow, list[tuple[str, ...]]] = {}
    for route in found:
        if len(route) > 2:
            by_ends.setdefault((route[0], route[-1]), []).append(route)
    for number, ((cause, outcome), ways) in enumerate(by_ends.items(), start=1):
        via = tuple(dict.fromkeys(name for route in ways for name in route[1:-1]))
        formula = " + ".join("*".join(label[step] for step in pairwise(route)) for route in ways)
        yield Indirect(f"indirect.{number}", cause, outcome, via, formula)


def _omitted(relations: Sequence[Relation]) -> Iterator[Arrow]:
    """Two things that already have a path or a covariance between them can have no other."""
    graph = arrows(relations)
    joined = {frozenset((relation.lhs, relation.rhs)) for relation in relations}
    for cause in dict.fromkeys(cause for cause, _ in graph):
        for outcome in downstream(graph, cause):
            if frozenset((cause, outcome)) not in joined and cause not in downstream(graph, outcome):
                yield cause, outcome
