"""Countries as ISO 3166 alpha-2 codes, from codes of two or three letters and from names."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from babel import Locale
from babel.core import get_global

from common.cells import MISSING
from common.countries import EVERYDAY_NAMES, NOT_COUNTRIES

LANGUAGES = ("en", "de", "fr", "es")
_FORMAL_NAMES = {
    # The ISO standard's own names, and former ones, where the Unicode locale data has another.
    "BN": ["Brunei Darussalam"],
    "CD": ["Congo, the Democratic Republic of the", "Democratic Republic of the Congo"],
    "CG": ["Congo", "Republic of the Congo"],
    "CV": ["Cabo Verde", "Cape Verde"],
    "FK": ["Falkland Islands (Malvinas)"],
    "KP": ["Korea, Democratic People's Republic of"],
    "KR": ["Korea, Republic of", "Republic of Korea"],
    "LA": ["Lao People's Democratic Republic"],
    "LY": ["Libyan Arab Jamahiriya"],
    "MK": ["Macedonia"],
    "PS": ["Palestinian Territory"],
    "RU": ["Russian Federation"],
    "SY": ["Syrian Arab Republic"],
    "UM": ["United States Minor Outlying Islands"],
    "VA": ["Holy See (Vatican City State)"],
}


def country_reader(values: Iterable[str], note: Callable[[str, str], None]) -> Callable[[str], str]:
    """A reader for one column. What is no country becomes empty, and `note` hears of it."""
    of_codes = cache(lambda: len(next((value for value in values if value.casefold() not in MISSING), "NA")) == 2)

    def read(value: str) -> str:
        if value == "NA" and of_codes():
            note("The country NA was read as Namibia; if it means unknown, empty those cells and import again", "")
            return value
        if value.casefold() in MISSING:
            return ""
        if not (code := country_code(value)):
            note("Countries that are not in ISO 3166 were left out", value)
        return code

    return read


@cache
def country_code(text: str) -> str:
    """'Iran, Islamic Republic of' is found by the part before its comma."""
    return _codes().get(_key(text)) or (_codes().get(_key(text.partition(", ")[0]), "") if " of" in text else "")


@cache
def _codes() -> dict[str, str]:
    names: dict[str, str] = {}
    for language in reversed(LANGUAGES):
        territories = Locale(language).territories.items()
        names |= {name: code for code, name in territories if code.isalpha() and code not in NOT_COUNTRIES}
    codes = set(names.values())
    names |= EVERYDAY_NAMES | {name: code for code, others in _FORMAL_NAMES.items() for name in others}
    aliases = get_global("territory_aliases").items()
    names |= {old: new[0] for old, new in aliases if old.isalpha() and len(new) == 1 and new[0] in codes}
    return {_key(name): code for name, code in (names | {code: code for code in codes}).items()}


def _key(name: str) -> str:
    words = unicodedata.normalize("NFKD", name.casefold().replace("&", "and"))
    return re.sub(r"^the |[\W_]", "", re.sub(r"\bsaint\b", "st", words))
