"""Exports with one row a track."""

import json
import plistlib
from itertools import permutations

import pytest

from genretui import api
from tests.library.support import finish, labels, read, refusal, start, write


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
    assert read("a.csv", f"{header}\n{row}") == {name: ["rap", "funk"] for name in names}


def test_a_record_label_is_no_genre():
    assert read("a.csv", "Title,Artist,Label\nSong,Nas,Columbia") == {"Nas": []}


@pytest.mark.parametrize("header", ["", "artist,album,track,utc_time\n"])
def test_scrobbles(header):
    rows = "Nas,Illmatic,Halftime,31 Jan 2021 12:00\nSade,,Jezebel,1 Feb 2021 09:05\n"
    assert read("a.csv", header + rows) == {"Nas": [], "Sade": []}


def test_a_tie_does_not_depend_on_the_order_of_the_tracks():
    for rows in permutations(["1,A,soul", "2,A,jazz", "3,A,rock"]):
        assert read("a.csv", "\n".join(["song,artist,genre", *rows])) == {"A": ["jazz"]}


def test_tags_are_tidied_and_credits_resolved():
    rows = [
        "song,artist,genre",
        "1,Odd Hours,Rock; Glam Rock",
        "2,Odd Hours ft. Mara Voss,(17); glam rock",
        "3,Odd Hours,Rock.",
        '4,"Glass Herons, The",Hip-Hop/Rap',
        "5,Tin Choir (2),Rap",
        "6,Tin Choir (2),Rap",
        "7,Mara Voss,www.mp3-rip.example",
    ]
    assert read("a.csv", "\n".join(rows)) == {
        "Odd Hours": ["Rock", "Glam Rock"],
        "The Glass Herons": ["Rap"],
        "Tin Choir": ["Rap"],
        "Mara Voss": [],
    }


def test_a_label_that_the_user_chose_is_not_tidied():
    assert read("a.csv", "artist,genre\nOdd Hours,Pop/R&B") == {"Odd Hours": ["Pop/R&B"]}


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_list_of_bare_names_loses_placeholders_and_guests(library, name):
    text = "Artist\nVarious Artists\nMara Voss feat. Tin Choir\nMara Voss"
    summary = api.import_paths(library, write(name, text))
    assert labels(library) == {"Mara Voss": []}
    assert "1 placeholder such as Various Artists" in str(summary)


BOTH = {"Odd Hours": [], "Tin Choir": []}
PLAYS = [{"artistName": "Odd Hours", "trackName": "A"}, {"artistName": "Tin Choir feat. B"}]
ITUNES = {
    "1": {"Artist": "Odd Hours feat. B", "Genre": "Rock/Pop"},
    "2": {"Album Artist": "Tin Choir"},
    "3": {"Artist": "The News", "Podcast": True},
}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.m3u8",
            "#EXTM3U\n#EXTINF:9,Odd Hours - A - Live\nC:\\a.mp3\n#EXTINF:9,B\nb.mp3\n"
            "#EXTART:Tin Choir\n#EXTINF:9,C\nc.mp3",
            BOTH,
        ),
        ("a.json", json.dumps(PLAYS, indent=2), BOTH),
        ("a.json", json.dumps([*PLAYS, {"podcastName": "The News"}]), BOTH),
        (
            "a.json",
            json.dumps([{"master_metadata_album_artist_name": name} for name in [*BOTH, None]]),
            BOTH,
        ),
        (
            "a.json",
            json.dumps({"tracks": [{"artist": "Odd Hours"}], "artists": [{"name": "Tin Choir"}]}),
            BOTH,
        ),
        (
            "a.json",
            json.dumps({"playlists": [{"name": "Mine", "items": [{"track": p} for p in PLAYS]}]}),
            BOTH,
        ),
        (
            "a.xml",
            plistlib.dumps({"Tracks": ITUNES}),
            {"Odd Hours": ["Rock", "Pop"], "Tin Choir": []},
        ),
        (
            "a.csv",
            "My songs\nParça URI,Parça Adı,Sanatçı URI,Sanatçı Adı,Albüm,Sanatçı Türleri\n"
            'spotify:track:1,A,"spotify:artist:1, spotify:artist:2","Odd Hours, Tin Choir",A,dub',
            {"Odd Hours": ["dub"], "Tin Choir": ["dub"]},
        ),
        *(
            (
                name,
                'RYM Album, First Name,Last Name,Title,Review\n"1","Odd","Hours","A",  "So, so"\n'
                '"2","","Tin Choir","B",  ""',
                BOTH,
            )
            for name in ("a.csv", "a.txt")
        ),
        ("a.csv", "Track name,Artist name,Type\nA,Odd Hours,Favorite\nTin Choir,,Artist", BOTH),
        ("a.csv", "Title,Artist,Path\nA,Odd Hours,D:\\a.mp3\nB,Tin Choir,D:\\b.mp3", BOTH),
        (
            "a.csv",
            "title;artist;album;url\nA;Odd Hours, Bo Reed;A;http://127.0.0.1:9/1\nB;Tin Choir;B;",
            BOTH,
        ),
    ],
)
def test_exports_of_players_and_services(library, name, content, expected):
    summary = api.import_paths(library, write(name, content))
    assert labels(library) == expected
    assert (summary.urls_added, summary.pages_added) == (0, 0)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("We went to see them in the spring, and they played for three hours or more.", "prose"),
        ("C:\\Music\\a.mp3\nC:\\Music\\b.mp3", "a list of files"),
        ("https://example.org/a\nhttps://example.org/b", "a list of URLs"),
        ('PERFORMER "Odd Hours"\nFILE "a.wav" WAVE\n  TRACK 01 AUDIO', "a cue sheet"),
        ("[playlist]\nTitle1=A\nLength1=9", "settings or program code"),
        ("Odd Hours - Ash\nTin Choir - Wick", "a list of tracks"),
        ("[00:01.00] la la\n[00:09.00] la", "a log or timed lyrics"),
    ],
)
def test_a_text_that_is_no_list_of_names_is_refused_as_what_it_seems(text, kind):
    assert f"seems to be {kind}" in refusal("a.txt", text)
    assert read("a.txt", f"Artist\n{text}")


def test_a_list_can_come_from_stdin():
    with start("import", "-") as process:
        process.communicate("artist,genre\nOdd Hours,Rock\n")
    assert json.loads(finish("list", "--json")[1])[0]["genres"] == ["Rock"]


def test_the_users_aliases_join_tags(library):
    library.genres.set_alias("Headbanging", "Metal")
    tags = ["X,Headbanging", "X,Metal", "X,Metal", "X,Pop", "X,Pop", "X,Pop", "X,Headbanging"]
    rows = "".join(f"{tag},Song {number}\n" for number, tag in enumerate([*tags, "Y,Metal"]))
    api.import_paths(library, write("tracks.csv", f"Artist,Genre,Track Name\n{rows}"))
    assert labels(library) == {"X": ["Metal"], "Y": ["Metal"]}
