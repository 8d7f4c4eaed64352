"""The history of edits: undo, redo, later work, and limits."""

import copy
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genretui import api
from genretui.actions import edits
from genretui.core.pages import Origin, Outcome, Page
from genretui.library import history
from tests.helpers import add_page, run, run_json
from tests.library.support import everything, fill, jsonl, labels, links, pages, write


def crawl(library, name, text, url=None, outcome=Outcome.KEPT):
    """Stores a page as a crawl does: in a transaction that is no edit."""
    page = Page(url or f"https://example.org/{text}", text.encode(), "text/plain", status=200)
    with library.transaction():
        page_id = library.pages.store(page)
        library.pages.link(library.artists.id_of(name), page_id, Origin.ARTICLE, outcome)


def texts(library, name):
    held = zip(links(library, name), pages(library, name), strict=True)
    return {page.body.decode() for link, page in held if link.outcome == Outcome.KEPT}


def check_integrity(library):
    value = library.database.value
    assert not value("PRAGMA foreign_key_check")
    assert not value("SELECT 1 FROM pages WHERE digest NOT IN (SELECT digest FROM bodies)")
    assert not value("SELECT 1 FROM genres WHERE id NOT IN (SELECT genre_id FROM labels)")
    assert not value("SELECT 1 FROM pages WHERE id NOT IN (SELECT page_id FROM links)")
    assert not value(
        """SELECT digest FROM bodies
        EXCEPT SELECT digest FROM pages EXCEPT SELECT digest FROM history_bodies"""
    )


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["add", "Zed", "--genre", "Ska"], "Added “Zed” as Ska."),
        (["add", "311", "--genre", "Ska"], "Changed “311” from Reggae (guess) to Ska."),
        (["add", "motörhead", "--relabel"], "from Metal, Rock; Roll to no genre."),
        (["add", "311", "--url", "a.example/b"], "Gave “311” the page https://a.example/b."),
        (["remove", "motörhead"], "Removed “Motörhead”, with Metal, Rock; Roll and 1 page."),
        (["rename", "311", "312"], "Renamed “311” to “312”."),
        (["merge", "311", "Motörhead"], "which now has Metal, Rock; Roll and 2 pages."),
        (["genres", "merge", "Metal", "Reggae", "Loud"], "“Metal” and “Reggae” into “Loud”"),
        (["genres", "rename", "Metal", "METAL"], "Renamed the genre “Metal” to “METAL”"),
        (["genres", "split", "Rock; Roll"], "into “Rock” and “Roll” for 1 artist."),
        (["genres", "delete", "Metal"], "Deleted the genre “Metal” from 1 artist."),
        (["genres", "alias", "Loud", "Metal"], "“Loud” now means “Metal”."),
        (["genres", "parent", "Loud", "Metal"], "“Loud” now lies under “Metal”."),
        (["guesses", "--clear"], "Cleared the guesses of 1 artist."),
        (["pages", "311", "--drop", "3"], "Dropped 311/bio.txt from “311”."),
        (["method", "words"], "from density to words."),
        (["import", "new.jsonl", "--relabel"], "Added 1 artist"),
    ],
)
def test_each_command_says_what_it_changed_and_is_undone_and_redone(command, said):
    rows = {"artist": "Motörhead", "genres": ["Ska"]}, {"artist": "New", "content": "words"}
    page = {"artist": "Motörhead", "url": "https://example.org/latin", "content": "changed"}
    write("new.jsonl", jsonl({"method": "words"}, *rows, page))
    with api.Library(os.environ["GENRETUI_LIBRARY"], create=True) as library:
        fill(library)
        before = everything(library)
        assert said in run(*command).stderr
        after = everything(library)
        assert after != before
        for _ in range(2):
            assert said in run("undo").stderr
            assert everything(library) == before
            assert run_json("history")[0]["undone"]
            assert said in run("redo").stderr
            assert everything(library) == after
        check_integrity(library)


