"""Exports with one row a track."""

from itertools import permutations

import pytest

from genretui import api
from tests.library.support import labels, read, write


def test_itunes(library):
    rows = [
        "Name\tArtist\tAlbum\tGenre\tLocation",
        '"Heroes\tDavid Bowie\tBest\tPop\tC:\\a.mp3',
        'Fame 12"\tDavid Bowie\tBest\tRock\t',
        "Changes\tdavid bowie\tBest\trock\t",
        "One\tDavid Bowie\tBest\tUnknown\t",
        "Two\tBjörk\tPost\tOther\t",
        "Three\tCrosby, Stills & Nash\tCSN\tFolk, World, & Country\t",
        "Four\tVarious Artists\tHits\tPop\t",
        "Five\tUnknown Artist\t\t\t",
        "Six\t\t\tPop\t",
    ]
    summary = api.import_paths(library, write("Music.txt", "\r".join(rows).encode("utf-16")))
    assert labels(library) == {
        "Björk": [],
        "Crosby, Stills & Nash": ["Folk, World, & Country"],
        "David Bowie": ["Rock"],
    }
    assert str(summary) == (
        "Added 3 artists; changed nothing; "
        "skipped 2 placeholder genres and 3 tracks with a placeholder or no artist. "
        "Read Music.txt as one row a track."
    )


@pytest.mark.parametrize(
    ("cell", "ids", "names"),
    [
        ("Earth, Wind & Fire", "", ["Earth, Wind & Fire"]),
        ("10,000 Maniacs", "", ["10,000 Maniacs"]),
        ("Nas;Tyler, The Creator", "", ["Nas", "Tyler, The Creator"]),
        ("Maroon 5,Nas", "", ["Maroon 5", "Nas"]),
        ("Nas, Tyler\\, The Creator", "id:1, id:2", ["Nas", "Tyler, The Creator"]),
        ("Tyler, The Creator", "id:2", ["Tyler, The Creator"]),
    ],
)
def test_a_playlist_credits_several_artists(cell, ids, names):
    header = "Track Name,Artist URI(s),Artist Name(s),Album Artist Name(s),Genres,Label,URL"
    row = f'Song,"{ids}","{cell}",Various Artists,"rap,funk",Columbia,spotify:track:1'
    assert read("a.csv", f"{header}\n{row}") == {name: ["rap"] for name in names}


def test_a_record_label_is_no_genre():
    assert read("a.csv", "Title,Artist,Label\nSong,Nas,Columbia") == {"Nas": []}


@pytest.mark.parametrize("header", ["", "artist,album,track,utc_time\n"])
def test_scrobbles(header):
    rows = "Nas,Illmatic,Halftime,31 Jan 2021 12:00\nSade,,Jezebel,1 Feb 2021 09:05\n"
    assert read("a.csv", header + rows) == {"Nas": [], "Sade": []}


def test_a_tie_does_not_depend_on_the_order_of_the_tracks():
    for rows in permutations(["1,A,soul", "2,A,jazz", "3,A,rock"]):
        assert read("a.csv", "\n".join(["song,artist,genre", *rows])) == {"A": ["jazz"]}
