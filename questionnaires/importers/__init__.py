"""Instruments from the files that researchers have: spreadsheets, Qualtrics surveys and our own YAML."""

from pathlib import Path

from common.codebook import Component
from common.documents import load_yaml, read_text, validate
from common.errors import InputError
from questionnaires.importers import qsf, spreadsheet
from questionnaires.importers.result import Imported, Instruments

MAX_BYTES = 10_000_000
DEFAULT_COMPONENT: Component = "PC"


def import_file(path: Path, component: Component | None = None) -> Imported:
    """`component` is for the instruments that name none. Raises `InputError`."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_BYTES:,} bytes.")
    read = {".qsf": qsf.read, ".json": qsf.read, ".yaml": _yaml, ".yml": _yaml}.get(path.suffix.lower())
    imported = (read or spreadsheet.read)(path)
    unplaced = [name for name, instrument in imported.instruments.items() if "component" not in instrument]
    for name in unplaced:
        imported.instruments[name] = {"component": component or DEFAULT_COMPONENT, **imported.instruments[name]}
    if unplaced and not component:
        imported.notes.append(f"No component is given for {', '.join(unplaced)}, so it is {DEFAULT_COMPONENT}.")
    validate(Instruments, {"instruments": imported.instruments})
    return imported


def _yaml(path: Path) -> Imported:
    """What `import_instrument` prints, or a study file."""
    document = load_yaml(read_text(path))
    if not (isinstance(document, dict) and "instruments" in document):
        raise InputError(f"{path.name} has no part called 'instruments:'.")
    others = [key for key in document if key != "instruments"]
    for key in others:
        del document[key]
    validate(Instruments, document)
    imported = Imported(dict(document["instruments"]))
    for key in others:
        imported.leave_out(str(key), "It is no instrument.")
    return imported
