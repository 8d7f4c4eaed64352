import base64
import gzip
import json

import pytest

from genretui import api
from genretui.core.limits import MIB
from genretui.importing.files import decoded
from tests.library.support import jsonl, pages, read, refusal, write

ROWS = [{"artist": "Motörhead", "genres": ["Metal", "Rock"]}, {"artist": "Blur"}]
LINES = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)


@pytest.mark.parametrize("name", ["a.jsonl", "a"])
@pytest.mark.parametrize(
    "content",
    [
        *(LINES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(jsonl(ROWS[0]).encode()) + gzip.compress(jsonl(ROWS[1]).encode()),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        '{"Name": "Motörhead", "Genre": "Metal; Rock", "url": NaN}\n{"artist": "Blur"}',
    ],
    ids=lambda content: ascii(content[:12]),
)
def test_the_same_rows_saved_in_many_ways(name, content):
    assert read(name, content) == {"Motörhead": ["Metal", "Rock"], "Blur": []}


def test_numbers_are_names_as_typed():
    names = ("311", '"311"', '"007"', "3.10", '"The The"')
    text = "\n".join(f'{{"artist": {name}, "genres": ["rock"]}}' for name in names)
    assert list(read("a.jsonl", text)) == ["007", "3.10", "311", "The The"]


def test_content_is_text_whatever_it_declares(library):
    html = '<meta charset="windows-1252"><p>Motörhead</p>'
    row = {"artist": "A", "content_type": "Text/HTML; charset=latin-1", "content": html}
    api.import_paths(library, write("a.jsonl", jsonl(row)))
    (page,) = pages(library, "A")
    assert (page.body, page.content_type) == (html.encode(), "text/html; charset=utf-8")


def test_a_meta_tag_in_a_value_does_not_decode_the_file():
    assert list(read("a.json", '[{"artist": "Björk", "content": "<meta charset=koi8-r>"}]')) == [
        "Björk"
    ]


def test_base64_is_bytes_and_a_missing_type_is_inferred(library):
    body = b'<meta charset="windows-1252"><p>Mot\xf6rhead</p>'
    rows = jsonl(
        {"artist": "A", "content_base64": base64.encodebytes(body).decode()},
        {"artist": "A", "content": "1 < 2 \ud83d", "url": "notes/7"},
        {"artist": "A", "content": ""},
    )
    api.import_paths(library, write("a.jsonl", rows))
    first, second, third = pages(library, "A")
    assert (first.doc_type, first.body) == ("text/html", body)
    assert "Motörhead" in decoded(first.body)[1]
    assert (second.doc_type, second.body, second.url) == ("text/plain", b"1 < 2 ?", None)
    assert third.body == b""


def test_rows_longer_than_one_read(library):
    texts = ["é" * MIB, " " * (3 * MIB) + "x", "short"]
    rows = jsonl(*({"artist": "A", "content": text} for text in texts))
    api.import_paths(library, write("a.jsonl", rows))
    assert [page.body.decode() for page in pages(library, "A")] == texts


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"artist": "B", "genres": ["ro', "This is not JSON. Unterminated string"),
        ('"B"', "A row must be an object"),
        ('{"genres": ["rock"]}', "The row has no “artist”"),
        ('{"artist": " "}', "An artist needs a name"),
        ('{"artist": true}', "“artist” must be text"),
        ('{"artist": "\\ud800"}', "'\\ud800' holds bytes that are not text"),
        ('{"artist": "B", "genres": [["rock"]]}', "“genres” must be text, or a list"),
        ('{"artist": "B", "content_base64": "@"}', "“content_base64” is not base64"),
        ('{"artist": "B", "url": "javascript:x"}', "“javascript:x” is not an http"),
        ('{"artist": "B", "origin": "x", "outcome": "kept", "content": ""}', "'x' is not a valid"),
        ('{"method": "magic"}', "There is no method “magic”"),
        ('{"a":' * 100_000, "The row is nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_row_is_named(row, cause):
    message = refusal("a.jsonl", f'{{"artist": "A"}}\n\n{row}\n')
    assert message.startswith(f"a.jsonl, line 3: {cause}")


def test_the_line_of_a_bad_row_in_an_array():
    assert "line 3: The row has no" in refusal("a.json", '[\n{"artist": "A"},\n{}\n]')
