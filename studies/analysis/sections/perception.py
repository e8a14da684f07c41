"""Measured against perceived."""

from collections.abc import Iterator

import pandas as pd

from studies.analysis import figures, links, shapes
from studies.analysis.dataset import NotEstimable
from studies.analysis.page import Block, Figure, Finding, Table, Text, interval, listed, number, p_value, words
from studies.analysis.regression import ALPHA, Row, noting
from studies.analysis.results import Results
from studies.analysis.verdicts import VERDICTS, verdict


def slopes(results: Results) -> Iterator[Block]:
    data, found = results.data, results.links
    yield Table("links", found)
    if found.empty:
        raise NotEstimable("the study asks no construct that goes with a metric, such as perceived_diversity")
    meanings = "; ".join(f"{words(name)} {text}" for name, text in links.SCOPES.items() if name in set(found["scope"]))
    yield Text(
        "Nobody was assigned a value of a metric, so a slope alone is no causal effect. "
        f"Each scope rules out something else: {meanings}."
    )
    yield Text(
        "Estimates are in scale points for one unit of the metric. r is the correlation that is left after the "
        "scope's controls, and its interval is the slope's, rescaled. The corrected r allows for the scale's "
        "unreliability, by α. p is not adjusted for multiplicity.",
        "quiet",
    )
    for (measured, perceived), own in found.groupby(["measured", "perceived"], sort=False):
        name, about = f"link_{measured}_{perceived}", f"{words(perceived)} against {words(measured)}"
        yield Text(about.capitalize(), "heading")
        rows = data.rows_for(measured, perceived, *data.factors)
        if rows.empty:
            yield Text(f"Not estimated: nobody has both values. {data.columns[measured].note}")
            continue
        yield Text(VERDICTS[verdict(own)])
        if measured in links.ADJUSTED_FOR:
            yield Text(
                "This metric uses the listener's own ratings, so every slope is adjusted for mean liking.", "quiet"
            )
        main = own[own["scope"].isin(links.MAIN_SCOPES)]
        svg = figures.link_figure(rows, data.cells(rows, data.factors), main, results.bundle.stamp)
        yield Figure(name, svg, f"{about.capitalize()}. A point is one trial.")
        errors = listed(sorted(set(own["errors"].dropna())))
        caption = f"Slopes of {about}" + (f", with errors {errors}." if errors else ".")
        yield Table("links", found, caption, "scope n estimate ci r r_ci r_corrected p", own)
        if sizes := [
            f"r = {number(row['r'])} (95% CI {interval(row, 'r_ci')}) {words(row['scope'])}".replace(
                "n condition", "n conditions"
            )
            for row in main.dropna(subset="p").to_dict("records")
        ]:
            text = f"{about.capitalize()}: {listed(sizes)}. {VERDICTS[verdict(own)]}"
            yield Finding(text, "observational", bool(own["declared"].any()))


def closer(results: Results) -> Iterator[Block]:
    if not results.measured_pairs:
        return
    yield Text("All of this section is exploratory and observational.")
    for title, part in (
        ("Which aspect predicts perception best?", _aspects),
        ("Does liking peak at moderate values?", _peaks),
        ("Do personal characteristics change the link?", _moderators),
        ("Track by track, is the unexpected a pleasant surprise?", _tracks),
    ):
        yield Text(title, "heading")
        failure: Row = {}
        with noting(failure):
            yield from part(results)
        if failure:
            yield Text(f"N{failure['note'][1:]}.")


def _aspects(results: Results) -> Iterator[Block]:
    data = results.data
    frames = [shapes.aspects(data, *pair) for pair in results.measured_pairs if data.variants(pair[0])]
    if not frames:
        raise NotEstimable("no metric was measured in more than one way")
    caption = (
        f"Variance explained among people who were held out ({shapes.FOLDS} folds, by participant), best first. "
        "Zero or less is no better than the mean. Aspects are correlated, so small gaps are no ranking."
    )
    yield Table("aspects", pd.concat(frames), caption, "perceived predictor n r2 r2_beyond_conditions")


def _peaks(results: Results) -> Iterator[Block]:
    found = shapes.peaks(results.data, [name for name in results.linked_metrics if name not in links.ADJUSTED_FOR])
    if found.empty:
        raise NotEstimable("the study asks for neither liking nor a construct of experience")
    caption = (
        "The slopes of two lines, for one standard deviation, below and above the top of a parabola. "
        "p tests that the first rises and the second falls. Conditions are pooled."
    )
    yield Table("peaks", found, caption, "measured outcome n slope_low slope_high peak_at p p_holm")
    for row in found[found["p_holm"] < ALPHA].itertuples():
        yield Finding(
            f"{words(row.outcome).capitalize()} peaks at a {words(row.measured)} of about {number(row.peak_at, None)}: "
            f"its slope goes from {number(row.slope_low)} to {number(row.slope_high)} "
            f"({p_value(row.p_holm, 'adjusted p')}).",
            "observational",
            False,
        )


def _moderators(results: Results) -> Iterator[Block]:
    found = shapes.moderations(results.data, [p for p in results.measured_pairs if p[0] not in links.ADJUSTED_FOR])
    if found.empty:
        raise NotEstimable("no personal characteristic has been measured")
    clear = found[found["p_holm"] < ALPHA]
    yield Text(f"After Holm's adjustment, {len(clear)} of {found['p'].count()} tests are significant.")
    caption = "The change in the standardized slope for one standard deviation of the characteristic."
    yield Table("moderation", found, caption, "measured moderator scope n estimate ci p p_holm", folded=len(found) > 12)
    for row in clear.to_dict("records"):
        yield Finding(
            f"The slope of {words(row['perceived'])} on {words(row['measured'])} ({words(row['scope'])}) changes by "
            f"{number(row['estimate'])} for one SD of {words(row['moderator'])} (95% CI {interval(row, 'ci')}).",
            "observational",
            False,
        )


def _tracks(results: Results) -> Iterator[Block]:
    found = shapes.track_slopes(results.bundle.tracks)
    if not found["n"].any():
        raise NotEstimable("no track was rated for liking or surprise")
    caption = (
        "Ratings of single tracks on their distance from the nearest seed, with errors clustered by participant and "
        "by track. A pleasant surprise is a track rated above the midpoint on both liking and surprise. "
        "Within lists, the person and the condition are held fixed."
    )
    yield Table("track_slopes", found, caption, "outcome scope n tracks r estimate ci p")
    for row in (
        found[(found["scope"] == "within_list") & (found["outcome"] == "pleasant_surprise")]
        .dropna(subset="p")
        .itertuples()
    ):
        yield Finding(
            "Within a list, a track that is 0.1 farther from the seeds has a chance of being a pleasant surprise that "
            f"differs by {number(10 * row.estimate, 1)} percentage points "
            f"(95% CI {number(10 * row.ci_low, 1)} to {number(10 * row.ci_high, 1)}).",
            "observational",
            False,
        )
