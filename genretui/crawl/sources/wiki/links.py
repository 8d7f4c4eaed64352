"""The pages that an artist's article leads to: best first, and spread over hosts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from genretui.core.pages import Origin
from genretui.crawl import vocabulary as words
from genretui.crawl.http.hosts import host_of
from genretui.crawl.names import Names
from genretui.crawl.sources.wiki.page import OutsideLink, WikiLink, WikiPage
from genretui.crawl.sources.wiki.subjects import Subject, subject_by_title
from genretui.crawl.sources.wiki.titles import Wiki, same_name, split_title
from genretui.crawl.vocabulary import folded

# Players, shops, catalogues and sites behind a login: none has prose for a spider.
_NO_PROSE = re.compile(
    r"(^|\.)(youtube|youtu|vimeo|spotify|deezer|tidal|soundcloud|facebook|instagram|twitter|tiktok"
    r"|threads|pandora|myspace|amazon|itunes\.apple|music\.apple|google|viaf|worldcat|isni|doi|wikidata|wikimedia"
    r"|wikipedia|toolforge|wmflabs)(\.com?)?\.\w+$|^x\.com$"
)
_NOT_TEXT = re.compile(r"\.(pdf|jpe?g|png|gif|svg|mp3|mp4|ogg|wav|zip|docx?|xlsx?)$", re.IGNORECASE)
_ARCHIVE = re.compile(r"(^|\.)(archive\.(org|today|is|ph)|webcitation\.org)$")
_COST_OF_A_REPEAT = 2
"""What a candidate's score loses for each better one on its host."""
_LONG_SHOTS = 4
"""Wiki links that may be releases, going only by the words beside them, fill up to this many."""


@dataclass(frozen=True, slots=True)
class Candidate:
    url: str
    origin: Origin
    score: float = 0


def candidates_in(article: WikiPage, wiki: Wiki, names: Names) -> list[Candidate]:
    outside = (
        Candidate(link.url, Origin.LINK, _outside_score(link, names))
        for link in article.outside
        if not _NO_PROSE.search(urlsplit(link.url).hostname or "")
    )
    return spread([*outside, *_releases(article, wiki)])


def spread(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each URL once. Equal scores keep their order."""
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        best.setdefault(address_of(candidate.url), candidate)
    repeats: Counter[str] = Counter()
    worth = {}
    for candidate in best.values():
        host = host_of(candidate.url).removeprefix("www.")
        # The wiki's own articles are never dead links, so they wear out more slowly.
        cost = _COST_OF_A_REPEAT / (2 if candidate.origin is Origin.RELEASE else 1)
        worth[candidate] = candidate.score - cost * repeats[host]
        repeats[host] += 1
    return sorted(worth, key=lambda candidate: -worth[candidate])


def address_of(url: str) -> str:
    """Equal for URLs that differ only in scheme, `www.`, escapes or a closing slash."""
    return unquote(url.partition("://")[2]).removeprefix("www.").rstrip("/")


def _outside_score(link: OutsideLink, names: Names) -> float:
    parts = urlsplit(link.url)
    described = f"{link.label} {re.sub(r'[-_/.+]', ' ', unquote(parts.path))}"
    signs = (
        (3, names.are_in(described) or names.are_in_host(parts.hostname or "")),
        (1, words.FURTHER_READING.search(folded(link.section))),
        (1, words.PROFILE.search(folded(described))),
        (-3, words.FIGURES.search(folded(described))),
        (-2, _ARCHIVE.search(parts.hostname or "")),
        (-9, _NOT_TEXT.search(parts.path)),
    )
    return sum(points for points, seen in signs if seen)


def _releases(article: WikiPage, wiki: Wiki) -> Iterator[Candidate]:
    scores: dict[str, float] = {}
    mentions = Counter(link.title for link in article.links)
    for link in article.links:
        if link.title != article.title and (score := _release_score(link, article)):
            often = min(mentions[link.title] - 1, 3) / 4
            scores[link.title] = max(score + often, scores.get(link.title, 0))
    long_shots = [title for title, score in scores.items() if score < 2]
    room = max(_LONG_SHOTS - (len(scores) - len(long_shots)), 0)
    for title in long_shots[room:]:
        del scores[title]
    return (Candidate(wiki.url_of(title), Origin.RELEASE, score) for title, score in scores.items())


def _release_score(link: WikiLink, article: WikiPage) -> float:
    """0 for a link that shows no sign of leading to an album or a song."""
    name = split_title(link.title)[0]
    promised = subject_by_title(link.title)
    if link.in_hatnote or link.to_disambiguation or promised not in (None, Subject.RELEASE):
        return 0
    listed = bool(words.DISCOGRAPHY.search(folded(link.section)))
    announced = bool(words.DISCOGRAPHY.search(folded(link.before[-30:])))
    if listed and (link.marked_as_work or promised):
        return 5
    if promised or (link.marked_as_work and announced) or same_name(name, article.title):
        return 4
    if listed and link.item.startswith(name):
        return 3
    in_citation = bool(link.item) and not listed and len(link.item) > len(name) + 30
    if link.marked_as_work and not in_citation:
        return 2
    return 1 if announced or listed else 0
