"""Whether the questionnaires measured what they were meant to."""

from collections.abc import Iterator

import pandas as pd

from questionnaires.psychometrics import Cutoffs, Solution, scale_quality
from questionnaires.psychometrics.reliability import cronbach_alpha
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.page import Block, Finding, Table, Text, listed, number, p_value, words
from studies.analysis.regression import Row, noting, table
from studies.analysis.results import Results
from studies.analysis.variables import FEWEST_INDICATORS, is_latent, measurement, specify

MOST_ITEMS = 80  # in one factor analysis, whose time grows with the fourth power


def quality(results: Results) -> Iterator[Block]:
    data = results.data
    scales = [name for name in data.constructs if len(data.items_of(name)) > 1]
    if not scales:
        raise NotEstimable("no construct has been measured with several items")
    found = table((_alpha(data, name) for name in scales), "construct items n alpha")
    yield Table("reliability", found, "Cronbach's α, from keyed answers.", "construct items n alpha", folded=True)
    if low := [f"{words(row.construct)} ({number(row.alpha)})" for row in found.itertuples() if row.alpha < 0.7]:
        yield Finding(f"Cronbach's α is below 0.70 for {listed(low)}, so their scores are noisy.")
    if any(not is_latent(data, name) for name in scales):
        yield Text(f"A scale of fewer than {FEWEST_INDICATORS} items is in no factor analysis.", "quiet")
    for name, title, personal in (("trial", "Asked in trials", False), ("person", "Asked once", True)):
        if own := [each for each in scales if is_latent(data, each) and (each in data.personal) == personal]:
            yield Text(f"{title}: confirmatory factor analysis", "heading")
            failure: Row = {}
            with noting(failure):
                yield from _cfa(data, f"cfa_{name}", own)
            if failure:
                yield Text(f"N{failure['note'][1:]}.")


def _alpha(data: Dataset, construct: str) -> Row:
    items = data.items_of(construct)
    rows = data.rows_for(*items)
    return {
        "construct": construct,
        "items": len(items),
        "n": len(rows),
        "alpha": cronbach_alpha(data.keyed(rows, items)),
    }


def _cfa(data: Dataset, name: str, constructs: list[str]) -> Iterator[Block]:
    lines, items = measurement(data, constructs)
    if len(items) > MOST_ITEMS:
        raise NotEstimable(f"these scales have {len(items)} items, and the limit is {MOST_ITEMS}")
    solution = specify(data, lines, items).fit(data)
    found = scale_quality(solution)
    yield from fit_of(solution, name)
    scales = found.scales.rename(columns={"factor": "construct"})
    caption = "Reliability and validity. The root of the AVE should pass the highest correlation with another scale."
    yield Table(
        f"{name}_scales", scales, caption, "construct items alpha omega ave sqrt_ave highest_correlation highest_htmt"
    )
    loadings = found.items.rename(columns={"factor": "construct"})
    loadings["wording"] = [data.columns[item].label for item in loadings["item"]]
    caption = "Standardized loadings, after keying."
    yield Table(f"{name}_items", loadings, caption, "construct item wording loading item_rest", folded=True)
    yield Table(f"{name}_correlations", found.correlations.rename_axis("construct").reset_index())
    yield Table(f"{name}_htmt", found.htmt.rename_axis("construct").reset_index())
    advice = found.suggestions.rename(columns={"factor": "construct"})
    caption = "What falls short of the usual cutoffs. The report itself drops no item."
    yield Table(f"{name}_suggestions", advice, caption, "construct item reason")
    if backward := loadings[loadings["loading"] < -Cutoffs().loading]["item"].tolist():
        yield Finding(f"Check the keying of {listed(backward)}: the loading is negative, so the score may be wrong.")
    if not solution.warnings:
        spans = [_span(scales[column]) for column in ("omega", "ave")]
        short = listed([words(each) for each in advice["construct"].unique()])
        verdict = f"A usual cutoff is missed by {short}." if short else "Every usual cutoff is met."
        yield Finding(f"For {listed(list(map(words, constructs)))}, ω is {spans[0]} and the AVE {spans[1]}. {verdict}")


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(map(number, (values.min(), values.max()))))


def fit_of(solution: Solution, name: str) -> Iterator[Block]:
    """How a model was fitted and how well, with any reason for doubt first."""
    yield from (Text(f"Do not report this solution as it stands. {each}", "warning") for each in solution.warnings)
    clusters = f", clustered by {solution.clusters:,} participants" if solution.clusters else ""
    yield Text(f"Fitted by {solution.estimator} to {solution.n:,} rows{clusters}. {fit_in_words(solution)}")
    if solution.notes:
        yield Text(" ".join(solution.notes), "quiet")
    yield Table(f"{name}_fit", pd.DataFrame(solution.fit.items(), columns=["measure", "value"]))
    yield Table(f"{name}_parameters", solution.parameters)


def fit_in_words(solution: Solution) -> str:
    if not solution.fit["df"]:
        return "The model is saturated, so its fit cannot be tested."
    fit = {name: solution.fit.get(f"{name}.scaled", value) for name, value in solution.fit.items()}
    return (
        f"Scaled χ²({fit['df']:.0f}) = {fit['chisq']:.1f}, {p_value(fit['pvalue'], 'p')}, CFI = {fit['cfi']:.3f}, "
        f"TLI = {fit['tli']:.3f}, RMSEA = {fit['rmsea']:.3f} (90% CI {fit['rmsea.ci.lower']:.3f} to "
        f"{fit['rmsea.ci.upper']:.3f}), SRMR = {fit['srmr']:.3f}."
    )
