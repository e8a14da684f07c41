"""The real settings, in a data folder that is thrown away. DATABASE_URL chooses the database, as always."""

import atexit
import os
import shutil
import tempfile

os.environ["EARWITNESS_HOME"] = _home = tempfile.mkdtemp(prefix="earwitness-test-")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
for _name in ("EARWITNESS_URL", "CELERY_BROKER_URL"):
    os.environ.pop(_name, None)
os.mkdir(f"{_home}/queue")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}  # a file, so that locking is real
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
