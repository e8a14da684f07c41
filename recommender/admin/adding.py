"""Uploading music and listens, and saying what the columns of a table are."""

import shutil
from typing import Any

from django import forms
from django.contrib.admin.models import ADDITION
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse

from common import history, jobs
from common.admin.pages import address
from common.errors import InputError
from common.models import Job
from recommender import uploads
from recommender.models import Catalog


class Upload(forms.Form):
    whole = forms.BooleanField(required=False, label="Play whole tracks, not 30 seconds from the middle of each")
    embedding = forms.SlugField(
        required=False, help_text="Only if the tables hold a vector for each track: a name for it, such as lyrics."
    )

    def clean(self) -> None:
        if not any(map(self.files.getlist, uploads.KINDS)):
            raise forms.ValidationError("Choose the files to upload.")


class NewCatalog(Upload):
    name = forms.CharField(
        max_length=Catalog.NAME_LENGTH, help_text="For you and your team. Participants never see it."
    )

    def clean_name(self) -> str:
        if Catalog.objects.filter(name=(name := self.cleaned_data["name"])).exists():
            raise forms.ValidationError(f"Another catalog is called '{name}'. Choose a different name.")
        return str(name)


def new(request: HttpRequest) -> HttpResponse:
    form = NewCatalog(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            folder = uploads.store(request.FILES)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            catalog = Catalog.objects.create(name=form.cleaned_data["name"], owner_id=request.user.pk)
            history.record(request.user, catalog, "Created the catalog.", ADDITION)
            _start(request, catalog, folder, form)
            return redirect(address(catalog, "upload"))
    return render(request, "admin/recommender/new.html", {"form": form, "limits": uploads.LIMITS})


def upload(request: HttpRequest, catalog: Catalog) -> HttpResponse | str:
    imports = jobs.about(catalog).of(uploads.import_upload)
    job = imports.first()
    if request.method == "POST" and imports.busy().exists():
        raise InputError("An import is under way. Wait until it has ended.")
    if "columns" in request.POST:
        if not (job and job.result.get("tables") and str(job.pk) == request.POST["columns"]):
            raise InputError("Those files are no longer waiting to be imported.")
        tables = job.result["tables"]
        namings = {table["path"]: _naming(request.POST, number, table) for number, table in enumerate(tables)}
        first_id = int(request.POST.get("first_id") == "1")
        jobs.start(uploads.import_upload, catalog, **job.arguments | {"namings": namings, "first_id": first_id})
        return ""
    form = Upload(request.POST or None, request.FILES or None)
    if form.is_valid():
        _start(request, catalog, uploads.store(request.FILES), form)
        if job:
            shutil.rmtree(uploads.folder_of(job.arguments["folder"]), ignore_errors=True)
        return ""
    context = {"form": form, "job": job, "limits": uploads.LIMITS}
    return TemplateResponse(request, "admin/recommender/import.html", context)


def _start(request: HttpRequest, catalog: Catalog, folder: str, form: Upload) -> Job:
    history.record(request.user, catalog, "Uploaded files to import.")
    options = {"whole": form.cleaned_data["whole"], "embedding": form.cleaned_data["embedding"] or None}
    return jobs.start(uploads.import_upload, catalog, catalog_id=catalog.pk, folder=folder, **options)


def _naming(form: QueryDict, number: int, table: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a `Naming`."""
    chosen = [(form.get(f"{number}.{place}", ""), column) for place, column in enumerate(table["columns"])]
    fields = [field for field, _ in chosen if field]
    if twice := next((field for field in fields if fields.count(field) > 1), None):
        raise InputError(f"In {table['name']}, two columns were chosen as '{twice}'. Keep one.")
    if f"{number}.headerless" in form:
        return {"in_order": [field for field, _ in chosen]}
    return {"headings": {field: column["heading"] for field, column in chosen if field not in ("", column["field"])}}
