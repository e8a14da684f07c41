"""Checking the links that Prolific signs."""

import logging
from functools import cache

import jwt

from studies.flow.entries import Entry, Refused
from studies.models import Study

KEYS_ADDRESS = "https://api.prolific.com/.well-known/study/jwks.json"
KEYS_SECONDS = 3600
CLOCK_SLACK_SECONDS = 30
logger = logging.getLogger(__name__)


@cache
def _keys(address: str) -> jwt.PyJWKClient:
    return jwt.PyJWKClient(address, lifespan=KEYS_SECONDS, timeout=5)


def verified_entry(study: Study, token: str) -> Entry:
    """The person for whom Prolific made this token, which is good for two minutes. Raises `Refused`."""
    try:
        claims = jwt.decode(
            token,
            _keys(KEYS_ADDRESS).get_signing_key_from_jwt(token),
            algorithms=["RS256"],
            leeway=CLOCK_SLACK_SECONDS,
            options={"require": ["exp", "sub", "aud"], "verify_aud": False},
        )
    except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, ValueError, OSError) as error:
        logger.warning("Prolific's keys cannot be fetched, so a signed link was turned away: %s", error)
        raise Refused("not_open") from error
    except jwt.PyJWTError as error:
        raise Refused("needs_link") from error
    # The audience is the study's URL as Prolific has it, with parameters that differ from ours.
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    values = claims.get("prolific")
    person = values.get("PROLIFIC_PID", "") if isinstance(values, dict) else ""
    entry = Entry().with_id(study, str(person), claims["sub"])
    if study.link not in (str(each).partition("?")[0] for each in audiences) or not entry.recruiter_key:
        raise Refused("needs_link")
    return entry
