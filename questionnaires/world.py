"""Countries and languages, named by the Unicode CLDR."""

from collections.abc import Sequence

from common.countries import EVERYDAY_NAMES, NOT_COUNTRIES

NAMIBIA = "NAM"
"""Its two-letter code is NA, which R and pandas read as missing."""
LISTS = {"countries": "territories", "languages": "languages"}
ALIASES = {
    "countries": EVERYDAY_NAMES,
    "languages": {"Mandarin": "zh", "Farsi": "fa", "Bengali": "bn", "Tagalog": "fil"},
}
# Parts of countries and uninhabited places, and second codes for one language.
_LEFT_OUT = NOT_COUNTRIES | {"AC", "CP", "CQ", "DG", "EA", "IC", "TA", "BV", "HM", "UM"} | {"nb", "nn", "sh", "tl"}
_LONGER_CODES = ("fil", "yue")


def iso_country(code: str) -> str:
    """The ISO 3166 alpha-2 code for an answer."""
    return "NA" if code == NAMIBIA else code


def options(name: str, languages: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each code, its name in each language."""
    from babel import Locale, UnknownLocaleError

    try:
        names = {language: getattr(Locale.parse(str(language), sep="-"), LISTS[name]) for language in languages}
    except UnknownLocaleError as error:
        raise ValueError(f"There are no names of {name} in the language '{error.identifier}'.") from error
    english = getattr(Locale("en"), LISTS[name])
    return {
        NAMIBIA if code == "NA" else code: {language: each.get(code, english[code]) for language, each in names.items()}
        for code in sorted(english)
        if (len(code) == 2 or code in _LONGER_CODES) and code not in _LEFT_OUT
    }
