"""Reliability, factor analysis, structural equation models and mixed models.

The web server imports `syntax` when it starts, so everything that needs pandas or scipy is loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from questionnaires.psychometrics.diagram import path_diagram as path_diagram
    from questionnaires.psychometrics.errors import FitError as FitError
    from questionnaires.psychometrics.fitting import sem as sem
    from questionnaires.psychometrics.mixed import MixedModel as MixedModel
    from questionnaires.psychometrics.mixed import mixed_model as mixed_model
    from questionnaires.psychometrics.quality import Cutoffs as Cutoffs
    from questionnaires.psychometrics.quality import ScaleQuality as ScaleQuality
    from questionnaires.psychometrics.quality import scale_quality as scale_quality
    from questionnaires.psychometrics.solution import Solution as Solution

_MODULES = {
    "path_diagram": "diagram",
    "FitError": "errors",
    "sem": "fitting",
    "MixedModel": "mixed",
    "mixed_model": "mixed",
    "Cutoffs": "quality",
    "ScaleQuality": "quality",
    "scale_quality": "quality",
    "Solution": "solution",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
