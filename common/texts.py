"""Text that a researcher writes for participants, in one language or in several."""

from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import GetCoreSchemaHandler, StringConstraints, ValidationInfo
from pydantic_core import core_schema

Name = Annotated[str, StringConstraints(pattern=r"^[a-z]([a-z0-9_]{0,48}[a-z0-9])?$")]
"""A name that becomes a column, so it must be valid in pandas formulas, R and SPSS."""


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
        if odd := [key for key in value if not (isinstance(key, str) and len(key.split("-")[0]) in (2, 3))]:
            raise ValueError(f"'{odd[0]}' is no language code. If the text contains ': ', put it in quotes.")
        text = cls(value.get((info.context or {}).get("language"), next(iter(value.values()))))
        text.translations = dict(value)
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
