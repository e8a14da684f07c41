import logging
import threading
import time
from typing import Any

from celery import shared_task, signals
from django.db import DatabaseError, connection

from common import jobs


@shared_task
def run_job(*, job_id: int) -> None:
    jobs.run(job_id)


@signals.worker_ready.connect
def watch_for_lost_jobs(**_: Any) -> None:
    def watch() -> None:
        while True:
            try:
                jobs.recover()
            except DatabaseError:
                logging.getLogger(__name__).warning("The database is out of reach.")
            connection.close()
            time.sleep(15)

    threading.Thread(target=watch, daemon=True).start()
