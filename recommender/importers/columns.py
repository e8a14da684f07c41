"""The names under which tables give each of our fields. Case, spaces and punctuation do not matter."""

TRACKS = {
    "track_id": ["id", "item_id", "song_id"],
    "title": ["track_name", "track_title", "name", "song", "track"],
    "artist": ["artist_name", "track_artist", "artists"],
    "album": ["album_name", "track_album_name"],
    "year": ["release_year", "release_date", "track_album_release_date", "date"],
    "country": ["artist_country"],
    "tags": ["tag"],
    "genre": ["genres", "playlist_genre"],
    "mood": ["moods"],
    "license": ["licence"],
    "credit": ["attribution", "copyright"],
    "popularity": ["track_popularity"],
    "duration": ["duration_s", "seconds"],
    "duration_ms": [],
}

NOT_FEATURES = (
    r"(^|_)(id|ids|uri|isrc|upc|number|no|index|rank|position|year|count|plays|listeners|explicit|unnamed)(_|$)"
)
"""Any other column of numbers is an audio feature, unless its name matches this."""

LISTENS = {
    "listener": ["listener_id", "user", "user_id", "username"],
    "track_id": ["track", "item", "item_id", "song_id"],
    "count": ["plays", "play_count", "weight"],
    "rating": [],
    "time": ["timestamp", "date", "listened_at"],
    "country": [],
}