def test_undoing_an_import_keeps_what_was_crawled_since(library):
    rows = "artist,genre,url\nNas,Rap,https://example.org/given\nSade,Soul,\nNirvna,Rock,"
    api.import_paths(library, write("a.csv", rows))
    crawl(library, "Nas", "given")
    crawl(library, "Sade", "found")
    crawl(library, "Nirvna", "unrelated", outcome=Outcome.REJECTED)
    before = everything(library)
    assert library.undo() == (
        "Undone: Imported a.csv. Added 3 artists and 1 URL to crawl. "
        "Kept 2 pages crawled since. Kept 2 artists that later work belongs to."
    )
    assert labels(library) == {"Nas": [], "Sade": []}
    assert (texts(library, "Nas"), texts(library, "Sade")) == ({"given"}, {"found"})
    check_integrity(library)
    library.redo()
    assert everything(library) == before
    assert library.undo().endswith("Later work on it is kept.")
    assert (texts(library, "Nas"), texts(library, "Sade")) == ({"given"}, {"found"})


def test_an_imported_page_that_a_crawl_has_renewed_stays(library):
    url = "https://example.org/a"
    api.import_paths(library, write("a.jsonl", jsonl({"artist": "A", "url": url, "content": "x"})))
    library.pages.store(Page(url, b"newer", "text/plain"))
    library.undo()
    assert texts(library, "A") == {"newer"}


def test_edits_are_undone_newest_first_whoever_made_them(library):
    add_page(library, "Nas", "words")
    edits.add(library, "Zed", ["Pop"])
    run("--library", library.path, "add", "Zed", "--genre", "Gospel", "--relabel")
    run("--library", library.path, "merge", "Nas", "Zed")
    assert edits.undo(library).startswith("Undone: Merged “Nas” into “Zed”")
    assert (labels(library), texts(library, "Nas")) == ({"Nas": [], "Zed": ["Gospel"]}, {"words"})
    edits.undo(library)
    assert labels(library) == {"Nas": [], "Zed": ["Pop"]}


def test_an_older_edit_waits_for_later_ones_of_its_artists(library):
    library.artists.add("A", ["Rock"])
    with library.undoable() as edit:
        library.artists.relabel("A", [])
    library.artists.add("A", ["Gospel"])
    with pytest.raises(api.GenretuiError, match="cannot be undone until"):
        library.undo(edit)
    library.undo()
    library.undo(edit)
    assert labels(library) == {"A": ["Rock"]}
    with pytest.raises(api.GenretuiError, match="reversed already"):
        library.undo(edit)


@pytest.mark.parametrize("text", ["old", "new"])
def test_a_removed_page_returns_though_its_url_was_crawled_again(library, text):
    library.artists.add("A")
    library.artists.add("B")
    crawl(library, "A", "old", "https://example.org/both")
    library.artists.remove("A")
    crawl(library, "B", text, "https://example.org/both")
    library.undo()
    assert (texts(library, "A"), texts(library, "B")) == ({"old"}, {text})
    library.redo()
    assert (list(labels(library)), texts(library, "B")) == (["B"], {text})
    check_integrity(library)


def test_an_edit_inside_another_still_says_what_it_changed(library):
    with library.transaction():
        assert edits.add(library, "A") == "Added “A”."
        edits.add(library, "B")
    assert library.undo() == "Undone: Added “A”. Added “B”."


def test_names_that_were_swapped_are_swapped_back(library):
    library.artists.add("A", ["Ska"])
    library.artists.add("B", ["Dub"])
    with library.transaction():
        for old, new in ("A", "C"), ("B", "A"), ("C", "B"):
            library.artists.rename(old, new)
    library.undo()
    assert labels(library) == {"A": ["Ska"], "B": ["Dub"]}


