from django.urls import path

from studies.api import events
from studies.views import rights, sounds, steps
from studies.views.errors import limited

app_name = "studies"
urlpatterns = [
    path("s/<slug:code>/", limited(steps.page), name="page"),
    path("s/<slug:code>/events", limited(events.receive), name="events"),
    path("s/<slug:code>/tracks", limited(steps.tracks), name="tracks"),
    path("s/<slug:code>/your-data", limited(rights.your_data), name="your_data"),
    path("s/<slug:code>/audio/<int:row>/<slug:clip>", limited(sounds.audio), name="audio"),
    path("s/<slug:code>/sound/<slug:participant>/<int:turn>", limited(sounds.sound), name="sound"),
]
