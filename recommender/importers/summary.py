"""What an import tells its user."""

from dataclasses import dataclass, field
from typing import Any

MAX_LISTED = 1000


@dataclass
class Summary:
    skipped: list[dict[str, str]] = field(default_factory=list)
    skipped_count: int = 0
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each table, what its columns were taken to be."""

    def skip(self, source: str, reason: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MAX_LISTED:
            self.skipped.append({"source": source, "reason": reason})


def describe(result: dict[str, Any], most: int = 20) -> list[str]:
    """The lines for a terminal, from a result that holds a summary's fields."""
    lines = []
    for table, uses in result["columns"].items():
        lines += [f"{table}, {use}: {', '.join(names)}" for use, names in uses.items() if names]
    lines += [f"Skipped {skip['source']}: {skip['reason']}" for skip in result["skipped"][:most]]
    if result["skipped_count"] > most:
        lines.append(f"Skipped {result['skipped_count'] - most:,} more; --json lists the first {MAX_LISTED:,}.")
    return lines
