"""Guesses, tidying genres, and the user's additions to the genre tree."""

import shlex

import pytest

from genretui import api
from genretui.actions import edits
from genretui.core.results import Classification
from genretui.genres.tidying import likely_lists, near_duplicates
from genretui.genres.tree import builtin_tree
from tests.helpers import make_library, run, run_json, topical_rows
from tests.library.support import everything, jsonl, labels, write


def marked(library):
    return {artist.name: ", ".join(artist.marked_genres) for artist in library.artists.all()}


@pytest.mark.parametrize(
    "command",
    [
        ["add", "X", "--genre", "Hip Hop"],
        ["import", "a.csv"],
        ["import", "filled.csv"],
        ["merge", "Y", "X"],
    ],
)
def test_the_users_genre_replaces_a_guess(library, command):
    write("a.csv", "artist,genre\nX,Hip Hop")
    write("filled.csv", "artist,genre,accepted,pages\nX,Hip Hop,Rock,1")
    library.artists.add("X")
    library.artists.add("Y", ["Hip Hop"])
    edits.accept_guess(library, "X", ["Rock"])
    assert run_json("--library", library.path, "genres")[1]["accepted"] == 1
    run("--library", library.path, *command)
    assert marked(library)["X"] == "Hip Hop"
    assert [genre.name for genre in library.genres.all()] == ["Hip Hop"]


def test_no_guess_joins_a_genre_of_the_users(library):
    library.artists.add("X", ["Ska"])
    api.import_paths(library, write("a.jsonl", jsonl({"artist": "X", "accepted": ["Rock"]})))
    with pytest.raises(api.GenretuiError, match="has a genre of yours"):
        edits.accept_guess(library, "X", ["Rock"])
    assert marked(library) == {"X": "Ska"}


def test_guesses_are_renewed_withdrawn_listed_and_cleared(library):
    def answers(**said):
        return [Classification(name, (genre,), p, {}) for name, (genre, p) in said.items()]

    for name in "ABC":
        library.artists.add(name)
    library.artists.add("D", ["Own"])
    first = answers(A=("Ska", 0.9), B=("Ska", 0.9), C=("Ska", 0.9), D=("Ska", 1))
    assert api.accept(library, first, 0.8) == ["A", "B", "C"]
    assert edits.accept_answers(library, answers(A=("Dub", 0.9), B=("Ska", 0.5)), 0.8) == (
        "Accepted genres for 1 of 2 artists. Changed 1 earlier guess. Withdrew 1 earlier guess."
    )
    assert marked(library) == {"A": "Dub (guess)", "B": "", "C": "Ska (guess)", "D": "Own"}
    guesses = "--library", library.path, "guesses"
    assert [row["accepted"] for row in run_json(*guesses)] == [["Dub"], ["Ska"]]
    run(*guesses, "c", "--clear")
    assert run(*guesses).stdout.splitlines()[2].split() == ["A", "Dub", "(guess)", "0"]
    run(*guesses, "--clear")
    assert marked(library) == {"A": "", "B": "", "C": "", "D": "Own"}


def test_classify_looks_at_an_earlier_guess_again():
    (name, genre, text), *rows = topical_rows()
    with make_library("a.db", [(name, None, text), *rows]) as library:
        library.artists.accept(name, ["punk"])
        run("--library", "a.db", "classify", "--accept", "--min-confidence", "0.5")
        assert marked(library)[name] == f"{genre} (guess)"


@pytest.mark.parametrize("command", [["neighbours", "--all", "A"], ["similar", "A"], ["list"]])
def test_a_guess_is_marked_in_every_listing(command):
    rows = [
        ("A", "x", "horn swing"),
        ("B", None, "horn swing reed"),
        ("C", "y", "amp"),
        ("D", "y", "riff"),
    ]
    with make_library("a.db", rows) as library:
        library.artists.accept("B", ["Ska"])
    assert "Ska (guess)" in run("--library", "a.db", *command).stdout
    assert '"accepted": ["Ska"]' in run("--library", "a.db", *command, "--json").stdout


