"""The data folder, and writing into it so that nobody ever reads half a file."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

PARTIAL = ".partial-"


def secret_key(home: Path) -> str:
    """The installation's secret. The first call creates it, and the folder, readable by the owner only."""
    path = home / "secret"
    if not path.exists():
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(home / "setup.lock"):
                if not path.exists():
                    write_whole(path, secrets.token_urlsafe(48).encode(), mode=0o600)
        except OSError as error:
            raise SystemExit(
                f"The data folder {home} cannot be written ({error.strerror}). Set EARWITNESS_HOME to another."
            ) from error
    return path.read_text()


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    with writing(path, mode) as file:
        file.write(content)


@contextmanager
def writing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that appears under its name only when it is complete and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{PARTIAL}{secrets.token_hex(8)}")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def staging(parent: Path) -> Iterator[Path]:
    """A hidden folder inside `parent` to build in. What is still in it at the end is deleted."""
    folder = parent / f"{PARTIAL}{secrets.token_hex(8)}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(home: Path, older_than: float = 24 * 3600) -> None:
    """Delete what killed processes left half-written. Work in progress has changed a file more recently."""
    for partial in [path for depth in range(4) for path in home.glob("*/" * depth + f"{PARTIAL}*")]:
        with suppress(FileNotFoundError):
            if max(each.stat().st_mtime for each in (partial, *partial.rglob("*"))) < time.time() - older_than:
                shutil.rmtree(partial) if partial.is_dir() else partial.unlink()
