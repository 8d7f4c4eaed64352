"""Crashes, full disks, other programs and files that are not libraries."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from genretui import api
from genretui.library import database, schema
from tests.helpers import run
from tests.library.support import (
    everything,
    fill,
    finish,
    jsonl,
    labels,
    limited,
    linux_only,
    posix_only,
    start,
    write,
)

FORMATS = Path(__file__).parent / "formats"
# Root obeys file permissions once it gives up CAP_DAC_OVERRIDE (1) and starts a new program.
OBEYING_PERMISSIONS = """
import ctypes, os, sys
if os.geteuid() == 0 and ctypes.CDLL(None).prctl(24, 1, 0, 0, 0):
    sys.exit(77)
os.execv(sys.executable, [sys.executable, "-m", "genretui", *sys.argv[1:]])
"""


@pytest.fixture
def before():
    """All that is in `a.db`."""
    with api.Library("a.db", create=True) as library:
        fill(library)
        return everything(library)


def contents(path="a.db"):
    with api.Library(path) as library:
        assert library.database.value("PRAGMA integrity_check") == "ok"
        return everything(library)


def big_rows(count=1000):
    """Random text, so that they outgrow SQLite's cache and reach the disk before the commit."""
    return jsonl(*({"artist": f"A{n}", "content": os.urandom(9000).hex()} for n in range(count)))


def unfinished_import(path):
    """A process that has written much of an import, and waits for the rest."""
    process = start("--library", path, "import", "/dev/stdin")
    process.stdin.write(big_rows())
    process.stdin.flush()
    assert Path(f"{path}-wal").stat().st_size > 2**20
    return process


@posix_only
def test_kill_during_an_import(before):
    with unfinished_import("a.db") as process:
        process.kill()
    assert contents() == before


@posix_only
def test_kill_during_the_first_import():
    with unfinished_import("new.db") as process:
        process.kill()
    assert contents("new.db") == ("auto", [], {}, ({}, {}))
    run("--library", "new.db", "add", "Nas")


