"""Browsing the library, and one's own instruments: copied, imported, edited and shared."""

import shutil
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import translation

from common import history
from common.admin import teams
from common.admin.pages import Page, SharedAdmin, address, attachment, framed, paged
from common.admin.site import site
from common.codebook import COMPONENTS
from common.documents import Location, dump_yaml, load_yaml, validate
from common.errors import InputError
from common.forms import editing
from common.home import staging
from common.languages import preferred
from common.models import Role
from questionnaires import library
from questionnaires.forms import questions
from questionnaires.importers import MAX_BYTES, import_file, result, template
from questionnaires.instruments import Instrument
from questionnaires.models import SavedInstrument

ANALYST, EDITOR, OWNER = Role
FOLDER = "admin/questionnaires"


class Import(forms.Form):
    file = forms.FileField(help_text="A spreadsheet of items (XLSX or CSV), or a Qualtrics survey (QSF).")
    component = forms.ChoiceField(
        choices=[(code, f"{code}: {name}") for code, name in COMPONENTS.items()],
        initial="PC",
        help_text="What its questions are about, unless the file says so.",
    )


def listing(request: HttpRequest) -> HttpResponse:
    built_in = [(name, library.instrument(name)) for name in library.names()]
    groups = [
        (code, title, [pair for pair in built_in if pair[1].component == code]) for code, title in COMPONENTS.items()
    ]
    return render(
        request, f"{FOLDER}/list.html", {"groups": groups, **paged(request, SavedInstrument.visible_to(request.user))}
    )


def built_in(request: HttpRequest, name: str) -> HttpResponse:
    instrument = _built_in(name)
    if request.method == "POST":
        return redirect(address(_save(request, f"my_{name}", dump_yaml(library.document(name))), "edit"))
    frame = reverse("admin:savedinstrument_built_in_shown", args=[name])
    return render(request, f"{FOLDER}/instrument.html", {"name": name, "instrument": instrument, "frame": frame})


def built_in_shown(request: HttpRequest, name: str) -> HttpResponse:
    return _shown(request, _built_in(name))


def new(request: HttpRequest) -> HttpResponse:
    form = Import(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            with staging(settings.EARWITNESS_HOME) as folder:
                with (path := folder / form.cleaned_data["file"].name).open("wb") as copy:
                    shutil.copyfileobj(form.cleaned_data["file"], copy)
                imported = import_file(path, form.cleaned_data["component"])
        except InputError as error:
            form.add_error("file", str(error))
        else:
            saved = [
                _save(request, name, dump_yaml(each) + imported.comments) for name, each in imported.instruments.items()
            ]
            return render(request, f"{FOLDER}/imported.html", {"saved": saved, "imported": imported})
    return render(request, f"{FOLDER}/new.html", {"form": form})


def workbook(request: HttpRequest) -> HttpResponse:
    return attachment(template.workbook(), "items.xlsx")


def wording(request: HttpRequest, saved: SavedInstrument) -> HttpResponse:
    if request.method == "POST":
        return redirect(address(_save(request, saved.name, saved.source), "edit"))
    context = {"name": saved.name, "instrument": saved.instrument, "frame": address(saved, "shown")}
    return TemplateResponse(request, f"{FOLDER}/instrument.html", context)


def shown(request: HttpRequest, saved: SavedInstrument) -> HttpResponse:
    return _shown(request, saved.instrument)


def edit(request: HttpRequest, saved: SavedInstrument) -> HttpResponse | str:
    return _edited(request, saved, editing.edit_in_form(request, saved, Instrument, _check, hints=_hints))


def file(request: HttpRequest, saved: SavedInstrument) -> HttpResponse | str:
    return _edited(request, saved, editing.edit_as_text(request, saved, _check))


def delete(request: HttpRequest, saved: SavedInstrument) -> HttpResponse:
    return teams.deletion(request, saved, "Launched studies keep their copy. Drafts that ask it will lack it.", False)


def _built_in(name: str) -> Instrument:
    if name not in library.names():
        raise Http404
    return library.instrument(name)


def _shown(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    with translation.override(language := preferred(request)):
        translated = Instrument.model_validate(instrument.model_dump(mode="json"), context={"language": language})
        return framed(render(request, "questionnaires/preview.html", {"questions": questions([translated], known={})}))


def _save(request: HttpRequest, name: str, source: str) -> SavedInstrument:
    taken = {*library.names(), *SavedInstrument.objects.values_list("name", flat=True)}
    name = result.unused(result.as_name(name, "instrument"), taken)
    saved = SavedInstrument.objects.create(name=name, source=source, owner_id=request.user.pk)
    history.record(request.user, saved, "Created the instrument.", ADDITION)
    messages.success(request, f"Saved as '{name}'. Your studies can now ask it.")
    return saved


def _check(source: str) -> dict[str, Any]:
    validate(Instrument, load_yaml(source))
    return {}


def _hints(location: Location) -> dict[str, Any]:
    return {"entry": "an item"} if location == ("items",) else {}


def _edited(request: HttpRequest, saved: SavedInstrument, edit: editing.Edit) -> HttpResponse | str:
    if not edit.saved:
        return TemplateResponse(request, f"{FOLDER}/edit.html", {"edit": edit})
    history.record(request.user, saved, "Changed the instrument.")
    return "Saved. Launched studies keep the wording that they were launched with."


@admin.register(SavedInstrument, site=site)
class InstrumentAdmin(SharedAdmin):
    place_in_menu = 3
    general = {
        "list": ("", listing),
        "new": ("import/", new),
        "workbook": ("import/items.xlsx", workbook),
        "built_in": ("library/<slug:name>/", built_in),
        "built_in_shown": ("library/<slug:name>/shown/", built_in_shown),
    }
    general_bytes = 2 * MAX_BYTES
    roles = {
        ANALYST: "Reads it, copies it, and asks it in their studies.",
        EDITOR: "Also changes it.",
        OWNER: "Also manages the team and can delete it.",
    }
    pages = [
        Page("", wording, write=ANALYST, tab="Preview"),
        Page("shown/", shown),
        Page("edit/", edit, EDITOR, EDITOR, tab="Edit"),
        Page("edit/file/", file, EDITOR, EDITOR),
        *teams.team_pages(delete),
    ]
