"""A draft in the admin. It always fits the schema. Its parts need to agree with each other only by the launch."""

from functools import lru_cache
from typing import Any

from django.db.models import Q, QuerySet

from common.documents import DocumentError, Problem, load_yaml, validate
from common.errors import InputError, suggest
from common.forms.editing import fingerprint
from questionnaires import library, saved
from questionnaires.models import SavedInstrument
from recommender.engine.index import Index
from recommender.models import Catalog
from studies import versions
from studies.models import Study
from studies.protocol import asking
from studies.protocol.schema import Protocol


@lru_cache(maxsize=64)
def written(source: str) -> Protocol:
    """As it stands in the file: without the instruments from elsewhere, and not checked across its parts."""
    return validate(Protocol, load_yaml(source))


def catalogs(study: Study, user: Any) -> QuerySet[Catalog]:
    """Those that this user may give the study: their own, and those that it has or had."""
    earlier = study.versions.values("catalog") if study.pk else ()
    return Catalog.objects.filter(Q(pk__in=Catalog.visible_to(user)) | Q(pk=study.catalog_id) | Q(pk__in=earlier))


def instruments(study: Study, user: Any) -> QuerySet[SavedInstrument]:
    """A study asks its owner's saved instruments. A colleague knows only those shared with them or already asked."""
    asked = asking.names_asked(written(study.source)) if study.pk else ()
    return saved.usable_by(study.owner).filter(Q(pk__in=SavedInstrument.visible_to(user)) | Q(name__in=asked))


def check(study: Study, user: Any, source: str) -> dict[str, Any]:
    """The fields to store with a new source. Raises `InputError` if it names what is not this user's to use."""
    protocol, problems = written(source), []
    if Study.objects.filter(slug=protocol.slug).exclude(pk=study.pk).exists():
        problems.append(Problem(("slug",), f"Another study is called '{protocol.slug}'. Choose a different name."))
    usable = {catalog.name: catalog for catalog in catalogs(study, user)}
    if protocol.catalog and protocol.catalog not in usable:
        message = f"You have no catalog '{protocol.catalog}'. {suggest(protocol.catalog, usable)}"
        problems.append(Problem(("catalog",), message))
    known = saved.SavedInstruments(instruments(study, user))
    outside = asking.names_asked(protocol) - {*known, *library.names()}
    if study.pk:
        outside -= asking.names_asked(written(study.source))
    for name in sorted(outside):
        hint = suggest(name, [*protocol.instruments, *known, *library.names()])
        problems.append(Problem(("steps",), f"A step asks '{name}', but there is no such questionnaire. {hint}"))
    if problems:
        raise DocumentError(problems, load_yaml(source))
    return {"slug": protocol.slug, "catalog": usable.get(protocol.catalog or "")}


def protocol_of(study: Study, user: Any) -> Protocol:
    """Raises `InputError` unless the draft could run."""
    return versions.check_source(study.source, catalogs(study, user), instruments(study, user))


def examine(study: Study, user: Any) -> tuple[Protocol | None, list[Problem]]:
    try:
        return protocol_of(study, user), []
    except DocumentError as error:
        return None, error.problems
    except InputError as error:
        return None, [Problem((), str(error))]


def index_of(study: Study) -> Index | None:
    return study.catalog.index if study.catalog and study.catalog.index_name else None


def stamp(study: Study, frozen: str) -> str:
    """It changes with anything that would make a new version."""
    return fingerprint(frozen + (study.catalog.index_name if study.catalog else ""))
