"""CSV, TSV and lists of one name a line."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from genretui.core.errors import InputError
from genretui.importing.formats.columns import (
    SAMPLE_ROWS,
    Columns,
    Row,
    from_content,
    from_header,
    header_key,
)
from genretui.importing.formats.entries import Entry, ImportContext, fault, place_of
from genretui.importing.formats.tables import bare_name, read_table

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\x1f"
"""A separator that no list holds, so that a whole line is one cell."""
_EXCEL_HINT = re.compile(r'\A"?sep=."?(?=[\r\n])', re.IGNORECASE)
# iTunes quotes nothing, so a quote that opens one of its cells may never be closed.
_OPEN_QUOTE_THEN_TAB = re.compile(rb'"(?<![^\t\r\n]")[^"\t\r\n]+\t[^"\r\n]*(?![^\r\n])')

# What a text is, if most of its lines begin like this.
_NOT_NAMES = {
    "a list of URLs": r"https?://",
    "a list of files": r"(?i)[a-z]:\\|~?/\w+/|.*\.(mp3|flac|m4a|ogg|opus|wav|aiff?|wma|jpg|html)$",
    "a cue sheet": r"(REM|PERFORMER|TITLE|FILE|TRACK|INDEX) [\"\dA-Z]",
    "a log or timed lyrics": r"\[?(\d{4}-\d\d-\d\d|\d\d:\d\d[:.]\d\d)",
    "settings or program code": r"[\w.\[\]-]+ ?= ?\S|(import|from|def|return) [a-z_]|.*[{};:]$",
    "a list of tracks": r"\d{1,3}\. .+ [-–] |.+ [-–] (?!Topic$)",
    "a table": r"([^,]*,(?! )){3}|([^;]*;){3}|([^|]*\|){3}",
    "prose": r"(\S+ +){9}.*\b[a-z]+ [a-z]+ [a-z]+\b",
}


def read_delimited(
    path: Path, text: str, context: ImportContext, *, is_csv: bool
) -> Iterator[Entry]:
    """A file that is not named as CSV is a list of names, unless it is plainly a table."""
    data = _cleaned(text)
    samples = {separator: _sample(path, data, separator) for separator in _SEPARATORS}
    if headed := _headed(samples, is_csv):
        separator, header = headed
        return read_table(path, _rows(path, data, separator), header, context)
    if not is_csv and not _share_split(samples["\t"]) > 0.5:
        return _read_names(path, data, context)
    separator = _ONE_COLUMN
    columns = from_header(_sample(path, data, separator))
    if not columns:
        separator = _separator_without_header(path, samples)
        sample = list(islice(_rows(path, data, separator), SAMPLE_ROWS))
        if not sample:
            return iter(())
        columns = from_content(str(path), sample)
    return read_table(path, _rows(path, data, separator), columns, context)


def headed_table(path: Path, text: str) -> tuple[str, Columns, Iterator[Row]] | None:
    """The separator, the columns and the rows, if there is a header of several columns."""
    data = _cleaned(text)
    samples = {separator: _sample(path, data, separator) for separator in _SEPARATORS}
    headed = _headed(samples, is_csv=True)
    return headed and (*headed, _rows(path, data, headed[0]))


def _cleaned(text: str) -> bytes:
    """Joined files hold a byte-order mark each, and DOS ends a file with Ctrl-Z."""
    return _EXCEL_HINT.sub("", text).replace("\n\ufeff", "\n").rstrip("\x1a").encode()


def _headed(samples: dict[str, list[Row]], is_csv: bool) -> tuple[str, Columns] | None:
    """The separator under which most columns are known by their headers."""
    found = [
        (separator, columns)
        for separator, sample in samples.items()
        if (columns := from_header(sample))
        and columns.width > 1
        and (is_csv or separator == "\t" or len(columns.indices) > 1)
    ]
    return max(found, key=lambda pair: len(pair[1].indices), default=None)


def _read_names(path: Path, data: bytes, context: ImportContext) -> Iterator[Entry]:
    lines = ((number, line.strip()) for number, line in enumerate(_lines(data), 1) if line.strip())
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and header_key(sample[0][1]) in ("artist", "artists", "artistname"):
        context.skip("heading(s)")
        del sample[0]
    else:
        _check_are_names(path, [line for _, line in sample])
    for number, name in chain(sample, lines):
        yield from bare_name(place_of(path, number), name, context)


def _check_are_names(path: Path, lines: list[str]) -> None:
    for kind, pattern in _NOT_NAMES.items():
        if 2 * sum(bool(re.match(pattern, line[:300])) for line in lines) > len(lines):
            raise InputError(
                f"{path} seems to be {kind}, not a list of artists. "
                "If it is one, add a first line that says Artist."
            )


def _separator_without_header(path: Path, samples: dict[str, list[Row]]) -> str:
    separator = max(samples, key=lambda s: (_share_split(samples[s]), not _as_in_prose(samples[s])))
    sample = samples[separator]
    split = [row for row in sample if len(row.cells) > 1]
    if not split:
        return _ONE_COLUMN
    # "Salt, Smoke & Rain" among plain names may be one name, or a name and a genre.
    share = _share_split(sample)
    if separator != "\t" and share < 1 and (share <= 0.5 or _as_in_prose(sample)):
        raise fault(
            place_of(path, split[0].line),
            f"It is not clear whether “{separator}” is part of a name or starts a column. "
            f"Add a first row: artist{separator}genre, or just artist.",
        )
    return separator


def _as_in_prose(sample: list[Row]) -> bool:
    return any(cell.startswith(" ") for row in sample for cell in row.cells[1:])


def _share_split(sample: list[Row]) -> float:
    return sum(len(row.cells) > 1 for row in sample) / max(len(sample), 1)


def _sample(path: Path, data: bytes, separator: str) -> list[Row]:
    """The first rows, as far as this separator makes sense of them."""
    sample: list[Row] = []
    with suppress(InputError):
        sample.extend(islice(_rows(path, data, separator), SAMPLE_ROWS))
    return sample


def _rows(path: Path, data: bytes, separator: str) -> Iterator[Row]:
    """Those that are not blank."""
    record: list[str] = []

    def remembered_lines() -> Iterator[str]:
        for text in _lines(data):
            record.append(text)
            yield text

    is_unquoted = separator == "\t" and _OPEN_QUOTE_THEN_TAB.search(data)
    reader = csv.reader(
        remembered_lines(),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=bool(re.search(rf'[{separator}] +"'.encode(), data)),
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        record.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(record[-1]) > csv.field_size_limit():
                raise fault(place_of(path, line), "A cell is too long.") from error
            if len(record) > 1 or record[0].count('"') % 2:
                raise fault(place_of(path, line), "A double quote is not closed.") from error
            cells = _typed_by_hand(record[0], separator)
        if any(map(str.strip, cells)):
            yield Row(line, cells)


def _typed_by_hand(line: str, separator: str) -> list[str]:
    """After a closing quote comes either padding, or the rest of "Weird Al" Yankovic."""
    unpadded = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', line)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if unpadded == line else csv.QUOTE_MINIMAL
    return next(csv.reader([unpadded], delimiter=separator, quoting=quoting, skipinitialspace=True))


def _lines(data: bytes) -> Iterator[str]:
    # A StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
