"""`tag`, from files to files, through a wiki on loopback."""

import csv
import os
import re
import shutil
import signal
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import mutagen
import pytest

from tests.audio.collection import ARTICLES, FAMILIES, labels, rows, tag
from tests.audio.files import COVER, FORMATS, genres_of, make
from tests.crawl.services import MusicBrainz
from tests.crawl.sites import Site, band, link
from tests.helpers import run, word

pytestmark = pytest.mark.usefixtures("wiki")
ONE, OTHER = (f"{digit * 8}-0000-4000-8000-123456789abc" for digit in "12")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_preview_write_undo_and_redo(music, wiki):
    files = {
        make(music / artist / f"{n}.{kind}", artist=artist, title=str(n), cover=True): genre
        for n, (kind, (artist, genre)) in enumerate(
            zip(FORMATS, [*FAMILIES.items()] * 2, strict=False)
        )
    }
    before = contents(music)
    shown = tag(music)
    assert contents(music) == before
    assert shown.stdout.split()[:6] == ["Artist", "Files", "Old", "New", "Sure", "Why"]
    assert "Would write the genre of 8 files by 6 artists." in shown.stderr
    assert len(wiki.paths) == len(FAMILIES)

    assert "Wrote the genre of 8 files" in tag(music, "--write").stderr
    assert {path: genres_of(path) for path in files} == {p: [g] for p, g in files.items()}
    assert "Wrote the genre of 0 files" in tag(music, "--write").stderr
    assert len(wiki.paths) == len(FAMILIES)

    assert "Restored the tags of 8 files." in run("undo").stderr
    assert not any(map(genres_of, files))
    assert all(labels()[artist] == ([], []) for artist in FAMILIES)
    assert "Tagged 8 files. Rewrote the tags of 8 files." in run("redo").stderr
    assert {path: genres_of(path) for path in files} == {p: [g] for p, g in files.items()}


def test_the_json_gives_a_basis_and_a_confidence_and_doubt_is_left_alone(music):
    sure = make(music / "a.mp3", artist="Mara Voss", genre="Other")
    vague = make(music / "b.mp3", artist="Vague")
    found = rows(music, "--write")
    assert found["a.mp3"] == {
        "file": str(sure),
        "artist": "Mara Voss",
        "old": ["Other"],
        "new": ["Jazz"],
        "confidence": pytest.approx(0.9, abs=0.1),
        "basis": "built-in",
        "action": "written",
        "reason": "its pages",
    }
    assert (found["b.mp3"]["action"], found["b.mp3"]["new"], genres_of(vague)) == ("keep", [], [])


def test_a_genre_set_by_hand_stays_and_no_answer_never_blanks_a_tag(music):
    by_hand = make(music / "a.mp3", artist="Mara Voss", genre="Polka")
    unknown = make(music / "b.mp3", artist="Nobody Knows", genre="Polka")
    junk = make(music / "c.mp3", artist="Nor These", genre="Other")
    said = tag(music, "--write").stderr
    assert "Left 3 files: has a genre (2); no musician of that name was found (1)." in said
    tag(music, "--write", "--replace")
    assert [*map(genres_of, (by_hand, unknown, junk))] == [["Jazz"], ["Polka"], ["Other"]]
    assert labels()["Mara Voss"] == ([], ["Jazz"])
    run("undo")
    assert (genres_of(by_hand), labels()["Mara Voss"]) == (["Polka"], (["Polka"], []))


def test_a_label_that_the_user_set_outranks_the_model(music):
    path = make(music / "a.mp3", artist="Mara Voss", genre="Polka")
    tag(music)
    run("add", "Mara Voss", "--genre", "Polka", "--relabel")
    assert rows(music, "--replace", "--write")["a.mp3"]["reason"] == "already has this genre"
    run("add", "Mara Voss", "--genre", "Bebop", "--relabel")
    tag(music, "--replace", "--write")
    assert genres_of(path) == ["Bebop"]


