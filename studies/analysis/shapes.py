"""Closer looks at a link: the aspect that predicts best, a peak in liking, moderators, and single tracks."""

import numpy as np
import pandas as pd

from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.links import conditions, with_company
from studies.analysis.regression import (
    TINY,
    Design,
    Row,
    count_people,
    group_means,
    holm,
    noting,
    span,
    standardized,
    table,
)

FOLDS = 10
SEED = 0
PEAK_RANGE = (0.2, 0.8)  # the quantiles between which the lines may meet, so that each has enough points
TRACK_OUTCOMES = ("pleasant_surprise", "surprise", "liking")


def aspects(data: Dataset, measured: str, perceived: str) -> pd.DataFrame:
    """How well each variant of a metric predicts the answers of people who were held out, all on the same rows."""
    rated = data.rows_for(measured, perceived, *data.factors)
    candidates = [name for name in (measured, *data.variants(measured)) if rated[name].count() >= 0.9 * len(rated)]
    rows = rated.dropna(subset=candidates)
    people = count_people(rows["participant"])
    fold = (np.random.default_rng(SEED).permutation(people) % FOLDS)[pd.factorize(rows["participant"])[0]]
    y = rows[perceived].to_numpy(float)
    if np.ptp(y) < TINY:
        raise NotEstimable("the answers are the same for everyone")

    def error(*predictors: np.ndarray) -> float:
        x = np.column_stack([np.ones(len(y)), *predictors])
        fitted = (x[fold == k] @ np.linalg.lstsq(x[fold != k], y[fold != k])[0] - y[fold == k] for k in range(FOLDS))
        return sum(float(misses @ misses) for misses in fitted)

    cells = conditions(data, rows)
    total, given_conditions = error(), error(cells)
    found = []
    for name in candidates:
        x = standardized(rows[name])
        gains = {"r2": 1 - error(x) / total, "r2_beyond_conditions": (given_conditions - error(cells, x)) / total}
        found.append({"perceived": perceived, "predictor": name, "n": len(y), **gains})
    return table(found, "perceived predictor n r2 r2_beyond_conditions").sort_values("r2", ascending=False)


def peak(data: Dataset, measured: str, liked: str) -> Row:
    """Two lines, one on each side of a parabola's top, and the test that the first rises and the second falls.

    The parabola alone would also call a curve that merely levels off a peak (Simonsohn 2018).
    """
    rows = data.rows_for(measured, liked)
    row: Row = {"measured": measured, "outcome": liked, "n": len(rows)}
    with noting(row):
        count_people(rows["participant"])
        x, y = rows[measured].to_numpy(float), rows[liked].to_numpy(float)
        z = standardized(x)
        _, slope, bend = Design(z[:, None] ** [0, 1, 2], rows["participant"]).fit(y).params
        top = np.clip(-slope / (2 * bend), *np.quantile(z, PEAK_RANGE))
        lines = np.column_stack([np.minimum(z - top, 0), np.maximum(z - top, 0), z > top, np.ones(len(z))])
        low, high = map(Design(lines, rows["participant"]).fit(y).estimate, (0, 1))
        row |= {"slope_low": low["estimate"], "slope_high": high["estimate"], "p": 1.0}
        if low["estimate"] > 0 > high["estimate"]:
            row |= {"p": max(low["p"], high["p"]) / 2, "peak_at": x.mean() + x.std() * top}
    return row


def peaks(data: Dataset, metrics: list[str]) -> pd.DataFrame:
    liked = [name for name in (*data.behaviors, *data.outcomes) if data.columns[name].component == "EXP"]
    liked = [name for name in liked if name == "mean_liking" or data.columns[name].role == "score"]
    rows = (peak(data, measured, name) for measured in metrics for name in liked if name not in data.personal)
    found = table(rows, "measured outcome n slope_low slope_high peak_at p p_holm")
    return found.assign(p_holm=holm(found["p"]))


def moderation(data: Dataset, measured: str, perceived: str, trait: str, scope: str) -> Row:
    """The change in the standardized slope for one standard deviation of the trait."""
    rows = data.rows_for(measured, perceived, trait, *data.factors)
    row: Row = {"measured": measured, "perceived": perceived, "moderator": trait, "scope": scope, "n": len(rows)}
    with noting(row):
        count_people(rows["participant"])
        rows = with_company(data, rows)
        count_people(rows["participant"])
        x, y, z = standardized(rows[[measured, perceived, trait]]).T
        cells = np.ones((len(rows), 1)) if scope == "pooled" else conditions(data, rows)
        controls = span(np.column_stack([x, cells, cells * z[:, None]]))
        row |= Design(np.column_stack([x * z, controls]), rows["participant"]).fit(y).estimate(0)
    return row


def moderations(data: Dataset, linked: list[tuple[str, str]]) -> pd.DataFrame:
    scopes = ("pooled", "within_condition") if data.factors else ("pooled",)
    rows = (moderation(data, *pair, trait, scope) for pair in linked for trait in data.traits for scope in scopes)
    found = table(rows, "measured perceived moderator scope n estimate se ci_low ci_high p p_holm")
    return found.assign(p_holm=holm(found["p"]))


def track_slope(tracks: pd.DataFrame, outcome: str, scope: str) -> Row:
    """A rating on the track's distance from the seeds. Within lists, person and condition are held fixed."""
    rows = tracks.dropna(subset=[outcome, "seed_distance"])
    if scope == "within_list":
        rows = rows[rows.duplicated(["participant", "list"], keep=False)]
    row: Row = {"outcome": outcome, "scope": scope, "n": len(rows), "tracks": rows["track_id"].nunique()}
    with noting(row):
        row["participants"] = count_people(rows["participant"])
        values = rows[["seed_distance", outcome]].to_numpy(float)
        groups = rows.groupby(["participant", "list"]).ngroup().to_numpy() * (scope == "within_list")
        x, y = (values - group_means(values, groups)[groups]).T
        if x.std() < 1e-6:
            raise NotEstimable("not informative: the distance hardly varies here")
        design = Design(np.column_stack([x, np.ones(len(x))]), rows["participant"], rows["track_id"])
        row |= design.fit(y).estimate(0)
        if np.isnan(row["se"]):
            raise NotEstimable("clustering both ways gives no positive variance")
        row["r"] = np.corrcoef(x, y)[0, 1]
    return row


def track_slopes(tracks: pd.DataFrame) -> pd.DataFrame:
    outcomes = [name for name in TRACK_OUTCOMES if name in tracks and tracks[name].dtype == float]
    rows = (track_slope(tracks, name, scope) for name in outcomes for scope in ("pooled", "within_list"))
    return table(rows, "outcome scope n participants tracks r estimate se ci_low ci_high df p")
