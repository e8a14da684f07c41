from django.contrib import admin
from django.urls import include, path

from common import views
from common.admin.site import site
from studies.admin import builder

admin.autodiscover()

handler404 = "studies.views.errors.not_found"
handler500 = "studies.views.errors.server_error"

urlpatterns = [
    path("", views.front),
    path("healthz", views.healthz),
    path("study.schema.json", builder.schema, name="study_schema"),
    path("admin/", site.urls),
    path("", include("studies.api.urls")),
    path("", include("studies.urls")),
]