@posix_only
def test_beside_an_import_readers_go_on_and_writers_are_told(before, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with api.Library("a.db") as app, unfinished_import("a.db") as process:
        revision = app.revision
        assert everything(app) == before
        with pytest.raises(api.GenretuiError, match="is being written by another program"):
            app.artists.add("Too soon")
        process.communicate()
        assert app.revision > revision
        app.artists.add("In time")
        assert len(app.artists.all()) == 3 + 1000 + 1


def test_commands_that_race_to_make_a_library_all_succeed():
    processes = [start("--library", "new.db", "add", number) for number in range(5)]
    assert [process.communicate()[1] for process in processes] == [
        f"Added “{number}”.\n" for number in range(5)
    ]
    assert len(contents("new.db")[2]) == 5


def test_a_failure_does_not_delete_a_new_library_that_another_has_opened():
    with pytest.raises(KeyboardInterrupt), api.Library("new.db", create=True):
        other = api.Library("new.db")
        raise KeyboardInterrupt
    with other:
        other.artists.add("Nas")
    assert len(contents("new.db")[2]) == 1


@posix_only
@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_full_disk_during_an_import(before, options):
    args = "--library", "a.db", "import", write("big.jsonl", big_rows()), *options
    status, _, message = finish(*args, before=limited(FSIZE=2**20))
    assert (status, "disk" in message and "full" in message) == (1, True)
    assert contents() == before


def test_a_failed_import_gives_its_space_back(library):
    with pytest.raises(api.GenretuiError):
        api.import_paths(library, write("big.jsonl", big_rows() + "{"))
    assert sum(file.stat().st_size for file in library.path.parent.iterdir()) < 2**20


@posix_only
def test_a_full_disk_during_a_dump():
    run("import", write("big.jsonl", big_rows(20)))
    old = write("out/dump.jsonl", "old")
    status, _, message = finish("dump", old, "--force", before=limited(FSIZE=100_000))
    assert (status, message) == (1, f"Error: Cannot write {old}: File too large.\n")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


@posix_only
def test_a_library_on_a_full_disk_can_be_read(before):
    status, listing, _ = finish("--library", "a.db", "list", "--csv", before=limited(FSIZE=0))
    assert (status, "Nobody" in listing) == (0, True)
    status, _, message = finish("--library", "a.db", "add", "Nas", before=limited(FSIZE=0))
    assert (status, "full" in message) == (1, True)
    assert contents() == before


@linux_only
@pytest.mark.parametrize("locked", [["a.db"], ["."], ["a.db", "."]])
def test_a_read_only_library_is_read_and_not_written(before, locked):
    for path in locked:
        Path(path).chmod(0o555)
    status, listing, _ = finish("--library", "a.db", "list", "--csv", before=OBEYING_PERMISSIONS)
    if status == 77:
        pytest.skip("root cannot give up its privileges here")
    assert (status, "Nobody" in listing) == (0, True)
    status, _, message = finish("--library", "a.db", "add", "Nas", before=OBEYING_PERMISSIONS)
    assert (status, message) == (1, "Error: a.db is read-only, so nothing was changed.\n")
    assert list(Path().iterdir()) == [Path("a.db")]
    for path in locked:
        Path(path).chmod(0o755)
    assert contents() == before


def sqlite_file(script):
    with closing(sqlite3.connect("a.db")) as connection:
        connection.executescript(script)


def newer_library():
    api.Library("a.db", create=True).close()
    sqlite_file("PRAGMA user_version = 999")


@pytest.mark.parametrize("args", [["list"], ["add", "Nas"]])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: write("a.db", "artist,genre\n" * 99), "is not a genretui library"),
        (lambda: write("a.db", "\n"), "is not a genretui library"),
        (lambda: sqlite_file("CREATE TABLE artists (name)"), "is not a genretui library"),
        (lambda: sqlite_file("PRAGMA user_version = 1"), "is not a genretui library"),
        (newer_library, "is from a newer genretui"),
    ],
)
def test_other_files_are_refused_untouched(make, message, args):
    make()
    data = Path("a.db").read_bytes()
    assert message in run("--library", "a.db", *args, status=1).stderr
    assert (list(Path().iterdir()), Path("a.db").read_bytes()) == ([Path("a.db")], data)


def test_a_reader_does_not_make_a_library_of_an_empty_file():
    assert "There is no library" in run("--library", write("a.db", ""), "list", status=1).stderr
    assert Path("a.db").read_bytes() == b""


def test_a_library_that_is_cut_short_is_called_damaged(before):
    os.truncate("a.db", 40_000)
    assert "a.db is damaged" in run("--library", "a.db", "list", status=1).stderr


def test_a_library_is_no_list(before):
    assert "`dump` it" in run("--library", "a.db", "import", "a.db", status=1).stderr


def test_any_path_can_name_a_library():
    with api.Library("a %20#é/b.db", create=True) as library:
        library.artists.add("Nas")
    with api.Library("a %20#é/b.db") as library:
        assert labels(library) == {"Nas": []}


def test_a_library_and_a_dump_of_format_1_open_whole(before):
    """The files in `formats` were written by version 0.1.0."""
    shutil.copy(FORMATS / "1.db", "old.db")
    assert contents("old.db") == before
    run("--library", "new.db", "import", FORMATS / "1.jsonl")
    assert contents("new.db") == before
    run("--library", "old.db", "remove", "311")
    run("--library", "old.db", "undo")
    assert contents("old.db") == before


def test_names_that_are_now_one_are_merged_with_nothing_lost():
    shutil.copy(FORMATS / "1-namesakes.db", "old.db")
    with api.Library("old.db") as library:
        assert [(a.name, a.genres, a.accepted, a.pages) for a in library.artists.all()] == [
            ("Guns N’ Roses", ("Rock ’n’ Roll", "Metal"), ("Glam",), 3),
            ("Hall & Oates", ("R&B", "Pop"), (), 0),
            ("Jay–Z", ("Rap",), ("Pop",), 0),
            ("\u200b", (), (), 0),
        ]
        assert library.artists.find("jay-z")
        [links, _, lookups], *_ = everything(library)[2].values()
        assert [link[1] for link in links] == ["pending", "kept", "kept", "kept", "dropped"]
        assert lookups["https://example.org/"].article == "https://example.org/two"
        assert not library.history.all()
        with api.library_from(FORMATS / "1-namesakes.jsonl") as restored:
            counts = [(len(a.genres), a.accepted, a.pages) for a in restored.artists.all()]
        assert counts == [(len(a.genres), a.accepted, a.pages) for a in library.artists.all()]


