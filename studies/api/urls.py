from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from studies.api import researchers

urlpatterns = [
    path("api/schema/", SpectacularJSONAPIView.as_view()),
    path("api/studies/", researchers.Studies.as_view({"get": "list"})),
    path("api/studies/<slug:slug>/", researchers.Studies.as_view({"get": "retrieve"})),
    path("api/studies/<slug:slug>/progress/", researchers.Studies.as_view({"get": "progress"})),
    path("api/studies/<slug:slug>/exports/", researchers.Exports.as_view({"get": "list", "post": "create"})),
    path("api/studies/<slug:slug>/exports/<int:pk>/", researchers.Exports.as_view({"get": "retrieve"})),
    path(
        "api/studies/<slug:slug>/exports/<int:pk>/bundle.zip",
        researchers.Exports.as_view({"get": "bundle"}),
        name="api_bundle",
    ),
]
