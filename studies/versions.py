"""Drafts, freezing them as versions, and opening a version to run it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from common import sql
from common.errors import InputError, suggest
from common.languages import has_interface
from questionnaires import saved
from questionnaires.models import SavedInstrument
from recommender.engine.index import Index, open_index
from recommender.models import Catalog, find_catalog, index_folder
from studies.models import Study, Version
from studies.protocol import fieldwork_checks, reading
from studies.protocol.schema import Protocol
from studies.protocol.timeline import Place, gate, timeline


@dataclass(frozen=True)
class Plan:
    """A version, parsed. Versions never change, so each process does this once for each language."""

    version_id: int
    number: int
    protocol: Protocol
    index_name: str
    language: str = "en"

    @cached_property
    def timeline(self) -> list[Place]:
        return timeline(self.protocol)

    @cached_property
    def gate(self) -> int:
        return gate(self.protocol)

    @cached_property
    def index(self) -> Index:
        return open_index(index_folder() / self.index_name)


@lru_cache(maxsize=256)
def open_version(version_id: int, language: str | None = None) -> Plan:
    """Without a language, each text is in the one that it gives first."""
    version = Version.objects.get(pk=version_id)
    protocol = reading.thaw(version.frozen, language)
    return Plan(version.pk, version.number, protocol, version.index_name, language or protocol.offered_languages[0])


def recruiter_link(study: Study) -> str:
    """The link to hand out, with the placeholders that the recruiter fills in."""
    live = study.live_version_id
    return study.link + (open_version(live).protocol.recruitment.query if live else "")


def advice(study: Study) -> list[str]:
    """What the live version would be better for."""
    if study.live_version_id is None:
        return []
    protocol = open_version(study.live_version_id).protocol
    untranslated = (language for language in protocol.offered_languages if not has_interface(language))
    return [
        *fieldwork_checks.advice(protocol),
        *(
            f"Buttons and messages are English for '{each}'. See 'earwitness translate {each}'."
            for each in untranslated
        ),
    ]


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    slugs = list(Study.objects.values_list("slug", flat=True))
    raise InputError(f"There is no study '{slug}'. {suggest(slug, slugs) if slugs else 'Create it with load_study.'}")


def check_source(
    source: str, catalogs: QuerySet[Catalog] | None = None, instruments: QuerySet[SavedInstrument] | None = None
) -> Protocol:
    usable = saved.SavedInstruments(saved.usable_by(None) if instruments is None else instruments)
    return reading.read_protocol(source, lambda name: find_catalog(name, catalogs).index, usable)


def save_draft(source: str, owner: User | None = None) -> Study:
    """Create or update the study that the file names. What is live stays as it is."""
    protocol = check_source(source, instruments=saved.usable_by(owner))
    draft = {"source": source, "catalog": find_catalog(protocol.catalog) if protocol.catalog else None}
    return Study.objects.update_or_create(
        slug=protocol.slug, defaults=draft, create_defaults={**draft, "owner": owner}
    )[0]


def freeze(study: Study) -> Version:
    """The version that holds the draft and its catalog as they are now. A new one only if they changed."""
    protocol = check_source(study.source, instruments=saved.usable_by(study.owner))
    catalog = find_catalog(protocol.catalog) if protocol.catalog else None
    content = {"frozen": reading.freeze(protocol), "index_name": catalog.index_name if catalog else ""}
    with transaction.atomic():
        lock(study.pk)
        latest = study.versions.order_by("number").last()
        if latest and all(getattr(latest, name) == value for name, value in content.items()):
            return latest
        number = latest.number + 1 if latest else 1
        return study.versions.create(number=number, source=study.source, catalog=catalog, **content)


def launch(study: Study) -> Version:
    """New participants get the draft from now on. Those under way finish the version that they began."""
    study.live_version = version = freeze(study)
    study.state = Study.State.OPEN
    study.save(update_fields=["live_version", "state"])
    return version


def lock(study_id: int) -> None:
    """Until this transaction ends, no other counts this study's places. On SQLite every transaction locks."""
    sql.values(Study, ["id"], lock=True, id=study_id)
