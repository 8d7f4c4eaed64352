import json
import os

import pytest
from click.testing import CliRunner

from genretui import api
from genretui.actions import extraction
from genretui.commands.main import main
from tests import helpers
from tests.extract.pages import PROSE, magazine, paragraphs

ENGLISH = PROSE["en"]


@pytest.fixture(autouse=True)
def _saved_pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "review.html").write_text(magazine(paragraphs(ENGLISH)), encoding="utf-8")
    (tmp_path / "notes.txt").write_bytes(b"one\ttwo\n\n\x1b[2Jthree")


def run(*arguments):
    return CliRunner().invoke(main, ["extract", *arguments], catch_exceptions=False)


def test_one_page_prints_its_text_and_makes_no_library():
    assert run("review.html").stdout.splitlines() == ENGLISH
    assert not os.path.exists(os.environ["GENRETUI_LIBRARY"])  # noqa: PTH110


def test_several_pages_are_named_and_cannot_steer_the_terminal():
    assert run("notes.txt", "review.html").stdout.splitlines() == [
        "==> notes.txt <==",
        "one\ttwo",
        "",
        "\ufffd[2Jthree",
        "==> review.html <==",
        *ENGLISH,
    ]


def test_json_is_one_exact_line_a_file():
    rows = map(json.loads, run("./review.html", "notes.txt", "--json").stdout.splitlines())
    assert list(rows) == [
        {
            "file": "./review.html",
            "title": "Quillfire: Ink and Ashes | The Stylus",
            "text": "\n".join(ENGLISH),
        },
        {"file": "notes.txt", "title": "", "text": "one\ttwo\n\n\x1b[2Jthree"},
    ]


@pytest.mark.parametrize("bad", ["missing.html", ".", "scan.pdf"])
def test_a_file_that_cannot_be_read_fails_without_stopping_the_rest(bad, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7\0")
    result = run(bad, "review.html", "--json")
    assert result.exit_code == 1
    assert bad in result.stderr
    assert json.loads(result.stdout)["file"] == "review.html"


def test_the_method_is_the_librarys_unless_it_is_given():
    with api.Library(os.environ["GENRETUI_LIBRARY"], create=True) as library:
        library.method = "all"
    assert "Tickets" in run("review.html").stdout
    assert "Tickets" not in run("review.html", "--method", "auto").stdout


def test_wrong_usage():
    assert run().exit_code == 2
    assert run("review.html", "--method", "best").exit_code == 2


def test_worker_processes_give_the_same_results_in_order(monkeypatch):
    files = ["review.html", "missing.html", "notes.txt"] * 30
    alone = list(api.extract_files(files))
    monkeypatch.setattr(extraction, "seconds_a_page", lambda method: 1)
    assert list(api.extract_files(files)) == alone
    assert [page.file for page in alone] == files


MEASURED = "<p><a href=/>Home</a> | shop</p><p>" + "word " * 40 + "</p><p>The end</p>"


def test_blocks_come_with_their_measures_and_verdicts(tmp_path):
    (tmp_path / "a.html").write_text(MEASURED)
    found = json.loads(
        helpers.run("extract", tmp_path / "a.html", "--method=words", "--blocks", "--json").stdout
    )
    assert [list(block.values())[1:] for block in found["blocks"]] == [
        [2, 2, 0.5, False],
        [40, 16, 0, True],
        [2, 2, 0, True],
    ]
    assert list(found["blocks"][0]) == ["text", "words", "text_density", "link_density", "kept"]


def test_the_histogram_counts_kept_and_dropped_blocks_by_length(tmp_path):
    (tmp_path / "a.html").write_text(MEASURED)
    drawn = helpers.run("extract", tmp_path / "a.html", "--method=words", "--histogram").stdout
    rows = [line.split() for line in drawn.splitlines()[1:]]
    assert [row for row in rows if len(row) > 3] == [
        ["2", "1", "1", "█░"],
        ["33-64", "1", "0", "█"],
    ]


def test_a_page_with_too_many_tags_is_named_and_the_others_are_read(tmp_path):
    (tmp_path / "a.html").write_text("a<br>" * 400_000)
    (tmp_path / "b.html").write_text("<p>A jazz trio.")
    result = helpers.run("extract", tmp_path / "a.html", tmp_path / "b.html", status=1)
    assert "a.html: it has more than 320,000 tags" in result.stderr
    assert "A jazz trio." in result.stdout
