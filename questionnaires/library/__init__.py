"""The built-in instruments, one YAML file each. Their wordings are model-written and not validated."""

from functools import cache
from pathlib import Path

from common.documents import load_yaml, validate
from questionnaires.instruments import Instrument

FOLDER = Path(__file__).parent


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.yaml")))


@cache
def instrument(name: str) -> Instrument:
    document = load_yaml((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
    return validate(Instrument, {**document, "validated": False})