def test_several_genres_are_separate_values_up_to_a_count_and_id3_keeps_its_version(music):
    run("add", "Low", "--genre", "Slowcore", "--genre", "Indie Rock", "--genre", "Folk")
    files = [make(music / f"a.{kind}", artist="Low") for kind in ("mp3", "flac", "m4a", "ogg")]
    old = make(music / "old.mp3", artist="Low", version=3)
    tag(music, "--write", "--count", "2")
    assert all(genres_of(path) == ["Slowcore", "Indie Rock"] for path in files)
    assert genres_of(old) == ["Slowcore; Indie Rock"]
    assert [mutagen.File(path).tags.version for path in (old, files[0])] == [(2, 3, 0), (2, 4, 0)]
    assert "Wrote the genre of 0" in tag(music, "--write", "--count", "2", "--replace").stderr


def test_a_compilation_goes_by_the_track_and_an_album_by_its_artist(music, wiki):
    make(music / "a.mp3", artist="Mara Voss", album_artist="Various Artists")
    make(music / "b.m4a", artist="Lantern", album_artist="DJ Nobody", compilation="1")
    make(music / "c.mp3", artist="Odd Hours", album_artist="Ada Quill")
    make(music / "d.mp3", artist="Various Artists")
    found = rows(music)
    assert [row["new"] for row in found.values()] == [["Jazz"], ["Reggae"], ["Country"], []]
    assert not any("Various" in path or "Nobody" in path for path in wiki.paths)


@pytest.mark.parametrize(
    ("options", "genres"),
    [
        ([], ["Metal"]),
        (["--level", "styles"], ["Doom Metal"]),
        (["--count", "2"], ["Metal", "Doom Metal"]),
        (["--genres", "HEAVY METAL;Pop"], ["HEAVY METAL"]),
        (["--genres", "Jazz;Pop"], []),
        (["--min-confidence", "1"], []),
    ],
)
def test_families_styles_or_a_list(music, options, genres):
    make(music / "a.flac", artist="The Glass Herons")
    assert rows(music, *options)["a.flac"]["new"] == genres


def test_the_users_own_genres_are_broadened_on_request_and_set_the_spelling(music):
    make(music / "a.mp3", artist="Low", genre="Doom Metal")
    make(music / "b.mp3", artist="Low")
    make(music / "c.mp3", artist="Somebody", genre="Hip-Hop/Rap")
    make(music / "d.mp3", artist="Odd Hours")
    assert rows(music)["b.mp3"]["new"] == ["Doom Metal"]
    assert rows(music, "--genres", "Pop;metal")["b.mp3"]["new"] == ["metal"]
    found = rows(music, "--level", "families")
    assert (found["b.mp3"]["new"], found["d.mp3"]["new"]) == (["Metal"], ["Hip-Hop/Rap"])


def test_only_the_genre_is_touched(music):
    path = make(music / "a.mp3", artist="Mara Voss feat. Tin Choir", mbid=ONE, cover=True)
    before = dict(mutagen.File(path).tags)
    tag(music, "--write")
    after = dict(mutagen.File(path).tags)
    assert after.pop("TCON").text == ["Jazz"]
    assert after == before
    assert after["APIC:"].data == COVER


def test_hard_links_and_bad_files_are_skipped_and_named(music, tmp_path):
    linked = make(music / "a.mp3", artist="Mara Voss")
    os.link(linked, tmp_path / "seeded.mp3")
    (music / "b.mp3").write_bytes(b"ID3\4\0\0\0\0\1\0cut short")
    (music / "._c.mp3").write_bytes(b"\0\5\x16\7Mac OS X")
    good = make(music / "c.mp3", artist="Mara Voss")
    said = tag(music, "--write").stderr
    assert f"Skipped {linked}: it has other hard links." in said
    assert f"Skipped {music / 'b.mp3'}: damaged, or not audio." in said
    assert "Skipped 2 files" in said
    assert (genres_of(linked), genres_of(good)) == ([], ["Jazz"])


def test_times_are_updated_or_kept_and_an_unchanged_file_is_never_rewritten(music):
    files = [make(music / name / "a.mp3", artist="Mara Voss") for name in "ab"]
    for path in files:
        os.utime(path, (1e9, 1e9))
    tag(music / "a", "--write")
    tag(music / "b", "--write", "--keep-time")
    assert [path.stat().st_mtime == 1e9 for path in files] == [False, True]
    before = [path.stat().st_ctime_ns for path in files]
    tag(music, "--write", "--replace")
    assert [path.stat().st_ctime_ns for path in files] == before
    run("undo")
    assert (genres_of(files[1]), files[1].stat().st_mtime) == ([], 1e9)


