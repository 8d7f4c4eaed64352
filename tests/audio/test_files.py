"""Reading each format, and writing the genre and nothing else."""

import os
import random
import resource
import signal
import subprocess
import sys
import tracemalloc

import mutagen
import pytest

from genretui.audio.reading import read_tags
from genretui.audio.writing import remove_drafts, write_genre
from genretui.core.errors import AudioError
from genretui.core.tracks import GenreFields, stamp_of
from tests.audio.files import (
    COVER,
    FORMATS,
    MP3_FRAMES,
    SOUND,
    chunk,
    genres_of,
    id3_tag,
    id3v1,
    make,
    wav,
)

MBID = "0a1b2c3d-0000-4000-8000-123456789abc"
each_format = pytest.mark.parametrize("kind", FORMATS)


@each_format
def test_every_field_is_read(tmp_path, kind):
    path = make(
        tmp_path / f"a.{kind}",
        artist=["Mø", "Bo Reed"],
        album_artist="Various Artists",
        album="Tides",
        title="One",
        genre=["Rock", "(17)"],
        compilation="1",
        mbid=MBID,
    )
    tags = read_tags(path)
    assert tags[:6] == ("Mø; Bo Reed", "Various Artists", "Tides", "One", True, MBID)
    assert tags.genre.values == ("Rock", "(17)")


@each_format
def test_a_file_is_read_by_its_content_whatever_its_name(tmp_path, kind):
    path = make(tmp_path / f"a.{kind}", artist="Low").rename(tmp_path / "b.mp3")
    assert read_tags(path).artist == "Low"


@each_format
@pytest.mark.parametrize("old", [{}, {"genre": "www.rip.example"}])
def test_only_the_genre_is_written_and_it_can_be_put_back(tmp_path, kind, old):
    path = make(tmp_path / f"a.{kind}", artist="Low", title="Ñu", mbid=MBID, cover=True, **old)
    path.chmod(0o640)
    before = mutagen.File(path).pprint().splitlines()
    change = write_genre(path, ["Slowcore", "Música Popular"])
    assert genres_of(path) == ["Slowcore", "Música Popular"]
    assert {line for line in before if "rip" not in line} <= set(
        mutagen.File(path).pprint().splitlines()
    )
    assert SOUND in path.read_bytes()
    assert kind in ("ogg", "opus") or COVER in path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o640
    write_genre(path, change.old)
    assert sorted(mutagen.File(path).pprint().splitlines()[1:]) == sorted(before[1:])
    assert list(tmp_path.iterdir()) == [path]


ODD_FRAMES = [
    (b"TPE1", b"\0Low"),
    (b"XYZW", b"unknown \xff\xe0 to all"),
    (b"TYER", b"\x09no such encoding"),
    (b"APIC", b"\0image/png\0\3\0" + COVER),
    (b"TIT2", b"\0"),
]


@pytest.mark.parametrize(
    ("tag", "stored"),
    [
        (id3_tag(2, [(b"TP1", b"\0Low"), (b"XYZ", b"odd")]), ["Folk; Forró"]),
        (id3_tag(3, ODD_FRAMES, padding=50), ["Folk; Forró"]),
        (id3_tag(3, [*ODD_FRAMES, (b"TCON", b"\0(12)")]), ["Folk; Forró"]),
        (id3_tag(4, ODD_FRAMES), ["Folk", "Forró"]),
        (id3_tag(4, [*ODD_FRAMES, (b"TCON", b"\0Other")], size_bits=8), ["Folk", "Forró"]),
    ],
    ids=["2.2", "2.3", "2.3 with junk", "2.4", "2.4 from old iTunes"],
)
def test_an_id3_tag_keeps_its_version_and_every_other_byte(tmp_path, tag, stored):
    path = tmp_path / "a.mp3"
    path.write_bytes(original := tag + MP3_FRAMES + id3v1("Low, in short", 12))
    change = write_genre(path, ["Folk", "Forró"])
    assert genres_of(path) == stored
    assert path.read_bytes()[:6] == original[:6]
    assert path.read_bytes().endswith(original[len(tag) :])
    write_genre(path, change.old)
    assert path.read_bytes() == original


@pytest.mark.parametrize("flags", [0x80, 0x40], ids=["unsynchronised", "extended header"])
def test_rare_id3_headers(tmp_path, flags):
    path = tmp_path / "a.mp3"
    path.write_bytes(id3_tag(3, ODD_FRAMES, flags=flags) + MP3_FRAMES)
    write_genre(path, ["Folk"])
    assert genres_of(path) == ["Folk"]
    assert mutagen.File(path)["APIC:"].data == COVER


@pytest.mark.parametrize(("genre", "version"), [("Folk", (1, 1)), ("Slowcore", (2, 3, 0))])
def test_id3v1_alone_gains_a_newer_tag_only_for_a_genre_without_a_number(tmp_path, genre, version):
    path = tmp_path / "a.mp3"
    path.write_bytes(original := MP3_FRAMES + id3v1("Mø"))
    change = write_genre(path, [genre])
    tags = mutagen.id3.ID3(path, load_v1=version == (1, 1))
    assert (tags.version, tags["TCON"].genres, tags["TPE1"].text) == (version, [genre], ["Mø"])
    write_genre(path, change.old)
    assert path.read_bytes() == original


