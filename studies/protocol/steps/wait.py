from typing import Literal

from pydantic import Field

from studies.protocol.steps.base import Step

YEAR = 366 * 24


class Wait(Step):
    """Ends a visit. The study goes on at a later one, within a window."""

    type: Literal["wait"] = "wait"
    hours: float = Field(gt=0, le=YEAR, description="From the end of this visit until the next may begin.")
    window_hours: float = Field(48, gt=0, le=YEAR, description="How long from then on the next visit may begin.")
