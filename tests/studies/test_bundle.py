"""The bundle in the hands of other programs: validators, spreadsheets, SPSS, a notebook and R."""

import json
import shutil
import subprocess
import sys

import frictionless
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from pandas.testing import assert_frame_equal

from studies.analysis.bundle import open_bundle
from studies.analysis.report import analyze
from studies.export.bundle import export
from tests.support.people import DIVERSITY, QUESTIONS, Person, changed, launch
from tests.support.site import Site, read_table

TEXTS = ["NA", "007", "Émilie 東京", "=1+1", '"); quit() #']
WITHIN = changed(DIVERSITY.replace("design: between", "design: within"), slug="within")
# No import of ours can succeed in it.
RUN_NOTEBOOK = """
import json, sys
sys.modules.update(dict.fromkeys(["common", "config", "django", "questionnaires", "recommender", "studies"]))
for cell in json.load(open("analysis.ipynb", encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]))
for name in ("participants", "means", "contrasts", "links"):
    globals()[name].to_json(f"{sys.argv[1]}/{name}.json")
"""


def run_notebook(bundle, out):
    environment = {"MPLBACKEND": "agg", "HOME": str(out), "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-I", "-c", RUN_NOTEBOOK, out], cwd=bundle, env=environment, check=True)
    return lambda name: pd.read_json(out / f"{name}.json", dtype=False)


def run_r(bundle, then):
    if not shutil.which("Rscript"):
        pytest.skip("needs R with lavaan and jsonlite")
    code = f'invisible(capture.output(source("analysis.R"))); cat(jsonlite::toJSON({then}, digits = 8))'
    return json.loads(subprocess.check_output(["Rscript", "-e", code], cwd=bundle))


@pytest.fixture(scope="module")
def simulated(build_once, demo_home):
    """A bundle with its report, for a design between and for one within."""

    def fill(folder):
        (folder / "home").mkdir(parents=True)
        site = Site(folder / "home", database_url="")
        site.borrow_catalog(demo_home)
        site.launch_all([DIVERSITY, WITHIN])
        site.python(
            "from studies.simulation.bots import simulate; from studies.export.bundle import export, Path\n"
            "from studies.analysis.report import analyze\n"
            "for slug, bots in (('diversity', 90), ('within', 24)):\n"
            "    simulate(study := Study.objects.get(slug=slug), bots, effect=0.5)\n"
            "    export(study, Path(slug), 'simulated'); analyze(Path(slug), Path(slug, 'report'))"
        )

    return build_once("simulated", fill)


@pytest.mark.slow
def test_the_bundle_is_a_valid_data_package(simulated):
    report = frictionless.validate(str(simulated / "within" / "datapackage.json"))
    assert report.valid, report.flatten(["message"])[:3]


@pytest.mark.slow
@pytest.mark.parametrize("slug", ["diversity", "within"])
def test_the_notebook_gets_the_reports_numbers_without_earwitness(simulated, slug, tmp_path):
    found, tables = run_notebook(simulated / slug, tmp_path), simulated / slug / "report" / "tables"
    for theirs, ours, keys, values in (
        ("means", "condition_means", ["variable", "condition"], ["n", "mean", "sd", "ci_low"]),
        ("contrasts", "rating_contrasts", ["outcome", "level", "reference"], ["estimate", "se", "d", "p_holm"]),
        ("links", "links", ["measured", "perceived", "scope"], ["n", "estimate", "se", "p"]),
    ):
        report = read_table(tables, ours).set_index(keys)[values].dropna()
        report = report.query("scope in ('pooled', 'within_condition')") if ours == "links" else report
        assert len(report) >= 4
        notebook = found(theirs).set_index(keys).loc[report.index, values]
        assert_frame_equal(notebook, report, check_dtype=False, atol=1e-8)


@pytest.mark.slow
def test_the_r_script_gets_the_reports_model(simulated):
    lavaan = pd.DataFrame(run_r(simulated / "diversity", "parameterEstimates(fit)")).query("op in ('~', '=~', ':=')")
    ours = read_table(simulated / "diversity" / "report" / "tables", "model_parameters")
    both = lavaan.merge(ours.assign(op=ours["op"].str.lstrip("'")), on=["lhs", "op", "rhs"])
    assert len(both) == len(lavaan) > 30
    assert both["est_y"].tolist() == pytest.approx(both["est_x"].tolist(), abs=2e-3)
    assert both["se_y"].tolist() == pytest.approx(both["se_x"].tolist(), abs=2e-3)


@pytest.mark.slow
def test_the_report_is_one_file_with_its_tables_and_figures_beside_it(simulated):
    folder = simulated / "diversity" / "report"
    page = (folder / "report.html").read_text()
    assert 'src="http' not in page and "<script" not in page  # noqa: PT018
    assert page.count("<figure>") == len(list(folder.glob("figures/*.svg"))) >= 5
    assert all("Simulated data" in path.read_text() for path in folder.glob("figures/*.svg"))
    assert "unexpected " not in page.replace("the unexpected a", "")
    assert "Diversification changed perceived diversity" in page


@pytest.mark.slow
def test_text_stays_what_it_was_in_every_format(db, tmp_path):
    study = launch(QUESTIONS)
    for text in TEXTS:
        Person(study).consent().send(q1="4", q2="1").send(q1=text)
    export(study, tmp_path)

    header, *rows = openpyxl.load_workbook(tmp_path / "data.xlsx")["participants"].iter_rows()
    cells = [row[[cell.value for cell in header].index("comment")] for row in rows]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in TEXTS]
    spss, about = pyreadstat.read_sav(tmp_path / "spss" / "participants.sav")
    assert spss["comment"].tolist() == TEXTS
    assert (about.column_names_to_labels["calm_1"], about.variable_value_labels["calm_1"][4]) == ("I am calm.", "Agree")
    assert run_notebook(tmp_path, tmp_path)("participants")["comment"].tolist() == TEXTS
    assert run_r(tmp_path, "participants$comment") == TEXTS


def test_versions_are_all_exported_and_pooled_only_if_they_mean_the_same(db, tmp_path):
    for source, people in (
        (QUESTIONS, 2),
        (QUESTIONS.replace("The end.", "Bye."), 1),
        (QUESTIONS.replace("tense", "sad"), 1),
    ):
        study = launch(source)
        for _ in range(people):
            Person(study).consent().send(q1="4", q2="1")
    export(study, tmp_path)

    assert read_table(tmp_path, "participants")["version"].tolist() == [1, 1, 2, 3]
    assert "differs by version" in read_table(tmp_path, "codebook").set_index("column")["label"]["calm_2"]
    assert analyze(tmp_path, tmp_path / "report")["versions_left_out"] == [3]
    assert len(open_bundle(tmp_path, [1, 2, 3]).participants) == 4


def test_a_researchers_text_stays_text_in_the_report(db, tmp_path):
    study = launch(changed(QUESTIONS, exclude={"odd": {"comment": "<script>alert(1)</script>"}}))
    Person(study).consent()
    export(study, tmp_path)
    analyze(tmp_path, tmp_path)
    assert "&lt;script&gt;alert" in (page := (tmp_path / "report.html").read_text())
    assert "<script" not in page
