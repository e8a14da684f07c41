"""The pages of a study in a row, with the trial unrolled. It is the same for every participant."""

from dataclasses import dataclass

from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.protocol.steps import Step, Trial


@dataclass(frozen=True)
class Place:
    position: int
    step: Step
    trial: int
    """From 1, or 0 outside trials."""


def timeline(protocol: Protocol) -> list[Place]:
    steps: list[tuple[Step, int]] = []
    for step in protocol.steps:
        if not isinstance(step, Trial):
            steps.append((step, 0))
            continue
        for trial in range(1, design.trial_count(protocol) + 1):
            steps += [(inner, 0) for inner in step.between if trial > 1] + [(inner, trial) for inner in step.steps]
    return [Place(position, step, trial) for position, (step, trial) in enumerate(steps)]


def is_gate(protocol: Protocol, step: Step) -> bool:
    """Whether assignment must wait for this step, because it screens or because strata rest on its answers."""
    strata = {name for rule in protocol.stratify_by for name, _ in rule.tests()}
    return step.screens or not strata.isdisjoint(protocol.answer_columns(step))


def gate(protocol: Protocol) -> int:
    """The position after which conditions are assigned."""
    return max(place.position for place in timeline(protocol) if is_gate(protocol, place.step))
