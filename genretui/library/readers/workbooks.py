"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl

from genretui.core.errors import InputError
from genretui.core.limits import MAX_TABLE_BYTES
from genretui.library.files import check_size, expansion_limit
from genretui.library.readers.columns import SAMPLE_ROWS, Row, from_content, from_header
from genretui.library.readers.entries import Entry, Remarks
from genretui.library.readers.tables import read_table


def read_workbook(path: Path, data: bytes, remarks: Remarks) -> Iterator[Entry]:
    """Every visible sheet that has a header; or the only sheet, with or without one."""
    sheets = _sheets(path, data)
    headers = {title: from_header(rows[:SAMPLE_ROWS]) for title, rows in sheets.items()}
    if len(sheets) > 1 and not any(headers.values()):
        raise InputError(f"{path}: No sheet has a column headed “artist”.")
    for title, rows in sheets.items():
        name = path.with_name(f"{path.name} [{title}]") if len(sheets) > 1 else path
        if columns := headers[title]:
            yield from read_table(name, rows, columns, remarks)
        elif len(sheets) == 1:
            yield from read_table(name, rows, from_content(str(name), rows), remarks)
        else:
            remarks.skip("sheet(s) with no artist column")


def _sheets(path: Path, data: bytes) -> dict[str, list[Row]]:
    try:
        size = sum(part.file_size for part in ZipFile(BytesIO(data)).infolist())
        check_size(size, min(MAX_TABLE_BYTES, expansion_limit(len(data))), path)
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it drops.
            book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: rows for sheet in visible if (rows := list(_rows(sheet)))}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises.
        raise InputError(f"{path} is not a readable .xlsx workbook.") from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        texts = [_shown(cell) for cell in cells]
        if any(map(str.strip, texts)):
            yield Row(line, texts)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
