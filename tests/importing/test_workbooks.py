import io

import openpyxl

from genretui import api
from tests.library.support import labels, read, refusal, write


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_cells_are_read_as_they_are_shown():
    rows = [["My bands"], [], [None, "Artist", "Genre"], [None, 311.0, "Rock"], [None, 7]]
    book = workbook(bands=[*rows, [None, "Sade", "Soul"], [None, 3.5]])
    book["bands"]["B5"].number_format = "000"
    book["bands"].merge_cells("C4:C5")
    assert read("a.XLSX", saved(book)) == {
        "311": ["Rock"],
        "007": ["Rock"],
        "Sade": ["Soul"],
        "3.5": [],
    }


def test_every_visible_sheet_with_a_header_is_read(library):
    book = workbook(
        notes=[["Ask Sam"]],
        one=[["artist"], ["Nas"]],
        two=[["genre", "band"], ["Pop", "ABBA"]],
        old=[["artist"], ["Gone"]],
    )
    book["old"].sheet_state = "hidden"
    summary = api.import_paths(library, write("a.xlsx", saved(book)))
    assert labels(library) == {"ABBA": ["Pop"], "Nas": []}
    assert "1 sheet with no artist column" in str(summary)


def test_a_lone_sheet_needs_no_header():
    assert read("a.xlsx", saved(workbook(s=[["A, B", "Pop"], ["C"]]))) == {"A, B": ["Pop"], "C": []}


def test_refusals():
    good = saved(workbook(one=[["artist"], ["A"]], two=[["artist", "genre"], [None, "Pop"]]))
    assert refusal("a.xlsx", good) == "a.xlsx [two], line 2: The row has no artist."
    assert "No sheet has" in refusal("a.xlsx", saved(workbook(one=[["A"]], two=[["B"]])))
    assert refusal("a.xlsx", good[:-200]).startswith("a.xlsx is not a readable .xlsx")
