"""Texts to classify apart from an analysis: saved files, URLs, and artists for a saved model."""

from collections.abc import Sequence
from pathlib import Path

from genretui.actions.crawling import crawl
from genretui.analysis.corpus import PageReader
from genretui.analysis.page_batches import texts_of
from genretui.core.errors import InputError
from genretui.core.names import artist_key
from genretui.core.pages import Outcome, Page
from genretui.core.settings import CrawlSettings
from genretui.extract.main_text import extract
from genretui.importing.files import read_page
from genretui.importing.importer import library_from
from genretui.library.store import Library


def read_outsiders(files: Sequence[Path], urls: Sequence[str], method: str) -> dict[str, str]:
    """By path or URL."""
    pages = {str(path): read_page(path) for path in files} | {url: _fetch(url) for url in urls}
    return {
        name: extract(page.body or b"", page.content_type, method).text
        for name, page in pages.items()
    }


def read_artists(library: Library, names: Sequence[str] | None, method: str) -> dict[str, str]:
    """By name. By default, of every artist with no genre."""
    reader = PageReader(library, library.cache, method)
    documents = {artist_key(document.artist): document for document in library.documents()}
    if names is None:
        wanted = [d for d in documents.values() if not d.genres + d.accepted]
    else:
        for name in names:
            library.artists.id_of(name)  # Raises, with a suggestion, if there is no such artist.
        wanted = [documents[artist_key(name)] for name in names]
    return {d.artist: "\n".join(texts_of([*map(reader.read, d.page_keys)], method)) for d in wanted}


def _fetch(url: str) -> Page:
    """By a crawl of that one URL, so that it has the same manners and limits as any other."""
    with library_from([]) as library:
        holder = library.artists.add("query", urls=[url])
        crawl(library, CrawlSettings(pages=0))
        link = library.pages.links(holder)[0]
        if link.outcome != Outcome.KEPT:
            raise InputError(f"Cannot fetch {url}: {link.reason or link.outcome}.")
        return library.pages.get(link.page_id)
