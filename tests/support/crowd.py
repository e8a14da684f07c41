"""People who keep taking a study over HTTP, and who send again whatever was not acknowledged, as a browser does."""

import re
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import httpx

from common.documents import dump_yaml
from tests.support.servers import eventually
from tests.support.site import read_table

PAGES = 4
NOTES = dump_yaml(
    {
        "slug": "notes",
        "title": "Notes",
        "participants": 100_000,
        "factors": {"group": {"levels": {"a": {}, "b": {}}}},
        "instruments": {
            f"page{n}": {"component": "EXP", "items": {f"note{n}": {"type": "text", "text": "A note"}}}
            for n in range(PAGES)
        },
        "steps": [
            {"type": "consent", "text": "I agree."},
            *({"type": "questionnaire", "ask": [f"page{n}"]} for n in range(PAGES)),
            {"type": "finish", "text": "The end."},
        ],
    }
)


class Taker:
    """Takes NOTES, and remembers what was acknowledged."""

    def __init__(self, link, on_failure=lambda: None):
        self.link, self.notes, self.events, self.on_failure = link, [], 0, on_failure
        self.client = httpx.Client(follow_redirects=True, timeout=60, verify=False)  # plain HTTP: load no certificates
        self.page = self._until_acknowledged("GET", link)
        self._submit({"agree": "1"})
        self.code = self._hidden()["participant"]

    def _until_acknowledged(self, method, url, **options):
        def attempt():
            try:
                reply = self.client.request(method, url, **options)
                if not reply.is_server_error:
                    return reply.raise_for_status().text
            except httpx.TransportError:
                pass
            self.on_failure()

        return eventually(attempt, pause=0.2)

    def _hidden(self):
        return dict(re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.page))

    def _submit(self, fields):
        self.page = self._until_acknowledged("POST", self.link, data=self._hidden() | fields)

    def step(self):
        position = len(self.notes) + 1
        assert f'data-position="{position}"' in self.page, "They are not where they were."
        event = {"page_load": "a", "position": position, "type": "page_shown", "client_time": time.time()}
        events = [{**event, "number": self.events + number} for number in (1, 2, 3)]
        self._until_acknowledged("POST", f"{self.link}events", json={"participant": self.code, "events": events})
        self.events += len(events)
        note = f"n{secrets.token_hex(500)}"
        self._submit({re.search(r'<(?:textarea|input type="text")[^>]*? name="([^"]+)"', self.page)[1]: note})
        self.notes.append(note)

    def finish(self):
        while len(self.notes) < PAGES:
            self.step()
        assert "The end." in self.page


class Crowd:
    def __init__(self):
        self.people, self.failures = [], 0

    def count_failure(self):
        self.failures += 1

    def goes_on(self):
        """Wait until some more pages have been sent."""
        before = sum(len(person.notes) for person in self.people)
        eventually(lambda: sum(len(person.notes) for person in self.people) > before + 12)

    def is_held_up(self):
        before = self.failures
        eventually(lambda: self.failures > before + 3)


@contextmanager
def crowd(link, size=6, pause=0.05):
    found, over = Crowd(), Event()

    def take_part():
        while not over.wait(pause):
            found.people.append(person := Taker(link, found.count_failure))
            person.finish()

    with ThreadPoolExecutor(size) as pool:
        threads = [pool.submit(take_part) for _ in range(size)]
        try:
            found.goes_on()
            yield found
        finally:
            over.set()
            for thread in threads:
                thread.result()


def assert_stored_once(bundle, people):
    answers, events = read_table(bundle, "answers"), read_table(bundle, "events")
    assert sorted(read_table(bundle, "participants")["participant"]) == sorted(person.code for person in people)
    assert answers.groupby("participant")["value"].agg(list).to_dict() == {each.code: each.notes for each in people}
    assert events["participant"].value_counts().to_dict() == {each.code: each.events for each in people}
