from django.contrib import admin
from django.contrib.auth.models import Group
from django.urls import include, path
from rest_framework.authtoken.models import TokenProxy

from common import views

admin.site.site_header = admin.site.site_title = "Earwitness"
admin.site.index_title = "Your desk"
admin.site.site_url = None
admin.site.unregister(Group)  # access follows sharing
admin.site.unregister(TokenProxy)  # it would list every token; see the api_token command

urlpatterns = [
    path("", views.front),
    path("healthz", views.healthz),
    path("admin/enter/<int:user_id>/<token>/", views.enter, name="enter"),
    path("admin/", admin.site.urls),
    path("", include("studies.api.urls")),
    path("", include("studies.urls")),
]
