"""Files to import, and a library's contents in a form that tests can compare."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from genretui import api
from genretui.core.crawling import Choice, LookupResult
from genretui.core.pages import Origin, Outcome, Page
from genretui.library.crawl_state import CrawlState

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def labels(library):
    return {artist.name: list(artist.genres) for artist in library.artists.all()}


def read(name, content):
    """The artists and genres in a file of this name and content."""
    with api.library_from(write(name, content)) as library:
        return labels(library)


def refusal(name, content):
    with pytest.raises(api.GenretuiError) as caught:
        read(name, content)
    return str(caught.value)


def links(library, name):
    return library.pages.links(library.artists.id_of(name))


def pages(library, name):
    return [library.pages.get(link.page_id) for link in links(library, name)]


def everything(library):
    """All that the user could miss, without the ids."""
    artists = {
        artist: (
            [
                (link.origin, link.outcome, link.reason, link.source)
                for link in links(library, name)
            ],
            pages(library, name),
            CrawlState(library.database).lookups_of(library.artists.id_of(name)),
        )
        for artist in library.artists.all()
        for name in [artist.name]
    }
    additions = library.genres.aliases(), library.genres.parents()
    return library.method, library.genres.all(), artists, additions


def fill(library):
    """Something of every kind that a library holds."""
    library.method = "density"
    lemmy = library.artists.add("Motörhead", ["Metal", "Rock; Roll"], ["https://example.org/wait"])
    other = library.artists.add("311")
    library.artists.accept("311", ["Reggae"])
    library.artists.add("Nobody")
    latin = Page(
        "https://example.org/latin",
        "<p>Motörhead</p>".encode("cp1252"),
        "text/html; charset=windows-1252",
        *("https://example.org/moved", 200, 1.5e9 + 0.25, '"tag"', "Sat, 01 Jan 2000 00:00:00 GMT"),
    )
    dropped = Page("https://example.org/ad", b"Buy now", "text/plain; charset=utf-8", status=200)
    gone = Page("https://example.org/gone", status=404, fetched_at=1.6e9)
    saved = Page(body=b"not \xff UTF-8", content_type="text/plain; charset=utf-8")
    for artist, page, *link in [
        (lemmy, latin, Origin.ARTICLE, Outcome.KEPT),
        (other, latin, Origin.SEARCH, Outcome.REJECTED, "not about the artist"),
        (lemmy, dropped, Origin.LINK, Outcome.DROPPED, "", latin.url),
        (other, gone, Origin.GIVEN, Outcome.FAILED, "404 Not Found"),
        (other, saved, Origin.IMPORTED, Outcome.KEPT, "", "311/bio.txt"),
        (other, Page(body=b"", content_type=""), Origin.IMPORTED, Outcome.KEPT),
    ]:
        library.pages.link(artist, library.pages.store(page), *link)
    choices = (Choice("https://example.org/311_(band)", "311 (band)", "A band"),)
    CrawlState(library.database).put_lookup(
        other, "https://example.org/", LookupResult(choices=choices)
    )


def start(*args, before=""):
    """The command in a process of its own, after some lines of Python."""
    script = f"{before}\nfrom genretui.commands.main import main\nmain()"
    command = [sys.executable, "-c", script, *map(str, args)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8")


def finish(*args, before=""):
    """The exit status, stdout and stderr."""
    with start(*args, before=before) as process:
        out, err = process.communicate()
    assert "Traceback" not in err, err
    return process.returncode, out, err


def limited(**limits):
    """Lines for `before` that set resource limits, such as FSIZE."""
    lines = (f"resource.setrlimit(resource.RLIMIT_{n}, ({v}, {v}))" for n, v in limits.items())
    return "\n".join(["import resource", *lines])
