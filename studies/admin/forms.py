from typing import Any

from django import forms

from common.errors import InputError
from recommender.models import Catalog
from studies.models import Study
from studies.versions import check_source


class StudyForm(forms.ModelForm):
    """The study file, checked against the catalogs that `user` may use."""

    user: Any
    source = forms.CharField(
        label="Study file",
        strip=False,
        widget=forms.Textarea(attrs={"rows": 32, "class": "study-file", "spellcheck": "false", "wrap": "off"}),
        help_text="Saving changes the draft. Participants get it when you launch.",
    )

    class Meta:
        model = Study
        fields = ["source"]

    def clean_source(self) -> str:
        source = str(self.cleaned_data["source"]).replace("\r\n", "\n")
        catalogs = Catalog.visible_to(self.user)
        if self.instance.pk:  # a colleague may keep the music that the study has
            catalogs |= Catalog.objects.filter(pk__in=self.instance.versions.values("catalog"))
        try:
            slug = check_source(source, catalogs).slug
        except InputError as error:
            raise forms.ValidationError(str(error).splitlines()) from error
        if Study.objects.filter(slug=slug).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(f"Another study has the slug '{slug}'. Choose a different one.")
        self.instance.slug = slug
        return source
