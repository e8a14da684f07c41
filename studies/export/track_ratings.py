"""The metrics that need a listener's per-track answers, by the item names `liking`, `familiarity` and `surprise`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from recommender.engine.index import Index
from recommender.engine.profile import Profile
from recommender.evaluation import measured
from recommender.evaluation.listing import shown_to
from recommender.evaluation.recalled import recalling
from studies.protocol.schema import Protocol

FROM_RATINGS = (
    "measured_serendipity",
    "mean_liking",
    "share_liked",
    "liked_count",
    "unknown_count",
    "liked_unknown_count",
)


@dataclass(frozen=True)
class Rated:
    shown: measured.Shown
    expected: set[int] | None
    """None if there is nothing to expect from: no seeds, or no way to compare tracks."""
    cells: dict[str, float | None]
    pleasant_surprise: dict[int, bool]


def rated_tracks(
    protocol: Protocol,
    index: Index,
    profile: Mapping[str, Any],
    track_ids: Sequence[str],
    answers: Mapping[str, Mapping[str, Any]],
) -> Rated:
    """`answers` has the stored value of each item, by track id."""
    items = {name: item for instrument in protocol.instruments.values() for name, item in instrument.items.items()}
    shown = recalling(shown_to(index, Profile.model_validate(profile), index.rows(track_ids), protocol.measure_on))

    def given(item: str) -> dict[int, Any]:
        rows = zip(shown.rows.tolist(), track_ids, strict=True)
        return {row: answers[track_id][item] for row, track_id in rows if item in answers.get(track_id, ())}

    liked, knew, surprised = (
        {row: items[item].affirms(value) for row, value in given(item).items()}
        for item in ("liking", "familiarity", "surprise")
    )
    known = [*(row for row in knew if knew[row]), *shown.known.tolist()]
    expected = measured.expected_rows(shown, known) if len(shown.seeds) and shown.mix.aspects else None
    liking = [number for value in given("liking").values() if (number := items["liking"].keyed(value)) is not None]
    unknown = [row for row in knew if not knew[row]]
    values = (
        None if expected is None else measured.serendipity(liked, expected),
        fmean(liking) if liking else None,
        fmean(liked.values()) if liked else None,
        sum(liked.values()) if liked else None,
        len(unknown) if knew else None,
        sum(liked.get(row, False) for row in unknown) if liked and knew else None,
    )
    cells = dict(zip(FROM_RATINGS, values, strict=True))
    return Rated(shown, expected, cells, {row: liked[row] and surprised[row] for row in liked if row in surprised})
