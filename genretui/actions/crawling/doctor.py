"""Checks that each source answers and is understood, and that the library is sound."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from genretui.actions.crawling.contact import with_contact
from genretui.core.errors import GenretuiError
from genretui.core.settings import CrawlSettings
from genretui.core.urls import masked
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetcher
from genretui.crawl.settings import checked_settings, source_urls
from genretui.crawl.sources.registry import sources_for
from genretui.crawl.sources.source import Context, Source
from genretui.library.store import Library


@dataclass(frozen=True)
class Check:
    name: str
    where: str
    ok: bool
    message: str


def check_sources(settings: CrawlSettings) -> list[Check]:
    """One request to each that a crawl would ask, besides robots.txt. Nothing is stored."""
    return asyncio.run(_check_sources(with_contact(checked_settings(settings))))


def check_library(path: Path) -> Check:
    result = partial(Check, "Library", str(path))
    if not path.exists():
        return result(True, "it is not made yet; `add` or `import` makes it")
    try:
        with Library(path) as library:
            rows = library.database.rows
            if rows("PRAGMA quick_check(3)") != [("ok",)] or rows("PRAGMA foreign_key_check"):
                advice = "Restore a backup, or save what is left with `genretui dump`"
                return result(False, f"it is damaged. {advice}")
            artists = library.artists.all()
    except GenretuiError as error:
        return result(False, str(error).rstrip("."))
    counts = f"artists: {len(artists):,}, pages: {sum(artist.pages for artist in artists):,}"
    return result(True, f"it is sound ({counts})")


async def _check_sources(settings: CrawlSettings) -> list[Check]:
    async def ignore(_: object) -> None:
        pass

    async with aclosing(Fetcher(settings, source_urls(settings), ignore, attempts=1)) as fetcher:
        sources = sources_for(Context(settings, fetcher, emit=ignore, stored_page=ignore))
        return await asyncio.gather(*map(_check, {one.url: one for one in sources}.values()))


async def _check(source: Source) -> Check:
    try:
        ok, message = True, f"it answers, and {await source.check()}"
    except FetchError as error:
        ok, message = False, masked(error.reason)
    return Check(source.name, masked(source.url), ok, message)
