import gzip
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genretui import api
from genretui.core.files import atomic_write
from genretui.core.pages import Origin, Outcome, Page
from genretui.demo.artists import starter_artists
from genretui.demo.site import serve
from tests.library.support import everything, fill, links, pages, posix_only, write

NAMES = st.text(min_size=1, max_size=8).filter(str.strip)
PAGES = st.builds(
    Page,
    url=st.none() | st.sampled_from([f"https://example.org/{n}" for n in range(3)]),
    body=st.binary(max_size=20) | st.text(max_size=20).map(str.encode),
    content_type=st.sampled_from(["", "text/html", "text/plain; charset=UTF-8", "image/png"]),
    status=st.none() | st.integers(100, 599),
    fetched_at=st.none() | st.floats(0, 4e9),
)
LINKS = st.tuples(PAGES, st.sampled_from(Origin), st.sampled_from(Outcome), st.text(max_size=5))
GENRES = st.lists(NAMES, max_size=3)


@pytest.mark.parametrize("name", ["dump.jsonl", "dump.jsonl.gz"])
def test_a_dump_restores_everything(library, name):
    fill(library)
    api.dump(library, name)
    with api.library_from(name) as restored:
        assert everything(restored) == everything(library)
        api.dump(restored, f"again-{name}")
    assert Path(name).read_bytes() == Path(f"again-{name}").read_bytes()
    revision = library.revision
    api.import_paths(library, name)
    assert library.revision == revision


@given(st.lists(st.tuples(NAMES, GENRES, GENRES, st.lists(LINKS, max_size=3)), max_size=4))
def test_any_library_survives_the_round_trip(artists):
    with api.library_from([]) as library:
        for name, genres, accepted, held in artists:
            artist_id = library.artists.add(name, genres)
            library.artists.accept(name, accepted)
            for page, *link in held:
                library.pages.link(artist_id, library.pages.store(page), *link)
        api.dump(library, "dump.jsonl")
        with api.library_from("dump.jsonl") as restored:
            assert everything(restored) == everything(library)


def test_a_restored_crawl_has_nothing_left_to_fetch(library):
    for name, genre in list(starter_artists())[:5]:
        library.artists.add(name, [genre])
    with serve() as site:
        settings = site.crawl_settings(paced=False)
        api.crawl(library, settings)
        api.dump(library, "dump.jsonl")
        with api.library_from("dump.jsonl") as restored:
            assert everything(restored) == everything(library)
            assert all(artist.pages for artist in restored.artists.all())
            assert not api.crawl(restored, settings).outcomes.get(Outcome.KEPT)


def test_a_gz_name_is_compressed(library):
    library.artists.add("Nas", ["Rap"])
    api.dump(library, "a.jsonl.gz")
    assert (
        gzip.decompress(Path("a.jsonl.gz").read_bytes())
        == b'{"artist": "Nas", "genres": ["Rap"]}\n'
    )


def test_an_old_dump_undoes_no_newer_work(library):
    fill(library)
    api.dump(library, "old.jsonl")
    library.pages.store(Page("https://example.org/latin", b"newer", "text/plain", fetched_at=2e9))
    saved = next(link for link in links(library, "311") if link.source == "311/bio.txt")
    library.pages.drop(library.artists.id_of("311"), saved.page_id)
    before = everything(library)
    api.import_paths(library, "old.jsonl")
    assert everything(library) == before
    assert b"newer" in [page.body for page in pages(library, "Motörhead")]


def test_a_damaged_page_stops_the_dump_and_names_its_artist(library):
    fill(library)
    library.database.rows("UPDATE bodies SET zstd = x'00'")
    with pytest.raises(api.GenretuiError, match=r"Cannot dump “311”\. A stored page is damaged"):
        api.dump(library, "dump.jsonl")
    assert list(Path().iterdir()) == []


@posix_only
def test_nothing_is_written_over_a_library(library):
    fill(library)
    before = everything(library)
    Path("link").symlink_to(library.path)
    api.Library("closed.db", create=True).close()
    for target in library.path, f"{library.path}-wal", f"{library.path}-shm", "link", "closed.db":
        with pytest.raises(api.GenretuiError, match="is a library"):
            api.dump(library, target)
    with api.Library(library.path) as reopened:
        assert everything(reopened) == before


def test_a_write_that_fails_leaves_the_old_file():
    path = write("report.md", "old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (list(Path().iterdir()), path.read_text()) == ([path], "old")


@posix_only
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    with atomic_write(Path("pipe")) as file:
        file.write(b"through")
    assert os.read(reader, 99) == b"through"
    os.close(reader)
