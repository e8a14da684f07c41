"""Agreement with lavaan and lmerTest: on the cases in simulated/, and on the third-party reference cases."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from questionnaires.psychometrics import mixed_model, scale_quality, sem
from tests.support import lavaan

SIMULATED = Path(__file__).parent / "simulated"
MIXED = json.loads((SIMULATED / "mixed.json").read_text())


def simulated(name):
    return lavaan.load(SIMULATED / "cases" / f"{name}.json")


def reference(third_party, number):
    (path,) = (third_party / "reference" / "cases").glob(f"{number:02}_*.json")
    return lavaan.load(path)


@pytest.mark.parametrize("name", sorted({path.stem for path in SIMULATED.glob("cases/*")} - {"binary_mediator"}))
def test_simulated_case_matches_lavaan(name):
    case, problem = simulated(name)
    assert lavaan.differences(case, lavaan.fit(problem)) == []


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13])
def test_reference_case_matches_lavaan(third_party, number):
    case, problem = reference(third_party, number)
    solution = lavaan.fit(problem)
    # Versions of lavaan disagree on the SRMR of ordinal models with predictors.
    assert lavaan.differences(case, solution, srmr=2e-3 if number in (4, 5, 7, 13) else 1e-4) == []
    assert bool(solution.warnings) == (number == 13)


def test_binary_mediator_matches_lavaans_theta_parameterization():
    case, (_, data, _) = simulated("binary_mediator")
    solution = sem(case["model"], data, ordered=case["options"]["ordered"])

    both = solution.parameters.merge(pd.DataFrame(case["parameters"]), on=["lhs", "op", "rhs"]).query(
        "op in ('~', '=~')"
    )
    assert len(both) == 7
    assert_allclose(both.std_all_x, both.std_all_y, atol=1e-4)
    assert_allclose(both.std_all_se_x, both.std_all_se_y, rtol=1e-3)
    assert solution.fit["chisq.scaled"] == pytest.approx(case["fit"]["chisq.scaled"], rel=1e-3)


def test_clustered_copies_of_rows_with_gaps_add_no_information():
    """lavaan 0.7-2 is no reference for clusters with pairwise deletion, so its unclustered result is."""
    case, (_, data, _) = simulated("unclustered_gaps")
    copies = pd.concat([data] * 3).reset_index(names="row")
    solution = sem(case["model"], copies, ordered=True, missing="pairwise", cluster="row")

    both = solution.parameters.merge(pd.DataFrame(case["parameters"]), on=["lhs", "op", "rhs"]).query("free_x")
    assert len(both) == case["fit"]["npar"]
    assert_allclose(both.est_x, both.est_y, atol=1e-4)
    assert_allclose(both.se_x, both.se_y * np.sqrt(len(copies) / (len(copies) - 1)), rtol=1e-4)


@pytest.mark.parametrize("number", [1, 3, 6])
def test_scale_quality_matches_psych_and_semtools(third_party, number):
    case, problem = reference(third_party, number)
    quality, expected = scale_quality(lavaan.fit(problem)), case["reliability"]

    for scale in quality.scales.itertuples():
        theirs, items = expected["factors"][scale.factor], quality.items[quality.items.factor == scale.factor]
        assert (scale.n, list(items.item[items.reversed])) == (theirs["n_complete"], theirs["reversed_for_alpha"])
        wanted = [theirs[name] for name in ("alpha", "ave", "omega_from_standardised_loadings")]
        assert_allclose([scale.alpha, scale.ave, scale.omega], wanted, atol=1e-4)
        assert_allclose(items.item_rest, theirs["item_rest_correlation"], atol=1e-4)
    assert_allclose(quality.correlations, expected["factor_correlations"]["values"], atol=1e-4)
    assert_allclose(quality.htmt, expected["htmt_arithmetic_pearson"]["values"], atol=1e-4)
    assert_allclose(quality.htmt2, expected["htmt2_geometric_pearson"]["values"], atol=1e-4)


def assert_matches_lmertest(model, case):
    fixed, anova = pd.DataFrame(case["fixed_satterthwaite"]), pd.DataFrame(case["anova_type3_satterthwaite"])
    assert (model.n, model.singular, bool(model.warnings)) == (case["n"], case["singular"], case["singular"])
    assert list(model.coefficients.term.str.replace(r"[\[\]]", "", regex=True)) == list(fixed.term)
    assert_allclose(model.coefficients.est, fixed.est, atol=1e-4)
    assert_allclose(model.coefficients[["se", "df", "p"]], fixed[["se", "df", "p"]], rtol=1e-3, atol=1e-8)
    assert_allclose(model.anova[["df_num", "df_den", "F"]], anova[["df_num", "df_den", "F"]], rtol=1e-3)
    assert_allclose(model.anova.p, anova.p, atol=1e-4)
    assert_allclose(model.random.vcov, [row["vcov"] for row in case["random"]], rtol=1e-4, atol=1e-6)
    assert model.reml_loglik == pytest.approx(case["reml_loglik"], abs=1e-4)


@pytest.mark.parametrize("name", MIXED)
def test_simulated_mixed_model_matches_lmertest(name):
    case, data = MIXED[name], pd.read_csv(SIMULATED / "data" / "trials.csv")
    assert_matches_lmertest(mixed_model(data, case["outcome"], case["fixed"], "person", slopes=case["slopes"]), case)


def test_random_slope_reference_case_matches_lmertest(third_party):
    case, (_, data, _) = reference(third_party, 11)
    assert_matches_lmertest(mixed_model(data, "Reaction", ["Days"], "Subject", slopes=["Days"]), case)


def test_small_study_reference_case_matches_lmertest(third_party):
    case, (_, data, _) = reference(third_party, 12)
    data["score"] = (data.pers1 + data.pers2 + data.pers3) / 3
    data["group"] = pd.Categorical(data.group, case["options"]["factor_levels"]["group"])
    assert_matches_lmertest(mixed_model(data, "score", ["group", "step", "target_songs"], "user"), case)