def test_a_zero_in_id3v1_is_not_blues_beside_a_newer_tag(tmp_path):
    path = tmp_path / "a.mp3"
    path.write_bytes(id3_tag(3, ODD_FRAMES) + MP3_FRAMES + id3v1("Low", 0))
    assert read_tags(path).genre == GenreFields()


@pytest.mark.parametrize("old", [b"", chunk(b"IGNR", b"Other\0")])
def test_a_wav_gets_the_genre_in_both_kinds_of_tag(tmp_path, old):
    path = tmp_path / "a.wav"
    info = chunk(b"LIST", b"INFO" + chunk(b"IART", "Mylène\0".encode("cp1252")) + old)
    path.write_bytes(original := wav(info, chunk(b"cue ", b"odd")))
    assert read_tags(path).artist == "Mylène"
    change = write_genre(path, ["Pop", "Chanson"])
    assert genres_of(path) == ["Pop; Chanson"]
    assert chunk(b"IGNR", b"Pop; Chanson\0") in path.read_bytes()
    write_genre(path, change.old)
    assert path.read_bytes() == original


@pytest.mark.parametrize("kind", ["flac", "ogg", "opus"])
def test_a_comment_that_is_not_utf8_keeps_its_bytes(tmp_path, kind):
    path = make(tmp_path / f"a.{kind}", artist="Low", title="Myl?ne")
    path.write_bytes(path.read_bytes().replace(b"Myl?ne", b"Myl\xe8ne"))
    write_genre(path, ["Pop"])
    assert b"TITLE=Myl\xe8ne" in path.read_bytes()


def test_owner_and_extended_attributes_stay(tmp_path):
    path = make(tmp_path / "a.flac", artist="Low")
    try:
        os.setxattr(path, "user.rating", b"5")
    except (AttributeError, OSError):
        pytest.skip("This disk has no extended attributes.")
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(path, *owner)
    write_genre(path, ["Pop"])
    assert os.getxattr(path, "user.rating") == b"5"
    assert (path.stat().st_uid, path.stat().st_gid) == owner


@pytest.mark.parametrize("keep_time", [False, True])
def test_the_modification_time_is_updated_unless_it_is_kept(tmp_path, keep_time):
    path = make(tmp_path / "a.mp3", artist="Low")
    os.utime(path, ns=(10**18, 10**18))
    write_genre(path, ["Pop"], keep_time=keep_time)
    assert (path.stat().st_mtime_ns == 10**18) == keep_time


def test_files_that_must_not_be_written(tmp_path):
    linked, locked, edited = (make(tmp_path / f"{n}.mp3", artist="Low") for n in "abc")
    os.link(linked, tmp_path / "seeded.mp3")
    (tmp_path / "link.mp3").symlink_to(edited)
    locked.chmod(0o444)
    stamp = stamp_of(edited.stat())
    make(edited, artist="Somebody else")
    cut = tmp_path / "cut.wav"
    cut.write_bytes(wav()[:-50])
    for path, options, reason in [
        (linked, {}, "hard links"),
        (tmp_path / "link.mp3", {}, "is a link"),
        (locked, {}, "read-only"),
        (edited, {"stamp": stamp}, "has changed"),
        (cut, {}, "wrong length"),
    ]:
        before = path.read_bytes()
        with pytest.raises(AudioError, match=reason):
            write_genre(path, ["Pop"], **options)
        assert path.read_bytes() == before


@each_format
def test_a_full_disk_leaves_the_file_whole(tmp_path, kind):
    path = make(tmp_path / f"a.{kind}", artist="Low", cover=True)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        with pytest.raises(AudioError, match="too large"):
            write_genre(path, ["Pop"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_kill_leaves_the_file_whole_and_a_copy_that_is_cleared_later(tmp_path):
    path = make(tmp_path / "a.mp3", artist="Low")
    before = path.read_bytes()
    script = (
        "import os, pathlib, sys; from genretui.audio.writing import write_genre\n"
        "write_genre(pathlib.Path(sys.argv[1]), ['Pop'],"
        " before_swap=lambda _: os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert path.read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 2
    remove_drafts([tmp_path])
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("kind", ["mp3", "flac", "m4a", "wma"])
def test_memory_does_not_grow_with_the_file(tmp_path, kind):
    path = make(tmp_path / f"a.{kind}", artist="Low")
    os.truncate(path, 24 << 20)
    tracemalloc.start()
    write_genre(path, ["Pop" * 1000])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 << 20


@each_format
def test_a_damaged_file_is_refused_or_tagged_and_never_raises_more(tmp_path, kind):
    path = make(tmp_path / f"a.{kind}", artist="Low", genre="Other")
    whole, draw = path.read_bytes(), random.Random(1)
    for _ in range(40):
        data = bytearray(whole[: draw.choice([len(whole), draw.randrange(len(whole))])])
        if data:
            data[draw.randrange(min(200, len(data)))] = draw.randrange(256)
        path.write_bytes(data)
        try:
            write_genre(path, ["Pop"])
        except AudioError:
            assert path.read_bytes() == data
        else:
            assert read_tags(path).genre.values == ("Pop",)


def test_a_wrong_size_in_an_mp4_never_costs_sound(tmp_path):
    path = make(tmp_path / "a.m4a", artist="Low")
    data = bytearray(path.read_bytes())
    at = data.index(b"free") - 4
    data[at : at + 4] = (int.from_bytes(data[at : at + 4]) + 100).to_bytes(4)
    path.write_bytes(data)
    with pytest.raises(AudioError):
        write_genre(path, ["Pop"])
    assert path.read_bytes() == data
