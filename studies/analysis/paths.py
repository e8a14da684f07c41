"""A model's regressions as a directed graph."""

from collections.abc import Iterable, Iterator, Sequence

from questionnaires.psychometrics.syntax import Relation

Arrow = tuple[str, str]


def arrows(relations: Iterable[Relation]) -> list[Arrow]:
    """From each predictor to what it predicts."""
    return [(relation.rhs, relation.lhs) for relation in relations if relation.op == "~"]


def downstream(graph: Sequence[Arrow], start: str) -> list[str]:
    reached = [start]
    for name in reached:
        reached += [end for source, end in graph if source == name and end not in reached]
    return reached[1:]


def routes(graph: Sequence[Arrow], *taken: str) -> Iterator[tuple[str, ...]]:
    """Every way on from the names taken so far that visits no name twice."""
    for source, end in graph:
        if source == taken[-1] and end not in taken:
            yield (*taken, end)
            yield from routes(graph, *taken, end)
