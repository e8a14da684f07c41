"""How many requests a minute the participants' pages take.

Each web process counts for itself, in memory, and forgets the counts when the minute is over.
"""

import time
from collections import Counter
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest

from studies.models import Cohort, Participant, Study

PER_PARTICIPANT = 600
PER_ADDRESS = 1500
"""Opening the link and consenting take two, so a hall of 750 behind one address can begin at once."""
OWN_MACHINE = ("127.0.0.1", "::1")
"""A load test, or a tunnel that stands for everyone."""
BYTES_PER_REQUEST = 5000
"""A form or a batch of events counts once more for each so many bytes."""
MOST_PER_REQUEST = 50  # so that one large upload does not lock its sender out


class TooFast(Exception):
    """The request is refused, and has changed nothing."""


def count_request(request: HttpRequest, participant: Participant) -> None:
    length = request.META.get("CONTENT_LENGTH") or ""
    extra = int(length[:12]) // BYTES_PER_REQUEST if length.isdecimal() else 0
    _count(participant.cohort, participant.code, min(1 + extra, MOST_PER_REQUEST), PER_PARTICIPANT)


def count_arrival(request: HttpRequest, study: Study, cohort: str) -> None:
    """Only those who have yet to get in count against their address, so nobody under way is held up by others."""
    address = request.META.get("REMOTE_ADDR", "")
    if settings.SECURE_PROXY_SSL_HEADER:  # the proxy adds the last entry; the visitor may have made up the others
        address = request.headers.get("X-Forwarded-For", address).rpartition(",")[2].strip()
    if address not in OWN_MACHINE:
        _count(cohort, (study.code, address), 1, PER_ADDRESS)


def _count(cohort: str, who: object, amount: int, limit: int) -> None:
    if cohort == Cohort.SIMULATED:  # their token is signed, and they keep their own time
        return
    counts, key = _counts_in(_minute()), hash(who)  # Python salts this hash anew at each start
    if counts[key] >= limit:
        raise TooFast
    counts[key] += amount


def _minute() -> int:
    return int(time.monotonic() // 60)


@lru_cache(maxsize=1)
def _counts_in(minute: int) -> Counter[int]:
    return Counter()
