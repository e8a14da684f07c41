"""Bots that take a study through its real pages, and answer from the lists that they really got."""

import html
import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from random import Random
from typing import Any

from django.db import connection

from common.errors import InputError
from common.progress import Progress, silent
from studies import versions
from studies.flow.entries import Entry
from studies.flow.visit import Visit
from studies.models import Cohort, Participant, Study
from studies.simulation import browser
from studies.simulation.actions import ACTIONS
from studies.simulation.bot import Bot
from studies.simulation.population import population_for
from studies.simulation.respondent import DEFAULT_EFFECT, Respondent
from studies.steps import page_for
from studies.steps.listing import ListPage

MAX_AT_ONCE = 200


def simulate(
    study: Study,
    participants: int,
    seed: int = 0,
    effect: float = DEFAULT_EFFECT,
    url: str | None = None,
    progress: Progress = silent,
    at_once: int = 1,
) -> dict[str, Any]:
    """Bots take the live version or, before the launch, the draft. Only one at a time gives the same data again."""
    if at_once > MAX_AT_ONCE:
        raise InputError(f"No more than {MAX_AT_ONCE} bots can take part at once.")
    plan = versions.open_version(study.live_version_id or versions.freeze(study).pk)
    population = population_for(plan.protocol, plan.index if plan.index_name else None, effect)
    earlier = study.participants.filter(cohort=Cohort.SIMULATED).count()
    outcomes: Counter[str] = Counter()
    with browser.transport(url) as transport, ThreadPoolExecutor(at_once) as pool:

        def send(number: int) -> str:
            rng = Random(f"{seed} {number}")
            bot = Bot(browser.Browser(transport, url), Respondent(population, rng.getrandbits(48)), rng)
            return take_part(bot, study, plan)

        def send_from_thread(number: int) -> str:
            with closing(connection):
                return send(number)

        # Counting on from earlier bots keeps a second run from cloning the first.
        numbers = range(earlier, earlier + participants)
        for status in pool.map(send_from_thread, numbers) if at_once > 1 else map(send, numbers):
            outcomes[status] += 1
            progress("Bots", outcomes.total(), participants)
    return {
        "slug": study.slug,
        "version": plan.number,
        "finished": outcomes["finished"],
        "screened_out": outcomes["screened_out"],
        "simulated_in_all": earlier + participants,
    }


def take_part(bot: Bot, study: Study, plan: versions.Plan) -> str:
    """From the link to an ending. Returns the bot's status."""
    token = Entry(Cohort.SIMULATED, plan.version_id, bot.rng.getrandbits(48)).sign(study)
    bot.browser.open(f"{study.path}?entry={token}")
    if not (ticket := bot.browser.hidden().get("ticket")):
        raise InputError("The server refused the bots' link. It needs the same data folder as this command.")
    bot.browser.submit({"agree": "1"})
    while (participant := study.participants.get(ticket=ticket)).status == Participant.Status.ACTIVE:
        page = page_for(Visit(study, participant, plan, datetime.fromtimestamp(bot.browser.clock, UTC)))
        form = {} if isinstance(page, ListPage) and page.failed else ACTIONS[page.step.type](bot, page)
        shown = {"page_load": f"turn{participant.turn}", "number": 1, "position": participant.position}
        events = [{**shown, "type": "page_shown", "client_time": page.visit.now.timestamp()}]
        bot.browser.submit({"events": json.dumps(events), **form})
        refusal = re.search(r'class="error-summary".*?<a [^>]*>(.*?)</a>', bot.browser.html, re.S)
        if refusal and "do" not in form:  # a change to a list may be turned down
            raise InputError(f"A bot is stuck at step {participant.position + 1}: {html.unescape(refusal[1])}")
    return participant.status
