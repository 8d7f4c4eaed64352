"""Files that ffmpeg made, tagged through a wiki, and checked by ffprobe and beets."""

import pytest

from tests.audio.collection import tag
from tests.audio.encoded import beet, encode, probe
from tests.helpers import run

pytestmark = [pytest.mark.ffmpeg, pytest.mark.usefixtures("wiki")]
TAGS = {"artist": "Mara Voss", "album": "Tides", "title": "Øne", "date": "1999", "comment": "Mine"}


@pytest.mark.parametrize("old", [None, "Other"])
def test_the_genre_arrives_and_nothing_else_changes(music, old):
    files = encode(music, **TAGS, **({"genre": old} if old else {}))
    before = {path: probe(path)[1] for path in files}
    tag(music, "--write")
    for path in files:
        assert probe(path) == ("Jazz", before[path]), path
    run("undo")
    for path in files:
        assert probe(path) == (old, before[path]), path


def test_a_fragmented_mp4_is_left_whole(music):
    fragments = ["-map", "0", "-movflags", "frag_keyframe+empty_moov", "-frag_duration", "200000"]
    (path,) = encode(music, {"a.m4a": fragments}, **TAGS)
    before = path.read_bytes()
    assert "fragmented" in tag(music, "--write", status=1).stderr
    assert path.read_bytes() == before


@pytest.mark.beets
def test_beets_reads_the_same_genres(music, tmp_path):
    files = encode(music, **TAGS | {"artist": "The Glass Herons"})
    tag(music, "--write", "--count", "2")
    beet(tmp_path / "beets", "import", "-A", "-C", "-W", music)
    listed = beet(tmp_path / "beets", "list", "-f", "$path|$genres")
    assert sorted(listed.splitlines()) == sorted(f"{path}|Metal; Doom Metal" for path in files)
