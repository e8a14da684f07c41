"""What the conditions did to the lists, the ratings and the behavior."""

from collections.abc import Iterator

import pandas as pd

from studies.analysis import descriptives, figures, links
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.effects import ORDER
from studies.analysis.page import Block, Figure, Finding, Table, Text, interval, listed, number, p_value, words
from studies.analysis.regression import ALPHA
from studies.analysis.results import Results

MOST_CONDITIONS_DRAWN = 16
CONFOUNDERS = ("measured_relevance", "measured_popularity")
TESTS = "outcome term n f dfs p p_holm"
CONTRASTS = "outcome contrast estimate ci d d_ci p_holm"


def manipulation(results: Results) -> Iterator[Block]:
    data = results.data
    if not data.metrics:
        raise NotEstimable("no list has been measured")
    yield Text(
        "Did the conditions change the lists? A change in a metric that was not meant to change is a confound. "
        "Relevance is on each algorithm's own scale, so it compares only conditions that share an algorithm."
    )
    main = [name for name in data.metrics if name in (*results.linked_metrics, *CONFOUNDERS)] or data.metrics[:3]
    means = descriptives.condition_means(data, data.metrics)
    yield from _means(results, "metric_means", means, main, "What the lists measure")
    if data.factors:
        tests, contrasts = results.effects(data.metrics)
        yield from _effects("manipulation", tests, contrasts, main)
        yield from _findings(
            data, tests, contrasts, [name for name in results.linked_metrics if name not in links.ADJUSTED_FOR]
        )


def outcomes(results: Results) -> Iterator[Block]:
    data = results.data
    means = descriptives.condition_means(data, [*data.outcomes, *data.behaviors])
    if means.empty:
        raise NotEstimable("nobody has an outcome yet")
    if data.factors:
        yield Text(
            "Conditions were assigned at random, so these effects are causal, and they are the primary result. "
            "A factor's effect is averaged over the other factors. d is the difference in residual standard "
            "deviations, which include the differences between people. Intervals are not adjusted for multiplicity."
        )
    yield Table("condition_means", means)
    for name, title, names in (("rating", "Ratings", data.outcomes), ("behavior", "Behavior", data.behaviors)):
        if not names:
            continue
        yield Text(title, "heading")
        yield from _means(results, f"{name}_means", means[means["variable"].isin(names)], names, title)
        if data.factors:
            tests, contrasts = results.rating_effects if name == "rating" else results.effects(names)
            yield from _effects(name, tests, contrasts, names)
            clear = tests[tests["declared"] | (tests["p_holm"] < ALPHA)]["outcome"].tolist()
            clear = [each for each in clear if not each.startswith("used_")]  # nobody uses a control that they lack
            yield from _findings(data, tests, contrasts, [n for n in names if n in data.constructs or n in clear])


def _means(results: Results, name: str, means: pd.DataFrame, drawn: list[str], what: str) -> Iterator[Block]:
    caption = f"{what}: means with 95% intervals."
    shown = means[means["variable"].isin(drawn)]
    fits = 1 < shown["condition"].nunique() <= MOST_CONDITIONS_DRAWN
    if fits:
        yield Figure(name, figures.means_figure(shown, results.bundle.stamp), caption)
    yield Table(name, means, f"{caption} n counts people.", "variable condition n mean sd ci", folded=fits)


def _effects(name: str, tests: pd.DataFrame, contrasts: pd.DataFrame, main: list[str]) -> Iterator[Block]:
    errors = listed(sorted(set(tests["errors"].dropna()))) or "robust"
    caption = f"Tests, with errors {errors}. Holm's adjustment is over the outcomes of this table, for each term."
    if (tests["term"] == ORDER).any():
        caption += " Order is the trial's position."
    if simplified := tests[tests["simplified"].eq(True)]["outcome"].unique().tolist():
        caption += f" Too few people are in some cells for interactions on {listed(list(map(words, simplified)))}."
    shown = tests.assign(
        status=tests["declared"].map({True: "declared", False: "exploratory"}).where(tests["p"].notna())
    )
    yield Table(f"{name}_tests", tests, caption, f"{TESTS} status", shown[shown["outcome"].isin(main)])
    shown = named_contrasts(contrasts[contrasts["outcome"].isin(main)])
    caption = "Contrasts. Holm's adjustment is over a factor's pairs of levels."
    yield Table(f"{name}_contrasts", contrasts, caption, CONTRASTS, shown, folded=len(shown) > 24)


def named_contrasts(contrasts: pd.DataFrame) -> pd.DataFrame:
    several, rows = contrasts["factor"].nunique() > 1, contrasts.itertuples()
    return contrasts.assign(
        contrast=[f"{words(row.factor)}: " * several + f"{row.level} − {row.reference}" for row in rows]
    )


def _findings(data: Dataset, tests: pd.DataFrame, contrasts: pd.DataFrame, names: list[str]) -> Iterator[Finding]:
    for test in tests[tests["outcome"].isin(names)].dropna(subset="p").to_dict("records"):
        term, outcome, clear = test["term"], words(test["outcome"]), test["p_holm"] < ALPHA
        evidence = f"F({test['df1']:.0f}, {test['df2']:.0f}) = {test['f']:.2f}, {p_value(test['p_holm'], 'adjusted p')}"
        own = contrasts[(contrasts["outcome"] == test["outcome"]) & (contrasts["factor"] == term)]
        if len(own):
            largest = own.loc[own["d"].abs().idxmax()]
            verb = "changed" if clear else "had no clear effect on"
            text = f"{words(term).capitalize()} {verb} {outcome} ({evidence}). "
            text += "The largest difference: " if len(own) > 1 else "The difference: "
            ends = f"{largest['level']} against {largest['reference']}"
            text += ends if data.levels(term) else f"{ends}, along a straight line"
            text += f", d = {number(largest['d'])}" + (f" (95% CI {ci})." if (ci := interval(largest, "d_ci")) else ".")
            yield Finding(text, "randomized", test["declared"])
        elif clear:
            what = "the trial's position" if term == ORDER else f"the interaction {words(term)}"
            text = f"{outcome.capitalize()} depends on {what} ({evidence}); see the condition means."
            yield Finding(text, "observational" if term == ORDER else "randomized", test["declared"])
