from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from common.admin import ScopedAdmin, SharedAdmin, VisibleChoices
from common.ranges import range_reply
from recommender.models import Catalog, Track, clip_path


@admin.register(Catalog)
class CatalogAdmin(SharedAdmin):
    list_display = ["name", "size", "listeners", "aspects"]
    readonly_fields = ["name", "size", "listeners", "aspects"]
    fields = [*readonly_fields, "owner"]

    @admin.display(description="Tracks")
    def size(self, catalog: Catalog) -> str:
        if not catalog.index_name:
            return "The import has not finished."
        return format_html(
            '<a href="{}?catalog__id__exact={}">{} tracks</a>, {} with audio',
            reverse("admin:recommender_track_changelist"),
            catalog.pk,
            f"{catalog.index.size:,}",
            f"{catalog.index.store.facts['with_audio']:,}",
        )

    def listeners(self, catalog: Catalog) -> str:
        return f"{catalog.index.listener_count:,}" if catalog.index_name else ""

    def aspects(self, catalog: Catalog) -> str:
        return ", ".join(sorted(catalog.index.aspects)) if catalog.index_name else ""


@admin.register(Track)
class TrackAdmin(ScopedAdmin):
    shared_through = "catalog"
    list_display = ["title", "artist", "album", "year", "listen"]
    list_filter = [("catalog", VisibleChoices)]
    list_per_page = 50
    search_fields = ["title", "artist", "album", "track_id"]
    fields = [
        *("catalog", "track_id", "title", "artist", "album", "year", "country"),
        *("license", "credit", "tags", "features", "attributes", "listen"),
    ]

    def listen(self, track: Track) -> str:
        if not track.clip:
            return ""
        return format_html(
            '<audio controls preload="none" src="{}"></audio>', reverse("admin:track_audio", args=[track.pk])
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.audio)
        return [path("<int:pk>/audio/", view, name="track_audio"), *super().get_urls()]

    def audio(self, request: HttpRequest, pk: int) -> HttpResponse:
        track: Any = get_object_or_404(self.get_queryset(request), pk=pk)
        if not track.clip:
            raise Http404
        return range_reply(request, clip_path(track.clip))
