"""The kinds of tables, and the names under which they give our fields.

Case, spaces and punctuation in a heading do not matter. Earlier names win.
"""

from common.tables import Layout

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")

_TRACK_ID = ["item_id", "song_id", "track_uri", "spotify_track_uri", "spotify_id", "track_mbid", "traid"]
_TITLE = ["track_name", "track_title", "song_name", "song_title", "traname"]
_ARTIST = ["artist_name", "track_artist", "artists", "artist_names", "artname"]
_LISTENER = ["listener_id", "user", "user_id", "username"]
_PERSON = {"country": ["user_country", "listener_country"], "age": [], **{trait: [] for trait in TRAITS}}

TRACKS = Layout(
    {
        "track_id": [*_TRACK_ID, "id", "uri"],
        "title": [*_TITLE, "name", "song", "track"],
        "artist": _ARTIST,
        "artist_id": [],
        "album": ["album_name", "track_album_name", "album_title"],
        "album_id": ["track_album_id"],
        "year": [
            *("release_year", "release_date", "track_album_release_date", "album_release_date"),
            *("album_date_released", "date"),
        ],
        "country": ["artist_country"],
        "tags": ["tag", "track_tags"],
        "genre": ["genres", "track_genre", "track_genre_top", "playlist_genre"],
        "genre_ids": ["track_genres"],
        "subgenre": ["playlist_subgenre"],
        "mood": ["moods"],
        "license": ["licence", "track_license"],
        "credit": ["attribution", "copyright"],
        "popularity": ["track_popularity", "track_listens"],
        "duration": ["duration_s", "seconds", "track_duration"],
        "duration_ms": ["track_duration_ms"],
        "audio": ["audio_path", "audio_file", "path", "file", "file_name", "file_path"],
        "playlist_id": [],
        "playlist": ["playlist_name", "playlist_title"],
        "position": ["playlist_position", "pos"],
        "added_at": [],
        "listener": _LISTENER,
    },
    [["track_id"], ["title", "artist"], ["audio"], ["artist_id", "artist"]],
)
NUMBERED_TRACKS = Layout(TRACKS.names, [*TRACKS.needs, ["title"], ["artist"]])
"""In a file without a header, the row's number can be the id."""

OF_A_LISTEN = ("year", "country")
"""In a table that has a listener in each row, these may describe the listen, so tracks do not take them."""

NOT_FEATURES = (
    r"(^|_)(id|ids|uri|isrc|upc|number|no|index|rank|ranks|position|year|month|day|date|timestamp|uts|explicit|unnamed"
    r"|count|plays|playcount|listens|listeners|followers|favorites|comments|interest|popularity|rating|weight|age"
    r"|tracks|genres|bit_rate|bitrate|latitude|longitude|metadata|social|time(?!_signature))(_|$)"
)
"""Any other column of numbers is an audio feature, unless its name matches this."""
FEATURE_PREFIX = "echonest_audio_features_"
"""Left off, so that FMA's tempo, energy and valence have their usual names."""
FEATURE_NAMES = {"arousal": "energy", "bpm": "tempo"}
"""Renamed to what the presets read, unless the table has that too."""

TAGGINGS = Layout({"track_id": [*_TRACK_ID, "artist_id"], "tag_id": []}, [["track_id", "tag_id"]])
TAG_NAMES = Layout({"tag_id": [], "name": ["tag_value", "tag_name", "tag"]}, [["tag_id", "name"]])
GENRE_NAMES = Layout({"genre_id": [], "name": ["title"], "parent": []}, [["genre_id", "name", "parent"]])
EMBEDDING = Layout({"track_id": [*_TRACK_ID, "id", "uri", "track", "artist_id"]}, [["track_id"]])

LISTENS = Layout(
    {
        "listener": _LISTENER,
        "track_id": [*_TRACK_ID, "item"],
        "title": [*_TITLE, "song", "track"],
        "artist": _ARTIST,
        "artist_id": [],
        "count": ["plays", "play_count", "listen_count", "weight"],
        "ms_played": [],
        "rating": [],
        "time": ["timestamp", "uts", "listened_at", "played_at", "utc_time", "date_time", "end_time", "ts", "date"],
        "date": [],
        "tag_id": [],
        **_PERSON,
    },
    [
        ["listener", "track_id"],
        ["listener", "title"],
        ["listener", "artist_id"],
        ["listener", "artist"],
        ["artist", "title"],
    ],
)
LISTENERS = Layout({"listener": [*_LISTENER, "id"], **_PERSON}, [["listener", name] for name in _PERSON])
NUMBERED_LISTENERS = Layout(LISTENERS.names, [[name] for name in _PERSON])

HISTORIES = {
    # Spotify's extended history, its account data, ListenBrainz, and Last.fm's recent tracks.
    "time": ["ts", "endTime", "listened_at", "date.uts"],
    "title": ["master_metadata_track_name", "trackName", "track_metadata.track_name", "name"],
    "artist": [
        *("master_metadata_album_artist_name", "artistName", "track_metadata.artist_name"),
        *("artist.#text", "artist.name"),
    ],
    "album": ["master_metadata_album_album_name", "track_metadata.release_name", "album.#text"],
    "track_id": [
        *("spotify_track_uri", "track_metadata.mbid_mapping.recording_mbid"),
        *("track_metadata.additional_info.recording_mbid", "track_metadata.additional_info.spotify_id", "mbid"),
    ],
    "ms_played": ["ms_played", "msPlayed"],
}
"""The places in a JSON export. Nothing else in it is read, least of all the addresses in Spotify's."""
