"""Bots that take a study through its real pages, and answer from the lists that they really got."""

import html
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
from recommender.engine.index import Index
from studies import versions
from studies.export.track_ratings import rated_tracks
from studies.flow.entries import Entry
from studies.flow.visit import Visit
from studies.models import Cohort, Participant, Study
from studies.protocol import design
from studies.protocol.schema import Protocol
from studies.simulation import browser
from studies.simulation.actions import ACTIONS
from studies.simulation.bot import Bot
from studies.simulation.dry_run import Sample, dry_run
from studies.simulation.respondent import Facts, Population, Respondent
from studies.steps import page_for
from studies.steps.listing import ListPage

DEFAULT_EFFECT = 0.4
DRY_RUN_LISTS = 300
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
    if not -1 <= effect <= 1:
        raise InputError(f"An effect is a standardized path, from -1 to 1, not {effect}.")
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
        bot.browser.submit({"events": "[]", **form})
        refusal = re.search(r'class="error-summary".*?<a [^>]*>(.*?)</a>', bot.browser.html, re.S)
        if refusal and "do" not in form:  # a change to a list may be turned down
            raise InputError(f"A bot is stuck at step {participant.position + 1}: {html.unescape(refusal[1])}")
    return participant.status


def population_for(protocol: Protocol, index: Index | None, effect: float) -> Population:
    samples = dry_run(protocol, index, DRY_RUN_LISTS // len(design.combinations(protocol)) + 1)
    facts: list[Facts] = [{**sample.levels, **sample.metrics} for sample in samples]
    if index is not None and re.search("measured_serendipity|mean_liking", protocol.model or ""):
        raters = Population(protocol, 0, facts)
        facts = [
            {**known, **_rating_metrics(Respondent(raters, number), index, sample)}
            for number, (known, sample) in enumerate(zip(facts, samples, strict=True))
        ]
    return Population(protocol, effect, facts)


def _rating_metrics(respondent: Respondent, index: Index, sample: Sample) -> dict[str, Any]:
    protocol, latents = respondent.population.protocol, respondent.latents(1, {})
    names = [name for _, step, _ in protocol.all_steps() for name in step.asks_per_track]
    items = {key: item for name in names for key, item in protocol.instruments[name].items.items()}
    given = {
        track_id: {key: item.read(respondent.answer(key, item, latents, track_id)) for key, item in items.items()}
        for track_id in sample.track_ids
    }
    return rated_tracks(protocol, index, sample.profile.model_dump(), sample.track_ids, given).cells