def test_the_albums_genre_outranks_the_artists(music, wiki):
    for number in range(3):
        make(music / f"{number}.mp3", artist="Ada Quill", album="Dust", genre="Country")
    make(music / "a.mp3", artist="Ada Quill", album="Neon", genre="Synthpop")
    make(music / "b.mp3", artist="Ada Quill", album="Neon")
    make(music / "c.mp3", artist="Ada Quill", album="Later")
    found = rows(music)
    assert (found["b.mp3"]["new"], found["c.mp3"]["new"]) == (["Synthpop"], ["Country"])
    assert not wiki.requests


def test_credits_from_files(music, wiki):
    wiki.article("Salt & Smoke", band("Salt & Smoke", kind="a Chicago blues duo of blues singers"))
    credits = {
        "Mara Voss feat. Tin Choir": "Jazz",
        "Odd Hours ft. Mara Voss": "Hip Hop",
        "Voss, Mara": "Jazz",
        "Ada Quill": "Country",
        "Ada  Quill & Bo Reed": "Country",
        "Salt &amp; Smoke": "Blues",
        "Ilse Brandt; Northgate Chamber Orchestra, Tomas Reyl": "Classical",
        "Glass Herons, The": "Metal",
        "Lantern (2)": "Reggae",
    }
    files = {make(music / f"{n}.flac", artist=credit): credit for n, credit in enumerate(credits)}
    tag(music, "--write")
    assert {credit: genres_of(path) for path, credit in files.items()} == {
        credit: [genre] for credit, genre in credits.items()
    }
    assert all(mutagen.File(path)["artist"] == [credit] for path, credit in files.items())


def test_nobody_gets_the_genre_of_a_namesake_or_a_relative(music, wiki):
    wiki.article("Bo Voss", band("Mara Voss", kind="a jazz saxophonist"), canonical="Mara Voss")
    titles = ("Moth (jazz band)", "Moth (metal band)")
    items = "".join(f"<li>{link(title)}, a band</li>" for title in titles)
    wiki.article("Moth", f'<p>Moth may refer to:</p><ul>{items}</ul><div id="disambigbox"></div>')
    for title in titles:
        wiki.article(title, band("Moth", kind=f"a {title[6:-1]}"))
    make(music / "a.mp3", artist="Bo Voss")
    make(music / "b.mp3", artist="Moth")
    for name, mbid in zip("cde", (ONE, ONE, OTHER), strict=True):
        make(music / f"{name}.mp3", artist="Lantern", mbid=mbid)
    assert [row["new"] for row in rows(music).values()] == [[], [], ["Reggae"], ["Reggae"], []]
    assert "Moth_" in tag(music).stderr


def test_a_numbered_namesake_does_not_get_the_genre_of_the_other(music):
    make(music / "a.mp3", artist="Lantern")
    make(music / "b.mp3", artist="Lantern (2)")
    assert [row["new"] for row in rows(music).values()] == [["Reggae"], []]
    run("classify", "--accept")
    assert labels() == {"Lantern": ([], ["Reggae"]), "Lantern (2)": ([], [])}


def test_only_artists_in_doubt_get_more_pages_unless_pages_are_asked_for(music, wiki):
    for name, kind in (("Vague", "a band"), ("Lantern", "a Jamaican roots reggae and dub band")):
        story = wiki.add(f"/{name}", f"<title>{name}</title><article>{band(name, kind='loud')}")
        wiki.article(name, band(name, story, kind=kind))
        make(music / f"{name}.mp3", artist=name)
    tag(music)
    assert ("/Vague" in wiki.paths, "/Lantern" in wiki.paths) == (True, False)
    tag(music, "--pages", "2")
    assert "/Lantern" in wiki.paths


def test_what_genretui_wrote_comes_back_as_a_guess_even_when_moved(music):
    path = make(music / "a.mp3", artist="Mara Voss", title="One")
    tag(music, "--write")
    shutil.copy(path, music / "copy.mp3")
    path.rename(music / "moved.mp3")
    run("import", music)
    assert labels() == {"Mara Voss": ([], ["Jazz"])}
    run("remove", "Mara Voss")
    run("import", music)
    assert labels() == {"Mara Voss": ([], ["Jazz"])}
    make(music / "moved.mp3", artist="Mara Voss", title="One", genre="Bebop")
    run("import", music)
    assert labels() == {"Mara Voss": (["Bebop"], [])}


