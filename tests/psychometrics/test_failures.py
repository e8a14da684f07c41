"""What cannot be estimated says so, and what can does not depend on order or units."""

from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from questionnaires.psychometrics import FitError, path_diagram, sem
from questionnaires.psychometrics.syntax import ModelError, parse, read


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    f = 0.5 * x + rng.normal(size=300)
    items = {name: f + rng.normal(size=300) for name in "abcd"}
    return pd.DataFrame({"x": x, "y": 0.5 * f + rng.normal(size=300), "noise": rng.normal(size=300), **items})


def with_correlations(ab, ac, bc):
    values = np.random.default_rng(0).normal(size=(200, 3))
    white = np.linalg.qr(values - values.mean(axis=0))[0] * 14
    return pd.DataFrame(white @ np.linalg.cholesky([[1, ab, ac], [ab, 1, bc], [ac, bc, 1]]).T, columns=[*"abc"])


@pytest.mark.parametrize(
    ("model", "change", "kind", "named"),
    [
        ("f =~ a + b", lambda rows: rows, "not_identified", ""),
        ("f =~ a + b + c", lambda rows: rows.assign(b=3), "constant", "'b'"),
        ("f =~ a + b + c + d", lambda rows: rows.assign(d=rows.a + rows.b), "not_positive_definite", "'d'"),
        ("f =~ a + b + c + d", lambda rows: rows[:4], "too_few_rows", ""),
        ("f =~ a + b + nois", lambda rows: rows, "bad_data", "Did you mean 'noise'"),
    ],
)
def test_a_model_without_a_solution_gives_its_cause(data, model, change, kind, named):
    with pytest.raises(FitError) as failure:
        sem(model, change(data))
    assert failure.value.kind == kind
    assert named in str(failure.value)


def test_a_negative_variance_marks_the_table():
    solution = sem("f =~ a + b + c", with_correlations(0.8, 0.8, 0.5))  # a's loading is the root of 0.64 / 0.5
    assert "residual variance of 'a' is negative" in solution.warnings[0]
    assert solution.parameters["warning"].astype(bool).all()


def test_a_likelihood_without_a_maximum_gives_no_clean_table():
    with suppress(FitError):
        assert sem("f =~ a + b + c", with_correlations(0.5, 0.5, 0)).warnings


@settings(max_examples=15)
@given(st.permutations([*"abcd", "noise"]), st.integers(-6, 6), st.integers(-6, 6), st.booleans())
def test_a_fit_does_not_depend_on_the_first_item_or_on_units(data, order, x_unit, y_unit, ordinal):
    rows = data.assign(**{name: data[name].round().clip(-2, 2) for name in order}) if ordinal else data

    def fitted(items, frame):
        solution = sem(f"f =~ {' + '.join(items)}\nf ~ x\ny ~ f", frame, ordered=ordinal)
        return [solution.fit["chisq"], *solution.parameters.query("op == '~'")["std_all"].abs()]

    rescaled = rows.assign(x=rows.x * 10.0**x_unit + 5, y=rows.y * 10.0**y_unit)
    assert fitted(order, rescaled) == pytest.approx(fitted([*"abcd", "noise"], rows), abs=2e-3)


def test_factor_scores_follow_the_factor(data):
    scores = sem("f =~ a + b + c + d", data).factor_scores()
    assert np.corrcoef(scores["f"], data[[*"abcd"]].mean(axis=1))[0, 1] > 0.99


@pytest.mark.parametrize(
    ("model", "named"),
    [
        ("y ~ 1", "Intercepts"),
        ("y ~ start(1)*x", "start"),
        ("y ~ x\ny | t1", "not supported"),
        ("y ~ a*x\nz := __import__('os')", ""),
    ],
)
def test_unsupported_syntax_is_refused_by_name(model, named):
    with pytest.raises(ModelError, match=named or None):
        read(model)


PIECES = [
    "a",
    "b",
    "f",
    "1",
    "0.5",
    "NA",
    "=~",
    "~",
    "~~",
    ":=",
    "+",
    "-",
    "*",
    "/",
    "^",
    ":",
    "(",
    ")",
    "#",
    ";",
    "\n",
    " ",
]


@settings(max_examples=400)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=20).map("".join)))
def test_any_text_is_a_model_or_gets_a_message(text):
    try:
        relations = parse(text)
    except InputError as error:
        assert str(error)  # noqa: PT017
    else:
        assert list(map(str, parse("\n".join(map(str, relations))))) == list(map(str, relations))


def test_a_diagram_of_ten_constructs_keeps_its_boxes_apart():
    parts = {"OSA": 2, "SSA": 3, "EXP": 2, "INT": 1, "PC": 1, "SC": 1}
    components = {f"{part}<{number}>": part for part, count in parts.items() for number in range(count)}
    names = list(components)
    links = [(0, 2), (0, 3), (1, 3), (1, 4), (2, 5), (3, 5), (4, 6), (5, 6), (6, 7), (8, 2), (9, 7), (0, 7)]
    paths = pd.DataFrame([(names[end], names[start], 0.42, 0.11, 0.001) for start, end in links])
    svg = ElementTree.fromstring(path_diagram(paths.set_axis(["lhs", "rhs", "est", "se", "p"], axis=1), components))

    texts = [("".join(each.itertext()), each) for each in svg.iterfind(".//{*}text")]
    assert sum("0.42" in text and "0.11" in text for text, _ in texts) == len(links)
    places = {
        text: complex(*(float(next(each.iterfind("{*}tspan"), each).get(axis)) for axis in "xy"))
        for text, each in texts
        if text in names
    }
    assert min(abs(places[a] - places[b]) for a in names for b in names if a < b) > 40
    assert places["OSA<0>"].real < places["SSA<0>"].real < places["EXP<0>"].real < places["INT<0>"].real


def test_wlsmv_is_not_trusted_with_an_outcome_whose_spread_depends_on_the_group(data):
    group = (data.index % 2).astype(float)
    rows = data.assign(group=group, **{name: data[name].round().clip(-2, 2) for name in "abcd"})

    def warnings(y):
        return sem("f =~ a + b + c + d\nf ~ y\ny ~ group", rows.assign(y=y), ordered=True).warnings

    assert not warnings(group + data.noise)
    assert "spread that differs" in warnings(group + np.tanh(data.noise) * (0.05 + group))[0]
