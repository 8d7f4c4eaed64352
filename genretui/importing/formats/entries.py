"""What every reader yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.pages import Origin, Outcome, Page


@dataclass(slots=True)
class Entry:
    """What one row or file says of an artist."""

    place: str
    """The file and line, for messages."""
    artist: str
    genres: Sequence[str] = ()
    accepted: Sequence[str] = ()
    urls: Sequence[str] = ()
    """For a crawl to fetch."""
    page: Page | None = None
    origin: Origin = Origin.IMPORTED
    outcome: Outcome = Outcome.KEPT
    reason: str = ""
    source: str = ""
    lookups: Mapping[str, str] = field(default_factory=dict)


@dataclass
class ImportContext:
    """What the readers of one import share, and what they have to say besides entries."""

    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    method: str | None = None
    """The extraction method that a dump names."""

    def skip(self, what: str, count: int = 1) -> None:
        self.skipped[what] = self.skipped.get(what, 0) + count


def place_of(file: Path | str, line: int) -> str:
    return f"{file}, line {line}"


def fault(place: str, cause: object) -> InputError:
    return InputError(f"{place}: {cause}")
