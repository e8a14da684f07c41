"""Bytes into text."""

from charset_normalizer import CharsetMatch, from_bytes

from common.errors import InputError


def detect(content: bytes, name: str) -> CharsetMatch:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise InputError(f"{name} is not text that we can read. Save it as UTF-8.")
    return match


def decode(content: bytes, name: str) -> str:
    return str(detect(content, name))