def test_undo_leaves_a_changed_file_alone_and_follows_a_moved_one(music):
    edited, moved, touched, lost = (
        make(music / f"{name}.mp3", artist="Mara Voss", title=name, genre="(12)") for name in "abcd"
    )
    tag(music, "--write")
    audio = mutagen.File(edited)
    audio["TIT2"].text = ["New"]
    audio.save()
    moved = moved.rename(music / "moved.mp3")
    touched.touch()
    lost.unlink()
    tag(music)
    said = run("undo").stderr
    assert f"Left 1 file alone (changed since): {edited}." in said
    assert f"Left 1 file alone (not found): {lost}." in said
    assert genres_of(edited) == ["Jazz"]
    assert genres_of(moved) == ["Other"]
    assert b"(12)" in touched.read_bytes()
    run("import", music)
    assert labels()["Mara Voss"][0] == []


@pytest.mark.parametrize("kind", ["mp3", "m4a"])
def test_two_writes_are_undone_in_turn(music, kind):
    path = make(music / f"a.{kind}", artist="The Glass Herons")
    tag(music, "--write")
    tag(music, "--write", "--replace", "--level", "styles")
    for genres in (["Doom Metal"], ["Metal"]):
        assert genres_of(path) == genres
        run("undo")
    assert genres_of(path) == []


