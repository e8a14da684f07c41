"""The participant columns about fieldwork: consent, visits, quality flags and exclusions."""

import json
from dataclasses import replace

from common.codebook import Column
from questionnaires.items.base import Item
from questionnaires.items.likert import Attention
from questionnaires.rules import Rule
from studies.protocol import timeline
from studies.protocol.schema import Protocol
from studies.protocol.steps import Step

EXCLUSION_PREFIX = "exclude_"
_FOR_REVIEW = "A reason to look, not proof. Empty after a withdrawal."
_FACTS = [
    Column("language", "The language in which they took the study.", role="design", component="PC", baseline=True),
    Column("consent_version", "A fingerprint of the consent text that they agreed to, in their language."),
    Column("visits", "The visits that they began.", "integer", note="Empty after a withdrawal."),
    Column("seconds_on_pages", "The time on the pages that they sent, without waits between visits.", "number"),
]


def columns(protocol: Protocol) -> list[Column]:
    early = _settled_before_assignment(protocol)
    flags = [replace(flag, baseline=flag.name in early) for flag in _flags(protocol)]
    return [*_FACTS, *flags, *(_exclusion(name, rule, early) for name, rule in protocol.exclude.items())]


def items_of(protocol: Protocol, step: Step) -> dict[str, Item]:
    instruments = (protocol.instruments[name] for name in (*step.asks, *step.asks_per_track))
    return {name: item for instrument in instruments for name, item in instrument.items.items()}


def _flags(protocol: Protocol) -> list[Column]:
    limits = protocol.quality
    labels = {
        "flag_attention": "Attention checks failed.",
        "flag_speeding": f"Pages of questions answered in under {limits.seconds_per_item:g} s an item.",
        "flag_straight_lining": f"Pages with {limits.same_answers} or more equal scale answers in a row.",
        "flag_low_listening": f"Finished trials with under {limits.listening_seconds:g} s of audio played.",
        "flag_no_audio": "1 if they finished a trial with music, yet the server never sent them a track.",
        "flag_hidden_tab": f"Pages that were out of sight for over {limits.hidden_seconds:g} s.",
        "flag_pasted": "Times that text was pasted or dropped into an answer.",
        "flag_no_script": "Pages sent without any event, on which listening, hiding and pasting could not be seen.",
    }
    return [Column(name, label, "integer", "flag", note=_FOR_REVIEW) for name, label in labels.items()]


def _exclusion(name: str, rule: Rule, early: set[str]) -> Column:
    baseline = all(column in early for column, _ in rule.tests())
    note = (
        "It rests only on what came before assignment."
        if baseline
        else "It rests on what came after assignment, which the condition may have caused. Applying it can bias."
    )
    return Column(EXCLUSION_PREFIX + name, in_words(rule), "integer", "exclusion", note=note, baseline=baseline)


def in_words(rule: Rule) -> str:
    parts = []
    for name, test in rule.root.items():
        if name == "any":
            parts.append(f"({' or '.join(map(in_words, test))})")
            continue
        for kind, value in test.model_dump(exclude_none=True).items():
            shown = f"{value:g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
            parts.append(f"{name} {kind.replace('_', ' ')} {shown}")
    return " and ".join(parts)


def _settled_before_assignment(protocol: Protocol) -> set[str]:
    steps, gate = [place.step for place in timeline.timeline(protocol)], timeline.gate(protocol)

    def filled_by(some: list[Step]) -> set[str]:
        return {name for step in some for name in (*protocol.answer_columns(step), *(c.name for c in step.columns()))}

    before, after = steps[: gate + 1], steps[gate + 1 :]
    late_checks = any(isinstance(item, Attention) for step in after for item in items_of(protocol, step).values())
    return (filled_by(before) - filled_by(after)) | {"language"} | (set() if late_checks else {"flag_attention"})
