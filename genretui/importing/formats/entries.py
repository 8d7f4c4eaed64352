"""What every reader is given, and what it yields."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from genretui.core.errors import InputError
from genretui.core.pages import Origin, Outcome, Page
from genretui.importing.files import decoded

if TYPE_CHECKING:
    from genretui.genres.tree import GenreTree

_HIDDEN = re.compile(r"\.[^\W\d]")  # But not ".38 Special".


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
    location: str = ""
    """The file or the part of a page that the text came from. A new text there replaces it."""
    lookups: Mapping[str, str] = field(default_factory=dict)
    record: tuple[str, Mapping[str, object]] | None = None
    """In a dump, a table's name and a row of it. Then the artist may be blank."""


@dataclass
class ImportContext:
    """What the readers of one import share, and what they have to say besides entries."""

    encoding: str | None = None
    """Of lists. Without one, it is guessed."""
    allow_outside: bool = False
    """Whether a list or a link may bring in a file from outside its own folder."""
    artists: Sequence[str] = ()
    genres: Sequence[str] = ()
    """Those that the library holds, whose spellings win."""
    tree: Callable[[], "GenreTree | None"] = lambda: None
    """Gives the genre tree with the user's additions. Most imports need none."""
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    method: str | None = None
    """The extraction method that a dump names."""

    def skip(self, what: str, count: int = 1) -> None:
        self.skipped[what] += count

    def text_of(self, path: Path, data: bytes) -> str:
        """A list's text. A guess at its encoding is noted."""
        if self.encoding:
            try:
                return data.decode(self.encoding).removeprefix("\ufeff")
            except UnicodeError as error:
                raise InputError(f"{path} is not {self.encoding} text.") from error
        encoding, text = decoded(data)
        note = f"Read {path.name} as {encoding}; if names look wrong, undo and give --encoding."
        if not encoding.startswith("utf") and note not in self.notes:
            self.notes.append(note)
        return text

    def check_inside(self, file: Path, folder: Path) -> None:
        """Someone else's list or archive must not copy a private file into the library."""
        real, root = Path(os.path.realpath(file)), Path(os.path.realpath(folder))
        if not real.is_relative_to(root):
            where = f"outside {root}"
        elif any(_HIDDEN.match(part) for part in real.relative_to(root).parts):
            where = "hidden"  # A list in the home folder has .ssh beside it.
        else:
            return
        if not self.allow_outside:
            raise InputError(
                f"{file} leads to {real}, which is {where}. To read it, give --allow-outside."
            )


def place_of(file: Path | str, line: int) -> str:
    return f"{file}, line {line}"


def fault(place: str, cause: object) -> InputError:
    return InputError(f"{place}: {cause}")
