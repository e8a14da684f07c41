"""The `earwitness` entry point: Django's commands, with a short help page of our own."""

import os
import sys

HELP = """\
usage: earwitness COMMAND [options]

Start
  demo               Build a demo study with simulated results, and serve it
  serve              Run the site
  admin_link         Print a one-time link that signs you in to the admin

Music
  import_catalog     Import folders of audio and tables of tracks
  import_listens     Import listening data for a catalog
  recommend          Print recommendations as CSV

Studies
  check_study        Validate a study file and dry-run its conditions
  load_study         Create or update a study from its file; --launch opens it
  dump_study         Print a study as YAML
  simulate           Send bots through a study

Results
  export             Write a study's data bundle
  analyze            Write the report for a bundle

`earwitness COMMAND --help` shows a command's options. Django's own commands work too.
Data is kept in the folder EARWITNESS_HOME (default: ./earwitness-data).
"""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        sys.stdout.write(HELP)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Our matrices are small and our parallelism is by request or by file, so BLAS threads only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
