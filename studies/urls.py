from django.urls import path

from studies import views
from studies.api import events

app_name = "studies"
urlpatterns = [
    path("s/<slug:code>/", views.page, name="page"),
    path("s/<slug:code>/events", events.receive, name="events"),
    path("s/<slug:code>/tracks", views.tracks, name="tracks"),
    path("s/<slug:code>/audio/<int:row>/<slug:clip>", views.audio, name="audio"),
    path("s/<slug:code>/sound/<slug:participant>/<int:turn>", views.sound, name="sound"),
]
