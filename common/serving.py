"""The production server, with a job worker beside it unless the operator runs a broker."""

import os
import socket
import subprocess
import sys
import threading
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import connections

from common.commands import positive
from common.errors import InputError


def add_server_options(parser: ArgumentParser) -> None:
    parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s")
    parser.add_argument(
        "--workers",
        type=positive,
        default=min(os.cpu_count() or 1, 4),
        help="web processes (default: %(default)s)",
    )


def claim_address(bind: str) -> tuple[str, int]:
    """Check that the address is free, and make links point at it unless a public address is set."""
    host, _, port = bind.rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port) < 65536:
        raise InputError(f"--bind takes HOST:PORT, such as 127.0.0.1:8000, not '{bind}'.")
    try:
        family, _, _, _, address = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)[-1]
        # granian shares a busy port without a word, so a second server would take half the requests.
        socket.create_server(address, family=family).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {bind}: {error.strerror}. Choose another with --bind.") from error
    if not os.environ.get("EARWITNESS_URL"):
        shown = "127.0.0.1" if address[0] in ("0.0.0.0", "::") else host
        os.environ["EARWITNESS_URL"] = settings.EARWITNESS_URL = f"http://{shown}:{port}"
        settings.ALLOWED_HOSTS.append(shown)
    return str(address[0]), int(port)


def serve(address: tuple[str, int], workers: int, announce: Callable[[], None]) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    os.environ["EARWITNESS_HOME"] = str(settings.EARWITNESS_HOME)
    connections.close_all()  # a forked worker must not share them
    server = Granian(
        ":".join(settings.WSGI_APPLICATION.rsplit(".", 1)),
        *address,
        interface=Interfaces.WSGI,
        websockets=False,
        workers=workers,
        blocking_threads=4,
        # The defaults answer a burst of arrivals with 503.
        backlog=4096,
        backpressure=4096,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        working_dir=settings.BASE_DIR,  # or a user's config.py would shadow ours
    )
    server.on_startup(announce)
    with _job_worker() if settings.EARWITNESS_OWN_WORKER else nullcontext():
        server.serve()


@contextmanager
def _job_worker() -> Iterator[None]:
    """A worker that is started again if it dies, as when an import runs out of memory."""
    over = threading.Event()

    def keep_running() -> None:
        command = [sys.executable, "-c", "from config.cli import main; main()", "worker"]
        while not over.wait(1):  # the first second belongs to the web processes
            with subprocess.Popen(command, cwd=settings.BASE_DIR, stdout=sys.stderr) as worker:
                while worker.poll() is None and not over.wait(1):
                    pass
                worker.kill()  # a job under way is queued again at the next start

    keeper = threading.Thread(target=keep_running)
    keeper.start()
    try:
        yield
    finally:
        over.set()
        keeper.join()