@linux_only
def test_a_read_only_library_of_format_1_is_read_and_left_as_it_is():
    old = write("old.db", (FORMATS / "1.db").read_bytes())
    old.chmod(0o444)
    status, listing, _ = finish("--library", old, "list", before=OBEYING_PERMISSIONS)
    if status == 77:
        pytest.skip("root cannot give up its privileges here")
    assert (status, "Reggae (guess)" in listing) == (0, True)
    assert "read-only" in finish("--library", old, "add", "A", before=OBEYING_PERMISSIONS)[2]
    assert old.read_bytes() == (FORMATS / "1.db").read_bytes()


def test_a_reader_that_cannot_lock_the_library_notices_a_writer(before, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        reader = api.Library("a.db")
    with reader:
        api.dump(reader, "first.jsonl")
        run("--library", "a.db", "import", write("big.jsonl", big_rows(20)))
        for copy in api.dump, api.backup:
            with pytest.raises(api.GenretuiError, match=r"Another program changed a\.db"):
                copy(reader, "second")
    assert not Path("second").exists()


@posix_only
def test_a_backup_after_a_crash_holds_what_was_only_in_the_log(before):
    script = """
import os
from genretui import api
library = api.Library("a.db")
library.artists.add("Late")
os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", script])
    assert Path("a.db-wal").stat().st_size
    run("--library", "a.db", "backup", "b.db")
    assert contents("b.db") == contents() != before
    run("--library", "b.db", "undo")
    assert contents("b.db") == before


@posix_only
def test_a_backup_beside_an_import_holds_the_library_as_it_was(before):
    with unfinished_import("a.db") as process:
        run("--library", "a.db", "backup", "b.db")
        process.kill()
    assert contents("b.db") == before


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_ends_a_command_as_ctrl_c_does(name, tmp_path):
    script = f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}"
    script += "\nimport signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)"
    script += "\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    with start("import", "--dry-run", "-", before=script) as process:
        process.stdin.write(big_rows(200))
        process.stdin.flush()
        assert list(tmp_path.iterdir())
        process.send_signal(getattr(signal, name))
        assert process.communicate()[1].strip() == "Aborted!"
    assert (process.returncode, list(tmp_path.iterdir())) == (1, [])


def test_a_migration_runs_once(before, monkeypatch):
    migrations = (*schema.MIGRATIONS, ("ALTER TABLE artists ADD COLUMN born",))
    monkeypatch.setattr(database, "MIGRATIONS", migrations)
    assert contents() == contents() == before
    with api.Library("a.db") as library:
        assert library.database.value("PRAGMA user_version") == len(migrations)
        assert library.database.rows("SELECT DISTINCT born FROM artists") == [(None,)]


@posix_only
def test_kill_during_a_migration(before):
    script = """
import os
from genretui.library import database

def statements():
    yield "DELETE FROM artists"
    yield "CREATE TABLE large AS SELECT randomblob(9000000)"
    os.kill(os.getpid(), 9)

database.MIGRATIONS += (statements(),)
database.Database(database.Path("a.db"), create=False)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert Path("a.db-wal").stat().st_size > 2**20
    assert contents() == before


@posix_only
@pytest.mark.parametrize("args", [["list"], ["list", "--csv"], ["dump", "-"]])
def test_a_closed_pipe_ends_quietly(before, args):
    with start("--library", "a.db", *args, before="input()") as process:
        process.stdout.close()
        process.stdin.write("go\n")
        process.stdin.close()
        assert process.stderr.read() == ""
