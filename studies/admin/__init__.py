"""Every page about a study, with the role that it needs."""

from django.contrib import admin
from django.urls import URLPattern, path

from common.admin.pages import Page, SharedAdmin
from common.admin.site import site
from common.admin.teams import team_pages
from common.models import Role
from studies.admin import builder, launching, overview, paying, people, previews, results, starting, trying
from studies.models import Study

ANALYST, EDITOR, OWNER = Role
SHOWN = "preview/<int:position>/<int:condition>/<slug:language>/"


@admin.register(Study, site=site)
class StudyAdmin(SharedAdmin):
    place_in_menu = 1
    general = {"list": ("", starting.home), "new": ("add/", starting.new)}
    roles = {
        ANALYST: "Watches the study, previews it, and downloads its data and reports.",
        EDITOR: "Also changes the design, runs pilots, and launches, pauses and closes the study.",
        OWNER: "Also sees recruiter ids, pays people, manages the team and can delete the study.",
    }
    pages = [
        Page("", overview.dashboard, tab="Dashboard"),
        Page("design/", builder.design, EDITOR, tab="Design"),
        Page("design/file/", builder.file, EDITOR, EDITOR),
        Page("design/study.yaml", builder.download, EDITOR),
        Page("design/<slug:name>/", builder.section, EDITOR, EDITOR),
        Page("preview/", previews.preview, tab="Preview"),
        Page("preview/questionnaire/", previews.questionnaire),
        Page(SHOWN, previews.step, write=ANALYST),
        Page(SHOWN + "tracks", previews.tracks),
        Page(SHOWN + "your-data", previews.your_data),
        Page(SHOWN + "audio/<int:row>/<slug:clip>", previews.audio),
        Page(SHOWN + "sound/<slug:participant>/<int:turn>", previews.sound),
        Page("pilot/", trying.pilot, EDITOR, EDITOR, tab="Pilot"),
        Page("launch/", launching.launch, EDITOR, EDITOR, tab="Launch"),
        Page("participants/", people.participants, tab="Participants"),
        Page("participants/<slug:code>/", people.participant, write=OWNER),
        Page("participants/<slug:code>/audio/<int:row>/<slug:clip>", people.heard),
        Page("data/", results.data, write=ANALYST, tab="Data"),
        Page("data/<int:job_id>/bundle.zip", results.bundle),
        Page("data/<int:job_id>/report.html", results.report),
        Page("payments/", paying.payments, OWNER, OWNER, tab="Payments"),
        Page("payments/<slug:name>.csv", paying.listing, OWNER),
        *team_pages(results.delete),
    ]

    def get_urls(self) -> list[URLPattern]:
        return [path(f"<int:pk>/{SHOWN}events", previews.events, name="study_events"), *super().get_urls()]
