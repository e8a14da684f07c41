"""Setting up the demo. Each part is skipped if it is there, so an interrupted or a second run goes on."""

from pathlib import Path

from django.conf import settings

from common import jobs
from common.documents import read_text
from common.errors import InputError
from common.home import staging
from common.models import Job
from common.progress import Progress, silent
from recommender.importers.catalog import import_catalog
from recommender.importers.listens import import_listens
from recommender.models import Catalog
from studies import versions
from studies.export import downloads
from studies.models import Cohort, Study

CATALOG = SLUG = "demo"
EXAMPLES = Path(__file__).parent / "examples"
BOTS = 90


def set_up(progress: Progress = silent) -> Study:
    catalog = Catalog.objects.filter(name=CATALOG).first()
    if catalog and catalog.tracks.exclude(track_id__startswith="demo").exists():
        raise InputError(f"A catalog of your own is called '{CATALOG}'. Set EARWITNESS_HOME to another folder.")
    if not (catalog and catalog.index_name and catalog.index.listener_count):
        _import_music(progress)
    study = Study.objects.filter(slug=SLUG).first()
    if study is None:
        study = versions.save_draft(read_text(EXAMPLES / "diversity.yaml").replace("slug: diversity", f"slug: {SLUG}"))
        versions.launch(study)
    if not jobs.about(study).filter(state=Job.State.DONE).exists():
        from studies.simulation.bots import simulate

        missing = BOTS - study.participants.filter(cohort=Cohort.SIMULATED).count()
        simulate(study, missing, effect=0.5, progress=progress)
        jobs.run(jobs.start(downloads.prepare, study, study_id=study.pk, cohort=Cohort.SIMULATED).pk)
    return study


def _import_music(progress: Progress) -> None:
    from recommender.demo.catalog import write_files

    with staging(settings.EARWITNESS_HOME) as folder:
        write_files(folder, progress=progress)
        import_catalog(CATALOG, [folder / "audio", folder / "tracks.csv"], progress=progress)
        import_listens(Catalog.objects.get(name=CATALOG), [folder / "listens.csv"], progress)
