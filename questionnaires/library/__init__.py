"""The built-in instruments, one YAML file each. Their wordings are model-written and not validated."""

from functools import cache
from pathlib import Path
from typing import Any

from common.documents import load_yaml, validate
from questionnaires.instruments import Instrument

FOLDER = Path(__file__).parent


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.yaml")))


@cache
def _literature() -> dict[str, str]:
    return dict(load_yaml((FOLDER.parent / "literature.yaml").read_text(encoding="utf-8")))


def document(name: str) -> Any:
    """The instrument as a researcher would write it, ready to be copied."""
    written = load_yaml((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
    written["literature"] = [_literature()[key] for key in written["literature"]]
    return written


@cache
def instrument(name: str) -> Instrument:
    return validate(Instrument, document(name))
