"""Importing audio files. Each is stored as soon as it is done, so an interrupted import resumes."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from common.errors import InputError
from common.home import write_whole
from common.progress import Progress
from recommender.audio.tags import printable, read_tags
from recommender.importers.audio_files import UNREADABLE, AudioFile
from recommender.importers.summary import Summary
from recommender.models import Catalog, Track, clip_path


def import_audio(
    catalog: Catalog, files: list[AudioFile], seconds: float | None, summary: Summary, progress: Progress
) -> None:
    sources = list(catalog.tracks.exclude(clip="").values_list("track_id", "clip", "source")) if files else []
    done = {source["sha256"]: track_id for track_id, _, source in sources if source["clip_seconds"] == seconds}
    by_clip = {clip: (track_id, source["path"]) for track_id, clip, source in sources}
    by_source = {source[key]: track_id for track_id, _, source in sources for key in ("path", "sha256")}
    taken = {track_id for track_id, _, _ in sources}

    # Threads use all cores here, because decoding, filtering and encoding release the interpreter's lock.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        outcomes = pool.map(lambda file: _analyze(file, seconds, done), files)
        for number, (file, fields) in enumerate(zip(files, outcomes, strict=True), start=1):
            progress("Making clips", number, len(files))
            if isinstance(fields, str):
                summary.skip(file.name, fields)
            elif fields is not None:
                source = fields["source"]
                twin, twin_path = by_clip.get(fields["clip"], (None, None))
                if twin is not None and (twin_path != source["path"] or file.owner not in (None, twin)):
                    summary.skip(file.name, f"the same audio as the track '{twin}'")
                    continue
                track_id = file.owner or by_source.get(source["path"]) or by_source.get(source["sha256"])
                if track_id is None:
                    track_id = file.track_id + (f"-{source['sha256'][:8]}" if file.track_id in taken else "")
                _store(catalog, track_id, fields)
                taken.add(track_id)
                by_clip[fields["clip"]] = (track_id, source["path"])
    finally:
        pool.shutdown(cancel_futures=True)


def _analyze(audio: AudioFile, seconds: float | None, done: dict[str, str]) -> dict[str, Any] | str | None:
    """A track's fields, or the reason to skip the file, or None if it has been imported."""
    path = audio.path
    if path.suffix.lower() in UNREADABLE:
        return f"{path.suffix} files cannot be read; convert it to FLAC or MP3"
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return f"cannot be opened: {error.strerror}"
    if digest in done:
        return None if audio.owner in (None, done[digest]) else f"the same audio as the track '{done[digest]}'"

    from recommender.audio import clips, descriptors  # slow to import, and a repeated run needs neither

    try:
        clip = clips.make_clip(path, seconds)
    except InputError as error:
        return str(error)
    name = hashlib.sha256(clip.mp3).hexdigest()[:32]
    write_whole(clip_path(name), clip.mp3)
    return {
        "tags": read_tags(path),
        "clip": name,
        "clip_seconds": len(clip.samples) / clips.RATE,
        "vectors": descriptors.describe(clip.samples),
        "source": {
            "path": printable(str(path)),
            "sha256": digest,
            "clip_seconds": seconds,
            "seconds": round(clip.source_seconds, 2),
            "lufs": round(clip.source_lufs, 2),
        },
    }


def _store(catalog: Catalog, track_id: str, fields: dict[str, Any]) -> None:
    """What a table has said about the track stays; the file's tags fill the gaps."""
    track = catalog.tracks.filter(track_id=track_id).first() or Track(catalog=catalog, track_id=track_id)
    earlier, tags = track.source.get("tags", {}), fields.pop("tags")
    for name, value in tags.items():
        if isinstance(value, list):
            setattr(track, name, sorted({*getattr(track, name)} - {*earlier.get(name, ())} | {*value}))
        elif not getattr(track, name) or getattr(track, name) == earlier.get(name):
            setattr(track, name, value)
    duration = fields["source"]["seconds"]
    if track.attributes.get("duration") in (None, track.source.get("seconds")):
        track.attributes["duration"] = duration
    track.clip, track.clip_seconds = fields["clip"], fields["clip_seconds"]
    track.vectors |= fields["vectors"]
    track.source = fields["source"] | {"tags": tags}
    track.save()
