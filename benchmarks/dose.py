"""How near `target_diversity` lands, for random profiles, across the range that is reported as reachable."""

import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from recommender.engine.index import open_index
from recommender.engine.profile import Profile
from recommender.engine.reach import reachable
from recommender.engine.settings import Settings, changed
from recommender.evaluation.listing import make_list


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="a catalog's folder in EARWITNESS_HOME/indexes")
    parser.add_argument("--length", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=3, help="tracks in a profile")
    parser.add_argument("--profiles", type=int, default=200)
    options = parser.parse_args()
    index, settings, start = open_index(options.index), Settings(length=options.length), time.process_time()
    if (reach := reachable(index, settings, None, options.seeds)) is None:
        raise SystemExit("No diversity is reachable for everyone.")
    print(f"Reachable: {reach[0]} to {reach[1]}, found in {time.process_time() - start:.1f} CPU s")
    rng = np.random.default_rng(1)
    for target in np.linspace(*reach, 5).tolist():
        aimed = changed(settings, {"target_diversity": target})
        drawn = (rng.choice(index.size, options.seeds, replace=False) for _ in range(options.profiles))
        metrics = [make_list(index, Profile(seeds=tuple(index.ids(rows))), aimed, 0, None)["metrics"] for rows in drawn]
        misses = np.abs([each["measured_diversity"] - target for each in metrics])
        print(
            f"{target:.3f}: {np.mean(misses <= 0.02):.1%} within 0.02, 95th percentile miss "
            f"{np.percentile(misses, 95):.3f}, "
            f"relevance {np.mean([each['measured_relevance'] for each in metrics]):.3f}"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
