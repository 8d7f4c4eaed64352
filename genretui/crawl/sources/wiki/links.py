"""The pages that an artist's article leads to, each with a score."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from genretui.core.pages import Origin
from genretui.crawl import vocabulary as words
from genretui.crawl.http.hosts import host_of, is_wikimedia
from genretui.crawl.names import Names, same_name, split_title
from genretui.crawl.sources.candidates import Candidate, is_archived, original_of
from genretui.crawl.sources.wiki.article import Article
from genretui.crawl.sources.wiki.page import OutsideLink, WikiLink, WikiPage
from genretui.crawl.sources.wiki.subjects import Subject, subject_by_title
from genretui.crawl.vocabulary import folded

_NOT_TEXT = re.compile(r"\.(pdf|jpe?g|png|gif|svg|mp3|mp4|ogg|wav|zip|docx?|xlsx?)$", re.IGNORECASE)
_LONG_SHOTS = 4
"""Wiki links that may be releases, going only by the words beside them, fill up to this many."""


def candidates_in(article: Article, names: Names) -> list[Candidate]:
    page, source = article.structure, article.page.url or ""
    outside = (
        Candidate(link.url, Origin.LINK, source, _outside_score(link, names))
        for link in _live_links(page)
        if not is_wikimedia(host_of(link.url))
    )
    releases = (
        Candidate(article.wiki.url_of(title), Origin.RELEASE, source, score)
        for title, score in _releases(page).items()
    )
    return [*outside, *releases]


def _live_links(page: WikiPage) -> Iterator[OutsideLink]:
    """Of a page and its archived copy, a citation puts first the one that still works."""
    citations: dict[int, list[OutsideLink]] = {}
    for link in page.outside:
        citations.setdefault(link.citation, []).append(link)
    for links in citations.values():
        yield from links[:1] if any(is_archived(link.url) for link in links) else links


def _outside_score(link: OutsideLink, names: Names) -> float:
    parts = urlsplit(original_of(link.url))
    described = f"{link.label} {re.sub(r'[-_/.+]', ' ', unquote(parts.path))}"
    signs = (
        (3, names.are_in(described) or names.are_in_host(parts.hostname or "")),
        (1, words.FURTHER_READING.search(folded(link.section))),
        (1, words.PROFILE.search(folded(described))),
        (-3, words.FIGURES.search(folded(described))),
        (-1, is_archived(link.url)),
        (-9, _NOT_TEXT.search(parts.path)),
    )
    return sum(points for points, seen in signs if seen)


def _releases(article: WikiPage) -> dict[str, float]:
    """Scores by title."""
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
    return scores


def _release_score(link: WikiLink, article: WikiPage) -> float:
    """0 for a link that shows no sign of leading to an album or a song."""
    name = split_title(link.title)[0]
    expected = subject_by_title(link.title)
    if link.in_hatnote or link.to_disambiguation or expected not in (None, Subject.RELEASE):
        return 0
    listed = bool(words.DISCOGRAPHY.search(folded(link.section)))
    announced = bool(words.DISCOGRAPHY.search(folded(link.before[-30:])))
    if listed and (link.marked_as_work or expected):
        return 5
    if expected or (link.marked_as_work and announced) or same_name(name, article.title):
        return 4
    if listed and link.item.startswith(name):
        return 3
    in_citation = bool(link.item) and not listed and len(link.item) > len(name) + 30
    if link.marked_as_work and not in_citation:
        return 2
    return 1 if announced or listed else 0
