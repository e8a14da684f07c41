from pathlib import Path

from django.conf import settings
from django.db import models

from common.errors import InputError, suggest
from common.models import Shared
from recommender.engine.index import Index, open_index


def index_folder() -> Path:
    return Path(settings.EARWITNESS_HOME) / "indexes"


def clip_path(clip: str) -> Path:
    """Clips are stored under the hash of their content, so that no import can change what a study plays."""
    return Path(settings.EARWITNESS_HOME) / "clips" / clip[:2] / f"{clip}.mp3"


class Catalog(Shared):
    NAME_LENGTH = 100

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    index_name = models.CharField(blank=True, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def index(self) -> Index:
        if not self.index_name:
            raise InputError(f"The catalog '{self.name}' is not ready. Run import_catalog for it to the end.")
        return open_index(index_folder() / self.index_name)


def find_catalog(name: str, among: models.QuerySet[Catalog] | None = None) -> Catalog:
    among = Catalog.objects.all() if among is None else among
    if catalog := among.filter(name=name).first():
        return catalog
    names = list(among.values_list("name", flat=True))
    hint = suggest(name, names) if names else "Create it with import_catalog."
    raise InputError(f"There is no catalog '{name}'. {hint}")


class Track(models.Model):
    catalog = models.ForeignKey(Catalog, models.CASCADE, related_name="tracks", db_index=False)
    track_id = models.CharField()
    title = models.TextField(blank=True)
    artist = models.TextField(blank=True)
    album = models.TextField(blank=True)
    year = models.SmallIntegerField(null=True, blank=True)
    country = models.TextField(blank=True)
    license = models.TextField(blank=True)
    credit = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    genres = models.JSONField(default=list, blank=True, help_text="Those of its tags that are genres.")
    playlists = models.JSONField(default=dict, blank=True, help_text="Its position in each playlist, by key.")
    features = models.JSONField(default=dict, blank=True, help_text="Imported audio descriptors, by name.")
    attributes = models.JSONField(default=dict, blank=True, help_text="Other numbers, such as popularity.")
    vectors = models.JSONField(default=dict, blank=True, help_text="A vector for each dense aspect.")
    clip = models.CharField(blank=True)
    clip_seconds = models.FloatField(default=0)
    source = models.JSONField(default=dict, blank=True, help_text="The audio file that the clip came from.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["catalog", "track_id"], name="one_track_per_id")]

    def __str__(self) -> str:
        return f"{self.artist} – {self.title}" if self.artist else self.title or self.track_id


class Playlist(models.Model):
    catalog = models.ForeignKey(Catalog, models.CASCADE, related_name="playlists", db_index=False)
    key = models.CharField()
    title = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["catalog", "key"], name="one_playlist_per_key")]

    def __str__(self) -> str:
        return self.title or self.key


class Listener(models.Model):
    """A person in imported history, never a participant."""

    catalog = models.ForeignKey(Catalog, models.CASCADE, related_name="listeners", db_index=False)
    name = models.CharField()
    country = models.CharField(blank=True)
    numbers = models.JSONField(default=dict, blank=True, help_text="Age and personality scores, by name.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["catalog", "name"], name="one_listener_per_name")]

    def __str__(self) -> str:
        return self.name


class Listen(models.Model):
    """What one listener did with one track at one time, so that a repeated import adds nothing."""

    listener = models.ForeignKey(Listener, models.CASCADE, related_name="listens", db_index=False)
    # Tracks go only with their catalog, which takes the listens too. A constraint would need an index in
    # random order, which slows large imports down as they grow.
    track = models.ForeignKey(Track, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    time = models.FloatField(default=0, help_text="Unix seconds, or 0 if unknown.")
    count = models.FloatField(default=1)
    rating = models.FloatField(null=True, blank=True)
    rows = models.IntegerField(default=1, help_text="How many rows of a table it sums up.")
    origin = models.BigIntegerField(help_text="Rows of one origin add up; those of a later one replace them.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["listener", "track", "time"], name="one_listen_per_time")]

    def __str__(self) -> str:
        return f"Listen {self.pk}"
