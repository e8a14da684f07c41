"""Serving audio with Range, which Safari insists on and Django lacks."""

import re
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse

# A reply comes from memory and is capped, so that a player which stops reading holds no server thread.
MAX_REPLY = 256 * 1024


def range_reply(request: HttpRequest, path: Path, content_type: str = "audio/mpeg") -> HttpResponse:
    if not path.is_file():
        raise Http404
    size = path.stat().st_size
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private, max-age=3600"}
    match = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("Range", ""))
    if not match or not any(match.groups()):
        return HttpResponse(path.read_bytes(), content_type=content_type, headers=headers)
    first, last = match.groups()
    start = int(first) if first else max(size - int(last), 0)
    end = min(int(last) if first and last else size, size - 1, start + MAX_REPLY - 1)
    if start > end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    with path.open("rb") as file:
        file.seek(start)
        content = file.read(end - start + 1)
    headers["Content-Range"] = f"bytes {start}-{end}/{size}"
    return HttpResponse(content, status=206, content_type=content_type, headers=headers)
