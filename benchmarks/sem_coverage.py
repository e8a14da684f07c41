"""How often the 95% intervals of the paths cover the truth in simulated studies, beside lavaan's on the same data."""

import argparse
from collections import Counter

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.lavaan import run_lavaan
from questionnaires.psychometrics import FitError
from tests.support import lavaan
from tests.support.random_models import Problem, answers

PATHS = """
variety ~ a*treated + b*age
liking ~ c*variety + d*treated
intent ~ e*liking
indirect := a*c*e
"""
TRUTH = pd.Series({"a": 0.6, "b": -0.02, "c": 0.5, "d": 0.0, "e": 0.7, "indirect": 0.6 * 0.5 * 0.7})


def study(seed: int, n: int = 200, items: int = 4) -> Problem:
    """Three factors with seven-point skewed items. Their residual variances are 1, as `std.lv` takes them to be."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"treated": np.arange(n) % 2, "age": rng.uniform(18, 65, n).round(2)})
    variety = TRUTH.a * data.treated + TRUTH.b * data.age + rng.normal(size=n)
    liking = TRUTH.c * variety + TRUTH.d * data.treated + rng.normal(size=n)
    intent = TRUTH.e * liking + rng.normal(size=n)
    model = PATHS
    for name, factor in {"variety": variety, "liking": liking, "intent": intent}.items():
        names = [f"{name}{number}" for number in range(1, items + 1)]
        for item, noise in zip(names, np.linspace(0.7, 1.2, items), strict=True):
            data[item] = answers(rng, (factor + 0.6 + noise * rng.normal(size=n)) / 1.5, 7, 0.3)
        model += f"{name} =~ {' + '.join(names)}\n"
    return Problem(model, data, {"estimator": "WLSMV", "ordered": list(data.columns[2:]), "std.lv": True})


def covered(parameters: pd.DataFrame) -> pd.Series:
    rows = parameters.rename(columns=lambda name: name.replace(".", "_")).set_index("label").loc[TRUTH.index]
    return TRUTH.between(rows.ci_lower, rows.ci_upper)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=500)
    studies = [study(seed) for seed in range(parser.parse_args().studies)]
    ours, trouble = [], Counter[str]()
    with threadpool_limits(1):
        for problem in studies:
            try:
                solution = lavaan.fit(problem)
            except FitError as error:
                trouble[error.kind] += 1
                continue
            trouble["with warnings"] += bool(solution.warnings)
            ours.append(covered(solution.parameters))
    results = run_lavaan("intervals", studies)
    theirs = [covered(pd.DataFrame(result["parameters"])) for result in results if "error" not in result]
    shares = {"ours, %": 100 * np.mean(ours, axis=0), "lavaan, %": 100 * np.mean(theirs, axis=0)}
    print(PATHS, pd.DataFrame({"truth": TRUTH} | shares).round(2), sep="\n")
    print(f"Of {len(studies)} studies we fitted {len(ours)} ({dict(trouble)}),", end=" ")
    print(f"and lavaan {results[0]['lavaan']} fitted {len(theirs)}.")


if __name__ == "__main__":
    main()
