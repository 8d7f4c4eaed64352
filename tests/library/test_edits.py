"""Editing a library, and undoing the edits."""

import pytest

from genretui import api
from genretui.core.urls import checked_url
from tests.helpers import add_page
from tests.library.support import everything, fill, labels, links

EDITS = {
    "add": lambda library: library.artists.add("New", ["Metal", "Ska"], ["example.org/new"]),
    "remove": lambda library: library.artists.remove("Motörhead"),
    "merge": lambda library: library.artists.merge("311", "Motörhead"),
    "rename": lambda library: library.artists.rename("311", "312"),
    "relabel": lambda library: library.artists.relabel("Motörhead", ["Ska", "Metal"]),
    "accept": lambda library: library.artists.accept("Nobody", ["Ska"]),
    "merge genres": lambda library: library.genres.merge(["Metal", "Reggae"], "Loud"),
    "add a page": lambda library: add_page(library, "Nobody", "words"),
    "drop": lambda library: library.pages.drop(1, links(library, "Motörhead")[1].page_id),
    "revive": lambda library: library.pages.give_url(1, "example.org/ad", revive=True),
}


@pytest.mark.parametrize("edit", EDITS)
def test_every_edit_moves_the_revision_and_can_be_undone(library, edit):
    fill(library)
    before, revision = everything(library), library.revision
    with library.undoable() as undo:
        EDITS[edit](library)
    assert everything(library) != before
    assert library.revision > revision
    library.undo(undo)
    assert everything(library) == before


def test_undo_spares_what_others_have_come_to_share(library):
    with library.undoable() as undo:
        library.artists.add("A", ["Ska"])
        add_page(library, "A", "words")
    library.artists.add("B", ["Ska"])
    add_page(library, "B", "words")
    library.undo(undo)
    assert labels(library) == {"B": ["Ska"]}
    assert library.pages.get(links(library, "B")[0].page_id).body == b"words"


@pytest.mark.parametrize("edit", ["remove", "rename"])
def test_an_undo_that_comes_too_late_changes_nothing(library, edit):
    fill(library)
    with library.undoable() as undo:
        EDITS[edit](library)
    library.artists.add("Motörhead")
    library.artists.add("311")
    before = everything(library)
    with pytest.raises(api.GenretuiError, match="cannot be undone"):
        library.undo(undo)
    assert everything(library) == before


def test_a_name_is_known_whatever_its_case_space_or_form(library):
    for name in "Beyoncé", " BEYONCE\u0301 ", "Ｂeyoncé", "Beyonce", "a\0b", "a\0c", "'; DROP--":
        library.artists.add(name)
    assert set(labels(library)) == {"Beyoncé", "Beyonce", "a\0b", "a\0c", "'; DROP--"}


def test_removing_an_artist_keeps_only_the_shared_pages(library):
    add_page(library, "A", "shared")
    add_page(library, "A", "own")
    shared = add_page(library, "B", "shared")
    library.artists.remove("A")
    assert library.pages.get(shared).body == b"shared"
    library.history.clear()
    assert library.database.value("SELECT count(*) FROM bodies") == 1


def test_merging_artists_keeps_labels_in_order_and_the_pages_that_the_survivor_keeps(library):
    library.artists.add("A", ["pop", "rock"])
    library.artists.add("B", ["rock", "soul"])
    add_page(library, "B", "advert")
    add_page(library, "A", "words")
    library.pages.drop(library.artists.id_of("A"), add_page(library, "A", "advert"))
    library.artists.merge("A", "B")
    assert labels(library) == {"B": ["rock", "soul", "pop"]}
    assert [link.outcome for link in links(library, "B")] == ["kept", "kept"]


def test_merged_genres_keep_the_better_place(library):
    library.artists.add("A", ["rap", "pop", "Hip Hop"])
    library.artists.add("B", ["pop", "trap"])
    library.genres.merge(["rap", "RAP", "trap"], "hip-hop")
    assert labels(library) == {"A": ["Hip Hop", "pop"], "B": ["pop", "Hip Hop"]}


@pytest.mark.parametrize(
    "typed",
    ["", "band", "file:///x", "http://", "http://[tour", "http://a b/", "http://a:x/", "a.b/\nc"],
)
def test_what_is_no_url(typed):
    with pytest.raises(api.GenretuiError, match="is not an http or https URL"):
        checked_url(typed)
