"""The metrics that need a listener's per-track answers, which go by the item names `liking` and `familiarity`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from recommender.engine.index import Index
from recommender.evaluation import measured
from studies.protocol.schema import Protocol


@dataclass(frozen=True)
class Rated:
    shown: measured.Shown
    expected: set[int] | None
    """None if there is nothing to expect from: no seeds, or no way to compare tracks."""
    cells: dict[str, float | None]


def rated_tracks(
    protocol: Protocol,
    index: Index,
    profile: Mapping[str, Any],
    track_ids: Sequence[str],
    answers: Mapping[str, Mapping[str, Any]],
) -> Rated:
    """`answers` has the stored value of each item, by track id."""
    items = {name: item for instrument in protocol.instruments.values() for name, item in instrument.items.items()}
    mix = index.mix(protocol.measure_on)
    shown = measured.Shown(index, mix, index.rows(track_ids), index.rows(profile.get("seeds", ())))

    def given(item: str) -> dict[int, Any]:
        rows = zip(shown.rows.tolist(), track_ids, strict=True)
        return {row: answers[track_id][item] for row, track_id in rows if item in answers.get(track_id, ())}

    known = [row for row, value in given("familiarity").items() if items["familiarity"].affirms(value)]
    known += index.rows(profile.get("known", ())).tolist()
    expected = measured.expected_rows(shown, known) if len(shown.seeds) and mix.aspects else None
    liked = {row: items["liking"].affirms(value) for row, value in given("liking").items()}
    liking = [number for value in given("liking").values() if (number := items["liking"].keyed(value)) is not None]
    cells = {
        "measured_serendipity": None if expected is None else measured.serendipity(liked, expected),
        "mean_liking": fmean(liking) if liking else None,
    }
    return Rated(shown, expected, cells)
