"""The structural model: its paths, its indirect effects, and the direct paths that it leaves out."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from common.errors import InputError
from questionnaires.psychometrics import Solution, path_diagram
from studies.analysis import figures
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.model import Expanded, expand
from studies.analysis.page import Block, Figure, Finding, Table, Text, interval, listed, number, p_value, words
from studies.analysis.regression import ALPHA, holm, table
from studies.analysis.results import Results
from studies.analysis.sections.scales import fit_in_words, fit_of

_RENAMED = {"est": "estimate", "ci_lower": "ci_low", "ci_upper": "ci_high"}
POOR_CFI, POOR_RMSEA = 0.9, 0.1


def model(results: Results) -> Iterator[Block]:
    data, written = results.data, results.bundle.protocol["model"] or ""
    expanded, declared = expand(data, written), results.model_is_declared
    if not written:
        yield Text("The protocol has no model, so this is the default chain: OSA → SSA → EXP → INT. It is exploratory.")
    elif declared:
        yield Text("This is the protocol's model, as it stood before the first of these participants came.")
    else:
        yield Text("The model was changed after the first of these participants came, so it is exploratory.", "warning")
    yield Text(
        "Only a path from a condition was randomized. The others, and so all indirect effects, assume that nothing "
        "outside the model drives both ends. Observed numbers are standardized, a factor's levels are compared with "
        "its first, and each construct has a residual variance of 1.",
        "quiet",
    )
    if not expanded.specification.ordered and expanded.latent:
        yield Text(
            "Items are treated as continuous, and the estimator is MLR. WLSMV is used only where every continuous "
            "outcome is near normal, with about the same spread in all conditions.",
            "quiet",
        )
    yield Text(expanded.specification.syntax, "code")
    solution = expanded.specification.fit(data)
    yield from fit_of(solution, "model")
    parameters = solution.parameters.rename(columns=_RENAMED)
    paths = _paths(data, expanded, parameters)
    yield from _diagram(results, expanded, paths)
    yield Table("model_paths", paths, "Paths.", "outcome predictor estimate se ci std_all p basis")
    explained = solution.r_squared[paths["outcome"].unique()].rename("r2").rename_axis("outcome").reset_index()
    yield Table("model_explained", explained, "Variance explained.", "outcome r2", folded=True)
    yield from _findings(solution, paths, declared)
    yield from _indirect(expanded, parameters[parameters["op"] == ":="])
    if expanded.omitted:
        yield Text("Direct paths that the model leaves out", "heading")
        yield from _omitted(data, expanded, proper=not solution.warnings)


def _paths(data: Dataset, expanded: Expanded, parameters: pd.DataFrame) -> pd.DataFrame:
    variables = {each.name: each for each in expanded.specification.variables}
    paths = parameters[parameters["op"] == "~"].rename(columns={"lhs": "outcome", "rhs": "predictor"})
    paths["source"] = [variables[name].source if name in variables else name for name in paths["predictor"]]
    parts = [variables[name].parts or [variables[name]] if name in variables else [] for name in paths["predictor"]]
    paths["level"] = [" × ".join(part.level for part in own if part.level) for own in parts]
    assigned = paths["source"].map(lambda source: set(source.split(":")) <= set(data.factors))
    # Beside a mediator, a condition's direct effect rests on the same assumptions as the mediator's path.
    clean = assigned.groupby(paths["outcome"]).transform("all")
    paths["basis"] = clean.map({True: "randomized", False: "observational"})
    return paths[
        ["outcome", "predictor", "source", "level", *_RENAMED.values(), "se", "std_all", "p", "basis", "warning"]
    ]


def _diagram(results: Results, expanded: Expanded, paths: pd.DataFrame) -> Iterator[Block]:
    columns = results.data.columns
    drawn = paths.rename(columns={"outcome": "lhs", "source": "rhs", "estimate": "est"})
    names = {*drawn["lhs"], *drawn["rhs"]}
    components = {
        name: columns[first].component if (first := name.split(":")[0]) in columns else "SSA" for name in names
    }
    try:
        svg = path_diagram(drawn, components, labels={name: words(name) for name in names}, latent=expanded.latent)
    except InputError as error:
        yield Text(f"The model is not drawn. {error}")
    else:
        yield Figure("model", figures.stamped(svg, results.bundle.stamp), "The structural model.")


def _findings(solution: Solution, paths: pd.DataFrame, declared: bool) -> Iterator[Finding]:
    if solution.warnings:
        yield Finding(
            f"The structural model cannot be trusted, so none of its paths is a finding. {solution.warnings[0]}"
        )
        return
    poor = solution.fit["cfi.scaled"] < POOR_CFI or solution.fit["rmsea.scaled"] > POOR_RMSEA
    yield Finding(f"Fit: {fit_in_words(solution)}" + " That is a poor fit, so the paths may be biased." * bool(poor))
    for outcome, own in paths.dropna(subset="p").groupby("outcome", sort=False):
        sizes = [
            f"{words(row['predictor'])}, b = {number(row['estimate'])} (95% CI {interval(row, 'ci', 2)})"
            for row in own.to_dict("records")
        ]
        yield Finding(f"Paths into {words(outcome)}: {'; '.join(sizes)}.", own["basis"].iloc[0], declared)


def _indirect(expanded: Expanded, defined: pd.DataFrame) -> Iterator[Block]:
    sizes = defined.set_index("lhs")[[*_RENAMED.values(), "se", "std_all", "p"]]
    rows = [
        {"predictor": each.cause, "outcome": each.outcome, "via": ", ".join(map(words, each.via))}
        | dict(sizes.loc[each.name])
        for each in expanded.indirect
    ]
    found = table(rows, "predictor outcome via estimate se ci_low ci_high std_all p")
    caption = "Indirect effects, summed over all routes, with intervals by the delta method."
    yield Table("model_indirect", found, caption, "predictor outcome via estimate ci p", folded=len(found) > 16)
    own = sizes.drop([each.name for each in expanded.indirect]).rename_axis("name").reset_index()
    yield Table("model_defined", own, "The protocol's own definitions.", "name estimate se ci p")


def _omitted(data: Dataset, expanded: Expanded, proper: bool) -> Iterator[Block]:
    specification, lines = expanded.specification, list(expanded.omitted.values())
    full = replace(specification, syntax="\n".join([specification.syntax, *lines])).fit(data)
    try:
        joint, single = full.wald(*lines), [full.wald(line) for line in lines]
    except InputError as error:
        raise NotEstimable("the omitted paths cannot be told apart") from error
    rows = [(*ends, *test) for ends, test in zip(expanded.omitted, single, strict=True)]
    found = pd.DataFrame(rows, columns=["predictor", "outcome", "chi2", "df", "p"]).assign(
        p_holm=lambda t: holm(t["p"])
    )
    yield from (Text(f"With them, the solution cannot be trusted. {warning}", "warning") for warning in full.warnings)
    test = f"Wald χ²({joint.df}) = {joint.stat:.2f}, {p_value(joint.p, 'p')}"
    yield Text(f"All of them were added at once, and tested together: {test}.")
    yield Table("model_omitted_jointly", pd.DataFrame([joint], columns=["chi2", "df", "p"]))
    yield Table("model_omitted", found, "Each of them, in that larger model.", "predictor outcome chi2 df p p_holm")
    if proper and not full.warnings:
        clear = [f"{words(row.predictor)} → {words(row.outcome)}" for row in found.itertuples() if row.p_holm < ALPHA]
        text = (
            f"The omitted direct paths {'improve' if joint.p < ALPHA else 'do not clearly improve'} the model ({test})"
        )
        yield Finding(text + (f"; {listed(clear)} stands out." if clear else "."), "", False)
