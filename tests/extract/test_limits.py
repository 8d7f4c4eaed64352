"""Any page under the size limit is read or skipped, in a process with capped memory and time."""

import json
import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui.core.limits import MAX_PAGE_BYTES, MIB
from genretui.core.unicode import normalize
from genretui.extract.main_text import extract_many
from tests.helpers import add_page, make_library, topical_rows

resource = pytest.importorskip("resource")

MARKS = "a" + "\u0316\u0301" * (MIB // 4)
UNCLOSED = "<p>" + "".join(f"<b id={number}>" for number in range(40))
PROSE = "Some words of prose. " * 20_000


def skipped_pages():
    """Each with a part of the reason."""
    return {
        "breaks.html": ("a<br>" * (MAX_PAGE_BYTES // 5), "tags"),
        "table.html": ("<table>" + "<tr><td>a" * (MAX_PAGE_BYTES // 10), "tags"),
        "blocks.html": ("a<br>" * 160_000, "blocks"),
        "copies.html": (UNCLOSED + "<p>x" * 100_000, "elements"),
        "classes.html": (f"<p><b class='{'ab ' * 300_000}'>" + "<p>x" * 20_000, "unclosed"),
    }


def read_pages():
    return {
        "marks.html": f"<title>{MARKS}</title><p>x<p>{MARKS}",
        "word.html": "<p>x<p>" + "y" * 4 * MIB,
        "nuls.html": ("<p>x<p>y" + " " * 5_000).ljust(MAX_PAGE_BYTES, "\0"),
        "menus.html": "<nav>" * 500 + PROSE,
        "headings.html": "<h1><div>" * 250 + "x<br>" + PROSE,
        "spans.html": "<p>" + "<i>a</i><span>" * 500 + PROSE,
    }


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1000**3, 1000**3))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-m", "genretui", *map(str, arguments)]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=one_thread)


@pytest.mark.parametrize("method", ["auto", "fusion"])
def test_extract_reads_each_page_or_names_it(tmp_path, method):
    skipped, read = skipped_pages(), read_pages()
    pages = {name: html for name, (html, _) in skipped.items()} | read
    for name, html in pages.items():
        (tmp_path / name).write_text(html, encoding="utf-8")
    done = capped("extract", "--json", "--method", method, *(tmp_path / name for name in pages))
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["file"] for row in found if row["text"]] == [str(tmp_path / name) for name in read]
    for line, (name, (_, reason)) in zip(done.stderr.splitlines(), skipped.items(), strict=True):
        assert reason in line.partition(f"{name}: ")[2]
    assert done.returncode == 1


def test_an_evaluation_counts_each_text_or_names_it():
    han = "".join(chr(0x4E00 + number**2 // 7 % 20_011) for number in range(1_000))
    pairs = "".join(
        han[number % 1_000] + chr(0x4E00 + number // 1_000) for number in range(600_000)
    )
    texts = {"Marks": MARKS + "\uff9e\u0301" * 100_000, "Word": "y" * 4 * MIB, "Pairs": pairs}
    with make_library(os.environ["GENRETUI_LIBRARY"], topical_rows(6)) as library:
        for name, text in texts.items():
            library.artists.add(name, ["folk"])
            add_page(library, name, text)
        add_page(library, "Artist 000", "a<br>" * MIB, "text/html")
    options = "--stem=porter", "--lemmas=en", "--char-ngrams=4", "--word-ngrams=3"
    done = capped("evaluate", "--model=knn1,nb", *options)
    assert "8 of 9 artists evaluated" in done.stdout
    assert "Artist 000: it has more than 320,000 tags" in done.stderr
    assert "Pairs: it has too many different words" in done.stderr


def test_vips_skips_a_page_that_is_too_large_for_a_browser(monkeypatch):
    pytest.importorskip("playwright")
    monkeypatch.setenv("GENRETUI_CHROMIUM", sys.executable)  # It is never started.
    [page] = extract_many([(b"<p>a" * 30_000, "text/html")], "vips")
    assert page.error == "it is too large for vips to lay out"


@given(st.text("ae \u0301\u0316\u0f73\uff9e\u1100\u1161é…か", max_size=15))
@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_normalising_a_long_text_gives_the_standard_result(form, piece):
    text = f"{piece} x" * 300
    assert normalize(form, text) == unicodedata.normalize(form, text)
