"""What commands write: no file is overwritten unasked, no password is shown, any stream will do."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from genretui import api
from genretui.actions import edits
from genretui.actions.log import log_path
from genretui.core.pages import Origin, Outcome, Page
from genretui.core.urls import masked
from tests.helpers import run, run_json
from tests.library.support import finish, jsonl, labels, linux_only, posix_only, write

COPIES = [("dump", "copy.jsonl"), ("dump", "copy.jsonl.gz"), ("backup", "copy.db")]


@pytest.mark.parametrize(("command", "name"), COPIES)
@pytest.mark.parametrize(
    "content",
    [
        "artist,genre\nNas,Rap\n",
        jsonl({"artist": "Nas", "genres": [], "url": "https://example.org/"}),
        '{"artist":"Nas","genres":[]}',
        gzip.compress(b"notes", mtime=0),
        b"\x1f\x8b\xff",
    ],
)
def test_another_kind_of_file_is_replaced_only_by_force(command, name, content):
    run("add", "Nas")
    before = write(name, content).read_bytes()
    assert "--force" in run(command, name, status=1).stderr
    assert Path(name).read_bytes() == before
    run(command, name, "--force")
    assert Path(name).read_bytes() != before


@pytest.mark.parametrize(("command", "name"), COPIES)
def test_an_earlier_copy_is_replaced_unless_read_only_or_by_an_empty_one(command, name):
    run("add", "Nas", "--url", "example.org/nas")
    write(name, "")
    run(command, name)
    run("add", "Sade")
    run(command, name)
    before = Path(name).read_bytes()
    api.Library("empty.db", create=True).close()
    assert "is empty" in run("--library", "empty.db", command, name, status=1).stderr
    Path(name).chmod(0o444)
    assert "read-only" in run(command, name, status=1).stderr
    assert Path(name).read_bytes() == before
    run("--library", "empty.db", command, name, "--force")
    assert Path(name).read_bytes() != before
    assert {path.name for path in Path().iterdir()} == {name, "empty.db"}


def test_a_backup_replaces_a_working_library_only_by_force_and_when_closed():
    run("--library", "a.db", "add", "Nas")
    run("--library", "a.db", "backup", "b.db")
    run("--library", "b.db", "add", "Sade")
    for source, target in ("a.db", "b.db"), ("b.db", "a.db"):
        assert "--force" in run("--library", source, "backup", target, status=1).stderr
    for target in "a.db", "a.db-wal", "-":
        run("--library", "a.db", "backup", target, "--force", status=1)
    with api.Library("a.db"):
        assert "Close it" in finish("--library", "b.db", "backup", "a.db", "--force")[2]
    run("--library", "b.db", "backup", "a.db", "--force")
    assert len(run_json("--library", "a.db", "list")) == 2


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("See http://me:p%40ss@a.org:80/x.", "See http://me:***@a.org:80/x."),
        ("https://me:p@ss:w@a.org", "https://me:***@a.org"),
        ("https://:token@a.org https://b:c@d.org", "https://:***@a.org https://b:***@d.org"),
        ("https://a.org:80/@me?to=b:c@d", None),
    ],
)
def test_masking(text, shown):
    assert masked(text) == (shown or text)


def test_no_output_holds_a_password():
    url = "https://me:s3cret@example.org/a"
    said = [run("add", "A", "--url", url), run("add", "A", "--url", f"ftp{url[5:]}", status=1)]
    with api.Library(os.environ["GENRETUI_LIBRARY"]) as library:
        page = library.pages.store(Page(f"{url}b", b"words", "text/plain", final_url=url))
        library.pages.link(1, page, Origin.LINK, Outcome.KEPT, f"from {url}", url)
        said += [run("pages", "A"), run("pages", "A", "--json"), run("dump", "-")]
        revision = library.revision
        api.import_paths(library, write("a.jsonl", said[-1].stdout))
        assert library.revision == revision
    said += [run("pages", "A", "--drop", masked(url)), run("history", "--json"), run("undo")]
    said += [
        run("list", url, status=2),
        run("import", write("a.csv", f"artist,url\n,{url}"), status=1),
    ]
    assert [result.output for result in said if "s3cret" in result.output] == []
    assert all("me:***@" in result.output for result in said[:-1])


def command(*args, shell="", **environment):
    """In a process of its own, with a redirection."""
    line = ["sh", "-c", f'exec "$@" {shell}', "sh", sys.executable, "-m", "genretui", *args]
    done = subprocess.run(line, env={**os.environ, **environment}, capture_output=True)
    assert b"Traceback" not in done.stderr
    return done


@posix_only
@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "ascii"])
def test_any_encoding_can_show_a_list_and_csv_loses_nothing(encoding):
    run("add", "夜 Mø", "--genre", "Pop", "--url", "example.org/夜")
    for args in ["list"], ["pages", "夜 Mø"]:
        done = command(*args, PYTHONIOENCODING=encoding)
        assert done.returncode == 0
        assert rb"\u591c" in done.stdout or "夜".encode() in done.stdout
    listed = command("list", "--csv", PYTHONIOENCODING=encoding).stdout
    with api.library_from(write("a.csv", listed)) as library:
        assert labels(library) == {"夜 Mø": ["Pop"]}


@posix_only
@pytest.mark.parametrize("args", [["list"], ["list", "--csv"], ["dump", "-"], ["--help"]])
def test_a_closed_stdout_is_an_error_for_a_command_that_prints(args):
    run("add", "Nas")
    done = command(*args, shell=">&-")
    assert done.returncode == 1
    assert done.stderr == b"Error: Cannot print the result, as stdout is closed.\n"


@posix_only
def test_an_edit_needs_no_stream():
    assert command("add", "Nas", shell=">&- 2>&- <&-").returncode == 0
    assert len(run_json("list")) == 1


@linux_only
@pytest.mark.parametrize("args", [["list"], ["list", "--csv"]])
def test_a_full_stdout_is_an_error(args):
    run("add", "Nas")
    done = command(*args, shell=">/dev/full")
    assert (done.returncode, done.stderr.count(b"No space left")) == (1, 1)


@posix_only
def test_with_no_home_folder_a_library_must_be_named():
    homeless = """
