"""Importing what has changed since the last import."""

from pathlib import Path

import pytest

from genretui import api
from tests.library.support import jsonl, labels, links, pages, write


def texts(library, name):
    return sorted(page.body.decode() for page in pages(library, name))


@pytest.mark.parametrize("path", ["pages", "list.csv"])
def test_an_edited_file_replaces_its_page(library, path):
    write("list.csv", "artist,file\nNas,pages/Rap/Nas/a.txt\nNas,pages/Rap/Nas/b.txt")
    write("pages/Rap/Nas/b.txt", "other")
    for text in ("first", "second"):
        write("pages/Rap/Nas/a.txt", text)
        summary = api.import_paths(library, path)
    assert texts(library, "Nas") == ["other", "second"]
    assert (summary.pages_added, summary.pages_changed) == (0, 1)
    assert api.import_paths(library, path).artists_unchanged == 1


def test_a_file_of_the_same_name_in_another_folder_is_another_page(library):
    for folder in ("one", "two"):
        write(f"{folder}/pages/Rap/Nas/a.txt", folder)
        api.import_paths(library, f"{folder}/pages")
    assert texts(library, "Nas") == ["one", "two"]


def test_a_text_stays_while_another_file_has_it(library):
    write("pages/Rap/Nas/b.txt", "same")
    for text in ("same", "new"):
        write("pages/Rap/Nas/a.txt", text)
        api.import_paths(library, "pages")
    assert texts(library, "Nas") == ["new", "same"]


def test_a_dropped_file_stays_dropped_when_it_is_edited(library):
    write("pages/Rap/Nas/a.txt", "first")
    api.import_paths(library, "pages")
    library.pages.drop(library.artists.id_of("Nas"), links(library, "Nas")[0].page_id)
    write("pages/Rap/Nas/a.txt", "second")
    api.import_paths(library, "pages")
    assert [link.outcome for link in links(library, "Nas")] == ["dropped"]


def test_an_artist_that_moved_to_another_genre_is_named(library):
    write("pages/Rock/Nas/a.txt", "first")
    assert "disagree" not in str(api.import_paths(library, "pages"))
    Path("pages/Rock").rename("pages/Rap")
    write("pages/Rap/Nas/a.txt", "second")
    summary = api.import_paths(library, "pages")
    assert "Nas is Rock in the library and Rap in the import" in str(summary)
    assert texts(library, "Nas") == ["second"]
    assert "disagree" not in str(api.import_paths(library, "pages", relabel=True))
    assert labels(library) == {"Nas": ["Rap"]}


@pytest.mark.parametrize("parts", [("#p", "#q"), ("", "")])
def test_artists_on_one_url_keep_their_own_texts(library, parts):
    p, q = parts
    for artist, part, text in [("P", p, "p1"), ("Q", q, "q1"), ("Q", q, "q2"), ("P", p, "p2")]:
        row = {"artist": artist, "url": f"https://example.org/bios{part}", "content": text}
        api.import_paths(library, write("a.jsonl", jsonl(row)))
    assert (texts(library, "P"), texts(library, "Q")) == (["p2"], ["q2"])


def test_two_parts_of_one_page_are_both_kept(library):
    for part in "aba":
        row = {"artist": "P", "url": f"https://example.org/bios#{part}", "content": part}
        api.import_paths(library, write("a.jsonl", jsonl(row)))
    assert texts(library, "P") == ["a", "b"]


def test_a_folder_that_has_moved_changes_nothing(library):
    for folder in ("one", "two"):
        write(f"{folder}/Rap/Nas/a.txt", "words")
        summary = api.import_paths(library, folder)
    assert (summary.artists_changed, summary.artists_unchanged) == (0, 1)


def test_a_whole_path_in_a_list_stays_out_of_a_dump(library):
    page = Path(write("private-folder/a.txt", "words")).resolve()
    api.import_paths(library, write("list.csv", f"artist,file\nNas,{page}"))
    api.dump(library, "all.jsonl")
    assert texts(library, "Nas") == ["words"]
    assert "private-folder" not in Path("all.jsonl").read_text()
