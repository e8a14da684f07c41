"""The columns of the bundle's tables that a protocol gives rise to."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from common.codebook import Column
from recommender.evaluation.measured import METRICS, Metric, aspect_metrics
from studies.protocol import design, quality
from studies.protocol.schema import Protocol
from studies.protocol.steps import Step
from studies.protocol.steps.compare import midpoints
from studies.protocol.timeline import is_gate

FORMAT = 1
"""Of the bundle. It goes up when an earlier release could misread what this one writes."""
PARTICIPANT = Column("participant", "A random id.", role="id", component="PC")
VERSION = Column("version", "The version of the study that the participant took.", "integer", "design", "OSA")
TRIAL = Column("trial", "The participant's trials, counted from 1. Empty outside trials.", "integer", "id", "OSA")
LIST = Column("list", "The participant's lists, counted from 1.", "integer", "id", "OSA")
STEP = Column("step", "The page's position in the timeline, counted from 1.", "integer", "id", "OSA")
TRACK_ID = Column("track_id", "The id with which the track was imported.", role="id", component="OSA")
STATUSES = ("finished", "active", "dropped", "screened_out", "withdrawn")
_UNVERIFIED = "Empty if the browser ran no script, so that listening could not be logged."

_RATED = "Empty without per-track {}."
HEARD = ("measured_diversity", "measured_unexpectedness", "measured_novelty", "measured_popularity")
"""The metrics that are also computed over only the tracks that were heard."""


def _metric(name: str, label: str, note: str) -> Column:
    """A variant, such as measured_diversity_tags, names the metric that it varies as its construct."""
    base = next((other for other in METRICS if name.startswith(f"{other}_")), "")
    return Column(name, label, "number", "metric", "OSA", construct=base, note=note)


def _metrics(metrics: Mapping[str, Metric]) -> list[Column]:
    return [_metric(name, metric.definition, f"Empty without {metric.needs}.") for name, metric in metrics.items()]


LIST_METRICS = _metrics(METRICS)
HEARD_METRICS = [_metric(f"{name}_heard", f"{name} of only the tracks that were heard.", _UNVERIFIED) for name in HEARD]
SERENDIPITY = Column(
    "measured_serendipity",
    "Among the tracks rated for liking, the share liked above the midpoint and not expected.",
    "number",
    "metric",
    "OSA",
    note="Empty without per-track 'liking'. It uses the listener's own ratings, so adjust its links for mean_liking.",
)

FIXED: dict[str, list[Column]] = {
    "participants": [
        PARTICIPANT,
        VERSION,
        Column("cohort", "real, pilot or simulated.", role="design", component="SC"),
        Column("status", "How far the person got.", values={status: status for status in STATUSES}),
        Column("randomized", "1 if they got as far as being assigned a condition.", "integer", "design", "OSA"),
        Column("stratum", "The group within which conditions were balanced, if any.", role="design", component="PC"),
        Column("consented_at", "When they agreed to take part, in UTC.", "datetime"),
        Column("finished_at", "When they sent the last page, in UTC.", "datetime"),
        Column(
            "seconds_taken",
            "From consent to the last page sent, for those who finished.",
            "number",
            "behavior",
        ),
        Column("last_step", "The position in the timeline that they reached, counted from 1.", "integer"),
    ],
    "trials": [
        PARTICIPANT,
        TRIAL,
        VERSION,
        Column("trial_complete", "1 if every page of the trial was sent.", "integer"),
        *LIST_METRICS,
        *HEARD_METRICS,
        SERENDIPITY,
        Column("mean_liking", "The mean of per-track liking.", "number", "behavior", "EXP"),
        Column("share_liked", "The share of the rated tracks that were liked.", "number", component="EXP"),
        Column(
            "liked_count",
            "Tracks liked above the scale's midpoint.",
            "integer",
            "behavior",
            "EXP",
            note=_RATED.format("'liking'"),
        ),
        Column(
            "unknown_count",
            "Rated tracks that the person did not say they knew.",
            "integer",
            "behavior",
            "EXP",
            note=_RATED.format("'familiarity'"),
        ),
        Column(
            "liked_unknown_count",
            "Tracks that were both liked and unknown.",
            "integer",
            "behavior",
            "EXP",
            note=_RATED.format("'liking' and 'familiarity'"),
        ),
        Column("plays", "How often playing was started.", "integer", "behavior", note=_UNVERIFIED),
        Column("skips", "How often a playing track was left for another.", "integer", "behavior", note=_UNVERIFIED),
        Column("seconds_listened", "Audio played in the trial's lists.", "number", "behavior", note=_UNVERIFIED),
        Column("tracks_heard", "Tracks played long enough to count.", "integer", "behavior", note=_UNVERIFIED),
        Column("listening_verified", "0 if the browser ran no script, so that only time passed.", "integer"),
        Column("list_error", "Why no list could be made. The rest of such a trial is skipped.", component="OSA"),
    ],
    "lists": [
        PARTICIPANT,
        VERSION,
        TRIAL,
        LIST,
        STEP,
        Column("side", "Its place among lists shown together, counted from 1.", "integer", "design", "OSA"),
        Column("revision", "How often it had been changed on its page.", "integer", "design", "OSA"),
        Column("change", "What the participant did to get this revision."),
        Column("level", "The levels that it was made for.", role="design", component="OSA"),
        Column("settings", "The recommender's settings, as JSON.", role="design", component="OSA"),
        Column("seed", "The random seed.", "integer", "design", "OSA"),
        Column(
            "engine_version",
            "With this version, the same input gives the list again.",
            "integer",
            "design",
            "OSA",
        ),
        *LIST_METRICS,
        Column("compute_ms", "Milliseconds taken to make and measure it.", "number", component="OSA"),
        Column("list_error", "Why it could not be made.", component="OSA"),
    ],
    "tracks": [
        PARTICIPANT,
        VERSION,
        TRIAL,
        LIST,
        Column("position", "Its place in the list, counted from 1.", "integer", "id", "OSA"),
        TRACK_ID,
        Column("title", "The track's title.", component="OSA"),
        Column("artist", "The track's artist.", component="OSA"),
        Column("score", "The algorithm's score.", "number", component="OSA"),
        Column("explanation", "Why it was chosen, as JSON, whether or not that was shown.", component="OSA"),
        Column("seed_distance", "The distance to the nearest seed.", "number", "metric", "OSA"),
        Column(
            "expected",
            "1 if it was known, or among the tracks nearest to the seeds.",
            "integer",
            component="OSA",
        ),
        Column("shown_before", "1 if it was in a list on an earlier page.", "integer", component="OSA"),
        Column(
            "seconds_listened",
            "Audio played, repeats included.",
            "number",
            "behavior",
            note=f"{_UNVERIFIED} Listening and answers stand only at the last revision of a list that holds the track.",
        ),
        Column(
            "pleasant_surprise",
            "1 if both liking and surprise are above their scales' midpoints.",
            "integer",
            component="EXP",
            note=_RATED.format("'liking' and 'surprise'"),
        ),
    ],
    "answers": [
        PARTICIPANT,
        VERSION,
        TRIAL,
        STEP,
        Column("item", "The item's name.", role="id"),
        TRACK_ID,
        Column("position", "The item's place on its page, counted from 1.", "integer", "design", "OSA"),
        Column("status", "'answered', or why there is no value."),
        Column("value", "The answer as given. One with several parts is JSON.", free_text=True),
        Column("time", "When the server stored it, in UTC.", "datetime"),
    ],
    "events": [
        PARTICIPANT,
        VERSION,
        TRIAL,
        STEP,
        Column("page_load", "A random id for each time that a page was loaded.", role="id"),
        Column("number", "The events of one page load, counted from 1.", "integer", "id"),
        Column("type", "What happened."),
        TRACK_ID,
        Column("media_time", "The playing position, in seconds.", "number"),
        Column(
            "played",
            "Seconds of this track played since the previous event, as the browser saw it.",
            "number",
        ),
        Column("detail", "More about the event."),
        Column("client_time", "The device's clock, in UTC. It can be wrong.", "datetime"),
        Column("server_time", "When the server stored it, in UTC.", "datetime"),
    ],
}


def own_columns(protocol: Protocol) -> list[tuple[str, Column]]:
    """What the protocol's factors, steps and instruments add, each once, with the table where it belongs."""
    columns = design.factor_columns(protocol) + design.control_columns(protocol)
    seen: list[object] = []
    for (_, step, in_trial), baseline in zip(protocol.all_steps(), _baselines(protocol), strict=True):
        table = "trials" if in_trial else "participants"
        added = [(table, column) for column in step.columns() if (table, column) not in seen]
        seen += added
        for where, name in [(table, name) for name in step.asks] + [("tracks", name) for name in step.asks_per_track]:
            if name not in seen:
                seen.append(name)
                middles = midpoints(protocol.instruments[name], name) if step.compares else {}
                own = protocol.instruments[name].columns(name)
                added += [(where, replace(column, midpoint=middles.get(column.name))) for column in own]
        columns += [(where, replace(column, baseline=baseline and where == table)) for where, column in added]
    return columns + [("participants", column) for column in quality.columns(protocol)]


def depends_on_condition(protocol: Protocol, step: Step) -> bool:
    return step.when is not None and any(name in protocol.factors for name, _ in step.when.tests())


def _baselines(protocol: Protocol) -> list[bool]:
    """For each step, whether it comes before anything that shows the condition. Where nothing does, that is
    whether it comes before the assignment."""
    steps = list(protocol.all_steps())
    shows = [n for n, (_, step, in_trial) in enumerate(steps) if in_trial or depends_on_condition(protocol, step)]
    gate = max((n for n, (_, step, _) in enumerate(steps) if is_gate(protocol, step)), default=0)
    return [number < min(shows, default=gate + 1) for number in range(len(steps))]


def tables(protocol: Protocol, aspects: Iterable[str] = ()) -> dict[str, list[Column]]:
    """`aspects` are the catalog's."""
    columns = {table: list(fixed) for table, fixed in FIXED.items()}
    per_aspect = _metrics(aspect_metrics(aspects))
    for table in ("trials", "lists"):
        columns[table] += per_aspect
    for table, column in own_columns(protocol):
        columns[table].append(column)
        if column.name in protocol.factors and table == "participants":
            columns["trials"].append(column)
    return columns