def test_tracks_follow_a_merge_and_its_undo(library):
    track = dict.fromkeys(("stamp", "credit", "mbid", "album", "title", "genre", "problem"), "")
    rows = {"artist": "A", "table": "tracks", "row": {"path": "/a.mp3", **track}}, {"artist": "B"}
    api.import_paths(library, write("a.jsonl", jsonl(*rows)))
    owners = []
    for step in lambda: library.artists.merge("A", "B"), library.undo, library.redo, library.undo:
        step()
        owners += [track.artist for track in library.tracks.all()]
    assert owners == ["B", "A", "B", "A"]


def test_what_changes_nothing_is_not_in_the_history_and_a_new_edit_ends_a_redo():
    run("add", "A", "--genre", "Ska")
    run("add", "B")
    run("undo")
    run("add", "a", "--genre", "ska", "--relabel")
    run("add", "C", "--url", "nonsense", status=1)
    run("import", "--dry-run", write("a.txt", "D"))
    assert [edit["undone"] for edit in run_json("history")] == [True, False]
    assert "(undone) Added “B”." in run("history").stdout
    run("add", "E")
    assert "nothing to redo" in run("redo", status=1).stderr
    assert run("history", "--clear").stderr == "Forgot 2 edits.\n"
    assert "nothing to undo" in run("undo", status=1).stderr


def test_the_history_is_bounded(library, monkeypatch):
    monkeypatch.setattr(history, "MAX_HISTORY_EDITS", 3)
    monkeypatch.setattr(history, "MAX_HISTORY_BYTES", 5000)
    for name in "ABCD":
        add_page(library, name, os.urandom(6000).hex())
    assert [edit.description for edit in library.history.all()] == [f"Added “{n}”." for n in "DCB"]
    library.artists.remove("A")
    library.artists.remove("B")
    assert len(library.history.all()) == 1
    assert library.database.value("SELECT count(*) FROM bodies") == 3
    library.undo()
    assert list(labels(library)) == ["B", "C", "D"]


def test_the_history_of_an_import_is_small(library):
    rows = (
        {"artist": f"Artist {n}", "genres": ["Ska"], "content": os.urandom(1000).hex()}
        for n in range(500)
    )
    api.import_paths(library, write("a.jsonl", jsonl(*rows)))
    assert library.database.value("SELECT size FROM history") < 500 * 50


def test_an_edit_waits_for_the_disk(library):
    for _ in range(2):  # The first import is no exception.
        api.import_paths(library, write("a.txt", "Nas"), on_progress=lambda _: waits(library))
    library.cache.put("kind", "key", b"value")
    with library.undoable():
        waits(library)


def waits(library):
    assert library.database.value("PRAGMA synchronous") == 2  # FULL


def test_an_edit_of_files_restores_them_first(library):
    file = write("a.txt", "new")

    def restore(files, redo):
        file.write_text(files["new" if redo else "old"])
        return "Restored 1 file."

    with library.undoable("Wrote.") as edit:
        edit.files = {"old": "old", "new": "new"}
    with pytest.raises(api.GenretuiError, match="changed files"):
        library.history.undo()
    assert library.history.undo(None, restore) == "Undone: Wrote. Restored 1 file."
    assert file.read_text() == "old"
    library.history.redo(restore)
    assert Path("a.txt").read_text() == "new"


NAMES, GENRES, TEXTS = map(st.sampled_from, ("ABC", "xyz", "pqr"))
SOME_GENRES = st.lists(GENRES, max_size=2, unique=True)
EDITS = st.one_of(
    st.tuples(st.sampled_from(["add", "relabel", "guess"]), NAMES, SOME_GENRES),
    st.tuples(st.sampled_from(["rename", "merge"]), NAMES, NAMES),
    st.tuples(st.sampled_from(["import", "import", "drop"]), NAMES, TEXTS),
    st.tuples(st.just("merge genres"), GENRES, GENRES),
    st.tuples(st.just("remove"), NAMES, st.none()),
)
MOVES = st.tuples(st.sampled_from(["undo", "undo", "redo"]), st.none(), st.none())


