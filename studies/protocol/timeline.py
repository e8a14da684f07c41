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
    trials = range(1, len(design.orders(protocol)[0]) + 1)
    steps: list[tuple[Step, int]] = []
    for step in protocol.steps:
        steps += [(inner, n) for n in trials for inner in step.steps] if isinstance(step, Trial) else [(step, 0)]
    return [Place(position, step, trial) for position, (step, trial) in enumerate(steps)]
