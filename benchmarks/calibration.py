"""How the report's tests behave on simulated studies whose truth is known.

Lists come from the recommender, on a generated catalog, and answers from the bots' model. Each study has a factor with
three levels, between or within participants, and a second one between.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from studies.analysis import effects, links
from studies.analysis.dataset import Dataset
from studies.simulation.simulator import Simulator
from tests.support import simulating
from tests.support.simulating import MEASURED, PERCEIVED

PEOPLE = {"between": 120, "within": 48}
EFFECT = 0.4
Simulators = Callable[[str, float], Simulator]


def studies(simulator: Simulator, people: int, count: int, rng: np.random.Generator) -> Iterator[Dataset]:
    return (simulator.study(people, rng) for _ in range(count))


def false_alarms(make: Simulators, people: int, count: int, rng: np.random.Generator) -> pd.DataFrame:
    found = []
    for data in studies(make(MEASURED, 0), people, count, rng):
        tests, contrasts = effects.effects(data, [PERCEIVED])
        slopes = links.links(data, [(MEASURED, PERCEIVED)])
        any_contrast = contrasts[contrasts["factor"] == "variety"]["p_holm"].min()
        p = [*zip(tests["term"], tests["p"], strict=True), ("any contrast of variety, Holm", any_contrast)]
        found.append(dict(p) | dict(zip("link " + slopes["scope"], slopes["p"], strict=True)))
    frame = pd.DataFrame(found)
    return pd.DataFrame({"tested": frame.count(), "% rejected": 100 * (frame < 0.05).sum() / frame.count()})


def recovery(make: Simulators, people: int, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """The truth comes from the normal distribution: what each list's answers average, given the planted path."""
    found = []
    # The dummy is 1 for two thirds of the trials.
    ends = simulating.mean_answer([-2 / 3 * EFFECT, EFFECT / 3], np.sqrt(1 - EFFECT**2 * 2 / 9))
    for data in studies(make("variety", EFFECT), people, count, rng):
        contrasts = effects.effects(data, [PERCEIVED])[1].set_index(["level", "reference"])
        found.append({"planted": "high − low", "truth": ends[1] - ends[0], **contrasts.loc["high", "low"]})
    simulator = make(MEASURED, EFFECT)
    lists = simulator.assign(5000, rng).rows[MEASURED]
    answers = simulating.mean_answer(EFFECT * (lists - lists.mean()) / lists.std(), np.sqrt(1 - EFFECT**2))
    for data in studies(simulator, people, count, rng):
        slope = links.link(data, MEASURED, PERCEIVED, "pooled")
        found.append({"planted": "pooled slope", "truth": np.polyfit(lists, answers, 1)[0], **slope})
    frame = pd.DataFrame(found)
    frame["% covered"] = 100 * frame["truth"].between(frame["ci_low"], frame["ci_high"])
    return frame.groupby("planted")[["truth", "estimate", "% covered"]].mean()


def verdicts(make: Simulators, people: int, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """The percentage of each verdict. Only in the first line would 'follows' be true."""
    noise = make(MEASURED, 0)
    cases = {
        "the metric": studies(make(MEASURED, 0.7), people, count, rng),
        "only the condition": studies(make("variety", 1), people, count, rng),
        "only their liking": (simulating.following_liking(data, rng) for data in studies(noise, people, count, rng)),
        "only a trait": (simulating.following_a_trait(data) for data in studies(noise, people, count, rng)),
    }
    counts = {f"bots follow {name}": Counter(map(simulating.verdict_on, own)) for name, own in cases.items()}
    return 100 * pd.DataFrame(counts).fillna(0).T / count


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--studies", type=int, default=1000, help="without an effect; the other parts take half as many"
    )
    count, rng = parser.parse_args().studies, np.random.default_rng(1)
    with TemporaryDirectory() as folder, threadpool_limits(1):
        index = simulating.generated_index(Path(folder))
        for design, people in PEOPLE.items():
            make = simulating.simulators(index, design, 3000)
            for part, runs in ((false_alarms, count), (recovery, count // 2), (verdicts, count // 2)):
                print(f"\n{part.__name__}: {design}, {people} participants, {runs} studies")
                print(part(make, people, runs, rng).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
