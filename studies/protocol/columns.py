"""The columns of the bundle's tables that a protocol gives rise to."""

from common.codebook import Column
from recommender.evaluation.measured import METRICS
from studies.protocol.schema import Protocol

PARTICIPANT = Column("participant", "A random id.", role="id", component="PC")
VERSION = Column("version", "The version of the study that the participant took.", "integer", "design", "OSA")
TRIAL = Column("trial", "The participant's trials, counted from 1. Empty outside trials.", "integer", "id", "OSA")
LIST = Column("list", "The participant's lists, counted from 1.", "integer", "id", "OSA")
STEP = Column("step", "The page's position in the timeline, counted from 1.", "integer", "id", "OSA")
TRACK_ID = Column("track_id", "The id with which the track was imported.", role="id", component="OSA")
STATUSES = ("finished", "active", "dropped", "screened_out", "withdrawn")
_UNVERIFIED = "Empty if the browser ran no script, so that listening could not be logged."

LIST_METRICS = [
    Column(name, metric.definition, "number", "metric", "OSA", note=f"Empty without {metric.needs}.")
    for name, metric in METRICS.items()
]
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
        SERENDIPITY,
        Column("mean_liking", "The mean of per-track liking.", "number", "behavior", "EXP"),
        Column("seconds_listened", "Audio played in the trial's lists.", "number", "behavior", note=_UNVERIFIED),
        Column("tracks_heard", "Tracks played long enough to count.", "integer", "behavior", note=_UNVERIFIED),
        Column("listening_verified", "0 if the browser ran no script, so that only time passed.", "integer"),
        Column("list_error", "Why no list could be made. The rest of such a trial is skipped.", component="OSA"),
    ],
    "lists": [
        PARTICIPANT,
        TRIAL,
        LIST,
        STEP,
        Column("side", "Its place among lists shown together, counted from 1.", "integer", "design", "OSA"),
        Column("revision", "How often it had been changed on its page.", "integer", "design", "OSA"),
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
        TRIAL,
        LIST,
        Column("position", "Its place in the list, counted from 1.", "integer", "id", "OSA"),
        TRACK_ID,
        Column("title", "The track's title.", component="OSA"),
        Column("artist", "The track's artist.", component="OSA"),
        Column("score", "The algorithm's score.", "number", component="OSA"),
        Column("seed_distance", "The distance to the nearest seed.", "number", "metric", "OSA"),
        Column(
            "expected",
            "1 if it was known, or among the tracks nearest to the seeds.",
            "integer",
            component="OSA",
        ),
        Column("shown_before", "1 if it was in an earlier list of this participant.", "integer", component="OSA"),
        Column("seconds_listened", "Audio played, repeats included.", "number", "behavior", note=_UNVERIFIED),
    ],
    "answers": [
        PARTICIPANT,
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
    columns = [
        (
            "participants" if factor.design == "between" else "trials",
            Column(
                name,
                f"A {factor.design} factor.",
                "string",
                "factor",
                "OSA",
                {key: key for key in factor.levels},
            ),
        )
        for name, factor in protocol.factors.items()
    ]
    seen = set()
    for _, step, in_trial in protocol.all_steps():
        table = "trials" if in_trial else "participants"
        columns += [(table, column) for column in step.columns() if (table, column) not in columns]
        for where, name in [(table, name) for name in step.asks] + [("tracks", name) for name in step.asks_per_track]:
            if name not in seen:
                seen.add(name)
                columns += [(where, column) for column in protocol.instruments[name].columns(name)]
    return columns


def tables(protocol: Protocol) -> dict[str, list[Column]]:
    columns = {table: list(fixed) for table, fixed in FIXED.items()}
    for table, column in own_columns(protocol):
        columns[table].append(column)
        if column.role == "factor" and table == "participants":
            columns["trials"].append(column)
    return columns
