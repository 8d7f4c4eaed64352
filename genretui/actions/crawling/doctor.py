"""Checks that each source answers and is understood, and that the library is sound."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from genretui.actions.crawling.contact import with_contact
from genretui.core.errors import GenretuiError
from genretui.core.settings import CrawlSettings
from genretui.core.urls import masked
from genretui.crawl.http.client import Client
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetcher
from genretui.crawl.http.guard import Guard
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
    if not path.exists():
        return Check("Library", str(path), True, "it is not made yet; `add` or `import` makes it")
    try:
        with Library(path) as library:
            faults = [fault for (fault,) in library.database.rows("PRAGMA quick_check(3)")]
            if faults != ["ok"] or library.database.rows("PRAGMA foreign_key_check"):
                message = (
                    "it is damaged. Restore a backup, or save what is left with `genretui dump`"
                )
                return Check("Library", str(path), False, message)
            artists = library.artists.all()
    except GenretuiError as error:
        return Check("Library", str(path), False, str(error).rstrip("."))
    counts = f"artists: {len(artists):,}, pages: {sum(artist.pages for artist in artists):,}"
    return Check("Library", str(path), True, f"it is sound ({counts})")


async def _check_sources(settings: CrawlSettings) -> list[Check]:
    async def ignore(_: object) -> None:
        pass

    guard = Guard(source_urls(settings), settings.allow_private)
    async with aclosing(Client(guard, settings.contact)) as client:
        fetcher = Fetcher(client, settings, ignore, attempts=1)
        sources = sources_for(Context(settings, fetcher, emit=ignore, stored_page=ignore))
        return await asyncio.gather(*map(_check, {one.url: one for one in sources}.values()))


async def _check(source: Source) -> Check:
    try:
        return Check(
            source.name, masked(source.url), True, f"it answers, and {await source.check()}"
        )
    except FetchError as error:
        return Check(source.name, masked(source.url), False, masked(error.reason))