import os, pwd
for name in [name for name in os.environ if name.startswith(("HOME", "XDG", "GENRETUI_LIB"))]:
    del os.environ[name]
pwd.getpwuid = {}.__getitem__
"""
    status, _, message = finish("add", "Nas", before=homeless)
    assert (status, "--library" in message, list(Path().iterdir())) == (1, True, [])
    assert finish("--library", "~nobody-here.db", "add", "Nas", before=homeless)[0] == 0


def test_a_bug_is_logged_without_passwords(monkeypatch):
    monkeypatch.setattr(edits, "add", lambda _, name, *__, **___: {}[name])
    with pytest.raises(KeyError) as caught:
        run("add", "https://me:" + "s3cret@example.org/")
    assert str(log_path()) in caught.value.__notes__[0]
    assert "KeyError: 'https://me:***@example.org/'" in log_path().read_text()


LINK = {"artist": "A", "origin": "given", "outcome": "pending", "url": "https://example.org/"}


@pytest.mark.parametrize(
    "row",
    [
        {"artist": "A", "lookups": {"w": "{}"}},
        {"artist": "A", "lookups": {"w": "[1]"}},
        {**LINK, "url": "http://[::1/x"},
        {**LINK, "url": "http://[::1/x", "outcome": "failed"},
        {**LINK, "url": "file:///a"},
        {**LINK, "url": "example.org"},
        {**LINK, "final_url": "http://[::1/x"},
        {**LINK, "fetched_at": "inf"},
        {**LINK, "origin": ["given"]},
        {**LINK, "outcome": {}},
        {"table": "settings", "row": {"name": "method", "value": "x"}},
        {"table": "genre_aliases", "row": {"name": "a"}},
        {"table": "genre_aliases", "row": {"name": "a", "genre": ["b"]}},
        {"table": "genre_aliases", "row": {"name": "a", "genre": "b", "x) --": "c"}},
        {"table": "genre_parents", "row": {"name": "Metal", "genre": "Doom Metal"}},
        {"table": "tag_labels", "row": {"artist_id": 1}},
        {"artist": "A", "table": "tag_labels", "row": {"genres": "not JSON"}},
    ],
    ids=json.dumps,
)
def test_a_bad_row_of_a_dump_is_refused_with_its_line(row):
    message = run("import", write("a.jsonl", jsonl({"artist": "B"}, row)), status=1).stderr
    assert message.startswith("Error: a.jsonl, line 2: ")


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ("me:s3cret@example.org/a", 1),
        ("https://me:s3/cret@example.org/a", 1),
        ("https://me:s3#cret@example.org/a", 1),
        ("https://me:s3?cret@example.org/a", 1),
        ("https://me:s3 cret@example.org/a", 0),
    ],
)
def test_a_password_is_masked_however_it_is_typed(typed, status):
    run("add", "A")
    said = run("add", "A", "--url", typed, status=status).output
    assert "me:***@example.org/a" in said
    for shown in said, run("pages", "A").output, run("dump", "-").output:
        assert "cret" not in shown


def test_an_empty_library_does_not_replace_an_exported_list():
    run("add", "Nas", "--genre", "Rap")
    run("export", "artists.csv")
    run("remove", "Nas")
    assert "The library is empty" in run("export", "artists.csv", status=1).stderr
    assert "Nas" in Path("artists.csv").read_text()
    run("export", "artists.csv", "--force")
    run("export", "artists.csv")
