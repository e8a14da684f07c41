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
  evaluate           Compare algorithms offline
  genre_profiles     Print what each country listens to

Design
  import_instrument  Turn a spreadsheet or a Qualtrics survey into instruments
  check_study        Validate a study file and dry-run its conditions
  load_study         Create or update a study from its file; --launch opens it
  dump_study         Print a study as YAML
  power              Estimate the sample size by simulation
  simulate           Send bots through a study
  pilot              Print a link to try a draft
  translate          Translate buttons and messages into another language

Fieldwork
  invite             Make single-use links
  due                List who is between two visits
  payments           Print the payment list
  withdraw           Erase one participant's data
  purge_ids          Forget recruiter ids after paying

Results
  export             Write a study's data bundle
  analyze            Write the report for a bundle
  api_token          Give a researcher a token for the API

Operate
  worker             Run jobs, where there is a broker
  backup             Write the whole site to one file
  restore            Fill an empty installation from that file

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
