"""Writing a form's values into a YAML document, so that what did not change keeps its comments and style."""

from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString


def with_values(document: Mapping[str, Any], values: Mapping[str, Any], keys: Sequence[str]) -> Any:
    """A copy in which `keys` have these values. Those without one are gone."""
    whole = {key: value for key, value in {**document, **values}.items() if key in values or key not in keys}
    return _merged(document, whole)


def _merged(old: Any, new: Any) -> Any:
    """Nothing old is changed in place, since an alias may share it with another part of the document."""
    if _same(old, new):
        return old
    result: Any
    if isinstance(new, dict):
        own = {str(key): key for key in old} if isinstance(old, dict) else {}
        result = CommentedMap()
        for key, value in new.items():
            result[own.get(key, key)] = _merged(old[own[key]] if key in own else None, value)
    elif isinstance(new, list):
        earlier = list(old) if isinstance(old, list) else []
        in_place = earlier if len(earlier) == len(new) else [None] * len(new)
        matches = (next((e for e in earlier if _same(e, each)), at) for each, at in zip(new, in_place, strict=True))
        result = CommentedSeq(_merged(match, each) for match, each in zip(matches, new, strict=True))
    elif isinstance(new, str) and "\n" in new and _suits_a_block(new):
        return LiteralScalarString(new)
    else:
        return new
    if type(old) is type(result):
        result.ca.comment, result.ca.end = old.ca.comment, old.ca.end
        if isinstance(result, CommentedMap):
            kept = (key for key in result if key in old.ca.items and not _is_block(old[key], result[key]))
            result.ca.items.update({key: old.ca.items[key] for key in kept})
        if old.fa.flow_style():
            result.fa.set_flow_style()
    return result


def _is_block(old: Any, new: Any) -> bool:
    """A comment cannot follow a value that has become a block of lines, or has ceased to be one."""
    return old is not new and any(isinstance(each, LiteralScalarString) for each in (old, new))


def _suits_a_block(text: str) -> bool:
    return text.replace("\n", "").isprintable() and not text[0].isspace() and not text.endswith("\n\n")


def _same(old: Any, new: Any) -> bool:
    """Order counts, as the first level is the reference level. So does the difference between 1 and true."""
    if isinstance(old, dict) and isinstance(new, dict):
        return list(map(str, old)) == list(map(str, new)) and all(map(_same, old.values(), new.values()))
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)
