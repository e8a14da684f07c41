"""Text that a researcher writes for participants, in one language or in several."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, GetCoreSchemaHandler, StringConstraints, ValidationInfo
from pydantic_core import core_schema

Name = Annotated[str, StringConstraints(pattern=r"^[a-z]([a-z0-9_]{0,48}[a-z0-9])?$")]
"""A name that becomes a column, so it must be valid in pandas formulas, R and SPSS."""


def language_code(code: object) -> str:
    if not (isinstance(code, str) and re.fullmatch(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})?", code)):
        raise ValueError(f"'{code}' is no language code, such as en, de or pt-br.")
    return code.lower()


Language = Annotated[str, AfterValidator(language_code)]


def closest(language: str, offered: Collection[str]) -> str | None:
    """That language if it is offered, or else another form of it: de for de-at, and pt-br for pt."""
    base = language.partition("-")[0]
    forms = (each for each in offered if each.partition("-")[0] == base)
    return next((each for each in (language, base, *forms) if each in offered), None)


class Text(str):
    """A string that remembers its translations.

    It validates from `"Hello"` or `{"en": "Hello", "de": "Hallo"}` and serializes to the same. Its value is
    the translation for `language` in the validation context, or the first one. So a document is parsed once
    per language, and the code that shows it handles plain strings.
    """

    translations: dict[str, str] | None = None

    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> Self:
        if isinstance(value, cls):
            return value
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            return cls(value)
        if not (isinstance(value, dict) and value and all(isinstance(v, str) for v in value.values())):
            raise ValueError("This should be text. If it contains ': ', put it in quotes.")
        try:
            translations = {language_code(key): each for key, each in value.items()}
        except ValueError as error:
            raise ValueError(f"{error} If the text contains ': ', put it in quotes.") from None
        language = closest((info.context or {}).get("language") or "", translations)
        text = cls(translations[language or next(iter(translations))])
        text.translations = translations
        return text

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.with_info_plain_validator_function(
            cls._read,
            json_schema_input_schema=handler.generate_schema(str | dict[str, str]),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda text: getattr(text, "translations", None) or str(text)
            ),
        )


@lru_cache(maxsize=1024)
def markdown(text: str) -> str:
    """Markdown as HTML. Raw HTML stays text, and images are off because they would contact third parties."""
    from markdown_it import MarkdownIt

    return str(MarkdownIt("js-default").disable("image").render(text))
