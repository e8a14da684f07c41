"""What an import tells its user."""

from dataclasses import dataclass, field
from typing import Any

MAX_LISTED = 1000
EXAMPLES = 5


@dataclass
class Summary:
    skipped: list[dict[str, str]] = field(default_factory=list)
    skipped_count: int = 0
    unmatched: int = 0
    """Rows about tracks that the catalog lacks."""
    unmatched_examples: list[str] = field(default_factory=list)
    rows: dict[str, int] = field(default_factory=dict)
    """For each table, how many rows it has."""
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each table, what its columns were taken to be."""
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What was assumed or left out, with a count and examples."""

    def skip(self, source: str, reason: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MAX_LISTED:
            self.skipped.append({"source": source, "reason": reason})

    def miss(self, track: str) -> None:
        self.unmatched += 1
        _add_example(self.unmatched_examples, track)

    def note(self, text: str, example: str = "", count: int = 1) -> None:
        note = self.notes.setdefault(text, {"count": 0, "examples": []})
        note["count"] += count
        _add_example(note["examples"], example)


def _add_example(examples: list[str], example: str) -> None:
    if example and len(examples) < EXAMPLES and example not in examples:
        examples.append(example)


def describe(result: dict[str, Any], most: int = 20) -> list[str]:
    """The lines for a terminal, from a result that holds a summary's fields."""
    lines = []
    for table, uses in result["columns"].items():
        lines.append(f"{table} has {result['rows'].get(table, 0):,} rows.")
        lines += [f"  {use.capitalize()}: {_some(names)}" for use, names in uses.items() if names]
    for text, note in result["notes"].items():
        examples = f", such as {'; '.join(note['examples'])}" if note["examples"] else ""
        lines.append(f"{text}. Count: {note['count']:,}{examples}.")
    lines += [f"Skipped {skip['source']}: {skip['reason']}" for skip in result["skipped"][:most]]
    if result["skipped_count"] > most:
        lines.append(f"Skipped {result['skipped_count'] - most:,} more; --json lists the first {MAX_LISTED:,}.")
    if result["unmatched"]:
        examples = "; ".join(result["unmatched_examples"])
        lines.append(f"{result['unmatched']:,} rows name tracks that are not in the catalog, such as {examples}.")
    return lines


def _some(names: list[str], most: int = 30) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
