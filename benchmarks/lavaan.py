"""Running R's lavaan on the same models and data as ours. It uses the first `Rscript` on the PATH."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tests.support.random_models import Problem


def run_lavaan(task: str, problems: Sequence[Problem]) -> list[dict[str, Any]]:
    """`task` is one of those in lavaan.R. The result for a problem that lavaan cannot solve has an `error`."""
    if not shutil.which("Rscript"):
        raise SystemExit("This benchmark needs R with the packages lavaan and jsonlite.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, (model, data, options) in enumerate(problems):
            data.to_csv(folder / f"{number}.csv", index=False)
            (folder / f"{number}.json").write_text(json.dumps({"model": model, "options": options}))
        subprocess.run(
            ["Rscript", "benchmarks/lavaan.R", task, folder],
            cwd=Path(__file__).parent.parent,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return [json.loads((folder / f"{number}.out").read_text()) for number in range(len(problems))]
