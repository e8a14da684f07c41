"""The values of the columns in `studies.protocol.quality`, from what is stored. Nothing here changes any data."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from questionnaires.items.base import Item
from questionnaires.items.likert import Attention, Likert
from studies.models import Participant
from studies.protocol.quality import EXCLUSION_PREFIX, items_of
from studies.protocol.steps.wait import Wait
from studies.versions import open_version

if TYPE_CHECKING:
    from studies.export.records import Record

Row = Mapping[str, Any]


def cells(record: "Record", own: Row, trials: Sequence[Row]) -> dict[str, Any]:
    """`own` and `trials` are the person's other cells. A rule about trials excludes them if it fits any one."""
    participant, plan = record.participant, record.plan
    consent = open_version(plan.version_id, participant.language).timeline[0].step.text or ""
    row: dict[str, Any] = {
        "language": participant.language,
        "consent_version": "c" + hashlib.sha256(consent.encode()).hexdigest()[:8],
    }
    if participant.status == Participant.Status.WITHDRAWN:
        return row
    waits = {position for position in record.steps if isinstance(plan.timeline[position].step, Wait)}
    pages = {position: step for position, step in record.steps.items() if position and position not in waits}
    seconds = {position: (step.sent - step.started).total_seconds() for position, step in pages.items()}
    row |= {"visits": len(waits) + 1, "seconds_on_pages": round(sum(seconds.values()), 1)}
    row |= _answer_flags(record, seconds) | _event_flags(record, set(pages)) | _listening_flags(record, trials)
    for name, rule in plan.protocol.exclude.items():
        row[EXCLUSION_PREFIX + name] = int(any(rule.holds({**trial, **own, **row}) for trial in trials or [{}]))
    return row


def _answer_flags(record: "Record", seconds: Mapping[int, float]) -> dict[str, int]:
    protocol, limits = record.plan.protocol, record.plan.protocol.quality
    failed = fast = straight = 0
    for position, answers in record.answers_at.items():
        items = items_of(protocol, record.plan.timeline[position].step)
        shown = [(items[each.item], each) for each in answers if each.item in items and each.status != "not_shown"]
        given = [(item, answer) for item, answer in shown if answer.status == "answered"]
        failed += sum(
            answer.status != "answered" or not item.passed(answer.value)
            for item, answer in shown
            if isinstance(item, Attention)
        )
        fast += position in seconds and seconds[position] < limits.seconds_per_item * len(given)
        straight += _longest_run([pair for pair in given if not pair[1].track_id]) >= limits.same_answers
    return {"flag_attention": failed, "flag_speeding": fast, "flag_straight_lining": straight}


def _longest_run(given: list[tuple[Item, Any]]) -> int:
    """Of equal scale answers, in the order in which the page showed them."""
    in_order = sorted(given, key=lambda pair: pair[1].place)
    values = [answer.value for item, answer in in_order if isinstance(item, Likert)]
    return max((len(list(run)) for _, run in groupby(values)), default=0)


def _event_flags(record: "Record", sent: set[int]) -> dict[str, int]:
    pages, longest = record.activity, record.plan.protocol.quality.hidden_seconds
    return {
        "flag_hidden_tab": sum(pages[page].seconds_hidden > longest for page in sent & set(pages)),
        "flag_pasted": sum(page.types["paste"] for page in pages.values()),
        "flag_no_script": len(sent - set(pages)),
    }


def _listening_flags(record: "Record", trials: Sequence[Row]) -> dict[str, int]:
    with_music = [
        trial for trial in trials if trial.get("trial_complete") and trial.get("listening_verified") is not None
    ]
    played = [trial["seconds_listened"] for trial in with_music if trial.get("seconds_listened") is not None]
    return {
        "flag_low_listening": sum(seconds < record.plan.protocol.quality.listening_seconds for seconds in played),
        "flag_no_audio": int(bool(with_music) and not record.participant.fetched_audio),
    }
