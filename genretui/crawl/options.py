"""Checks the settings of a crawl, and spells out their short forms."""

import math
import re
from dataclasses import replace
from urllib.parse import urlsplit

from genretui.core.errors import InputError, OptionError
from genretui.core.settings import CrawlSettings
from genretui.core.urls import checked_url
from genretui.crawl.http.hosts import is_wikipedia

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


def checked_settings(settings: CrawlSettings) -> CrawlSettings:
    if settings.pages < 0:
        raise OptionError("--pages cannot be negative.")
    if settings.delay is not None and not 0 <= settings.delay < math.inf:
        raise OptionError("--delay is a number of seconds, 0 or more.")
    search = _search_endpoint(settings.search) if settings.search else None
    return replace(settings, wiki=_article_prefix(settings.wiki), search=search)


def _article_prefix(typed: str) -> str:
    if _LANGUAGE_CODE.fullmatch(typed):
        return f"https://{typed}.wikipedia.org/wiki/"
    url = _checked(typed, "--wiki")
    if is_wikipedia(url) and not urlsplit(url).path.strip("/"):
        return url.rstrip("/") + "/wiki/"
    return url if url.endswith(("/", "=")) else f"{url}/"


def _search_endpoint(typed: str) -> str:
    url = _checked(typed, "--search").partition("?")[0]
    return url.rstrip("/").removesuffix("/search") + "/search"


def _checked(typed: str, option: str) -> str:
    try:
        return checked_url(typed)
    except InputError as error:
        raise OptionError(f"{option}: {error}") from error
