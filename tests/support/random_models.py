"""Seeded structural equation models with simulated data, of the kinds that user experiments give."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from questionnaires.psychometrics.algebra import Array


class Problem(NamedTuple):
    model: str
    data: pd.DataFrame
    options: dict[str, Any]  # under lavaan's names


def answers(rng: np.random.Generator, latent: Array, categories: int, skew: float) -> Array:
    """A standard normal response cut into categories, each about e^skew times as popular as the one before."""
    shares = np.exp(skew * np.arange(categories) + rng.normal(0, 0.2, categories))
    return 1.0 + np.searchsorted(ndtri(shares.cumsum()[:-1] / shares.sum()), latent)


def response(rng: np.random.Generator, cause: Array, loading: float) -> Array:
    """Standard normal, and correlated with `cause` by `loading`."""
    return loading * (cause - cause.mean()) / cause.std() + np.sqrt(1 - loading**2) * rng.normal(size=len(cause))


def random_problem(seed: int) -> Problem:
    """Conditions and covariates lead, perhaps through a metric, to a chain of factors and on to behavior."""
    rng = np.random.default_rng(seed)
    estimator = str(rng.choice(["WLSMV", "MLR", "ML"], p=[0.7, 0.2, 0.1]))
    clustered = estimator != "ML" and rng.random() < 0.25
    n = int(rng.integers(300 if clustered else 150, 700))
    person = rng.integers(n // 2, size=n) if clustered else np.arange(n)
    columns, lines, ordinal = {"person": person}, [], []

    def explained(causes: list[Array]) -> Array:
        effects = [rng.choice([-1, 1]) * rng.uniform(0.4, 0.7) * cause / cause.std() for cause in causes]
        return sum(effects, 0.6 * rng.normal(size=n)[person] + 0.8 * rng.normal(size=n))

    structural = rng.random() < 0.75
    condition = rng.integers(rng.integers(2, 5), size=n)
    causes = {f"level{level}": 1.0 * (condition == level) for level in range(1, condition.max() + 1) if structural}
    if structural and rng.random() < 0.5:
        causes["age"] = (18 + rng.gamma(3, 4, n)[person]).round(1)
    if structural and rng.random() < 0.5:
        lines.append(f"metric ~ {' + '.join(causes)}")
        causes["metric"] = 0.4 + rng.choice([0.03, 0.1, 1]) * explained([condition])
    columns |= causes

    factors: dict[str, Array] = {}
    for name in "abcde"[: rng.integers(1, 6)]:
        known = causes | factors
        parents = list(causes if not factors else {*list(factors)[-1:], rng.choice(list(known))})
        factor = factors[name.upper()] = explained([known[parent] for parent in sorted(parents)[-2:]])
        lines += [f"{name.upper()} ~ p{name}{at}*{parent}" for at, parent in enumerate(sorted(parents)) if structural]
        categories, skew = int(rng.choice([2, 3, 5, 7, 7, 7, 11])), rng.uniform(-1, 3)
        items = [f"{name}{number}" for number in range(1, rng.integers(4, 7))]
        for item in items:
            latent = response(rng, factor, rng.uniform(0.5, 0.88) * rng.choice([1, -1], p=[0.8, 0.2]))
            columns[item] = answers(rng, latent, categories, skew / categories)
        ordinal += items if name == "a" or rng.random() < 0.9 or categories == 2 else []
        lines.append(f"{name.upper()} =~ {' + '.join(items)}")

    if structural and rng.random() < 0.5:
        columns["saved"] = answers(rng, response(rng, factor, 0.5), 2, rng.uniform(-1.5, 1.5)) - 1
        lines.append(f"saved ~ {name.upper()}")
        ordinal.append("saved")
    if structural and rng.random() < 0.5:
        columns["minutes"] = 5 * np.exp(0.4 * response(rng, factor, 0.5))
        lines.append(f"minutes ~ {name.upper()} + level1")
    if len(factors) > 1:
        extras = ["a2 ~~ b2", "A =~ b3", "B =~ same*b2 + same*b3", "indirect := pa0*pb0" * structural, ""]
        lines.append(str(rng.choice(extras)))

    data = pd.DataFrame(columns).round(6)
    options: dict[str, Any] = {"estimator": estimator, "std.lv": bool(rng.random() < 0.4)}
    if rng.random() < 0.4:
        gaps = data.columns.drop("person")
        data[gaps] = data[gaps].mask(rng.random((n, len(gaps))) < 0.015)
        if estimator == "WLSMV" and not clustered:
            options["missing"] = "pairwise"
    options |= {"ordered": ordinal} if estimator == "WLSMV" else {}
    options |= {"cluster": "person"} if clustered else {}
    return Problem("\n".join(lines), data, options)
