"""Pages about one shared thing. Each states the role that it needs, and none is reached in any other way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.template.defaultfilters import filesizeformat
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import content_disposition_header
from django.views.decorators.csrf import csrf_exempt

from common.errors import InputError
from common.models import Role

MAX_FORM_BYTES = 5 * 2**20
View = Callable[..., Any]


@dataclass(frozen=True)
class Page:
    """Its view gets the request and the shared thing. Its URL is named `admin:MODEL_VIEW`."""

    path: str
    view: View
    read: Role = Role.ANALYST
    write: Role | None = None
    """The role that may POST, if any."""
    tab: str = ""
    max_bytes: int = MAX_FORM_BYTES


def refusal(request: HttpRequest, heading: str, text: str, status: int) -> TemplateResponse:
    return TemplateResponse(request, "admin/refusal.html", {"heading": heading, "text": text}, status=status)


def attachment(content: str | bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)


def framed(response: Any) -> Any:
    """Lets our own pages, and no others, show it in a frame."""
    response["X-Frame-Options"], response._csp_replace = "SAMEORIGIN", {"frame-ancestors": ["'self'"]}
    return response


def address(shared: Any, view: str, *arguments: object) -> str:
    return reverse(f"admin:{shared._meta.model_name}_{view}", args=[shared.pk, *arguments])


class SharedAdmin(admin.ModelAdmin):
    """Access follows the team, not Django's permissions."""

    place_in_menu: int
    general: dict[str, tuple[str, View]]
    """Pages about no single thing: for each name, the path and the view. 'list' is the one in the menu."""
    general_bytes = MAX_FORM_BYTES
    pages: Sequence[Page]
    """The first has the path '', and is named 'open' as well."""
    roles: dict[Role, str]
    """What each role may do, for the team's page."""

    def get_urls(self) -> list[URLPattern]:
        name = self.opts.model_name
        pages = [(page, page.view.__name__) for page in self.pages] + [(self.pages[0], "open")]
        return [
            *(
                path(own, self._guarded(view, self.general_bytes), name=f"{name}_{key}")
                for key, (own, view) in self.general.items()
            ),
            *(
                path(
                    f"<int:pk>/{page.path}", self._guarded(self._about_one(page), page.max_bytes), name=f"{name}_{key}"
                )
                for page, key in pages
            ),
        ]

    def _guarded(self, view: View, max_bytes: int) -> View:
        signed_in = self.admin_site.admin_view(view)

        @csrf_exempt  # `admin_view` checks the token, which reads the body, so the size is checked first
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> Any:
            limit = max_bytes if request.user.is_staff else MAX_FORM_BYTES
            if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
                text = f"This page takes up to {filesizeformat(limit)} at once. Go back, and send less."
                return refusal(request, "That is too large", text, 413)
            return signed_in(request, **arguments)

        return guarded

    def _about_one(self, page: Page) -> View:
        def view(request: HttpRequest, pk: int, **arguments: Any) -> HttpResponse:
            shared = self.model.objects.filter(pk=pk).first()
            if not (role := shared and shared.role_of(request.user)):
                text = f"This {self.opts.verbose_name} does not exist, or is not shared with you."
                return refusal(request, "Not found", text, 404)
            is_reading = request.method in ("GET", "HEAD")
            if not is_reading and not (page.write and request.method == "POST"):
                return HttpResponseNotAllowed(["GET", "HEAD"])
            if role < (needed := page.read if is_reading else page.write or page.read):
                text = f"This is for an {needed.label.lower()}, and you are an {role.label.lower()}. Ask an owner."
                response = refusal(request, "Your role does not allow this", text, 403)
            else:
                response = _answer(request, page, shared, arguments)
            if isinstance(response, TemplateResponse):
                response.context_data = {**self._frame(page, shared, role), **(response.context_data or {})}
            return response

        return view

    def _frame(self, current: Page, shared: Any, role: Role) -> dict[str, Any]:
        tabs = [page for page in self.pages if page.tab and role >= page.read]
        here = max((page.path for page in tabs if current.path.startswith(page.path)), key=len, default=None)
        return {
            "shared": shared,
            "what": self.opts.verbose_name,
            "roles": [(each, each.label, text) for each, text in self.roles.items()],
            "may_edit": role >= Role.EDITOR,
            "owns": role == Role.OWNER,
            "tabs": [(page.tab, address(shared, page.view.__name__), page.path == here) for page in tabs],
        }


def _answer(request: HttpRequest, page: Page, shared: Any, arguments: dict[str, Any]) -> Any:
    """An action returns what it did, or raises `InputError`. Either is shown on the page that it was sent from."""
    try:
        outcome = page.view(request, shared, **arguments)
    except InputError as error:
        if request.method != "POST":
            return refusal(request, "This cannot be shown yet", str(error), 409)
        messages.error(request, str(error))
        return redirect(request.get_full_path())
    if not isinstance(outcome, str):
        return outcome
    if outcome:
        messages.success(request, outcome)
    return redirect(request.get_full_path())


def paged(request: HttpRequest, rows: Any, size: int = 50) -> dict[str, Any]:
    """The context of `admin/pager.html`, with this page's rows. It counts nothing, so it is quick on any table."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return {"rows": found[:size], "earlier": number - 1, "later": number + 1 if len(found) > size else 0}
