import gzip
import os
from pathlib import Path

import pytest

from genretui import api
from genretui.importing.files import read_page
from genretui.library.store import Library
from tests.library.support import labels, linux_only, pages, posix_only, write


def folder(*names):
    for name in names:
        write(f"in/{name}", f"The text of {name!a}")
    return Path("in")


def contents(library):
    return {artist.name: (*artist.genres, artist.pages) for artist in library.artists.all()}


@pytest.mark.parametrize(
    ("names", "layout", "expected"),
    [
        (
            ["rock/R.E.M/a.HTM", "rock/R.E.M/b", "rock/R.E.M/old/c.txt", "rap/Dr. Dre/1.html"],
            None,
            {"R.E.M": ("rock", 3), "Dr. Dre": ("rap", 1)},
        ),
        (["Nas/1.html", "Nas/2.txt", "Sade/bio"], None, {"Nas": (2,), "Sade": (1,)}),
        (["Nas/1.txt", "Nas/2.txt"], "artist/page", {"Nas": (2,)}),
        (
            ["rap/Dr. Dre.TXT", "rap/St. Lunatics", "folk/Dylan.txt", "rock/Dylan.txt"],
            "genre/artist",
            {"Dr. Dre": ("rap", 1), "St. Lunatics": ("rap", 1), "Dylan": ("folk", "rock", 2)},
        ),
        (
            ["sport/001.txt", "sport/002.txt", "arts/001.txt"],
            "genre/artist",
            {"sport/001": ("sport", 1), "sport/002": ("sport", 1), "arts/001": ("arts", 1)},
        ),
        (["Nas.txt", "Sade.html"], "artist", {"Nas": (1,), "Sade": (1,)}),
        (["1.txt", "2.txt"], "page", {"in": (2,)}),
    ],
)
def test_layouts(library, names, layout, expected):
    api.import_paths(library, folder(*names), layout=layout)
    assert contents(library) == expected
    revision = library.revision
    api.import_paths(library, "in", layout=layout)
    assert library.revision == revision


@pytest.mark.parametrize("names", [["a/b.txt"], ["a/b.html", "a/c/d.html"], ["a.html"]])
def test_where_two_layouts_fit_the_user_chooses(library, names):
    with pytest.raises(api.GenretuiError, match=r"Two layouts fit in, .* --layout"):
        api.import_paths(library, folder(*names))
    assert library.artists.all() == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eric_clapton/bio.txt", {"Eric Clapton": ("Blues Rock", 1)}),
        ("blues-rock/Cream.txt", {"Eric Clapton": ("Blues Rock", 0), "Cream": ("Blues Rock", 1)}),
        ("pop/eric_clapton.txt", {"Eric Clapton": ("Blues Rock", "pop", 1)}),
    ],
)
def test_what_the_library_holds_settles_the_layout(library, name, expected):
    library.artists.add("Eric Clapton", ["Blues Rock"])
    api.import_paths(library, folder(name))
    assert contents(library) == expected


@pytest.mark.parametrize("imports", [[["in", "a.csv"]], [["a.csv"], ["in"]], [["in"], ["a.csv"]]])
def test_folders_match_names_whichever_comes_first(library, imports):
    folder("eric_clapton/1.html", "ac_dc/1.html")
    write("a.csv", "artist,genre\nEric Clapton,blues\nAC/DC,rock")
    for paths in imports:
        api.import_paths(library, paths)
    assert contents(library) == {"Eric Clapton": ("blues", 1), "AC/DC": ("rock", 1)}


def test_clutter_is_skipped_and_counted(library):
    folder(
        *("rock/.38 Special/Bio.html", "rock/x_files/1.html", "README.txt"),
        *("rock/.38 Special/Bio_files/frame.html", "rock/.38 Special/style.css"),
        *("rock/.38 Special/._Bio.html", ".git/a/b", "__MACOSX/rock/a", "rock/desktop.ini"),
    )
    write("in/rock/x_files/cover", b"\x89PNG\r\n")
    summary = api.import_paths(library, "in")
    assert contents(library) == {".38 Special": ("rock", 1), "x_files": ("rock", 1)}
    assert summary.skipped == {
        "hidden file(s)": 4,
        "folder(s) of a saved page's parts": 1,
        "file(s) of other types": 2,
        "file(s) outside the layout": 1,
    }


@posix_only
def test_loops_pipes_and_the_library_itself_are_passed_over():
    folder("Nas/1.html")
    Path("in/Nas/up").symlink_to("..")
    Path("in/Nas/broken.html").symlink_to("nowhere")
    os.mkfifo("in/Nas/pipe.txt")
    with Library("in/Nas/library", create=True) as library:
        api.import_paths(library, "in")
        assert contents(library) == {"Nas": (1,)}


@linux_only
def test_a_name_from_a_windows_archive(library):
    api.import_paths(library, folder(os.fsdecode(b"Bj\xf6rk/1.html")))
    assert labels(library) == {"Björk": []}


def test_a_page_keeps_its_bytes(library):
    body = b'<meta charset="windows-1252"><p>Mot\xf6rhead</p>'
    api.import_paths(library, write("in/A/page", body).parents[1])
    assert [(page.body, page.content_type) for page in pages(library, "A")] == [(body, "text/html")]


def test_a_folder_without_pages_is_an_error(library):
    with pytest.raises(api.GenretuiError, match="holds no HTML or text pages"):
        api.import_paths(library, folder("A/cover.jpg"))
    with pytest.raises(api.GenretuiError, match=r"song\.mp3: damaged, or not audio"):
        api.import_paths(library, folder("A/song.mp3"))


@pytest.mark.parametrize(
    ("name", "body", "doc_type"),
    [
        ("a.HTML", b"no tags", "text/html"),
        ("a", b'<?xml version="1.0"?>\n<html xmlns="x">', "text/html"),
        ("a", "<!DOCTYPE html><p>x".encode("utf-16"), "text/html"),
        ("a.php", b"Hello <b>you</b>", "text/html"),
        ("a.txt", b"\xef\xbb\xbf\n<!doctype html><p>x", "text/html"),
        ("a.txt", b"Write <b>this</b> for bold", "text/plain"),
        ("a", b"1 < 2, says <sam@example.org>", "text/plain"),
        ("a", b"", "text/plain"),
    ],
)
def test_a_saved_pages_type(name, body, doc_type):
    for path in write(name, body), write(f"{name}.gz", gzip.compress(body)):
        page = read_page(path)
        assert (page.body, page.content_type) == (body, doc_type)


def test_what_is_no_page():
    with pytest.raises(api.GenretuiError, match="neither HTML nor text"):
        read_page(write("a.html", b"%PDF-1.7"))
    with pytest.raises(api.GenretuiError, match="Cannot read gone"):
        read_page("gone")
