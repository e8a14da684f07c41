"""Studies in memory whose truth is known, for the tests of the statistics and for the calibration benchmark."""

from dataclasses import replace

import numpy as np
from scipy import stats

from studies.analysis import links
from studies.analysis.verdicts import verdict
from studies.protocol.reading import read_protocol
from studies.simulation.population import sample_trials
from studies.simulation.simulator import Simulator
from tests.support.indexes import make_index

MEASURED, PERCEIVED = "measured_diversity", "perceived_diversity"
STUDY = """
slug: simulated
title: A playlist
catalog: music
participants: 120
recommender: {algorithm: content, length: 6}
factors:
  variety:
    design: DESIGN
    levels:
      low: {recommender: {diversify: 0}}
      medium: {recommender: {diversify: 0.3}}
      high: {recommender: {diversify: 0.6}}
  artists: {levels: {shown: {}, hidden: {display: {artists: false}}}}
instruments:
  perceived_diversity:
    component: SSA
    scale: agreement5
    items: {d1: One., d2: Two., d3: Three., d4: {text: Four., reverse: true}}
steps:
  - {type: consent, text: I agree.}
  - {type: pick_tracks, count: 2}
  - type: trial
    steps:
      - {type: playlist, ask_per_track: [liking]}
      - {type: questionnaire, ask: [perceived_diversity]}
  - {type: finish}
"""
# Where a bot's standard normal propensity passes from one of five points to the next.
THRESHOLDS = stats.norm.ppf([0.2, 0.4, 0.6, 0.8], scale=1.4)


def generated_index(folder, size=1000):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(12, 8))[rng.integers(12, size=size)] + rng.normal(size=(size, 8))
    return make_index(folder, size, dense={"features": features})


def simulators(index, design, lists):
    """Gives a function from a predictor of perceived diversity, and its weight, to a simulator."""
    protocol = read_protocol(STUDY.replace("DESIGN", design))
    trials = sample_trials(protocol, index, lists)
    return lambda cause, effect: Simulator(
        protocol.model_copy(update={"model": f"{PERCEIVED} ~ {cause}"}), trials, effect
    )


def mean_answer(mean, sd):
    """On five points, by the normal distribution, for a latent with this mean and standard deviation."""
    return 1 + stats.norm.sf(THRESHOLDS, 0.8 * np.asarray(mean)[..., None], np.hypot(0.8 * sd, 0.6)).sum(axis=-1)


def _with(data, **values):
    return replace(data, rows=data.rows.assign(**values))


def following_liking(data, rng):
    """People like varied lists less, and call a list diverse only insofar as they dislike it."""
    liking = -0.6 * stats.zscore(data.rows[MEASURED]) + 0.8 * rng.normal(size=len(data.rows))
    return _with(data, mean_liking=liking, **{PERCEIVED: data.rows[PERCEIVED] - liking})


def following_a_trait(data):
    """A trait that nobody measured makes people pick varied seeds, and call any list diverse."""
    rows = data.rows
    from_seeds = rows[MEASURED] - rows.groupby("variety")[MEASURED].transform("mean")
    return _with(
        data, **{PERCEIVED: rows[PERCEIVED] + stats.zscore(from_seeds.groupby(rows["participant"]).transform("mean"))}
    )


def verdict_on(data):
    return verdict(links.links(data, [(MEASURED, PERCEIVED)]))
