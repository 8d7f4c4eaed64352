"""`pages`: every URL tried for an artist, and dropping a wrong page."""

from collections.abc import Sequence
from itertools import groupby
from urllib.parse import unquote

import click

from genretui.actions import edits
from genretui.analysis.stated import stated_genres
from genretui.commands.common import json_option, open_library, print_json, say, show
from genretui.commands.crawl import say_namesakes_of, say_questions
from genretui.core.errors import NotFoundError
from genretui.core.pages import PageLink
from genretui.core.urls import checked_url, masked
from genretui.library.crawl_state import CrawlState
from genretui.library.store import Library


@click.command()
@click.argument("artist")
@click.option(
    "--drop",
    "unwanted",
    multiple=True,
    metavar="URL|NUMBER",
    help="Drop this page, so that no crawl or import brings it back.",
)
@json_option
def pages(artist: str, unwanted: tuple[str, ...], as_json: bool) -> None:
    """Show every page tried for an artist: how it was found, and what became of it."""
    library = open_library()
    artist_id = library.artists.id_of(artist)
    if unwanted:
        say(_drop(library, artist, unwanted))
    links = library.pages.links(artist_id)
    if as_json:
        print_json([_as_json(number, link) for number, link in enumerate(links, 1)])
    elif links:
        _show_table(links)
    else:
        say(f"“{artist}” has no pages yet. `genretui crawl` finds some.")
    _say_stated(library, artist_id)
    say_namesakes_of(library, artist)
    say_questions(library, [artist])


def _drop(library: Library, artist: str, unwanted: Sequence[str]) -> str:
    """A record at MusicBrainz is no page, but dropping its URL drops the genres that it states."""
    artist_id = library.artists.id_of(artist)
    records = {result.record for *_, result in CrawlState(library.database).lookups(artist_id)}
    with library.transaction():
        for url in records.intersection(unwanted):
            library.pages.give_url(artist_id, url or "")
        links = library.pages.links(artist_id)
        page_ids = {link.page_id: None for typed in unwanted for link in _meant(typed, links)}
        return edits.drop_pages(library, artist, page_ids)


def _say_stated(library: Library, artist_id: int) -> None:
    for stated in stated_genres(library, artist_id).values():
        for source, genres in groupby(stated, lambda one: one.source):
            say(f"Stated by {source}: {'; '.join(one.genre for one in genres)}")


def _meant(typed: str, links: Sequence[PageLink]) -> list[PageLink]:
    if typed.isdecimal():
        meant = [link for number, link in enumerate(links, 1) if str(number) == typed]
    else:
        url = _as_shown(checked_url(typed))
        meant = [x for x in links if url in (_as_shown(x.url), _as_shown(x.final_url))]
    if not meant:
        raise NotFoundError(f"The artist has no page “{typed}”, so nothing was dropped.")
    return meant


def _as_shown(url: str | None) -> str:
    return unquote(masked(url or ""))


def _as_json(number: int, link: PageLink) -> dict[str, object]:
    return {
        "url": link.url,
        "status": link.status,
        "doc_type": link.doc_type,
        "outcome": link.outcome,
        "origin": link.origin,
        "reason": link.reason or None,
        "source": link.source or None,
        "final_url": link.final_url,
        "number": number,
    }


def _show_table(links: Sequence[PageLink]) -> None:
    from genretui.report.tables import plain, table

    listing = table("#>", "Outcome", "Origin", "Status>", "Type", "Page", "Reason")
    for number, link in enumerate(links, 1):
        page = link.url or link.source
        cells = (number, link.outcome, link.origin, link.status, link.doc_type, page, link.reason)
        listing.add_row(*(plain(str(cell or "")) for cell in cells))
    show(listing)
