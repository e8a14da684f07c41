"""What the Unicode locale data's list of territories lacks, and what it has too much."""

NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
"""Unions and test codes."""
EVERYDAY_NAMES = {
    **dict.fromkeys(("UK", "Great Britain", "Britain", "Großbritannien"), "GB"),
    **dict.fromkeys(("England", "Scotland", "Wales", "Northern Ireland"), "GB"),
    **dict.fromkeys(("US", "USA", "United States of America"), "US"),
    **dict.fromkeys(("Holland", "The Netherlands"), "NL"),
    **{"Czech Republic": "CZ", "Turkey": "TR", "Ivory Coast": "CI", "UAE": "AE", "DR Congo": "CD", "Swaziland": "SZ"},
    **{"Hong Kong": "HK", "Macao": "MO", "Macau": "MO", "Myanmar": "MM", "Burma": "MM", "Palestine": "PS"},
}
