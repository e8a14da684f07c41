"""The home page, and starting a study from a template, a copy or a file."""

import re
from functools import cache
from typing import Any

from django import forms
from django.contrib.admin.models import ADDITION
from django.db.models import Count, Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from common import history
from common.admin.pages import address, paged
from common.documents import MAX_BYTES, dump_yaml, load_yaml, read_text
from common.encoding import decode
from common.errors import InputError
from common.forms.merging import with_values
from common.forms.shapes import in_words
from common.models import Role
from recommender.models import Catalog
from studies.admin import drafts
from studies.demo import EXAMPLES
from studies.models import Cohort, Participant, Study
from studies.protocol import reading
from studies.protocol.recruitment import SECRETS

BLANK = """\
title: A study about music
participants: 100
steps:
  - type: consent
    text: Say here what people will do, what you store, and how they can withdraw.
  - type: finish
"""


def home(request: HttpRequest) -> HttpResponse:
    own = Participant.objects.filter(study=OuterRef("pk"))
    done = own.filter(cohort=Cohort.REAL, status=Participant.Status.FINISHED).values("study")
    studies = Study.visible_to(request.user).annotate(
        finished=Subquery(done.annotate(count=Count("pk")).values("count")),
        tried=Exists(own),
        editable=Exists(Study.visible_to(request.user, Role.EDITOR).filter(pk=OuterRef("pk"))),
    )
    context = paged(request, studies.select_related("live_version").order_by("-pk"), size=24)
    context["cards"] = [_card(study) for study in context["rows"]]
    context["has_music"] = Catalog.visible_to(request.user).exclude(index_name="").exists()
    return render(request, "admin/studies/home.html", context)


def _card(study: Any) -> dict[str, Any]:
    wanted = reading.thaw(study.live_version.frozen).participants if study.live_version else None
    finished = study.finished or 0
    if study.state == Study.State.CLOSED:
        view, words = "data", "Get the data and the report"
    elif not study.editable:
        view, words = ("dashboard", "Watch the progress") if wanted else ("preview", "Look at the draft")
    elif wanted is None:
        view, words = ("launch", "Check it and launch it") if study.tried else ("design", "Design it, then pilot it")
    elif finished >= wanted:
        view, words = "launch", "The quota is met: close it"
    elif study.state == Study.State.PAUSED:
        view, words = "launch", "Resume it or close it"
    else:
        view, words = ("dashboard", "Watch the progress") if finished else ("launch", "Hand out the link")
    return {"study": study, "finished": finished, "wanted": wanted, "next": words, "link": address(study, view)}


@cache
def templates() -> dict[str, tuple[str, str]]:
    """The question and the source of each."""
    sources = {path.stem: read_text(path) for path in sorted(EXAMPLES.glob("*.yaml"))}
    return {name: (re.sub(r"^# (Question: )?", "", text.partition("\n")[0]), text) for name, text in sources.items()}


class NewStudy(forms.Form):
    name = forms.CharField(max_length=50, help_text="For you and your team. Participants never see it.")
    catalog = forms.ChoiceField(label="Music", required=False)
    start = forms.ChoiceField(initial="diversity")
    original = forms.ModelChoiceField(Study.objects.none(), label="Study to copy", required=False)
    file = forms.FileField(label="Study file", required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None, request.FILES or None)
        self.study = Study(owner_id=request.user.pk)
        self.user = request.user
        fields: dict[str, Any] = self.fields
        names = Catalog.visible_to(self.user).order_by("-pk").values_list("name", flat=True)
        fields["catalog"].choices = [*((name, name) for name in names), ("", "None, or that of the copy or file")]
        fields["catalog"].initial = fields["catalog"].choices[0][0]
        fields["start"].choices = [(name, name) for name in (*templates(), "blank", "copy", "file")]
        fields["original"].queryset = Study.visible_to(self.user, Role.EDITOR).order_by("slug")

    def clean_name(self) -> str:
        if not (slug := slugify(self.cleaned_data["name"])):
            raise forms.ValidationError("Use at least one letter from a to z, or a digit.")
        if Study.objects.filter(slug=slug).exists():
            raise forms.ValidationError(f"Another study is called '{slug}'. Choose a different name.")
        return slug

    def clean(self) -> None:
        if self.errors:
            return
        start, catalog = self.cleaned_data["start"], self.cleaned_data["catalog"]
        try:
            if start in templates() and not catalog:
                return self.add_error("catalog", "This template plays music. Choose a catalog, or upload one first.")
            document = load_yaml(self._source(start))
            if not isinstance(document, dict):
                raise InputError("This is not a study file.")
            if start != "file":  # they would pay for, or credit, the other study
                for key in SECRETS:
                    (document.get("recruitment") or {}).pop(key, None)
            changes = {"slug": self.cleaned_data["name"], **({"catalog": catalog} if catalog else {})}
            self.study.source = dump_yaml(with_values(document, changes, list(changes)))
            for name, value in drafts.check(self.study, self.user, self.study.source).items():
                setattr(self.study, name, value)
        except InputError as error:
            self.add_error({"file": "file", "copy": "original"}.get(start), str(error))

    def _source(self, start: str) -> str:
        original, file = self.cleaned_data["original"], self.cleaned_data["file"]
        if start == "copy" and original:
            return str(original.source)
        if start == "file" and file:
            return decode(file.read(4 * MAX_BYTES), file.name)
        if start in ("copy", "file"):
            raise InputError("Choose one.")
        return BLANK if start == "blank" else templates()[start][1]


def new(request: HttpRequest) -> HttpResponse:
    form = NewStudy(request)
    if form.is_valid():
        form.study.save()
        history.record(request.user, form.study, "Created the study.", ADDITION)
        return redirect(address(form.study, "dashboard"))
    starts = [(name, in_words(name), in_words(question)) for name, (question, _) in templates().items()]
    starts += [
        ("blank", "Blank", "Only a consent page and a last page."),
        ("copy", "A copy", "Of one of your studies, without its data and completion codes."),
        ("file", "A study file", "One that you downloaded, or got from a colleague."),
    ]
    has_music = Catalog.visible_to(request.user).exists()
    return render(request, "admin/studies/new.html", {"form": form, "starts": starts, "has_music": has_music})
