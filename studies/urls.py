from django.urls import path

from studies.api import events
from studies.views import rights, sounds, steps

app_name = "studies"
urlpatterns = [
    path("s/<slug:code>/", steps.page, name="page"),
    path("s/<slug:code>/events", events.receive, name="events"),
    path("s/<slug:code>/tracks", steps.tracks, name="tracks"),
    path("s/<slug:code>/your-data", rights.your_data, name="your_data"),
    path("s/<slug:code>/audio/<int:row>/<slug:clip>", sounds.audio, name="audio"),
    path("s/<slug:code>/sound/<slug:participant>/<int:turn>", sounds.sound, name="sound"),
]
