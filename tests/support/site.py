"""An installation that tests drive from outside: the command line, and a real server."""

import json
import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pandas as pd
import psycopg2

ROOT = Path(__file__).parents[2]


def _on_server(statement):
    with closing(psycopg2.connect(os.environ["DATABASE_URL"])) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)


def read_table(folder, name):
    return pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])


class Site:
    def __init__(self, home, database_url):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.home, self.url, self.server = home, f"http://127.0.0.1:{self.port}", None
        self.command = [sys.executable, str(ROOT / "manage.py")]
        self.env = {
            **os.environ,
            "EARWITNESS_HOME": str(home),
            "DATABASE_URL": database_url,
            "EARWITNESS_URL": self.url,
        }

    @classmethod
    @contextmanager
    def fresh(cls, home):
        """With a database of its own, of the kind that the tests run on."""
        server = os.environ.get("DATABASE_URL", "")
        name = f"site_{secrets.token_hex(6)}" if server.startswith("postgres") else None
        if name:
            _on_server(f"CREATE DATABASE {name}")
        site = cls(home, f"{server.rpartition('/')[0]}/{name}" if name else "")
        try:
            yield site
        finally:
            site.kill()
            if name:
                _on_server(f"DROP DATABASE {name} WITH (FORCE)")

    def call(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.env, cwd=self.home.parent, capture_output=True, text=True, check=False)

    def run(self, *arguments):
        done = self.call(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def launch(self, source):
        path = self.home.parent / "study.yaml"
        path.write_text(source, encoding="utf-8")
        return self.run("load_study", path, "--launch")["link"]

    def export(self, slug, cohort="real"):
        out = self.home.parent / f"bundle-{secrets.token_hex(3)}"
        self.run("export", slug, "--out", out, "--cohort", cohort)
        return out

    def lend_catalog(self, home):
        """Copy this SQLite site's catalog files into another data folder, and return the index's name."""
        with closing(sqlite3.connect(self.home / "earwitness.sqlite3")) as database:
            [(index_name,)] = database.execute("SELECT index_name FROM recommender_catalog")
        if not (home / "indexes" / index_name).exists():
            for folder in ("indexes", "clips"):
                shutil.copytree(self.home / folder, home / folder, dirs_exist_ok=True)
        return index_name

    def borrow_catalog(self, other_home):
        """Get the catalog 'music' without importing its audio again."""
        index_name = Site(other_home, "").lend_catalog(self.home)
        code = "from common.database import prepare; prepare(); from recommender.models import Catalog; "
        done = self.call("shell", "-c", f"{code} Catalog.objects.create(name='music', index_name='{index_name}')")
        assert done.returncode == 0, done.stderr

    def serve(self, command="serve", workers=1):
        options = ["--bind", f"127.0.0.1:{self.port}", *(["--workers", str(workers)] if workers else [])]
        self.start([*self.command, command, *options], self.home.parent)

    def start(self, command, folder, ready="/healthz"):
        self.log = self.home.parent / "server.log"
        with self.log.open("a") as log:
            self.server = subprocess.Popen(
                command, env=self.env, cwd=folder, stdout=log, stderr=log, start_new_session=True
            )
        for _ in range(3000):
            assert self.server.poll() is None, self.log.read_text()
            with suppress(httpx.TransportError):
                if httpx.get(self.url + ready, timeout=60).is_success:
                    return
            time.sleep(0.1)
        raise TimeoutError(self.log.read_text())

    def kill(self):
        if self.server:
            with suppress(ProcessLookupError):
                os.killpg(self.server.pid, signal.SIGKILL)
            self.server.wait()
            self.server = None
            for _ in range(100):  # its workers die a moment later
                with suppress(OSError), socket.create_server(("127.0.0.1", self.port)):
                    return
                time.sleep(0.05)
