"""Asking the user's own SearXNG."""

import json
import re
from contextlib import suppress
from urllib.parse import urlencode

from genretui.core.errors import InputError
from genretui.core.pages import Outcome
from genretui.core.urls import checked_url
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetcher

_RESULT_PAGES = 3
_JSON_IS_OFF = "it refuses JSON; add `json` to `search.formats` in its settings.yml"


async def search(fetcher: Fetcher, endpoint: str, name: str, wanted: int) -> tuple[str, ...]:
    """URLs, best first."""
    # A later word that starts with one of these would be read as a command, even in quotes.
    phrase = re.sub(r"(?<=\s)[!:<]+", "", name.replace('"', " ")).strip()
    found: dict[str, None] = {}
    for number in range(1, _RESULT_PAGES + 1):
        query = urlencode({"q": f'"{phrase}" music', "format": "json", "pageno": number})
        try:
            urls = _urls_in(await fetcher.answer(f"{endpoint}?{query}"))
        except FetchError as error:
            if found:
                break
            raise (
                FetchError(error.outcome, _JSON_IS_OFF) if error.status == 403 else error
            ) from None
        before = len(found)
        found.update(dict.fromkeys(urls))
        if len(found) == before or len(found) >= wanted:
            break
    return tuple(found)


def _urls_in(body: bytes) -> list[str]:
    try:
        answer = json.loads(body)
        results = [result.get("url") for result in answer["results"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise FetchError(Outcome.FAILED, "its answer is not SearXNG's JSON") from None
    if not results and answer.get("unresponsive_engines"):
        raise FetchError(Outcome.RETRY, "its engines did not respond")
    urls = []
    for url in results:
        with suppress(InputError):
            if isinstance(url, str) and url.isprintable():
                urls.append(checked_url(url))
    return urls
