"""`import` of a music folder."""

import os
import shutil

import pytest

from genretui import api
from genretui.audio import reading
from genretui.parallel import processes
from tests.audio.collection import labels
from tests.audio.files import FORMATS, make
from tests.helpers import run

MBID = "0a1b2c3d-0000-4000-8000-123456789abc"


def tracks():
    with api.Library(os.environ["GENRETUI_LIBRARY"]) as library:
        return {os.path.split(track.path)[1]: track for track in library.tracks.all()}


@pytest.fixture
def opened(monkeypatch):
    """The names of the files whose tags are read."""
    names, read = [], reading.read_tags
    monkeypatch.setattr(
        reading, "read_tags", lambda path: (names.append(os.path.split(path)[1]), read(path))[1]
    )
    return names


@pytest.mark.parametrize("lyrics", [0, 12])
def test_a_folder_of_audio_is_never_read_as_pages(music, lyrics):
    album = music / "Radiohead" / "OK Computer"
    make(album / "1.flac", artist="Radiohead", album="OK Computer", title="Airbag", mbid=MBID)
    (album / "info.txt").write_text("Ripped in 1997.")
    for number in range(lyrics):
        (album / f"{number}.txt").write_text(f"The words of song {number}.")
    assert "Found 1 audio file" in run("import", music).stderr
    assert labels() == {"Radiohead": ([], [])}
    assert tracks()["1.flac"][2:6] == ("Radiohead", MBID, "OK Computer", "Airbag")


def test_audio_in_another_format_is_not_read_as_pages_either(music):
    (album := music / "Radiohead" / "OK Computer").mkdir(parents=True)
    (album / "1.ape").write_bytes(b"MAC ")
    (album / "info.txt").write_text("Ripped in 1997.")
    assert "does not read this format" in run("import", music, status=1).stderr


def test_a_stray_song_leaves_a_folder_of_pages_as_it_is(music):
    make(music / "Low" / "song.mp3", artist="Somebody")
    for number in range(5):
        (music / "Low" / f"{number}.html").write_text(f"<p>Page {number}</p>")
    assert "5 pages" in run("import", music).stderr


def test_tags_are_tidied_and_count_as_labels_in_the_commonest_spelling(music):
    spellings = ["hip hop", "Hip-Hop", "Hip-Hop", "(7)", "Rap", "www.rip.example", "Other", "RAP."]
    for kind, genre in zip(FORMATS, spellings, strict=True):
        make(music / f"a.{kind}", artist="Odd Hours", genre=genre)
    make(music / "b.mp3", artist="Low", genre="Rock/Pop")
    make(music / "c.mp3", artist="Nobody", genre="(12)")
    run("import", music)
    assert labels() == {
        "Low": (["Rock", "Pop"], []),
        "Nobody": ([], []),
        "Odd Hours": (["Hip-Hop"], []),
    }


def test_a_second_scan_reads_only_what_changed(music, opened):
    for name in "abcd":
        make(music / f"{name}.mp3", artist="Low", genre="Rock")
    (music / "broken.mp3").write_text("not sound")
    run("import", music)
    opened.clear()
    assert "broken.mp3" in run("import", music).stderr
    assert opened == []

    before = (music / "a.mp3").stat()
    make(music / "a.mp3", artist="Low", genre="Folk")
    os.utime(music / "a.mp3", ns=(before.st_atime_ns, before.st_mtime_ns))  # As some taggers do.
    (music / "b.mp3").rename(music / "moved.mp3")
    (music / "c.mp3").unlink()
    assert "Forgot 2 files" in run("import", music).stderr
    assert opened == ["a.mp3", "moved.mp3"]
    assert tracks().keys() == {"a.mp3", "broken.mp3", "d.mp3", "moved.mp3"}


def test_labels_follow_the_tags_until_the_user_sets_them(music):
    make(music / "a.mp3", artist="Low", genre="Rock")
    run("import", music)
    make(music / "a.mp3", artist="Low", genre="Folk")
    run("import", music)
    assert labels() == {"Low": (["Folk"], [])}
    run("add", "Low", "--genre", "Slowcore", "--relabel")
    make(music / "a.mp3", artist="Low", genre="Pop")
    run("import", music)
    assert labels() == {"Low": (["Slowcore"], [])}
    run("import", music, "--relabel")
    assert labels() == {"Low": (["Pop"], [])}


