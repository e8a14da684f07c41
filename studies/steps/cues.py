"""What a list says about a track besides its name: why it was chosen, how popular it is, and whose it is."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import get_language, gettext_lazy, ngettext
from django.utils.translation import gettext as _

from recommender.engine.index import Entry, Index
from studies.flow.visit import Visit
from studies.protocol.factors import Display

# By the engine's term and, where it changes the sentence, its detail. None claims more than the term means.
REASONS = {
    ("similar", ""): gettext_lazy("Similar to “{seed}”"),
    ("similar", "artist"): gettext_lazy("By the same artist as “{seed}”"),
    ("different", ""): gettext_lazy("A change from the music you chose"),
    ("different", "artist"): gettext_lazy("By another artist than the music you chose"),
    ("different", "era"): gettext_lazy("From another time than the music you chose"),
    ("different", "country"): gettext_lazy("From another country than the music you chose"),
    ("co_listened", ""): gettext_lazy("People who play “{seed}” play this too"),
    ("popular", ""): gettext_lazy("A popular track"),
    ("popular", "artist"): gettext_lazy("By a popular artist"),
    ("obscure", ""): gettext_lazy("A lesser-known track"),
    ("obscure", "artist"): gettext_lazy("By a lesser-known artist"),
    ("hot", ""): gettext_lazy("Played a lot lately"),
    ("hot", "artist"): gettext_lazy("By an artist who is played a lot lately"),
    ("quiet", ""): gettext_lazy("Played little lately"),
    ("quiet", "artist"): gettext_lazy("By an artist who is played little lately"),
    ("regional", ""): gettext_lazy("Popular in {region}"),
    ("similar_people", ""): gettext_lazy("Popular with people like you"),
    ("novel", ""): gettext_lazy("Not among the music you told us you know"),
    ("familiar", ""): gettext_lazy("You know this track or its artist"),
    ("recent", ""): gettext_lazy("One of the newer tracks"),
    ("old", ""): gettext_lazy("One of the older tracks"),
    ("target", ""): gettext_lazy("Its character is what this playlist aims for"),
    ("variety", ""): gettext_lazy("Adds variety to the playlist"),
    ("cohesion", ""): gettext_lazy("Goes with the other tracks"),
    ("calibration", ""): gettext_lazy("Keeps the balance of your genres"),
    ("path", ""): gettext_lazy("On the way from your first track to your last"),
    ("title", ""): gettext_lazy("Matches the playlist's title"),
    ("curated", ""): gettext_lazy("Chosen for this playlist in advance"),
    ("random", ""): gettext_lazy("Chosen at random"),
    ("model", ""): gettext_lazy("Chosen by the recommender"),
}


def for_track(index: Index, track: Mapping[str, Any], display: Display) -> list[str]:
    cues = [explanation(index, track.get("explanation") or {})] if display.explanations else []
    return [*cues, popularity(index, track["track_id"])] if display.popularity else cues


def credited(entries: Iterable[Entry]) -> list[Entry]:
    """Those whose audio comes with a license or a credit to show."""
    return [entry for entry in entries if entry.clip and (entry.license or entry.credit)]


def withheld_credits(visit: Visit) -> list[Entry]:
    """For the last page: the credits that a list left out, since they would have named its hidden artists."""
    if not visit.plan.index_name:
        return []
    blind = [
        each for each in visit.participant.lists.order_by("pk") if not visit.protocol.display_for(each.levels).artists
    ]
    track_ids = dict.fromkeys(track_id for each in blind for track_id in each.track_ids)
    return credited(map(visit.plan.index.entry, visit.plan.index.rows(track_ids)))


def lists_artists(index: Index) -> bool:
    """A table of artists is imported as entries that have a title, and neither artist nor audio."""
    return not index.has_audio and "artist" not in index.aspects


def explanation(index: Index, reason: Mapping[str, Any]) -> str:
    term, detail, neutral = reason.get("term", ""), reason.get("detail") or "", REASONS["model", ""]
    sentence = str(REASONS.get((term, detail)) or REASONS.get((term, ""), neutral))
    if "{seed}" in sentence and not reason.get("seed"):
        return str(neutral)
    seed = index.entry(index.rows([reason["seed"]])[0]).title if reason.get("seed") else ""
    return sentence.format(seed=seed, region=_country(detail) if term == "regional" else "")


def popularity(index: Index, track_id: str) -> str:
    [row] = index.rows([track_id])
    if index.listener_count:
        count = int(index.listeners[row])
        return ngettext("Played by {count} listener", "Played by {count} listeners", count).format(count=count)
    if index.popularity is None or math.isnan(index.popularity[row]):
        return _("Popularity unknown")
    return _("Popularity: {rank} of 100").format(rank=round(100 * float(index.popularity[row])))


def _country(code: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(get_language(), sep="-").territories.get(code, code))
    except (UnknownLocaleError, ValueError):
        return code
