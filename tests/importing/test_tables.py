"""CSV, TSV and text lists, as people save and type them."""

import csv
import gzip
import io

import pytest

from genretui import api
from tests.library.support import labels, links, pages, read, refusal, write

ROWS = [("Motörhead", "Metal"), ("Earth, Wind & Fire", "Funk"), ('"Weird Al"; Jr', "Comedy")]
EXPECTED = {name: [genre] for name, genre in ROWS}


def table(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", [[("artist", "genre")], []])
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
def test_separators_encodings_and_line_endings(separator, header, encoding, ending):
    assert read("a.csv", table(header + ROWS, separator, ending).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    "above",
    [
        " ARTIST , Genre ",
        "Band Name,Style",
        "name,category",
        "Künstler,Genre(s)",
        "My records\n\nartist,genre",
        "Artists,\n,\nartist,genre",
        "Saved on,1 May\nartist,genre",
        "sep=,\nartist,genre",
    ],
)
def test_headers_and_what_lies_above_them(above):
    assert read("a.csv", f"{above}\n{table(ROWS)}\n,\n") == EXPECTED


@pytest.mark.parametrize("name", ["a.CSV", "a.txt", "a", "a.tsv"])
def test_a_header_makes_a_table_whatever_the_file_is_called(name):
    assert read(name, table([("artist", "genre"), *ROWS])) == EXPECTED


def test_columns_in_any_order_and_those_not_read_are_named(library):
    file = write("a.csv", "No.,Genre 2,Mood,Artist,Genre 1\n1,Soul,calm,Sade,Jazz\n")
    summary = api.import_paths(library, file)
    assert labels(library) == {"Sade": ["Jazz", "Soul"]}
    assert "Not read from a.csv: “No.”, “Mood”." in str(summary)


def test_the_summary_says_when_there_was_no_header(library):
    assert "a.csv has no header" in str(api.import_paths(library, write("a.csv", table(ROWS))))


def test_a_byte_order_mark_does_not_hide_the_header():
    data = b'\xef\xbb\xbfartist,genre\r\n"M\xc3\xb6rk, Inc.",metal\r\n'
    assert read("a.csv", data) == {"Mörk, Inc.": ["metal"]}
    assert read("joined.csv.gz", gzip.compress(data * 2)) == {"Mörk, Inc.": ["metal"]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_file(encoding):
    text = "artist\n" + "Blur\n" * 30_000 + "Björk\n"
    assert read("a.csv", text.encode(encoding)) == {"Blur": [], "Björk": []}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('genre, artist\nFunk, "Earth, Wind"', {"Earth, Wind": ["Funk"]}),
        ('artist,genre\n"Earth, Wind"  ,Funk', {"Earth, Wind": ["Funk"]}),
        (
            'artist,genre\n"Weird Al" Yankovic,Pop\nA,B',
            {'"Weird Al" Yankovic': ["Pop"], "A": ["B"]},
        ),
        (
            "artist,genre\nA,rock; pop|soul\nB\nC,N/A",
            {"A": ["rock", "pop", "soul"], "B": [], "C": []},
        ),
        ("artist,genre\nA,rock\n a ,pop\nA,ROCK,,", {"A": ["rock", "pop"]}),
        ("artist;genre\nA, B, C;rock, roll", {"A, B, C": ["rock, roll"]}),
        ("artist\nSalt, Smoke & Rain\nAC/DC", {"Salt, Smoke & Rain": [], "AC/DC": []}),
        (
            'Blur\n"Earth, Wind"\nThe Band\nName',
            {"Blur": [], "Earth, Wind": [], "The Band": [], "Name": []},
        ),
        ("A,rock\nB,pop\nC", {"A": ["rock"], "B": ["pop"], "C": []}),
        ("A,rock;pop\nB,jazz", {"A": ["rock", "pop"], "B": ["jazz"]}),
        ("Earth, Wind;funk", {"Earth, Wind": ["funk"]}),
        ("artist,genre,tracks\nA,rock;pop,12", {"A": ["rock", "pop"]}),
        ("A,https://example.org/a,rock", {"A": ["rock"]}),
        ("artist,genre\nUnknown,Other\nNA,null", {"Unknown": ["Other"], "NA": []}),
        ("```csv\nartist,genre\nA,rock\n```\n", {"A": ["rock"]}),
        ("artist,genre\n", {}),
        ("", {}),
    ],
)
def test_tables_typed_by_hand(text, expected):
    assert read("a.csv", text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("artist,genre\nA,rock\nEarth, Wind,funk", "a.csv, line 3: The row has 3 cells"),
        ("artist,genre\nTyler, The Creator,", "a.csv, line 2: The row has 3 cells"),
        ('artist,genre\n"A,rock\nB,pop\n', "a.csv, line 2: A double quote is not closed"),
        ('artist,genre\n"A\nB",rock\n\n,pop', "a.csv, line 5: The row has no artist"),
        ("who,genre\nA,rock", "a.csv, line 1: The header has no artist column"),
        ("AC/DC\nSalt, Smoke & Rain", "a.csv, line 2: It is not clear whether “,”"),
        ("My bands\n\nA,rock\nB,pop", "a.csv, line 1: This may be a title"),
        ("\n".join(f"rock,{name}" for name in "ABCDEFGH"), "a.csv, line 1: With no header"),
        ("1,A,rock\n2,B,pop", "a.csv, line 1: With no header"),
        ("artist,url\nA,ftp://example.org/", "a.csv, line 2: “ftp://example.org/” is not an http"),
        ("artist,file\nA,gone.html", "a.csv, line 2: There is no file gone.html"),
        ("artist\nA\nB\0", "a.csv, line 3: There is a NUL"),
        ("artist\n" + "x" * 1001, "a.csv, line 2: An artist's name may have 1,000 characters"),
        ("artist,genre\nA," + "x" * 200_000, "a.csv, line 2: A cell is too long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refusal_names_the_file_the_line_and_the_cause(text, message):
    assert refusal("a.csv", text).startswith(message)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Save it as CSV"),
        ("a.pdf", b"%PDF-1.7\n", "Save it as CSV"),
        ("a.html", b"<p>Blur</p>", "is a page, not a list"),
        ("a.csv.gz", gzip.compress(b"artist\nA\n" * 99)[:-12], "damaged or cut short"),
    ],
)
def test_files_that_are_not_lists(name, content, message):
    assert message in refusal(name, content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_line_of_a_text_list_is_a_name(encoding):
    names = ["[untitled]", "AC/DC", "Salt, Smoke & Rain", "9,000 Moths", "#1 Dads", '"Q"', "a;b"]
    names += ["007", "!!!", "Unknown", "'+44", "夜明けの電車", "a\u2028b"]
    text = "\r\n\r\n".join(f" {name} " for name in names)
    assert read("a.txt", text.encode(encoding)) == {name: [] for name in names}


def test_a_text_list_in_which_every_name_has_a_comma():
    assert read("a.txt", "Artists\nEarth, Wind\n9,000 Moths") == {
        "Earth, Wind": [],
        "9,000 Moths": [],
    }


def test_two_columns_pasted_from_a_spreadsheet():
    assert read("a.txt", "Earth, Wind\tFunk\nBlur\t\n") == {"Earth, Wind": ["Funk"], "Blur": []}


def test_urls_wait_for_a_crawl(library):
    cell = "example.org/a;b#top; HTTPS://example.org/c,d"
    summary = api.import_paths(library, write("a.csv", f'artist,url\nA,"{cell}"\n'))
    assert [(link.url, link.outcome) for link in links(library, "A")] == [
        ("https://example.org/a;b", "pending"),
        ("https://example.org/c,d", "pending"),
    ]
    assert summary.urls_added == 2


def test_files_are_relative_to_the_list(library):
    write("in/pages/a", "plain words")
    write("in/pages/b.HTM", b"Mot\xf6rhead")
    write("in/c.pdf", b"%PDF-1.7")
    rows = "A,pages/a,html,\nA,pages\\b.HTM,,https://example.org/b\nA,c.pdf,Application/PDF,"
    api.import_paths(library, write("in/a.csv", f"artist,file,doc_type,url\n{rows}"))
    assert [(page.url, page.body, page.doc_type) for page in pages(library, "A")] == [
        (None, b"plain words", "text/html"),
        ("https://example.org/b", b"Mot\xf6rhead", "text/html"),
        (None, b"%PDF-1.7", "application/pdf"),
    ]
    assert library.artists.all()[0].pages == 2