def test_tracks_follow_a_rename_a_merge_and_their_undo(music):
    make(music / "a.mp3", artist="Beatles")
    make(music / "b.mp3", artist="Fab Four")
    run("import", music)
    run("rename", "Beatles", "The Beatles")
    run("merge", "Fab Four", "The Beatles")
    assert {track.artist for track in tracks().values()} == {"The Beatles"}
    run("undo")
    assert tracks()["b.mp3"].artist == "Fab Four"
    run("redo")
    make(music / "c.mp3", artist="Fab Four")
    run("import", music)
    assert labels().keys() == {"The Beatles"}


def test_an_import_can_be_undone_or_rehearsed(music):
    run("add", "Other")
    make(music / "a.mp3", artist="Low", genre="Rock")
    assert "Added 1 artist" in run("import", music, "--dry-run").stderr
    assert not tracks()
    run("import", music)
    run("undo")
    assert (labels().keys(), tracks()) == ({"Other"}, {})


def test_tracks_come_back_from_a_dump(music, tmp_path, monkeypatch, opened):
    make(music / os.fsdecode(b"Myl\xe8ne.mp3"), artist="Low", genre="Rock", mbid=MBID)
    (music / "broken.mp3").write_text("not sound")
    run("import", music)
    before = tracks()
    run("dump", tmp_path / "all.jsonl")
    monkeypatch.setenv("GENRETUI_LIBRARY", str(tmp_path / "other.db"))
    run("import", tmp_path / "all.jsonl")
    assert tracks() == before
    assert len(before) == 2


def test_a_dump_does_not_name_the_home_folder_and_fits_another(tmp_path, monkeypatch):
    old, new = (tmp_path.resolve() / user for user in ("first-user", "second-user"))
    for name in "a.mp3", os.fsdecode(b"Myl\xe8ne.mp3"):
        make(old / "Music" / name, artist="Low")
    monkeypatch.setenv("HOME", str(old))
    run("import", old / "Music")
    run("dump", dump := tmp_path / "all.jsonl")
    assert old.name not in dump.read_text()
    monkeypatch.setenv("HOME", str(new))
    monkeypatch.setenv("GENRETUI_LIBRARY", str(tmp_path / "other.db"))
    run("import", dump)
    assert [track.path for track in tracks().values()] == [str(new / "Music" / n) for n in tracks()]
    assert len(tracks()) == 2


def test_links_are_followed_only_inside_the_folder(music, tmp_path):
    make(music / "Low" / "a.mp3", artist="Low")
    make(tmp_path / "private" / "b.mp3", artist="Private")
    (music / "again.mp3").symlink_to(music / "Low" / "a.mp3")
    (music / "Low" / "loop").symlink_to(music)
    (music / "out").symlink_to(tmp_path / "private")
    assert f"{music / 'out'}: a link that leads out" in run("import", music).stderr
    assert tracks().keys() == {"a.mp3"}
    run("import", music, "--allow-outside")
    assert tracks().keys() == {"a.mp3", "b.mp3"}


def test_a_drive_that_is_not_mounted_costs_no_tracks(music):
    make(music / "Low" / "a.mp3", artist="Low")
    run("import", music)
    shutil.rmtree(music / "Low")
    run("import", music, status=1)
    assert tracks().keys() == {"a.mp3"}


def test_a_large_scan_in_worker_processes(music, monkeypatch):
    monkeypatch.setattr(processes, "cores", lambda: 2)
    monkeypatch.setattr("genretui.importing.music._SECONDS_A_FILE", 1)
    monkeypatch.setattr("genretui.importing.music._BATCH", 2)
    for kind in FORMATS:
        make(music / f"a.{kind}", artist=f"The {kind}", genre="Rock")
    run("import", music)
    assert labels() == {f"The {kind}": (["Rock"], []) for kind in FORMATS}


def test_a_playlist_gives_the_tags_of_its_files(music):
    make(music / "a b.mp3", artist="Low", genre="Slowcore")
    lines = ["#EXTINF:1,Wrong - One", "a b.mp3", "#EXTINF:1,Ada Quill - Two", "missing.mp3"]
    (music / "list.m3u8").write_text("\n".join(["#EXTM3U", *lines]))
    run("import", music / "list.m3u8")
    assert labels() == {"Ada Quill": ([], []), "Low": (["Slowcore"], [])}
