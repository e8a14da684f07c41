"""Bytes into text."""

import math

from charset_normalizer import CharsetMatch, from_bytes

from common.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits counts. Judged by how odd it looks, UTF-8 with a few symbols would pass for Windows text."""


def detect(content: bytes, name: str) -> CharsetMatch:
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise InputError(f"{name} is not text that we can read. Save it as UTF-8.")
    return min(matches, key=lambda match: ENCODINGS.index(match.encoding))


def decode(content: bytes, name: str) -> str:
    return str(detect(content, name))
