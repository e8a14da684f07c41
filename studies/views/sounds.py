"""Audio, for those who are taking part."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from common import sql
from common.ranges import range_reply
from recommender.models import clip_path
from studies.models import Participant
from studies.steps import page_for
from studies.views.rendering import active_visit_or_404


@require_safe
def audio(request: HttpRequest, code: str, row: int, clip: str) -> HttpResponse:
    visit = active_visit_or_404(request, code)
    plan, participant = visit.plan, visit.participant
    if not (plan.index_name and plan.index.plays(row, clip)):
        raise Http404
    if not participant.fetched_audio:
        sql.update(Participant, {"id": participant.pk, "status": Participant.Status.ACTIVE}, fetched_audio=True)
    return range_reply(request, clip_path(clip))


@require_safe
def sound(request: HttpRequest, code: str, participant: str, turn: int) -> HttpResponse:
    """The address names participant and turn so that a browser's cache never plays an earlier sound."""
    visit = active_visit_or_404(request, code)
    path = page_for(visit).sound()
    if path is None or (participant, turn) != (visit.participant.code, visit.participant.turn):
        raise Http404
    return range_reply(request, path, "audio/wav")
