"""CPU time of an ordinal fit with full output, beside lavaan's. With EARWITNESS_TEST_DATA, on reference cases too."""

import os
import time
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

from benchmarks.lavaan import run_lavaan
from benchmarks.sem_coverage import study
from tests.support import lavaan
from tests.support.random_models import Problem


def problems() -> dict[str, Problem]:
    found = {}
    if folder := os.environ.get("EARWITNESS_TEST_DATA"):
        for number in ("04", "05", "06", "07", "10"):
            found[f"case {number}"] = lavaan.load(next(Path(folder).glob(f"reference/cases/{number}_*.json")))[1]
    for n, items in ((200, 4), (400, 8), (2000, 4)):
        found[f"covariate, {3 * items} items, {n} people"] = study(0, n, items)
    return found


def seconds(problem: Problem) -> float:
    """`sem` computes the standard errors, the standardized solution and the measures of fit before it returns."""
    start = time.process_time()
    lavaan.fit(problem)
    return time.process_time() - start


def main() -> None:
    print(f"{'':40}{'rows':>6}{'ours, ms':>10}{'lavaan, ms':>12}{'ratio':>7}")
    for name, problem in problems().items():
        (theirs,) = run_lavaan("time", [problem])
        with threadpool_limits(1):
            ours = median([seconds(problem) for _ in range(10)][1:])
        figures = f"{1000 * ours:10.1f}{1000 * theirs['seconds']:12.0f}{theirs['seconds'] / ours:7.1f}"
        print(f"{name:40}{len(problem.data):6}{figures}", flush=True)
    print(f"lavaan {theirs['lavaan']}; medians on one thread, after a warm-up")


if __name__ == "__main__":
    main()
