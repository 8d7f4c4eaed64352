"""A damaged file is read or refused: no traceback, no hang, and no library that cannot be used."""

import json
import plistlib
import random
from contextlib import suppress
from pathlib import Path

import pytest

from genretui import api
from tests.library.support import everything, fill, write

SAMPLES = {
    "a.csv": 'artist,genre,url,file\n"A, b",Rock;Pop,example.org/a,\nB,,,page.txt\n',
    "b.csv": "Track URI,Artist URI(s),Artist Name(s),Genres\n"
    'spotify:track:1,"spotify:artist:1,spotify:artist:2","A feat. B, C (2)","(17),rap/pop"\n',
    "c.csv": "A;Rock;www.example.org\nB;Pop;\n",
    "a.txt": "Artist\nA & B\nVarious Artists\n",
    "a.m3u": "#EXTM3U\n#EXTINF:1,A - B\n#EXTGENRE:17\na.mp3\n",
    "a.xml": plistlib.dumps({"Tracks": {"1": {"Artist": "A", "Genre": "Pop"}}}).decode(),
    "a.json": json.dumps({"tracks": [{"artist": {"name": "A"}}], "artists": [{"name": "B"}]}),
    "a.jsonl": json.dumps({"artist": "A", "genres": ["Pop"], "url": "a.org/#b", "content": "c"}),
    "dump.jsonl": None,
}
PIECES = [
    *b'" , ; | \\ { } [ ] : # / ( ) @ % null true -1 1e999 \\ud800 \\u0000 &#xD800; .. [::'.split(),
    *(b"\n", b"\r", b"\t", b"\0", b"\xff", b"\xef\xbb\xbf", "²".encode(), b"9" * 5000),
]
VALUES = [None, True, -1, 1e300, "", "\ud800", "\0", "nan", "{}", "http://[::1/x", [], [[]], {}]


def damaged(data, rng):
    if data.startswith(b"{") and rng.random() < 0.5:
        rows = [json.loads(line) for line in data.splitlines()]
        row = rng.choice(rows)
        row[rng.choice(sorted(row))] = rng.choice(VALUES)
        return "\n".join(map(json.dumps, rows)).encode()
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        data = data[:at] + rng.choice(PIECES) + data[at + rng.choice([0, 0, 1, 8]) :]
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(library, name, rounds=120):
    write("page.txt", "words")
    if SAMPLES[name] is None:
        with api.Library("full.db", create=True) as full:
            fill(full)
            api.dump(full, "whole.jsonl")
        sample = Path("whole.jsonl").read_bytes()
    else:
        sample = SAMPLES[name].encode()
    rng = random.Random(name)
    read = 0
    for _ in range(rounds):
        with suppress(api.GenretuiError):
            api.import_paths(library, write(name, damaged(sample, rng)))
            read += 1
    assert 0 < read < rounds
    api.dump(library, "after.jsonl")
    with api.library_from("after.jsonl") as copy:
        assert len(everything(copy)[2]) == len(library.artists.names())


@pytest.mark.parametrize("unit", [" ", '"', ", ", "(", "a ", "/", " feat", "&a", "\t"])
def test_long_runs_of_one_character_do_not_hang(unit):
    run = unit * (100_000 // len(unit))
    for name, text in {
        "a.csv": f"song,artist,genre\nA,B,C\nA,x{run}x,x{run}x",
        "a.txt": f"A\nx{run}x",
        "a.m3u": f"#EXTINF:{run},{run}\na\n#EXTART:A\n#EXTGENRE:{run}\nb",
    }.items():
        with suppress(api.GenretuiError), api.library_from(write(name, text)) as library:
            assert all(len(name) <= 1000 for name in library.artists.names())
