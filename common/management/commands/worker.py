import warnings
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from common import commands


class Command(commands.Command):
    help = "Run jobs, such as imports and exports, one at a time. Start several workers to run several at once."

    def run(self, **options: Any) -> dict[str, Any]:
        warnings.filterwarnings("ignore", "You're running the worker with superuser")  # it has the server's rights
        alone = ["--pool=solo", "--without-mingle", "--without-gossip", "--without-heartbeat"]
        raise SystemExit(import_string(settings.EARWITNESS_CELERY_APP).worker_main(["--quiet", "worker", *alone]))
