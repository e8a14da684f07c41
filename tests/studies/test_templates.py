import pytest

from common.errors import InputError
from studies.export.bundle import export
from studies.simulation.bots import simulate
from tests.support.people import QUESTIONS, TEMPLATES, assert_ready_for_analysis, exported, launch, template

pytestmark = pytest.mark.django_db(transaction=True)  # bots make whole requests, which end any open transaction


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.stem)
def test_bots_take_each_template_to_its_end(music, path, tmp_path):
    assert path.read_text().startswith("# Question: ")
    study = launch(template(path))
    assert simulate(study, 3)["finished"] == 3
    export(study, tmp_path, "simulated")
    assert_ready_for_analysis(study.source, tmp_path, people=3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["diversity", "serendipity", "questionnaire-only"])
def test_the_designs_example_files_run_unchanged(music, third_party, name, tmp_path):
    study = launch((third_party / "examples" / f"{name}.yaml").read_text())
    simulate(study, 2)
    assert exported(study, tmp_path, "participants", "simulated")["status"].tolist() == ["finished", "finished"]


def test_too_many_bots_at_once_are_refused(db):
    with pytest.raises(InputError, match="No more than 200"):
        simulate(launch(QUESTIONS), 1, at_once=201)
