"""What a pair's slopes say when they are read together. No single slope shows that people perceive a metric."""

import pandas as pd

from studies.analysis.regression import ALPHA

VERDICTS = {
    "follows": "Perception follows the metric: both moved together under random assignment, and the link holds "
    "within conditions. Only the effect of the conditions is causal, since they can change more than this metric.",
    "conditions": "The conditions moved both, but within conditions there is no clear link. People may have "
    "noticed something else about the conditions, or the metric varies too little within them to tell.",
    "liking": "The link does not survive adjusting for liking, so people may only have rated what they liked.",
    "people": "The link may come from who the listeners are: it does not survive holding the person, or their "
    "measured characteristics, fixed.",
    "unconfirmed": "The link is observational, and the random assignment does not bear it out, so it may come from "
    "who the listeners are or which seeds they chose.",
    "observational": "The link is observational: the random assignment could not test it.",
    "none": "There is no clear link.",
    "unknown": "The link could not be estimated.",
}


def verdict(slopes: pd.DataFrame) -> str:
    """A key of VERDICTS, from one pair's rows of the links table."""
    known = slopes.dropna(subset="p").set_index("scope")
    signs = {scope: 0 if row.p >= ALPHA else 1 if row.estimate > 0 else -1 for scope, row in known.iterrows()}
    if not signs:
        return "unknown"
    sign = signs.get("within_condition", 0)
    if not sign:
        return "conditions" if signs.get("between_conditions", signs.get("pooled")) else "none"
    for scope, failure in (
        ("beyond_liking", "liking"),
        ("beyond_traits", "people"),
        ("within_person", "people"),
        ("between_conditions", "unconfirmed"),
    ):
        if signs.get(scope, sign) != sign:
            return failure
    return "follows" if "between_conditions" in signs else "observational"
