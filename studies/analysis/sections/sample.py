"""Which versions were analyzed, who took part, who left, and who would be excluded."""

from collections.abc import Iterator

from studies.analysis import descriptives
from studies.analysis.page import Block, Finding, Table, Text, listed, p_value, words
from studies.analysis.regression import ALPHA
from studies.analysis.results import Results


def participants(results: Results) -> Iterator[Block]:
    data = results.data
    yield from _versions(results)
    flow = descriptives.flow(results.bundle.participants, data)
    count = dict(zip(flow["stage"], flow["participants"], strict=True))
    yield Finding(
        f"Of {count['Consented']:,} people who consented, {count['Randomized']:,} were randomized "
        f"and {count['Finished']:,} finished."
    )
    yield Text(
        "The primary analysis keeps everyone who was randomized and has the outcome, whether or not they finished."
    )
    yield Table("flow", flow, "Participant flow.", "stage participants", flow[flow["participants"] > 0])
    if failed := int(data.rows["list_error"].count()):
        yield Finding(f"In {failed:,} trials no list could be made. They have no outcomes; lists.csv gives the causes.")

    counts, tests = descriptives.dropout(data)
    caption = "Dropout and withdrawal after assignment, without those who are still under way."
    yield Table("dropout", counts, caption, "factor level unit began left share")
    yield Table("dropout_tests", tests, "Whether leaving depends on the condition.", "factor chi2 df p method")
    for test in tests[tests["p"] < ALPHA].itertuples():
        yield Finding(
            f"Dropout differs by {words(test.factor)} (χ²({test.df:.0f}) = {test.chi2:.2f}, {p_value(test.p, 'p')}), "
            "so the people who remain may no longer be comparable, and every effect below may be biased."
        )

    rules, flags = descriptives.marks(data, "exclusion"), descriptives.marks(data, "flag")
    caption = "Exclusion rules, and whether each was settled before or after the condition could show. "
    caption += "Excluding on what came after can bias a comparison."
    yield Table("exclusions", rules, caption, "name meaning assignment participants")
    if rules.empty:
        yield Text("The protocol has no exclusion rules.", "quiet")
    caption = "Quality flags. A flag alone excludes nobody."
    yield Table("flags", flags, caption, "name meaning participants", flags[flags["participants"] > 0])


def _versions(results: Results) -> Iterator[Block]:
    bundle = results.bundle
    used, everyone = bundle.versions, bundle.table("participants")["version"]
    for pair in bundle.about["disagreements"]:
        among = set(pair["versions"]).intersection(used)
        differ = "Versions {} and {} differ in the meaning of ".format(*pair["versions"]) + listed(pair["columns"])
        if len(among) == 2:
            yield Text(
                f"{differ}. They are pooled all the same{'' if pair['poolable'] else ', as was asked'}.", "warning"
            )
        elif among:
            yield Text(f"{differ}.", "warning")
        if len(among) == 2 and not pair["poolable"]:
            yield Finding(f"{differ}, and are pooled on request. Every result below mixes those meanings.")
    if others := [str(number) for number in bundle.about["versions"] if number not in used]:
        yield Finding(
            f"This report covers version {listed(list(map(str, used)))} only. It leaves out the "
            f"{(~everyone.isin(used)).sum():,} participants of version {listed(others)}. "
            "The option --versions of the analyze command chooses others, or pools them."
        )
