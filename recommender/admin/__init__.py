"""Every page about a catalog, with the role that it needs."""

from django.contrib import admin

from common.admin.pages import Page, SharedAdmin
from common.admin.site import site
from common.admin.teams import team_pages
from common.models import Role
from recommender.admin import adding, catalogs, offline, tracks, trying
from recommender.models import Catalog
from recommender.uploads import MAX_BYTES

ANALYST, EDITOR, OWNER = Role


@admin.register(Catalog, site=site)
class CatalogAdmin(SharedAdmin):
    place_in_menu = 2
    general = {"list": ("", catalogs.listing), "new": ("add/", adding.new)}
    general_bytes = MAX_BYTES
    roles = {
        ANALYST: "Searches and hears the tracks, and uses them in studies.",
        EDITOR: "Also adds music and listens, and runs evaluations.",
        OWNER: "Also manages the team and can delete the catalog.",
    }
    pages = [
        Page("", catalogs.overview, tab="Overview"),
        Page("tracks/", tracks.tracks, tab="Tracks"),
        Page("tracks/<int:row>/<slug:clip>", tracks.audio),
        Page("import/", adding.upload, EDITOR, EDITOR, tab="Import", max_bytes=MAX_BYTES),
        Page("playground/", trying.playground, write=ANALYST, tab="Playground"),
        Page("evaluation/", offline.evaluation, write=EDITOR, tab="Evaluation"),
        Page("evaluation/evaluation.csv", offline.table),
        *team_pages(catalogs.delete),
    ]
