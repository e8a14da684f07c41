from datetime import timedelta

from django.utils import timezone

from common import jobs
from common.errors import InputError
from common.models import Job


def double(number, progress):
    if number < 0:
        raise InputError("No negative numbers.")
    return {"double": 2 * number}


def test_a_job_runs_once_however_often_it_is_delivered(researchers):
    job = jobs.start(double, researchers[0], number=4)
    jobs.run(job.pk)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.result, job.tries) == ("done", {"double": 8}, 1)


def test_a_failure_is_kept_with_its_cause(researchers):
    jobs.run(jobs.start(double, researchers[0], number=-1).pk)
    assert list(Job.objects.values_list("state", "error")) == [("failed", "No negative numbers.")]


def test_a_job_whose_worker_died_is_queued_again_but_not_forever(researchers):
    for tries, age in ((1, 300), (3, 300), (1, 0)):
        job = jobs.start(double, researchers[0], number=1)
        heartbeat = timezone.now() - timedelta(seconds=age)
        Job.objects.filter(pk=job.pk).update(state="running", tries=tries, heartbeat=heartbeat)
    jobs.recover()
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == [
        "waiting",
        "failed",
        "running",
    ]
