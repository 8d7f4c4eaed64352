"""Tagging a CSV of tracks, which gives a copy with a genre column."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path

from genretui.core import cells
from genretui.core.errors import InputError
from genretui.core.files import atomic_write, check_output
from genretui.core.limits import MAX_TABLE_BYTES
from genretui.core.tagging import Action, TagChange
from genretui.core.tracks import GenreFields, Track
from genretui.importing.files import UTF16_MARKS, is_binary, read_chunks
from genretui.importing.formats.delimited import headed_table
from genretui.importing.formats.entries import ImportContext
from genretui.importing.formats.tables import data_rows, track_of

_ACCEPTED = "accepted"


class TrackTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        data, context = b"".join(read_chunks(path, MAX_TABLE_BYTES)), ImportContext()
        table = None if is_binary(data) else headed_table(path, context.text_of(path, data))
        if table is None:
            raise InputError(
                f"{path} is not a music folder, an audio file, or a CSV with an artist column."
            )
        self._separator, self._columns, rows = table
        self._rows = list(data_rows(path, rows, self._columns, context))
        # Excel reads UTF-8 only after a byte-order mark. The copy gets one if the table had one, or
        # was in a guessed encoding, which leaves a note.
        has_mark = data.startswith((BOM_UTF8, *UTF16_MARKS))
        self._encoding = "utf-8-sig" if has_mark or context.notes else "utf-8"

    @property
    def default_copy(self) -> Path:
        name = Path(self.path.name.removesuffix(".gz"))
        return self.path.with_name(f"{name.stem}.tagged{name.suffix}")

    def tracks(self) -> list[Track]:
        """One for each row, which counts for its first artist."""
        tracks = []
        for row in self._rows:
            place, credits, genres = track_of(self.path, row, self._columns)
            album = self._columns.first("album", row)
            credit = next(iter(credits), "")
            tracks.append(Track(place, "", credit, album=album, genre=GenreFields(genres)))
        return tracks

    def check_copy(self, copy: Path, *, force: bool) -> None:
        if copy.exists() and copy.samefile(self.path):
            raise InputError(f"{copy} is the table itself. Name another file for the copy.")
        check_output(copy, same_kind=self._is_copy, force=force)

    def write_copy(
        self, copy: Path, changes: Sequence[TagChange], *, force: bool = False
    ) -> list[TagChange]:
        """New genres are also listed under `accepted`, so that no import takes them as labels."""
        self.check_copy(copy, force=force)
        assert self._columns.header
        header = list(self._columns.header.cells)
        places = []
        for role in ("genre", _ACCEPTED):
            if not (found := self._columns.indices.get(role)):
                header.append(role)
            places.append(found[0] if found else len(header) - 1)
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._separator)
        writer.writerow(header)
        for row, change in zip(self._rows, changes, strict=True):
            values = row.cells[: self._columns.width]
            values += [""] * (len(header) - len(values))
            for place in places if change.new else ():
                values[place] = cells.guarded(cells.joined(change.new))
            writer.writerow(values)
        with atomic_write(copy, same_kind=self._is_copy, force=force) as file:
            file.write(text.getvalue().encode(self._encoding))
        return [c._replace(action=Action.WRITTEN) if c.new else c for c in changes]

    def _is_copy(self, path: Path) -> bool:
        assert self._columns.header
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = next(csv.reader([file.readline(100_000)], delimiter=self._separator))
        return header[-1:] == [_ACCEPTED] and set(self._columns.header.cells) <= set(header)
