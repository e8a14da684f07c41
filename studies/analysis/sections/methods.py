"""A draft of the methods, and what it takes to get the same numbers again."""

import platform
from collections.abc import Iterator
from importlib import metadata

import pandas as pd

from studies.analysis import shapes
from studies.analysis.page import Block, Table, Text, listed, words
from studies.analysis.results import Results

SOFTWARE = ("earwitness", "numpy", "scipy", "pandas", "statsmodels")
RECRUITERS = {
    "prolific": "on Prolific",
    "sona": "through SONA",
    "invitation": "by invitation",
    "link": "by an open link",
}


def draft(results: Results) -> Iterator[Block]:
    yield Text(
        "A starting point, made from the protocol and the data. Add ethics approval, pay and the catalog's source.",
        "quiet",
    )
    yield Text(" ".join([*_people(results), *_design(results)]))
    yield Text(" ".join(_analysis(results)))


def _people(results: Results) -> Iterator[str]:
    bundle, people = results.bundle, results.data.rows.drop_duplicates("participant")
    if bundle.about["cohort"] == "simulated":
        yield f"The data are simulated: {len(bundle.participants):,} bots took the study."
    else:
        via = RECRUITERS[bundle.protocol["recruitment"]["via"]]
        yield f"We recruited {len(bundle.participants):,} participants {via}."
    finished = people[people["status"] == "finished"]
    yield f"Of these, {len(people):,} were randomized and {len(finished):,} finished" + (
        f", in a median of {finished['seconds_taken'].median() / 60:.1f} minutes." if len(finished) else "."
    )
    if "age" in results.data.numbers and people["age"].count() > 1:
        yield f"The mean age was {people['age'].mean():.1f} years (SD {people['age'].std():.1f})."


def _design(results: Results) -> Iterator[str]:
    data, protocol = results.data, results.bundle.protocol
    factors = []
    for name, factor in protocol["factors"].items():
        values = "drawn from {:g} to {:g}".format(*factor["range"]) if factor["range"] else ", ".join(factor["levels"])
        shown = "side by side" if factor["side_by_side"] else f"{factor['design']} participants"
        factors.append(f"{words(name)} ({values}; {shown})")
    if factors:
        yield f"The design varied {listed(factors)}. Assignment was random and balanced."
    if data.repeated:
        yield f"A participant had up to {data.rows['trial'].max():.0f} trials."
    if any(factor["design"] == "within" for factor in protocol["factors"].values()):
        yield "Their order was balanced by a Williams square."
    if data.metrics:
        aspects = listed(protocol["measure_on"] or []) or "the catalog's default mix of features, tags and listeners"
        yield f"Distances between tracks were measured on {aspects}."
    if scales := [f"{words(name)} ({len(data.items_of(name))} items)" for name in data.constructs]:
        yield f"The questionnaires measured {listed(scales)}."
    if any(instrument["validated"] is False for instrument in protocol["instruments"].values()):
        yield "Some item wordings were written by a language model, and had not been validated before this study."


def _analysis(results: Results) -> Iterator[str]:
    data = results.data
    yield "The primary analysis included everyone who was randomized and had the outcome."
    errors = "standard errors clustered by participant" if data.repeated else "HC3 standard errors"
    if data.factors:
        order = " and the trial's position" if data.repeated else ""
        interactions = ", their interactions" * (len(data.factors) > 1)
        yield f"We regressed each outcome on the sum-coded factors{interactions}{order}, with {errors}."
        yield "We adjusted p values by Holm's method: tests over outcomes, and contrasts over pairs of levels."
    if results.measured_pairs:
        yield f"We regressed perceptions on metrics, pooled and with a fixed effect per condition, with {errors}."
    if rules := data.with_role("exclusion"):
        yield f"A second analysis applied the exclusion rules ({', '.join(rules)})."
    yield "Tests were two-sided at α = 0.05, except the one-sided pair that tests for a peak."


def provenance(results: Results) -> Iterator[Block]:
    bundle = results.bundle
    versions = " ".join(map(str, bundle.versions))
    yield Text(f"earwitness analyze BUNDLE --out report --versions {versions}", "code")
    facts = [(name, _installed(name)) for name in SOFTWARE] + [("Python", platform.python_version())]
    for number in bundle.versions:
        version = bundle.version(number)
        facts.append(
            (f"Version {number}", f"frozen {version['frozen_at'][:19]} UTC, index {version['index'] or 'none'}")
        )
    if engines := sorted(bundle.table("lists")["engine_version"].unique()):
        facts.append(
            ("Recommender engine", ", ".join(f"{each:.0f}" for each in engines) + "; each list's seed is in lists.csv")
        )
    facts.append(("Seed of folds and Monte Carlo tests", str(shapes.SEED)))
    facts += [
        (each["path"], each["hash"])
        for each in bundle.package["resources"]
        if each["name"] in ("participants", "trials", "tracks")
    ]
    yield Table(
        "provenance", pd.DataFrame(facts, columns=["part", "value"]), "Versions, seeds and checksums.", "part value"
    )


def _installed(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "run from source"
