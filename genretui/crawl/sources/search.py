"""The user's own SearXNG, for artists who have no article."""

import re
from typing import Any
from urllib.parse import urlencode

from genretui.core.crawling import LookupResult
from genretui.core.pages import Origin, Outcome
from genretui.crawl.http.errors import FetchError, NoAnswerError
from genretui.crawl.sources.candidates import Candidate, usable_url
from genretui.crawl.sources.source import WELL_KNOWN_ARTIST, Context, Inquiry, ask

_RESULT_PAGES = 3
_FEWEST_WANTED = 10
"""Results are stored, and a later crawl may want more pages than this one."""
_REASONS = {
    403: "it refuses JSON; add `json` to `search.formats` in its settings.yml",
    429: "its limiter refuses this crawler; add your address to its `pass_ip`",
}


class Search:
    name = "SearXNG"

    def __init__(self, url: str, context: Context) -> None:
        self.url = url
        self._fetcher = context.fetcher
        self._wanted = max(2 * context.settings.pages, _FEWEST_WANTED)

    def is_needed(self, inquiry: Inquiry) -> bool:
        return not (inquiry.article or inquiry.is_undecided or inquiry.has_namesakes)

    async def look_up(self, inquiry: Inquiry, stored: LookupResult | None) -> LookupResult:
        result = stored or LookupResult(results=await self._search(inquiry.name))
        inquiry.links += (
            Candidate(url, Origin.SEARCH, self.url, -rank / 10)
            for rank, url in enumerate(result.results)
        )
        return result

    async def check(self) -> str:
        if not (urls := await self._result_page(WELL_KNOWN_ARTIST, 1)):
            raise FetchError(Outcome.FAILED, f"it finds nothing for {WELL_KNOWN_ARTIST}")
        return f"gives {len(urls)} results for {WELL_KNOWN_ARTIST}"

    async def _search(self, name: str) -> tuple[str, ...]:
        """URLs, best first."""
        found: dict[str, None] = {}
        for number in range(1, _RESULT_PAGES + 1):
            before = len(found)
            try:
                found.update(dict.fromkeys(await self._result_page(name, number)))
            except FetchError:
                if not found:
                    raise
            if len(found) == before or len(found) >= self._wanted:
                break
        return tuple(found)

    async def _result_page(self, name: str, number: int) -> list[str]:
        # A later word that starts with one of these would be read as a command, even in quotes.
        phrase = re.sub(r"(?<=\s)[!:<]+", "", name.replace('"', " ")).strip()
        parameters = {"q": f'"{phrase}" music', "format": "json", "pageno": number}
        query = urlencode(parameters, errors="replace")
        try:
            return await ask(self._fetcher, f"{self.url}?{query}", _urls_in)
        except FetchError as error:
            if error.status in _REASONS:
                raise FetchError(error.outcome, _REASONS[error.status]) from None
            raise


def _urls_in(answer: Any) -> list[str]:
    urls = [usable_url(result.get("url")) for result in answer["results"]]
    if not urls and answer.get("unresponsive_engines"):
        raise NoAnswerError(Outcome.RETRY, "some of its engines did not respond")
    return [url for url in urls if url]
