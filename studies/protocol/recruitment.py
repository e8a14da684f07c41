"""How people come to a study, and how each outcome sends them back."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from common.documents import Schema, problem_at
from common.errors import suggest

OUTCOMES = ("finished", "screened_out", "declined", "full", "closed", "withdrawn", "missed")
"""Besides these, each visit before a wait ends in an outcome of its own: see `visit_outcome`."""
OWN_PARAMETERS = ("entry", "key", "invitation", "lang", "prolific_token")
PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
_ID_PARAMETERS = {"prolific": "PROLIFIC_PID", "sona": "id"}
_USUAL_IDS = {"prolific": r"[0-9a-fA-F]{24}", "sona": r"[1-9][0-9]{1,6}"}


def visit_outcome(number: int) -> str:
    return f"visit_{number}"


def _outcome(name: str) -> str:
    if name not in OUTCOMES and not re.fullmatch(r"visit_[1-9][0-9]?", name):
        raise ValueError(f"'{name}' is no outcome. {suggest(name, (*OUTCOMES, visit_outcome(1)))}")
    return name


def _code(code: str) -> str:
    if not re.fullmatch(r"[!-~]{1,100}", code):
        raise ValueError("A code is up to 100 letters, digits and signs, without spaces.")
    return code


def _link(link: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+\S*", link):
        raise ValueError("This should be a whole address that starts with https://.")
    if odd := set(re.findall(r"\{[^}]*\}", link)) - {"{id}", "{code}"}:
        raise ValueError(f"A link can hold {{id}} and {{code}}, but not {min(odd)}.")
    return re.sub(r"(?<=[?&]survey_code=)[^&#]*", "{id}", link)  # SONA hands its links out with XXXX there


def _credit_link(link: str) -> str:
    """The server calls this address, so a study file must not be able to aim it elsewhere."""
    parts = urlsplit(link)
    if not (
        parts.scheme == "https"
        and re.fullmatch(r"[a-z0-9-]+\.sona-systems\.(com|net)", parts.netloc.lower())
        and parts.path.lower() == "/services/sonaapi.svc/webstudycredit"
        and "survey_code={id}" in parts.query
    ):
        raise ValueError(
            "This should be SONA's server-side completion URL: https://SCHOOL.sona-systems.com/services/"
            "SonaAPI.svc/WebstudyCredit?experiment_id=…&credit_token=…&survey_code=XXXX"
        )
    return link


Outcome = Annotated[str, AfterValidator(_outcome)]
Link = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_link)]


class Recruitment(Schema):
    via: Literal["link", "invitation", "prolific", "sona"] = Field(
        "link", description="An open link, single-use invitations, Prolific or SONA."
    )
    id_parameter: str | None = Field(
        None,
        description="The link's parameter that holds the recruiter's id for a person. "
        "By default PROLIFIC_PID for Prolific, id for SONA, and none for an open link.",
    )
    signed: bool = Field(False, description="Accept only links that Prolific has signed.")
    codes: dict[Outcome, Annotated[str, AfterValidator(_code)]] = Field(
        {}, description="The completion code of each outcome."
    )
    return_links: dict[Outcome, Link] = Field(
        {}, description="Where each outcome's page leads. {id} and {code} are filled in. Prolific needs none."
    )
    credit_links: dict[Outcome, Annotated[Link, AfterValidator(_credit_link)]] = Field(
        {}, description="SONA's server-side completion URL for each outcome that earns credit."
    )

    @model_validator(mode="after")
    def _fits_the_recruiter(self) -> Self:
        if self.id_parameter is not None:
            if self.via == "invitation":
                raise problem_at("id_parameter", "An invitation already says whose it is. Remove this.")
            if self.id_parameter in OWN_PARAMETERS or not re.fullmatch(r"[A-Za-z][\w-]{0,49}", self.id_parameter):
                raise problem_at("id_parameter", f"'{self.id_parameter}' cannot be used. Choose a name such as 'id'.")
        if self.signed and self.via != "prolific":
            raise problem_at("signed", "Only Prolific signs its links. Remove this, or set 'via: prolific'.")
        if self.credit_links and self.via != "sona":
            raise problem_at("credit_links", "Only SONA takes credit this way. Use 'return_links'.")
        for outcome, link in self.return_links.items():
            if "{code}" in link and outcome not in self.codes:
                raise problem_at("return_links", f"The link holds {{code}}, but 'codes' has none for '{outcome}'.")
            if "{id}" in link and not self.parameter and self.via != "invitation":
                raise problem_at("return_links", "The link holds {id}, but no id is taken. Set 'id_parameter'.")
        return self

    @property
    def parameter(self) -> str | None:
        return self.id_parameter or _ID_PARAMETERS.get(self.via)

    @property
    def name(self) -> str:
        """What participants call the recruiter, if we know."""
        return {"prolific": "Prolific", "sona": "SONA"}.get(self.via, "")

    @property
    def query(self) -> str:
        """What follows the study's address in the link that the recruiter is given."""
        if self.via == "prolific":
            return f"?{self.parameter}=" + "{{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
        return f"?{self.parameter}={'%SURVEY_CODE%' if self.via == 'sona' else ''}" if self.parameter else ""

    def is_odd(self, recruiter_id: str) -> bool:
        """Whether an id is unlike those that this recruiter gives, as in a preview or after a slip in typing."""
        return not re.fullmatch(_USUAL_IDS.get(self.via, ".*"), recruiter_id)

    def pays_for(self, outcome: str) -> bool:
        return outcome in self.codes or outcome in self.return_links or outcome in self.credit_links

    def return_link(self, outcome: str, recruiter_id: str) -> str:
        usual = PROLIFIC_RETURN if self.via == "prolific" and outcome in self.codes else ""
        return self._filled(self.return_links.get(outcome, usual), outcome, recruiter_id)

    def credit_link(self, outcome: str, recruiter_id: str) -> str:
        return self._filled(self.credit_links.get(outcome, ""), outcome, recruiter_id)

    def _filled(self, link: str, outcome: str, recruiter_id: str) -> str:
        if "{id}" in link and not recruiter_id:
            return ""
        code = self.codes.get(outcome, "")
        return link.replace("{id}", quote(recruiter_id, safe="")).replace("{code}", quote(code, safe=""))


SECRETS = ("codes", "return_links", "credit_links")
"""The settings with which anyone could claim pay or credit, so that no shared file may hold them."""
