"""Excel workbooks."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import escape, range_boundaries

from genretui.core.errors import InputError
from genretui.core.limits import MAX_TABLE_BYTES
from genretui.importing.files import check_size, expansion_limit
from genretui.importing.formats.columns import SAMPLE_ROWS, Row, from_content, from_header
from genretui.importing.formats.entries import Entry, ImportContext
from genretui.importing.formats.tables import read_table

_MAX_ROWS = 2**20  # Excel's own limit.
_MAX_COLUMNS = 256
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read_workbook(path: Path, data: bytes, context: ImportContext) -> Iterator[Entry]:
    """Every visible sheet that has a header; or the only sheet, with or without one."""
    sheets = _sheets(path, data)
    headers = {title: from_header(rows[:SAMPLE_ROWS]) for title, rows in sheets.items()}
    if len(sheets) > 1 and not any(headers.values()):
        raise InputError(f"{path}: No sheet has a column headed “artist”.")
    for title, rows in sheets.items():
        name = path.with_name(f"{path.name} [{title}]") if len(sheets) > 1 else path
        if columns := headers[title]:
            yield from read_table(name, rows, columns, context)
        elif len(sheets) == 1:
            yield from read_table(name, rows, from_content(str(name), rows), context)
        else:
            context.skip("sheet(s) with no artist column")


def _sheets(path: Path, data: bytes) -> dict[str, list[Row]]:
    try:
        archive = ZipFile(BytesIO(data))
        size = sum(part.file_size for part in archive.infolist())
        check_size(size, min(MAX_TABLE_BYTES, expansion_limit(len(data))), path)
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it drops.
            book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: rows for sheet in visible if (rows := _rows(sheet, archive))}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises.
        raise InputError(f"{path} is not a readable .xlsx workbook. Try it as CSV.") from error


def _rows(sheet: Any, archive: ZipFile) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    rows = []
    for line, cells in enumerate(islice(sheet.iter_rows(), _MAX_ROWS), 1):
        texts = [_shown(cell) for cell in cells[:_MAX_COLUMNS]]
        if any(map(str.strip, texts)):
            rows.append(Row(line, texts))
    # openpyxl tells of merged cells only in its other mode, which needs many times the memory.
    for merged in _MERGED.findall(archive.read(sheet._worksheet_path)):
        _fill_down(rows, *range_boundaries(merged.decode()))
    return rows


def _fill_down(rows: list[Row], column: int, top: int, _right: int, bottom: int) -> None:
    """A genre in a cell that spans several rows belongs to each of them."""
    line = attrgetter("line")
    spanned = rows[bisect_left(rows, top, key=line) : bisect_right(rows, bottom, key=line)]
    if spanned and spanned[0].line == top and column <= len(spanned[0].cells):
        for row in spanned[1:]:
            row.cells.extend([""] * (column - len(row.cells)))
            row.cells[column - 1] = spanned[0].cells[column - 1]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        zeros = cell.number_format if not cell.number_format.strip("0") else ""
        return str(int(value)).zfill(len(zeros))
    return "" if value is None else str(escape.unescape(str(value)))
