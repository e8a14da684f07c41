"""Background jobs that survive a lost message or a killed worker.

A job's function takes JSON arguments and `progress`, returns a JSON result, and is safe to repeat.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Model, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from common.errors import InputError
from common.models import Job, Jobs
from common.progress import Progress

STALE_AFTER = timedelta(seconds=60)
MAX_TRIES = 3
logger = logging.getLogger(__name__)


def start(function: Callable[..., dict[str, Any]], subject: Model, **arguments: Any) -> Job:
    job = Job.objects.create(
        function=f"{function.__module__}.{function.__name__}", subject=_key(subject), arguments=arguments
    )
    transaction.on_commit(partial(_announce, job.pk))
    return job


def about(subject: Model) -> Jobs:
    return Job.objects.filter(subject=_key(subject)).order_by("-pk")


def run(job_id: int) -> None:
    """Do the job, unless another worker has claimed it."""
    row = Job.objects.filter(pk=job_id)
    waiting = row.filter(state=Job.State.WAITING)
    if not waiting.update(state=Job.State.RUNNING, tries=F("tries") + 1, heartbeat=timezone.now()):
        return
    job = row.get()
    try:
        with _heartbeat(row) as progress:
            result = import_string(job.function)(**job.arguments, progress=progress)
    except (InputError, OSError) as error:
        row.update(state=Job.State.FAILED, error=str(error))
    except (OperationalError, InterfaceError):
        logger.exception("Job %s lost the database, and will be queued again", job_id)
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        row.update(state=Job.State.FAILED, error=f"Unexpected {type(error).__name__}; see the server's log.")
    else:
        row.update(state=Job.State.DONE, result=result)


def recover() -> None:
    """Queue again the jobs whose message or worker was lost."""
    stale = Job.objects.filter(
        state__in=[Job.State.WAITING, Job.State.RUNNING], heartbeat__lt=timezone.now() - STALE_AFTER
    )
    stale.filter(tries__gte=MAX_TRIES).update(
        state=Job.State.FAILED,
        error=f"This job was cut off {MAX_TRIES} times. The server may be out of memory or disk space; see its log.",
    )
    for job_id in stale.values_list("pk", flat=True):
        if stale.filter(pk=job_id).update(state=Job.State.WAITING, heartbeat=timezone.now()):
            _announce(job_id)


def _key(subject: Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


def _announce(job_id: int) -> None:
    import kombu.exceptions

    try:
        celery = import_string(settings.EARWITNESS_CELERY_APP)
        celery.send_task("common.tasks.run_job", kwargs={"job_id": job_id}, retry=False, ignore_result=True)
    except (kombu.exceptions.OperationalError, OSError):
        logger.warning("The broker is out of reach. Job %s waits until it is back.", job_id)


@contextmanager
def _heartbeat(row: QuerySet[Job]) -> Iterator[Progress]:
    """Write progress from a thread with its own connection, so that the job may hold a read snapshot."""
    latest: dict[str, Any] = {}
    over = threading.Event()

    def beat() -> None:
        while not over.wait(1):
            try:
                row.update(heartbeat=timezone.now(), progress=dict(latest))
            except Error:
                connection.close()  # the next beat connects anew
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield lambda label, done, total: latest.update(label=label, done=done, total=total)
    finally:
        over.set()
        thread.join()
