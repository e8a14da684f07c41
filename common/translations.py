"""Translating the participant's interface: Django's catalogs, kept up to date without the gettext tools."""

import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message, extract, mofile, pofile
from django.conf import settings
from django.utils.translation import templatize, to_locale

from common.documents import read_text
from common.errors import InputError
from common.home import write_whole

SHIPPED_FOLDER = Path(settings.BASE_DIR) / "studies" / "locale"
_PACKAGES = ("common", "questionnaires", "studies")
_KEYWORDS = {**extract.DEFAULT_KEYWORDS, "gettext_lazy": None, "gettext_noop": None, "Invalid": None}
_UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same texts give the same files


def site_folder() -> Path:
    return Path(settings.EARWITNESS_HOME) / "locale"


def source_file(language: str, folder: Path) -> Path:
    return folder / to_locale(language) / "LC_MESSAGES" / "django.po"


def refresh(language: str, folder: Path) -> list[str]:
    """Bring a language's .po file up to date, compile it, and return the texts that it has yet to translate."""
    path = source_file(language, folder)
    catalog = _read(path, language)
    catalog.update(_english(), no_fuzzy_matching=True)
    catalog.creation_date = catalog.revision_date = _UNDATED
    done = [message for message in catalog if message.id and all(_forms(message.string)) and not message.fuzzy]
    for message in done:
        _check_placeholders(message, path)
    source, compiled = io.BytesIO(), io.BytesIO()
    pofile.write_po(source, catalog, width=0, no_location=True)
    missing = [message for message in catalog if message.id and message not in done]
    for message in missing:  # or English would hide a translation that another catalog has
        catalog.delete(message.id, message.context)
    mofile.write_mo(compiled, catalog)
    write_whole(path, source.getvalue().rstrip() + b"\n")
    write_whole(path.with_suffix(".mo"), compiled.getvalue())
    return [_forms(message.id)[0] for message in missing]


def _read(path: Path, language: str) -> Catalog:
    try:
        locale = Locale.parse(to_locale(language))
    except (UnknownLocaleError, ValueError) as error:
        raise InputError(f"'{language}' is no language code that we know. Use one such as fr or pt-br.") from error
    if not path.exists():
        about = f"# The participant's interface in {locale.english_name}."
        return Catalog(locale, header_comment=about, project="Earwitness", version="1", fuzzy=False)
    try:
        return pofile.read_po(read_text(path).splitlines(), locale, charset="utf-8", abort_invalid=True)
    except pofile.PoFileError as error:
        raise InputError(f"Line {error.lineno + 1} of {path} does not fit the .po format: {error.line!r}") from error


def _english() -> Catalog:
    catalog = Catalog(fuzzy=False)
    for code in _sources():
        for _, text, _, context in extract.extract("python", io.BytesIO(code.encode()), _KEYWORDS):
            catalog.add(text, context=context)
    return catalog


def _sources() -> Iterator[str]:
    """Everything that participants can see text from, as Python."""
    base = Path(settings.BASE_DIR)
    for path in sorted((base / "templates").rglob("*.html")):
        if "admin" not in path.relative_to(base).parts:
            yield "\n".join(line.strip() for line in templatize(path.read_text(encoding="utf-8")).splitlines())
    for path in sorted(path for package in _PACKAGES for path in (base / package).rglob("*.py")):
        if re.search(r"gettext|Invalid\(", code := path.read_text(encoding="utf-8")):
            yield code


def _forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def _check_placeholders(message: Message, path: Path) -> None:
    """A placeholder that the code does not fill would break a participant's page."""
    english = _forms(message.id)
    pattern = r"%\(\w+\)s|%%|\{\w+\}"
    known = set(re.findall(pattern, " ".join(english)))
    for text in _forms(message.string):
        used = set(re.findall(pattern, text))
        stray = re.search("[{}%]", re.sub(pattern, "", text))
        if used - known or stray or (len(english) == 1 and used != known):
            wanted = ", ".join(sorted(known)) or "none"
            raise InputError(f"{path}: '{text}' must have the placeholders of '{english[0]}' ({wanted}) and no others.")
