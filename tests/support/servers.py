"""PostgreSQL, Redis and Caddy servers of a test's own, which it may stop and start."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def eventually(condition, seconds=240, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(pause)
    return result


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian[-1]) if debian else pytest.skip(f"needs the program {name}"))


class Process:
    """Started at once. `ready` says when it answers."""

    def __init__(self, command, log, ready=lambda: True, **options):
        self.command, self.log, self.ready, self.options = [str(part) for part in command], log, ready, options
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        self.pid = self.process.pid
        eventually(lambda: self.process.poll() is not None or self.ready())
        assert self.process.poll() is None, self.log.read_text()

    def kill(self, how=signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, how)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def postgres():
    """SIGQUIT stops it as a crash would."""
    user, port, initdb = "postgres" if os.geteuid() == 0 else None, free_port(), program("initdb")
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder}
        setup = [initdb, "data", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(setup, check=True, capture_output=True, **options)
        address = ["-h", "127.0.0.1", "-p", str(port)]
        probe = [program("pg_isready"), "--quiet", "--username=postgres", *address]
        command = [program("postgres"), "-D", "data", "-k", folder, *address]
        server = Process(command, Path(folder, "log"), lambda: subprocess.call(probe) == 0, **options)
        server.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        try:
            yield server
        finally:
            server.kill(signal.SIGQUIT)


def redis(folder):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    server = Process(command, folder / "redis.log", lambda: listens(port), cwd=folder)
    server.url = f"redis://127.0.0.1:{port}"
    return server
