"""Whether a found page is worth keeping. Each check returns the reason why not, or None."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from genretui.core.pages import Extraction, Page
from genretui.crawl import vocabulary as words
from genretui.crawl.names import Names
from genretui.crawl.quality.duplicates import sketch_of
from genretui.crawl.vocabulary import WORD, folded
from genretui.extract.main_text import extract

P = ParamSpec("P")
T = TypeVar("T")

WALL = "a consent or login wall"
# One thread: more would only take turns at the interpreter's lock, and starve the event loop.
_PARSER = ThreadPoolExecutor(1, thread_name_prefix="parser")
_MOST_CHARACTERS = 200_000
"""What a page is about shows long before that."""
_LONGEST_TITLE = 300
_FEWEST_WORDS = 5
_NOTICE_WORDS = 200
"""A longer text is more than an error message, whatever phrases it has."""
_SCRAP_WORDS = 25
"""A shorter text that says nothing of music is a placeholder."""
_LONGEST_HEADLINE = 50
_SIGNS_OF_A_REVIEW = 3
"""Mentions of the artist, and different words about music."""
_WALL_SHARE = 0.4
_WORDS_A_SIGN = 500
_OPENING = 250
"""Characters. One mention of the artist is enough if it comes this early."""
_WORDS_A_MENTION = 400
_NAMESAKE = "about something else of that name"
_ERROR_TITLE = re.compile(r"(^|[|:–—-]\s)\W*(404|410|not found|error)\W*($|\s?[|:–—-]\s)")
_QUOTED = re.compile(r'“[^“”\n]*”|"[^"\n]*"')
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n")


@dataclass(frozen=True)
class Topic:
    names: Names
    in_known_language: bool
    """Whether the vocabulary has the language's words for music, so that their absence counts."""


@dataclass(frozen=True)
class FoundText:
    extraction: Extraction
    title: str
    text: str
    """The main text."""
    all_text: str
    sketch: bytes


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Parse in another thread, so that a big page upsets no pace or time-out."""
    return await asyncio.wrap_future(_PARSER.submit(work, *args, **kwargs))


def read(page: Page) -> FoundText:
    extraction = extract(page.body or b"", page.content_type)
    text = extraction.text[:_MOST_CHARACTERS]
    all_text = "\n".join(extraction.block_texts)[:_MOST_CHARACTERS]
    return FoundText(extraction, extraction.title[:_LONGEST_TITLE], text, all_text, sketch_of(text))


def lack_of_text(page: FoundText) -> str | None:
    if page.extraction.error:
        return f"cannot be read: {page.extraction.error}"
    return "has no text" if len(WORD.findall(page.text)) < _FEWEST_WORDS else None


def soft_error(page: FoundText, names: Names | None = None) -> str | None:
    """A page that a server sends, with status 200, in place of the one that was asked for."""
    title, text, all_text = (
        folded(names.without(part) if names else part)
        for part in (page.title, page.text, page.all_text)
    )
    if len(WORD.findall(text)) < _NOTICE_WORDS:
        told = _QUOTED.sub(" ", all_text)  # What someone is quoted as saying is not the server's.
    else:
        told = _headline(text, all_text)
    if words.PARKED.search(f"{title}\n{told}"):
        return "a parked domain"
    says_not_found = words.NOT_FOUND.search(f"{title}\n{told}") or _ERROR_TITLE.search(title)
    if says_not_found and not (names and _reviews_a_record(page, names)):
        return "a “not found” page"
    if _is_wall(text or all_text):
        return WALL
    return lack_of_text(page)


def _reviews_a_record(page: FoundText, names: Names) -> bool:
    """An album may be called “Page Not Found”. An error page has no such prose on the artist."""
    prose = "\n".join(line for line in page.text.splitlines() if len(line) > _LONGEST_HEADLINE)
    rest, mentions = folded(names.without(prose)), len(names.places(prose))
    if not mentions or len(WORD.findall(rest)) < _SCRAP_WORDS or words.APOLOGY.search(rest):
        return False
    is_called_one = bool(words.REVIEW.search(folded(page.title)))
    return mentions + is_called_one + len(set(words.MUSIC.findall(rest))) >= _SIGNS_OF_A_REVIEW


def _headline(text: str, all_text: str) -> str:
    """The short lines where the main text starts. Suggested reading may make an error page long."""
    first = text.partition("\n")[0]
    above = all_text.partition(first)[0].splitlines()[-1:]
    return "\n".join(line for line in (*above, first) if len(line) < _LONGEST_HEADLINE)


def _is_wall(text: str) -> bool:
    sentences = _SENTENCES.split(text)
    walled = (one for one in sentences if words.WALL.search(one) and not words.RELEASE.search(one))
    return sum(map(len, walled)) > _WALL_SHARE * sum(map(len, sentences))


def off_topic(page: FoundText, topic: Topic, *, is_cited: bool) -> str | None:
    """`is_cited` says that the artist's own article links to the page."""
    names = topic.names
    places = names.places(page.text)
    mentions = len(places) + (names.short_mentions(page.text) if places else 0)
    in_title = bool(names.places(page.title))
    if not in_title and not places:
        return "does not name the artist"
    enough = 1 if places and places[0] < _OPENING else 2
    if not in_title and mentions < max(enough, len(page.text.split()) // _WORDS_A_MENTION):
        return "names the artist only in passing"
    if not topic.in_known_language:
        return None
    whole = f"{page.title}\n{page.text}"
    rest = folded(names.without(whole))
    if not is_cited:
        return None if _is_about_music(rest) else _NAMESAKE
    if words.MUSIC.search(rest):
        return None
    if names.could_mean_anything(whole):
        return _NAMESAKE
    return "has hardly any text" if len(WORD.findall(page.text)) < _SCRAP_WORDS else None


def _is_about_music(text: str) -> bool:
    """Words such as “single” and “rock” also occur outside music, so three count as one."""
    found = words.MUSIC.findall(text)
    everyday = [word for word in found if words.EVERYDAY.fullmatch(word)]
    signs = len(found) - len(everyday) + len(set(everyday)) // 3
    return signs > len(text.split()) // _WORDS_A_SIGN


def flaw_in_new_version(old: Page, new: Page, artist: str, is_users: bool) -> str | None:
    """The old version is kept, so the new one fails only the checks that the old one passes."""
    before, after, names = read(old), read(new), Names([artist])
    if before.text.strip() and not after.text.strip():
        return "no longer has text"
    if (flaw := soft_error(after, names)) and flaw != soft_error(before, names):
        return flaw
    was_musical, is_musical = (words.MUSIC.search(folded(page.text)) for page in (before, after))
    if not was_musical or is_musical:
        return None
    # A user's page may be about anything, so it must have lost the artist's name too.
    was_named, is_named = (names.are_in(f"{page.title}\n{page.text}") for page in (before, after))
    return "no longer about music" if not is_users or (was_named and not is_named) else None
