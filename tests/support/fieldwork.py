"""Short studies for the tests of recruitment, visits and participants' rights."""

import csv
import html
import io
import re

from django.core.management import call_command

from tests.support.people import QUESTIONS, Person, changed

PID, OTHER_PID = "5a9d64f5f6dfdd0001eaa73d", "60fd0a1b2c3d4e5f60718293"
PROLIFIC = changed(
    QUESTIONS,
    recruitment="""
    via: prolific
    codes: {finished: C0DONE, screened_out: C0SCREEN, declined: C0NO, full: C0FULL, withdrawn: C0GONE}
    """,
    contact="Write to [the lab](mailto:lab@example.org).",
    debriefing="We varied what you were shown.",
    steps="""
    - {type: consent, text: I agree.}
    - {type: questionnaire, ask: [calm], require: {calm_1: {at_least: 2}}}
    - {type: questionnaire, ask: [closing]}
    - {type: finish, text: The end.}
    """,
)
TWO_VISITS = changed(
    PROLIFIC,
    recruitment="{via: prolific, codes: {visit_1: C0FIRST, finished: C0DONE, missed: C0LATE}}",
    steps="""
    - {type: consent, text: I agree.}
    - {type: questionnaire, ask: [calm]}
    - {type: wait, hours: 24, window_hours: 48}
    - {type: questionnaire, ask: [closing]}
    - {type: finish, text: The end.}
    """,
)
HOUR = 3600


def from_prolific(study, pid=PID, **headers):
    return Person(study, f"{study.path}?PROLIFIC_PID={pid}&STUDY_ID=s1&SESSION_ID=sub-{pid[:4]}", **headers)


def finish(person, comment=""):
    return person.consent().send(q1="4", q2="2").send(q1=comment)


def your_data(person):
    return person.open(f"{person.study.path}your-data")


def withdraw(person):
    return your_data(person).send(action="withdraw", sure="1")


def own_link(person):
    return html.unescape(re.search(r'href="([^"]+\?key=[^"]+)"', person.html)[1])


def command(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def listed(*arguments):
    return list(csv.DictReader(io.StringIO(command(*arguments))))


def set_state(study, state):
    study.state = state
    study.save(update_fields=["state"])
