"""Texts to classify that are in no library: saved files and URLs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from genretui.actions.crawling.crawler import crawl
from genretui.analysis.stated import genres_of_page
from genretui.analysis.texts import PageText
from genretui.core.crawling import StatedGenre
from genretui.core.errors import InputError
from genretui.core.pages import HTML_TYPES, Outcome, Page
from genretui.core.settings import CrawlSettings, Settings
from genretui.core.urls import masked
from genretui.extract.main_text import extract
from genretui.importing.files import read_page
from genretui.importing.importer import library_from


class ExternalTexts(NamedTuple):
    """Both by path or URL."""

    texts: dict[str, str]
    stated: dict[str, list[StatedGenre]]


def external_texts(files: Sequence[Path], urls: Sequence[str], settings: Settings) -> ExternalTexts:
    pages = {str(path): read_page(path) for path in files} | {masked(u): _fetch(u) for u in urls}
    found = ExternalTexts({}, {})
    for name, page in pages.items():
        body = page.body or b""
        extraction = extract(body, page.content_type, settings.method or "auto")
        if extraction.error:
            raise InputError(f"Cannot read {name}: {extraction.error}.")
        found.texts[name] = PageText.of(extraction).weighted(settings.text.heading_weight)
        genres = genres_of_page(body, page.content_type) if page.doc_type in HTML_TYPES else []
        found.stated[name] = [StatedGenre(genre, name) for genre in genres]
    return found


def _fetch(url: str) -> Page:
    """By a crawl of that one URL, so that it has the same manners and limits as any other."""
    with library_from([]) as library:
        holder = library.artists.add("query", urls=[url])
        crawl(library, CrawlSettings(pages=0))
        link = library.pages.links(holder)[0]
        if link.outcome != Outcome.KEPT:
            raise InputError(f"Cannot fetch {url}: {link.reason or link.outcome}.")
        return library.pages.get(link.page_id)