@pytest.mark.parametrize(
    "names",
    [
        ["Guns N' Roses", "Guns N’ Roses", "Guns  N´ Roses", "Guns N&#39; Ro\u200bses"],
        ["Jay-Z", "Jay–Z", "Jay‑Z", "\ufeffJAY−Z"],
        ["Hall & Oates", "Hall &amp; Oates", "Hall\xa0&AMP; Oates"],
        ['"Weird Al"', "“Weird Al”", "&quot;Weird Al&quot;"],
    ],
)
def test_ways_of_typing_a_name_are_one_artist(library, names):
    assert {library.artists.add(name) for name in names} == {1}


def test_a_split_keeps_the_order_of_labels_and_the_mark_of_a_guess(library):
    library.artists.add("A", ["Ska", "Rock/Pop", "Dub", "Rock"])
    library.artists.add("B")
    library.artists.accept("B", ["Rock/Pop"])
    edits.split_genre(library, "rock/pop")
    assert marked(library) == {"A": "Ska, Rock, Pop, Dub", "B": "Rock (guess), Pop (guess)"}
    with pytest.raises(api.GenretuiError, match="two or more"):
        edits.split_genre(library, "Ska")
    edits.split_genre(library, "Ska", ["Ska", "Two Tone"])
    edits.delete_genres(library, ["Rock", "Pop"])
    assert marked(library) == {"A": "Ska, Two Tone, Dub", "B": ""}


def test_the_commands_that_genres_suggests_mend_the_labels(library):
    typed = ["Hip Hop", "Hip Hop", "Rap", "Shoegaze, Dream Pop", "Reggae", "Regae", "Bob's", "Trap"]
    for number, genre in enumerate([*typed, "Folk, World, & Country", "-Bob's/Ska"]):
        library.artists.add(str(number), [genre])
    hints = run("--library", library.path, "genres").stderr.splitlines()
    for line in hints[1::2]:
        run(*shlex.split(line)[1:])  # Just as printed, so it must name the library.
    assert list(labels(library).values()) == [
        *[["Hip Hop"]] * 3,
        ["Shoegaze", "Dream Pop"],
        *[["Reggae"]] * 2,
        *(["Bob's"], ["Trap"], ["Folk, World, & Country"], ["Bob's", "Ska"]),
    ]
    assert not run("--library", library.path, "genres").stderr


def test_distinct_genres_get_no_hint():
    tree = builtin_tree()
    names = [*tree.names, "1980s", "1990s", "AC/DC"]
    assert (likely_lists(names, tree), near_duplicates(names, tree)) == ({}, [])


def test_aliases_and_parents_reach_the_tree_and_a_dump(library):
    genres = "--library", library.path, "genres"
    library.artists.add("A", ["Sundays"])
    run(*genres, "alias", "Loud", "Jazz")
    run(*genres, "alias", "LOUD", "Metal")
    run(*genres, "parent", "Sundays", "Gospel")
    run(*genres, "rename", "Sundays", "Hymnal")
    assert run_json(*genres, "alias") == [{"alias": "LOUD", "genre": "Metal"}]
    assert run_json(*genres, "parent") == [{"genre": "Hymnal", "parent": "Gospel"}]
    tree = library.genres.tree()
    assert (tree.family("loud"), tree.within("Hymnal", "Gospel")) == ("Metal", True)
    assert "cannot lie under" in run(*genres, "parent", "Gospel", "Hymnal", status=1).stderr
    run(*genres, "parent", "Hymnal", status=2)
    api.dump(library, "a.jsonl")
    with api.library_from("a.jsonl") as restored:
        assert everything(restored) == everything(library)
    run(*genres, "alias", "loud", "--remove")
    assert library.genres.tree().family("Loud") is None
