"""An installation that tests drive from outside: the command line, and a real server."""

import json
import os
import secrets
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pandas as pd
import psycopg2

from tests.support.servers import Process, eventually, free_port, listens

ROOT = Path(__file__).parents[2]


def _on_server(server, statement):
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)


def read_table(folder, name):
    return pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])


class Site:
    def __init__(self, home, database_url):
        self.port, self.log = free_port(), home.parent / "server.log"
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
    def fresh(cls, home, server=None):
        """With a database of its own, by default of the kind that the tests run on."""
        server = os.environ.get("DATABASE_URL", "") if server is None else server
        name = f"site_{secrets.token_hex(6)}" if server.startswith("postgres") else None
        if name:
            _on_server(server, f"CREATE DATABASE {name}")
        site = cls(home, f"{server.rpartition('/')[0]}/{name}" if name else "")
        try:
            yield site
        finally:
            site.kill()
            if name:
                _on_server(server, f"DROP DATABASE {name} WITH (FORCE)")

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

    def launch_all(self, sources):
        """In one process, which saves seconds for each."""
        launch = "study = versions.save_draft(source); versions.launch(study); print(study.link)"
        return self.python(f"from studies import versions\nfor source in {sources!r}: {launch}").split()

    def export_all(self):
        start = "from pathlib import Path; from studies.export.bundle import export"
        each = "export(study, out := Path('bundles', study.slug).absolute()); print(out)"
        return list(map(Path, self.python(f"{start}\nfor study in Study.objects.order_by('pk'): {each}").splitlines()))

    def lend_catalog(self, home):
        """Copy this SQLite site's catalog files into another data folder, and return the index's name."""
        [(index_name,)] = self.sql("SELECT index_name FROM recommender_catalog")
        if not (home / "indexes" / index_name).exists():
            for folder in ("indexes", "clips"):
                shutil.copytree(self.home / folder, home / folder, dirs_exist_ok=True)
        return index_name

    def borrow_catalog(self, other_home):
        """Get the catalog 'music' without importing its audio again. This must come first."""
        index_name = Site(other_home, "").lend_catalog(self.home)
        if self.env["DATABASE_URL"]:
            self.python(f"Catalog.objects.create(name='music', index_name='{index_name}')")
        else:
            Site(other_home, "").sql(f"VACUUM INTO '{self.home / 'earwitness.sqlite3'}'")

    def serve(self, command="serve", workers=1, jobs=True):
        if not jobs:
            self.env["CELERY_BROKER_URL"] = "memory://"  # so no worker is started
        options = ["--bind", f"127.0.0.1:{self.port}", *(["--workers", str(workers)] if workers else [])]
        self.start([*self.command, command, *options], self.home.parent)

    def start(self, command, folder, ready="/healthz"):
        def answers():
            with suppress(httpx.TransportError):
                return httpx.get(self.url + ready, timeout=60).is_success

        self.server = Process(command, self.log, lambda: listens(self.port) and answers(), env=self.env, cwd=folder)

    def worker(self):
        return Process([*self.command, "worker"], self.log, env=self.env, cwd=self.home.parent)

    def kill(self):
        if self.server:
            self.server.kill()
            self.server = None
            eventually(lambda: not listens(self.port))  # its workers die a moment later

    def python(self, code):
        done = self.call("shell", "--verbosity=0", "-c", f"from common.database import prepare; prepare()\n{code}")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sql(self, statement):
        url = self.env["DATABASE_URL"]
        connection = psycopg2.connect(url) if url else sqlite3.connect(self.home / "earwitness.sqlite3", timeout=30)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []
