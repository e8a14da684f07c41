import logging
import threading
import time
from typing import Any

from celery import shared_task, signals
from django.conf import settings
from django.db import Error, connection

from common import home, jobs


@shared_task
def run_job(*, job_id: int) -> None:
    jobs.run(job_id)


@signals.worker_ready.connect
def watch_for_lost_jobs(**_: Any) -> None:
    def watch() -> None:
        home.sweep(settings.EARWITNESS_HOME)
        while True:
            try:
                jobs.recover()
            except Error:
                logging.getLogger(__name__).warning("The database is out of reach.")
            connection.close()
            time.sleep(5)

    threading.Thread(target=watch, daemon=True).start()
