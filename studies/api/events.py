"""The endpoint to which participants' browsers send events."""

from pydantic import ValidationError
from rest_framework import exceptions
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from studies.flow import events, identity


@api_view(["POST"])
@permission_classes([AllowAny])
def receive(request: Request, code: str) -> Response:
    """Store a batch. A 200 acknowledges all of it, and tells the page whether it is still the current one.

    The batch must name the participant that the cookie names. That turns away a stale tab on a shared
    computer, and with the JSON content type it does the work of a CSRF token.
    """
    visit = identity.current_visit(request, code)
    body = request.data if isinstance(request.data, dict) else {}
    if visit is None or body.get("participant") != visit.participant.code:
        raise exceptions.PermissionDenied("This browser is not, or no longer, that participant's.")
    try:
        reports = events.BATCH.validate_python(body.get("events"))
    except ValidationError as error:
        first = error.errors()[0]
        raise exceptions.ParseError(f"{'.'.join(map(str, ('events', *first['loc'])))}: {first['msg']}") from error
    if not events.store(visit, reports):
        raise exceptions.PermissionDenied("This participant has withdrawn.")
    return Response({"turn": visit.participant.turn})
