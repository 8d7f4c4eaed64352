"""Past a limit, the refusal comes within a cap on memory and on CPU time."""

import gzip
import io
import os
import zipfile
from pathlib import Path

import pytest

from genretui import api
from genretui.core.limits import MAX_NAME_LENGTH, MAX_PAGE_BYTES, MIB
from tests.library.support import finish, jsonl, limited, linux_only, pages, read, write

ROW = b'{"artist": "A"}\n'


def bomb(name, start, filler, mebibytes=2048):
    return write(name, gzip.compress(start) + gzip.compress(filler * MIB) * mebibytes)


def sparse(name, start=b""):
    os.truncate(write(name, start), 8 * 1024 * MIB)
    return Path(name)


def swollen_workbook():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (120 * MIB))
    return write("a.xlsx", data.getvalue())


TOO_LARGE = {
    "endless row": lambda: bomb("a.jsonl.gz", ROW + b'{"artist": "', b"x"),
    "endless blank lines": lambda: bomb("a.jsonl.gz", ROW, b"\n", 512),
    "gzipped list": lambda: bomb("a.csv.gz", b"artist\n", b"x"),
    "gzipped page": lambda: bomb("in/A/1.html.gz", b"", b"x").parents[1],
    "list": lambda: sparse("a.csv", b"artist\n"),
    "row": lambda: sparse("a.jsonl", ROW),
    "page": lambda: sparse("in/A/1.html").parents[1],
    "page in a row": lambda: write("a.jsonl", jsonl({"artist": "A", "content": "x" * 17 * MIB})),
    "workbook": swollen_workbook,
}


@linux_only
@pytest.mark.parametrize("kind", TOO_LARGE)
def test_too_large(kind):
    path = TOO_LARGE[kind]()
    caps = limited(DATA=600 * MIB, CPU=20)
    status, _, message = finish("--library", "new.db", "import", path, before=caps)
    assert status == 1
    assert message.startswith(f"Error: {path}")
    assert "is too large: the limit is" in message
    assert not Path("new.db").exists()


def test_just_within_the_limits(library):
    name = "x" * MAX_NAME_LENGTH
    assert read("a.txt", name) == {name: []}
    write("in/A/1.html", b"x" * MAX_PAGE_BYTES)
    api.import_paths(library, "in")
    api.dump(library, "dump.jsonl.gz")
    with api.library_from("dump.jsonl.gz") as restored:
        assert len(pages(restored, "A")[0].body) == MAX_PAGE_BYTES
