"""A researcher's own model, called over HTTP at an address that the operator has allowed."""

import asyncio
import json
import os
import ssl
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from common.documents import Schema
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.scoring import Algorithm, NoList, Request, listed
from recommender.engine.storage import Floats

ALLOWED = "EARWITNESS_EXTERNAL_URLS"
MAX_BYTES = 1_000_000
MAX_SCORE = 1e30
ASKED_FOR = 200


class ExternalOptions(Schema):
    url: str = Field("", max_length=2000, description=f"Where 'external' posts the profile. {ALLOWED} must list it.")
    timeout: float = Field(3, gt=0, le=30, description="Seconds that the whole call may take.")
    send: tuple[str, ...] = Field((), description="Answers and scores to post along with the tracks.")


class Reply(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)
    tracks: list[str]
    scores: list[float] | None = None


class External(Algorithm):
    """Asks your own model, over HTTP."""

    Options = ExternalOptions

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if not settings.url:
            return "Give it a 'url'."
        address = settings.url.partition("?")[0]
        if address not in os.environ.get(ALLOWED, "").replace(",", " ").split():
            return f"The address {address} is not allowed. Whoever runs this site can add it to {ALLOWED}."
        return None

    def needed_values(self, settings: Any) -> Iterable[str]:
        return settings.send

    def score(self, request: Request) -> Floats:
        index, settings, profile = request.index, request.settings, request.profile
        if lack := self.lacks(index, settings, request.mix):
            raise NoList(lack)
        question = {
            **profile.model_dump(mode="json", include={"known", "feedback", "exclude"}),
            "seeds": index.ids(request.chosen),
            "values": {name: profile.values.get(name) for name in settings.send},
            "count": max(settings.pool or ASKED_FOR, settings.length),
            "seed": int(request.rng.integers(2**31)),
        }
        reply = _ask(settings.url, question, settings.timeout)
        if index.lacks_tracks(reply.tracks):
            raise NoList("The external model named a track that the catalog does not have.")
        scores = listed(index, reply.tracks)
        if reply.scores is not None:
            if len(reply.scores) != len(reply.tracks):
                raise NoList(f"The external model gave {len(reply.scores)} scores for {len(reply.tracks)} tracks.")
            scores[index.rows(reply.tracks)] = np.clip(reply.scores, -MAX_SCORE, MAX_SCORE)
        return scores


def _ask(url: str, question: dict[str, Any], timeout: float) -> Reply:
    import httpx  # slow to import, and few studies need it

    async def post() -> bytes:
        client = httpx.AsyncClient(verify=_certificates(), trust_env=False, follow_redirects=False, timeout=None)
        headers = {"Accept-Encoding": "identity", "Content-Type": "application/json"}
        call = client.stream("POST", url, content=json.dumps(question), headers=headers)
        # One deadline for the whole call: httpx's own start again with every byte that arrives.
        async with asyncio.timeout(timeout), client, call as response:
            if response.status_code != 200:
                raise NoList(f"The external model answered with the status {response.status_code}, not 200.")
            body = bytearray()
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise NoList(f"The external model's reply is larger than the limit of {MAX_BYTES:,} bytes.")
        return bytes(body)

    try:
        return Reply.model_validate_json(asyncio.run(post()))
    except TimeoutError as error:
        raise NoList(f"The external model did not answer within {timeout:g} s.") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NoList(f"The external model could not be reached ({type(error).__name__}).") from error
    except ValidationError as error:
        raise NoList('The external model\'s reply is not JSON such as {"tracks": ["id", …]}.') from error


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()
