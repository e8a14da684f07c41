"""Reliability, factor analysis, structural equation models and mixed models.

The web server imports `syntax` when it starts, so everything that needs pandas or scipy is loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from questionnaires.psychometrics.errors import FitError as FitError
    from questionnaires.psychometrics.fitting import sem as sem
    from questionnaires.psychometrics.solution import Solution as Solution

_MODULES = {
    "FitError": "errors",
    "sem": "fitting",
    "Solution": "solution",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