def apply(library, verb, name, other):
    if verb == "import":
        api.import_paths(library, write("a.jsonl", jsonl({"artist": name, "content": other})))
    elif verb == "drop":
        held = zip(links(library, name), pages(library, name), strict=True)
        edits.drop_pages(library, name, [x.page_id for x, p in held if p.body == other.encode()])
    elif verb == "merge":
        edits.merge(library, [name], other)
    elif verb == "merge genres":
        edits.merge_genres(library, [name], other)
    else:
        edit = getattr(edits, "accept_guess" if verb == "guess" else verb)
        edit(library, *(part for part in (name, other) if part is not None))


def modelled(state, verb, name, other):
    """The next state: each artist's own genres, its guesses, and whether it keeps each text."""
    state = copy.deepcopy(state)
    if verb == "merge genres":
        for artist in state.values():
            artist[:2] = ([other if g == name else g for g in genres] for genres in artist[:2])
    elif verb in ("add", "import"):
        own, _, held = state.setdefault(name, [[], [], {}])
        own.extend(other) if verb == "add" else held.setdefault(other, True)
    elif name not in state:
        pass
    elif verb == "relabel":
        state[name][:2] = list(other), []
    elif verb == "guess":
        state[name][1] = list(other)
    elif verb == "remove":
        del state[name]
    elif verb == "drop" and other in state[name][2]:
        state[name][2][other] = False
    elif verb == "rename" and other not in state:
        state[other] = state.pop(name)
    elif verb == "merge" and other in state and other != name:
        old, new = state.pop(name), state[other]
        state[other] = [new[0] + old[0], new[1] + old[1], old[2] | new[2]]
    for artist in state.values():
        own, guessed = (list(dict.fromkeys(genres)) for genres in artist[:2])
        artist[:2] = own, [] if own else guessed
    return state


def observed(library):
    return {
        artist.name: [
            list(artist.genres),
            list(artist.accepted),
            {
                library.pages.get(link.page_id).body.decode(): link.outcome == Outcome.KEPT
                for link in links(library, artist.name)
            },
        ]
        for artist in library.artists.all()
    }


@settings(max_examples=100)
@given(st.lists(EDITS | MOVES, min_size=10, max_size=30))
def test_edits_and_undos_agree_with_a_simple_model(steps):
    past, state, future = [], {}, []
    with api.library_from([]) as library:
        for verb, name, other in steps:
            if verb in ("undo", "redo"):
                source, sink = (past, future) if verb == "undo" else (future, past)
                if source:
                    sink.append(state)
                    state = source.pop()
                    getattr(edits, verb)(library)
            else:
                following, entries = modelled(state, verb, name, other), library.history.all()
                try:
                    apply(library, verb, name, other)
                except api.GenretuiError:
                    assert following == state
                if library.history.all() != entries:
                    past, state, future = [*past, state], following, []
                assert following == state
            assert observed(library) == state
            assert len(library.history.all()) == len(past) + len(future)
        check_integrity(library)


CRAWLS = st.tuples(st.just("crawl"), NAMES, st.sampled_from("tuv"))


@settings(max_examples=100)
@given(st.lists(EDITS | CRAWLS | MOVES, min_size=10, max_size=30))
def test_no_undo_or_redo_removes_a_page_that_was_crawled_since(steps):
    with api.library_from([]) as library:
        fresh = set()  # Crawled since the last edit.
        for number, (verb, name, other) in enumerate(steps):
            try:
                if verb == "crawl":
                    url = f"https://example.org/{other}"
                    if library.pages.find(url) is None:
                        crawl(library, name, text := f"{other}{number}", url)
                        fresh.add(text)
                elif verb in ("undo", "redo"):
                    getattr(edits, verb)(library)
                else:
                    fresh.clear()
                    apply(library, verb, name, other)
            except api.GenretuiError as error:
                assert verb not in ("undo", "redo") or "nothing to" in str(error)
            assert fresh <= {text for name in labels(library) for text in texts(library, name)}
            check_integrity(library)
