"""Wikidata, which names an item's article in each language."""

from typing import Any

from genretui.core.crawling import LookupResult
from genretui.core.pages import Outcome
from genretui.crawl.http.errors import FetchError
from genretui.crawl.sources.candidates import usable_url
from genretui.crawl.sources.source import WELL_KNOWN_ARTIST, Context, Inquiry, ask
from genretui.crawl.sources.wiki.titles import Wiki

_WELL_KNOWN_ITEM = "Q1299"
# Those whose words the spider knows best come first.
_LANGUAGES = ("en", "simple", "de", "fr", "es", "pt", "it")
_OTHER_PROJECTS = ("commons", "species", "meta", "mediawiki", "wikidata", "sources", "outreach")
_MOST_ARTICLES = 3


class Wikidata:
    name = "Wikidata"

    def __init__(self, url: str, context: Context) -> None:
        self.url = url
        self._fetcher = context.fetcher
        self._wiki = Wiki(context.settings.wiki)

    def is_needed(self, inquiry: Inquiry) -> bool:
        item = inquiry.record and inquiry.record.item
        if inquiry.is_settled or not item:
            return False
        return all(article.structure.item != item for article in inquiry.musicians)

    async def look_up(self, inquiry: Inquiry, stored: LookupResult | None) -> LookupResult:
        item = inquiry.record.item if inquiry.record else None
        if stored is None or stored.item != item:
            try:
                sitelinks = await self._sitelinks(item or "")
            except FetchError as error:
                if error.status != 404:  # That is an item which has been deleted.
                    raise
                sitelinks = {}
            language = (self._wiki.language or inquiry.language or "en").lower()
            stored = LookupResult(item=item, results=self._articles(sitelinks, language))
        inquiry.article_urls = list(stored.results)
        return stored

    async def check(self) -> str:
        if not (sitelinks := await self._sitelinks(_WELL_KNOWN_ITEM)):
            raise FetchError(Outcome.FAILED, f"it names no article on {WELL_KNOWN_ARTIST}")
        return f"names the article on {WELL_KNOWN_ARTIST} in {len(sitelinks)} languages"

    async def _sitelinks(self, item: str) -> dict[str, tuple[str, str | None]]:
        url = f"{self.url}Special:EntityData/{item}.json"
        return await ask(self._fetcher, url, _sitelinks_in, obey_robots=True)

    def _articles(self, sitelinks: dict[str, tuple[str, str | None]], own: str) -> tuple[str, ...]:
        """The one in the wiki's own language is asked for there, as that may be a mirror."""
        own = own if own in sitelinks else own.partition("-")[0]
        known = [code for code in _LANGUAGES if code in sitelinks]
        others = [sitelinks[code][1] for code in (*known, *sorted(sitelinks)) if code != own]
        first = [self._wiki.url_of(sitelinks[own][0])] if own in sitelinks else []
        return tuple(dict.fromkeys(filter(None, [*first, *others])))[:_MOST_ARTICLES]


def _sitelinks_in(answer: Any) -> dict[str, tuple[str, str | None]]:
    """Title and URL by language. An item that was merged comes under its new id."""
    [entity] = answer["entities"].values()
    return {
        site.removesuffix("wiki").replace("_", "-"): (
            link["title"].strip(),
            usable_url(link.get("url")),
        )
        for site, link in (entity.get("sitelinks") or {}).items()
        if site.endswith("wiki") and site.removesuffix("wiki") not in _OTHER_PROJECTS
    }
