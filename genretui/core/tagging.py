"""The options of tagging, and what it would do to each file."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

from genretui.core.options import Option, Options
from genretui.core.tracks import Track


@dataclass(frozen=True)
class TagSettings(Options):
    replace: Annotated[
        bool, Option("Replace", "Also replace genres that the files have, not just empty ones.")
    ] = False
    level: Annotated[
        str | None,
        Option(
            "Level",
            "Write broad families, such as Metal, or styles, such as Doom Metal.",
            "your genres, else families",
            ("families", "styles"),
        ),
    ] = None
    count: Annotated[
        int | None,
        Option("Count", "Write up to N genres. By default one, or all of yours.", "one", least=1),
    ] = None
    genres: Annotated[
        str | None,
        Option("Genres", 'Write only these, as in "Rock;Jazz;Hip Hop".', "any", metavar="LIST"),
    ] = None
    min_confidence: Annotated[
        float, Option("Confidence", "Write only answers at least this sure.", most=1, metavar="P")
    ] = 0.8
    pages: Annotated[
        int | None,
        Option(
            "Pages",
            "Find N pages for each artist. By default one, and more for those in doubt.",
            "as needed",
        ),
    ] = None
    keep_time: Annotated[bool, Option("Keep time", "Keep each file's modification time.")] = False
    allow_outside: Annotated[
        bool, Option("Allow outside", "Follow links that lead out of the folders.", in_form=False)
    ] = False


class Action(StrEnum):
    WRITE = "write"
    WRITTEN = "written"
    KEEP = "keep"
    """The tag is fine, or there is nothing better."""
    SKIP = "skip"
    """The file cannot be read or written."""


class Answer(NamedTuple):
    """Genres for a track, or why there are none to write."""

    genres: tuple[str, ...] = ()
    confidence: float | None = None
    basis: str | None = None
    """As in `classify`. What comes from the user's tags and labels is `labels`."""
    reason: str = ""
    """Where the genres come from; or, if they may not be written, why."""
    usable: bool = False


class TagChange(NamedTuple):
    track: Track
    action: Action
    reason: str
    answer: Answer = Answer()

    @property
    def old(self) -> tuple[str, ...]:
        return self.track.genre.values

    @property
    def new(self) -> tuple[str, ...]:
        return self.answer.genres if self.action in (Action.WRITE, Action.WRITTEN) else ()
