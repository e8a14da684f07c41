"""Lists that were judged side by side."""

from collections.abc import Iterator

from studies.analysis import choices
from studies.analysis.dataset import NotEstimable
from studies.analysis.page import Block, Finding, Table, Text, interval, number, p_value, words
from studies.analysis.regression import ALPHA
from studies.analysis.results import Results


def side_by_side(results: Results) -> Iterator[Block]:
    if "sides" not in results.data.columns:
        return
    if not results.data.rows["sides"].count():
        raise NotEstimable("nobody has compared lists yet")
    yield Text("The lists' places were balanced, so a liking for one place cannot pass for a liking for one level.")
    yield from _ratings(results)
    yield from _choices(results)


def _ratings(results: Results) -> Iterator[Block]:
    found = choices.preferences(results.data)
    caption = (
        "Comparative ratings, in scale points from 'no difference' toward the level, away from the reference. "
        "Position bias is the lean toward whichever list stood second. Holm's adjustment is over this table."
    )
    yield Table(
        "preferences", found, caption, "outcome level reference n estimate ci d p_holm estimate_position p_position"
    )
    for row in found.dropna(subset="p").to_dict("records"):
        verdict = "no clear difference" if row["p_holm"] >= ALPHA else "higher" if row["d"] > 0 else "lower"
        yield Finding(
            f"{words(row['outcome']).capitalize()}, {row['level']} against {row['reference']}: {verdict}, "
            f"d = {number(row['d'])} (95% CI {interval(row, 'd_ci')}), {p_value(row['p_holm'], 'adjusted p')}.",
            "randomized",
            False,
        )


def _choices(results: Results) -> Iterator[Block]:
    chosen, placed = choices.choices(results.data)
    caption = "How often a level was chosen, among the answers that named a list. Holm's adjustment is over this table."
    yield Table("choices", chosen, caption, "question among level n ties share ci p_holm")
    caption = "Position bias: how often the list in the first place was chosen."
    yield Table("position_bias", placed, caption, "question n share chance ci p_holm")
    for row in chosen.dropna(subset="p").itertuples():
        verdict = "which differs from chance" if row.p_holm < ALPHA else "not clearly different from chance"
        yield Finding(
            f"On '{words(row.question)}', given {row.among}, {row.level} got {row.share:.0%} of the choices (95% CI "
            f"{row.ci_low:.0%} to {row.ci_high:.0%}), {verdict} ({p_value(row.p_holm, 'adjusted p')}).",
            "randomized",
            False,
        )
    for row in placed[placed["p_holm"] < ALPHA].itertuples():
        yield Finding(
            f"On '{words(row.question)}', position mattered: the first list got {row.share:.0%} of the choices "
            f"(95% CI {row.ci_low:.0%} to {row.ci_high:.0%}).",
            "randomized",
            False,
        )
