"""The report's tests, and `power`, on simulated studies whose truth is known."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestIndPower

from common.errors import InputError
from studies.analysis import choices, effects, links, regression, shapes
from studies.protocol.reading import read_protocol
from studies.simulation.checking import check
from studies.simulation.power import power
from tests.support import simulating
from tests.support.people import changed
from tests.support.simulating import MEASURED, PERCEIVED, verdict_on


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return simulating.generated_index(tmp_path_factory.mktemp("index"), size=300)


@pytest.fixture(scope="module", params=["between", "within"])
def simulator(index, request):
    return simulating.simulators(index, request.param, lists=600)


def test_a_planted_effect_is_recovered(simulator):
    data = simulator("variety", 0.5).study(3000, np.random.default_rng(0))
    contrasts = effects.effects(data, [PERCEIVED])[1].set_index(["level", "reference"])
    sd = (1 - 0.5**2 * 2 / 9) ** 0.5
    expected = np.diff(simulating.mean_answer([-1 / 3, 1 / 6], sd))[0]
    assert contrasts["estimate"]["high", "low"] == pytest.approx(expected, abs=0.08)
    assert contrasts["estimate"]["hidden", "shown"] == pytest.approx(0, abs=0.07)


def test_the_verdict_on_a_link_is_not_fooled(simulator):
    def usual(cause, effect, change=lambda data: data):
        rng, model = np.random.default_rng(0), simulator(cause, effect)
        return Counter(verdict_on(change(model.study(500, rng))) for _ in range(5)).most_common(1)[0][0]

    assert usual(MEASURED, 0.6) == "follows"
    assert usual(MEASURED, 0) == "none"
    assert usual("variety", 0.8) == "conditions"
    assert usual(MEASURED, 0, lambda data: simulating.following_liking(data, np.random.default_rng(1))) == "liking"
    assert usual(MEASURED, 0, simulating.following_a_trait) in ("people", "unconfirmed")


def test_copies_of_a_persons_rows_add_no_certainty():
    rng = np.random.default_rng(0)
    x, y = np.column_stack([np.ones(200), rng.normal(size=200)]), rng.normal(size=200)
    once = regression.Design(x, np.arange(200)).fit(y).estimate(1)
    copied = regression.Design(np.tile(x, (4, 1)), np.tile(np.arange(200), 4)).fit(np.tile(y, 4)).estimate(1)
    assert copied["se"] == pytest.approx(once["se"], rel=0.03)


def test_holm_and_shares_match_the_libraries():
    p = [0.04, 0.001, 0.3, 0.02]
    assert regression.holm(p) == pytest.approx(multipletests(p, method="holm")[1])
    found = choices.share(pd.Series([True] * 15 + [False] * 5), pd.Series(range(20)), 0.5)
    assert found["p"] == pytest.approx(2 * stats.binom.sf(14, 20, 0.5))


def test_a_peak_is_found_and_a_plateau_is_none(index):
    data = simulating.simulators(index, "between", 300)(MEASURED, 0).study(600, np.random.default_rng(0))
    z, noise = stats.zscore(data.rows[MEASURED]), data.rows[PERCEIVED]
    data.rows["mean_liking"] = noise - z**2
    assert shapes.peak(data, MEASURED, "mean_liking")["peak_at"] == pytest.approx(data.rows[MEASURED].mean(), abs=0.01)
    data.rows["mean_liking"] = noise - np.exp(-z)
    assert shapes.peak(data, MEASURED, "mean_liking")["p"] > 0.05


def test_a_constant_metric_is_not_informative(index):
    data = simulating.simulators(index, "between", 60)(MEASURED, 0).study(60, np.random.default_rng(0))
    data.rows[MEASURED] = data.rows["variety"].map({"low": 0.2, "medium": 0.4, "high": 0.6})
    assert "not informative" in links.link(data, MEASURED, PERCEIVED, "within_condition")["note"]


@pytest.mark.slow
def test_power_agrees_with_the_closed_form_for_two_groups():
    """Ten sliders measure the construct almost without steps, so its reliability is Spearman and Brown's."""
    items = {f"s{number}": {"type": "slider", "text": "How much?", "min": 0, "max": 100} for number in range(10)}
    study = {
        "slug": "two",
        "title": "Two",
        "participants": 100,
        "factors": {"group": {"levels": {"a": {}, "b": {}}}},
        "instruments": {"joy": {"component": "EXP", "items": items, "constructs": {"joy": {"items": list(items)}}}},
        "steps": [{"type": "consent", "text": "Yes"}, {"type": "questionnaire", "ask": ["joy"]}, {"type": "finish"}],
    }
    found = power(read_protocol(changed("model: joy ~ group", **{**study, "title": "Two"})), None, 0.5, sizes=[60, 160])
    d = 0.8 * 0.5 / (0.64 * (1 - 0.5**2 / 4) + 0.36 / 10) ** 0.5
    expected = [TTestIndPower().power(d, size / 2, 0.05) for size in (60, 160)]
    assert found["tests"][0]["power"] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("high", "warning"),
    [("{diversify: 0.001}", "may notice no difference"), ("{diversify: 0.9}", "confounded with measured_relevance")],
)
def test_the_check_warns_of_a_weak_or_confounded_manipulation(index, high, warning):
    factors = f"{{variety: {{levels: {{low: {{}}, high: {{recommender: {high}}}}}}}}}"
    result = check(read_protocol(changed(simulating.STUDY, factors=factors)), index)
    assert [warning in each for each in result["warnings"]] == [True]
    assert 1 < result["minutes"] < 5


def test_the_check_refuses_a_target_that_lists_cannot_reach(index):
    source = changed(simulating.STUDY, factors={}, recommender="{target_diversity: 0.95}")
    with pytest.raises(InputError, match="Choose a value from"):
        check(read_protocol(source), index)