def test_a_write_that_is_killed_can_be_undone(music):
    run("add", "Low", "--genre", "Slowcore")
    for number in range(5):
        make(music / f"{number}.flac", artist="Low", title=str(number))
    before = contents(music)
    script = (
        "import os, sys; from genretui.commands.main import main\n"
        "sys.addaudithook(lambda event, args: event == 'os.rename'"
        " and str(args[1]).endswith('3.flac') and os.kill(os.getpid(), 9))\n"
        "main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "tag", music, "--write"])
    assert done.returncode == -signal.SIGKILL
    assert [bool(genres_of(path)) for path in sorted(before)] == [True] * 3 + [False] * 2
    assert "Restored the tags of 3 files." in run("undo").stderr
    assert contents(music) == before


def test_with_no_network_the_tags_still_fill_what_they_can(music, monkeypatch):
    monkeypatch.setenv("GENRETUI_WIKI", "http://127.0.0.1:9/wiki/")
    make(music / "a.mp3", artist="Low", genre="Slowcore")
    filled, unknown = make(music / "b.mp3", artist="Low"), make(music / "c.mp3", artist="Lantern")
    tag(music, "--write", status=1)
    assert (genres_of(filled), genres_of(unknown)) == (["Slowcore"], [])


def test_a_csv_of_tracks_gives_a_copy_with_a_genre_column(tmp_path):
    table, copy = tmp_path / "tracks.csv", tmp_path / "tracks.tagged.csv"
    table.write_text(text := 'Title;Artist\n"One; Two";Mara Voss feat. X\n=Three;Nobody Knows\n')
    tag(table)
    assert not copy.exists()
    for _ in range(2):
        assert "Wrote the genre of 1 row" in tag(table, "--write").stderr
    assert table.read_text() == text
    assert list(csv.reader(copy.read_text().splitlines(), delimiter=";")) == [
        ["Title", "Artist", "genre", "accepted"],
        ["One; Two", "Mara Voss feat. X", "Jazz", "Jazz"],
        ["=Three", "Nobody Knows", "", ""],
    ]
    run("import", copy)
    assert labels()["Mara Voss"][0] == []
    assert "the table itself" in tag(table, "-o", table, "--force", status=1).stderr
    (other := tmp_path / "notes.csv").write_text("mine")
    assert "--force" in tag(table, "-o", other, status=1).stderr


def test_a_csv_keeps_the_genres_that_it_has(tmp_path):
    table = tmp_path / "tracks.csv"
    table.write_text("Track,Artist,Genre\nOne,Lantern,Dub\nTwo,Lantern,\nThree,Ada Quill,Unknown\n")
    assert tag(table, "-o", "-").stdout.splitlines()[1:] == [
        "One,Lantern,Dub,",
        "Two,Lantern,Dub,Dub",
        "Three,Ada Quill,Country,Country",
    ]


def test_what_is_no_music_is_refused_by_name(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Buy milk")
    assert "not a music folder" in tag(notes, status=1).stderr
    assert "There is no folder" in tag(tmp_path / "Musik", status=1).stderr
    assert "There is no MP3" in tag(tmp_path, status=1).stderr
    assert not os.path.exists(os.environ["GENRETUI_LIBRARY"])  # noqa: PTH110


@pytest.mark.parametrize("path", ["README.md", "docs/tagging.md"])
def test_the_preview_in_the_manual_is_real(music, path):
    for number in range(3):
        make(music / f"a{number}.flac", artist="The Glass Herons", genre="www.rip.example")
        make(music / f"b{number}.mp3", artist="Ada Quill", album="Dust", genre="Country Pop")
    make(music / "c.mp3", artist="Ada Quill", album="Dust")
    make(music / "d.m4a", artist="Mara Voss feat. Tin Choir", album_artist="Various Artists")
    make(music / "e.mp3", artist="Mara Voss", genre="(12)")
    make(music / "f.ogg", artist="Vague")
    page = (Path(__file__).parents[2] / path).read_text(encoding="utf-8")
    shown = page.split("```text\n")[1].split("```")[0]
    printed = tag(music).output

    def words(text):  # A model's exact confidence moves whenever it is trained again.
        return re.sub(r"\b[89]\d%", "sure", text).split()

    assert words(shown) == words(printed), printed


@pytest.mark.parametrize("wrong", [["Blues"], ["Pop", "Polka"], ["Mine", "To Sort", "Metal"]])
def test_replace_mends_a_collection_whose_tags_are_all_wrong(music, wrong):
    for artist, genre in zip(FAMILIES, cycle(wrong)):
        make(music / f"{artist}.mp3", artist=artist, genre=genre)
    found = rows(music, "--replace").values()
    assert {row["artist"]: row["new"] for row in found} == {a: [g] for a, g in FAMILIES.items()}


def test_replace_does_not_learn_a_rippers_default_genre(music, wiki):
    for number, (artist, (kind, more)) in zip(range(30), cycle(ARTICLES.items())):
        name = f"{artist} {word(number)}"
        wiki.article(name, band(name, kind=kind, more=f"<p>{more}</p>"))
        make(music / f"{number:02}.mp3", artist=name, genre="Blues")
    found = [row["new"] for row in rows(music, "--replace").values()]
    assert found == [[genre] for genre in FAMILIES.values()] * 5


def test_a_name_that_led_to_another_act_is_tagged_once_it_is_renamed(music, wiki):
    kind, more = ARTICLES["Mara Voss"]
    wiki.article("Bo Reed", band("Mara Voss", kind=kind, more=more), canonical="Mara Voss")
    make(music / "a.mp3", artist="Bo Reed")
    assert "genretui rename 'Bo Reed' 'Mara Voss'" in tag(music).stderr
    run("rename", "Bo Reed", "Mara Voss")
    assert rows(music)["a.mp3"]["new"] == ["Jazz"]


def test_a_musicbrainz_id_in_the_tags_settles_who_the_artist_is(music, wiki):
    with Site() as site:
        brainz = MusicBrainz(site)
        make(music / "a.m4a", artist="Lantern", mbid=brainz.add("Lantern", "techno", "house"))
        row = rows(music, "--musicbrainz", brainz.url)["a.m4a"]
    assert (row["new"], row["basis"]) == (["Electronic"], "stated")


def test_a_label_corrects_what_genretui_wrote_but_not_what_the_user_did(music):
    guessed = make(music / "a.mp3", artist="Mara Voss", title="One")
    tag(music, "--write")
    by_hand = make(music / "b.mp3", artist="Mara Voss", title="Two", genre="Jazz")
    run("add", "Mara Voss", "--genre", "Soul", "--relabel")
    assert "Wrote the genre of 1 file" in tag(music, "--write").stderr
    assert (genres_of(guessed), genres_of(by_hand)) == (["Soul"], ["Jazz"])
    assert "Wrote the genre of 0 files" in tag(music, "--write").stderr
