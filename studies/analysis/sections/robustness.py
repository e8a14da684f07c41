"""The primary analysis beside its alternatives."""

from collections.abc import Iterator

import pandas as pd

from studies.analysis import effects, links
from studies.analysis.page import Block, Finding, Table, Text, listed, words
from studies.analysis.regression import ALPHA
from studies.analysis.results import Results
from studies.analysis.sections.conditions import named_contrasts

ANALYSES = {
    "with_exclusions": "with all exclusions applied",
    "first_trials": "on first trials only, where no earlier condition can carry over",
    "mixed_model": "as a mixed model, with a random intercept for each person and Satterthwaite's degrees of freedom",
}


def alternatives(results: Results) -> Iterator[Block]:
    data = results.data
    samples = {"primary": data}
    if rules := data.with_role("exclusion"):
        samples["with_exclusions"] = data.where(~(data.rows[rules] > 0).any(axis=1))
    if data.repeated:
        samples["first_trials"] = data.where(~(data.rows["trial"] > 1))
    if len(samples) == 1:
        yield Text("There are no exclusion rules and nobody had a second trial, so there is only the primary analysis.")
        return
    found = {name: results.effects(data.outcomes, sample) for name, sample in samples.items()}
    tested = {name: tests for name, (tests, _) in found.items()}
    if data.repeated and data.factors:
        tested["mixed_model"] = effects.mixed_tests(data, data.outcomes)
    yield Text(
        f"The primary analysis beside the same {'; '.join(text for name, text in ANALYSES.items() if name in tested)}. "
        "A smaller sample has less power, so compare the estimates, not only p."
    )
    tests = _stacked(tested, "outcome", "term")
    shown = tests[tests["term"].isin(data.factors) | tests["term"].isna()]
    caption = "The factors' tests in each analysis."
    yield Table("robustness_tests", tests, caption, "outcome term analysis n f dfs p p_holm", shown)
    contrasts = _stacked({name: own for name, (_, own) in found.items()}, "outcome", "factor", "level", "reference")
    caption, columns = "The contrasts in each analysis.", "outcome contrast analysis d d_ci p_holm"
    yield Table("robustness_contrasts", contrasts, caption, columns, named_contrasts(contrasts), folded=True)
    slopes = {name: links.links(sample, results.measured_pairs, links.MAIN_SCOPES) for name, sample in samples.items()}
    stacked, columns = (
        _stacked(slopes, "measured", "perceived", "scope"),
        "measured perceived scope analysis n r r_ci p",
    )
    yield Table("robustness_links", stacked, "The links in each analysis.", columns, folded=True)

    compared = tests[tests["analysis"].isin(["primary", "with_exclusions"])].dropna(subset="p")
    flipped = (compared["p_holm"] < ALPHA).groupby([compared["outcome"], compared["term"]]).nunique()
    if names := [f"{words(term)} on {words(outcome)}" for outcome, term in flipped.index[flipped > 1]]:
        yield Finding(f"Applying the exclusions changes whether an effect is significant, for {listed(names)}.")


def _stacked(frames: dict[str, pd.DataFrame], *by: str) -> pd.DataFrame:
    """One table in which the analyses of the same thing are next to each other."""
    stacked = pd.concat([frame.assign(analysis=name) for name, frame in frames.items()], ignore_index=True)
    return stacked.iloc[stacked.groupby(list(by), sort=False, dropna=False).ngroup().argsort(kind="stable")]
