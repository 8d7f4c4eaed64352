import csv
import io
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui import api
from genretui.report.spreadsheet import write_csv
from tests.helpers import run, run_json
from tests.library.support import fill, links, write


@pytest.fixture
def own_library():
    """The one that commands open."""
    with api.Library(os.environ["GENRETUI_LIBRARY"], create=True) as library:
        yield library


def test_add_list_rename_merge_and_remove():
    assert run("add", "AC/DC", "--genre", "Rock").stderr == "Added “AC/DC” as Rock.\n"
    assert run("add", "ac/dc", "--genre", "rock").stderr == "Nothing new for “ac/dc”.\n"
    run("add", "ACDC", "--genre", "Pop")
    run("add", "ACDC", "--genre", "Metal", "--relabel")
    run("add", "Gone")
    run("merge", "acdc", "AC/DC")
    run("rename", "AC/DC", "AC⚡DC")
    run("remove", "gone")
    assert run_json("list") == [{"artist": "AC⚡DC", "genres": ["Rock", "Metal"], "pages": 0}]
    assert "Did you mean “AC⚡DC”?" in run("remove", "ACDC", status=1).stderr


def test_a_typed_url_revives_a_dropped_page(own_library):
    fill(own_library)
    run("add", "Motörhead", "--url", "https://example.org/ad")
    assert links(own_library, "Motörhead")[-1].outcome == "kept"


def test_the_list_shows_names_as_typed_and_marks_accepted_genres(own_library):
    own_library.artists.add("Loud [/b] Club\x1b[2J")
    own_library.artists.accept("Loud [/b] Club\x1b[2J", ["[pop]", "Ska"])
    line = run("list").stdout.splitlines()[-1]
    assert " ".join(line.split()) == "Loud [/b] Club\ufffd[2J [pop] (guess), Ska (guess) 0"


def test_genres():
    run("import", write("a.csv", "artist,genre\nA,rap\nB,trap\nC,hiphop\nD,Blues"))
    assert "which has 3 artists" in run("genres", "merge", "rap", "trap", "hiphop").stderr
    run("genres", "rename", "hiphop", "Hip Hop")
    assert "no genre “nope”" in run("genres", "merge", "Blues", "nope", "X", status=1).stderr
    expected = [{"genre": "Hip Hop", "artists": 3}, {"genre": "Blues", "artists": 1}]
    assert run_json("genres") == run_json("genres", "list") == expected
    assert run("genres").stdout.splitlines()[2].split() == ["Hip", "Hop", "3", "Hip", "Hop"]


def test_a_dump_to_stdout():
    run("add", "Nas")
    assert run("dump", "-").stdout == '{"artist": "Nas", "genres": []}\n'


def test_method(own_library):
    assert run("method").stdout == "auto\n"
    run("method", "Density")
    assert run("method").stdout == "density\n"
    assert "Did you mean “words”?" in run("method", "wrds", status=2).stderr


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["import", "--dry-run", "good.txt"], 0),
        (["import", "good.txt", "bad.jsonl"], 1),
        (["import", "gone.csv"], 1),
        (["add", " "], 1),
        (["add", "A\udcff"], 1),
        (["add", "A", "--url", "nonsense"], 1),
        *(([name], 1) for name in ("list", "genres", "method")),
        (["dump", "out.jsonl"], 1),
        (["remove", "A"], 1),
    ],
)
def test_a_command_that_stores_nothing_makes_no_library(args, status):
    files = {write("good.txt", "Nas"), write("bad.jsonl", "{")}
    assert run("--library", "new.db", *args, status=status).stderr
    assert set(Path().iterdir()) == files


def test_a_dry_run_says_what_the_import_then_does():
    file = write("a.txt", "Nas\nSade")
    rehearsed = run("import", "--dry-run", file).stderr
    assert rehearsed.startswith(run("import", file).stderr)


@pytest.mark.parametrize("cell", ["=1+1", "+44", "-M-", "@x", "\t=1", "\r=1", " =1", "＝1"])
def test_a_spreadsheet_runs_no_cell(cell):
    file = io.StringIO(newline="")
    write_csv([[cell, -0.5, None, "'Til Tuesday"]], file)
    file.seek(0)
    assert list(csv.reader(file)) == [[f"'{cell}", "-0.5", "", "'Til Tuesday"]]


WILD = st.text("'=+-@;|,\"\\ \t\r\naé夜", min_size=1, max_size=6).filter(str.strip)


@given(st.lists(st.tuples(WILD, st.lists(WILD, max_size=2), st.lists(WILD, max_size=1))))
def test_what_list_prints_is_imported_as_the_same_artists(rows):
    with api.library_from([]) as library:
        for name, genres, accepted in rows:
            library.artists.add(name, genres)
            library.artists.accept(name, accepted)
        for form in "csv", "json":
            printed = run("--library", library.path, "list", f"--{form}").stdout_bytes
            with api.library_from(write(f"list.{form}", printed)) as copy:
                assert copy.artists.all() == library.artists.all()
