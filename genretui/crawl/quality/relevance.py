"""Whether a found page is worth keeping. Each check returns the reason why not, or None."""

import re
from dataclasses import dataclass

from genretui.core.pages import Page
from genretui.crawl import vocabulary as words
from genretui.crawl.names import Names
from genretui.crawl.quality.duplicates import WORD
from genretui.crawl.quality.reading import Reading, read
from genretui.crawl.sources.wiki.namesakes import Article
from genretui.crawl.sources.wiki.subjects import Subject, up_to_full_stop
from genretui.crawl.vocabulary import folded

_FEWEST_WORDS = 5
_NOTICE_WORDS = 200
"""A longer text is more than an error message, whatever phrases it has."""
_SCRAP_WORDS = 25
"""A shorter text that says nothing of music is a placeholder."""
_LONGEST_HEADLINE = 50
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
    """Whether we have the language's words for music, and so can miss them."""


def lack_of_text(reading: Reading) -> str | None:
    return "has no text" if len(WORD.findall(reading.text)) < _FEWEST_WORDS else None


def soft_error(reading: Reading, names: Names | None = None) -> str | None:
    """A page that a server sends, with status 200, in place of the one that was asked for."""
    title, text, all_text = (
        folded(names.without(part) if names else part).replace("’", "'")
        for part in (reading.title, reading.text, reading.all_text)
    )
    if len(WORD.findall(text)) < _NOTICE_WORDS:
        told = _QUOTED.sub(" ", all_text)  # What someone is quoted as saying is not the server's.
    else:
        told = _headline(text, all_text)
    telling = f"{title}\n{told}"
    if words.PARKED.search(telling):
        return "a parked domain"
    if words.NOT_FOUND.search(telling) or _ERROR_TITLE.search(title):
        return "a “not found” page"
    if _is_wall(text or all_text):
        return "a consent or login wall"
    return lack_of_text(reading)


def _headline(text: str, all_text: str) -> str:
    """The short lines where the main text starts. Suggested reading may make an error page long."""
    first = text.partition("\n")[0]
    above = all_text.partition(first)[0].splitlines()[-1:]
    return "\n".join(line for line in (*above, first) if len(line) < _LONGEST_HEADLINE)


def _is_wall(text: str) -> bool:
    sentences = _SENTENCES.split(text)
    walled = (one for one in sentences if words.WALL.search(one) and not words.RELEASE.search(one))
    return sum(map(len, walled)) > _WALL_SHARE * sum(map(len, sentences))


def off_topic(reading: Reading, topic: Topic, *, vouched_for: bool) -> str | None:
    """A page that the artist's own article links to is `vouched_for`."""
    names = topic.names
    places = names.places(reading.text)
    mentions = len(places) + (names.short_mentions(reading.text) if places else 0)
    in_title = bool(names.places(reading.title))
    if not in_title and not places:
        return "does not name the artist"
    enough = 1 if places and places[0] < _OPENING else 2
    if not in_title and mentions < max(enough, len(reading.text.split()) // _WORDS_A_MENTION):
        return "names the artist only in passing"
    if not topic.in_known_language:
        return None
    whole = f"{reading.title}\n{reading.text}"
    rest = folded(names.without(whole))
    if not vouched_for:
        return None if _dwells_on_music(rest) else _NAMESAKE
    if words.MUSIC.search(rest):
        return None
    if names.could_mean_anything(whole):
        return _NAMESAKE
    return "has hardly any text" if len(WORD.findall(reading.text)) < _SCRAP_WORDS else None


def _dwells_on_music(text: str) -> bool:
    """A moth lays a single egg on a rock, so it takes three such words to make one sign."""
    found = words.MUSIC.findall(text)
    everyday = [word for word in found if words.EVERYDAY.fullmatch(word)]
    signs = len(found) - len(everyday) + len(set(everyday)) // 3
    return signs > len(text.split()) // _WORDS_A_SIGN


def not_their_release(article: Article, topic: Topic) -> str | None:
    if article.subject is not Subject.RELEASE and topic.in_known_language:
        return "not about an album or a song"
    page = article.structure
    opening = up_to_full_stop(page.lead)
    # Once the first sentence has credited someone, a later mention is of a guest or a cover.
    credit = opening if words.CREDIT.search(folded(opening)) else page.lead
    return None if topic.names.places(f"{credit}\n{page.infobox}") else "by another artist"


def flaw_in_new_version(old: Page, new: Page) -> str | None:
    """The old version passed every check, so the new one fails only those that the old passes."""
    before, after = read(old), read(new)
    if not soft_error(before) and (flaw := soft_error(after)):
        return flaw
    was_musical, is_musical = (words.MUSIC.search(folded(page.text)) for page in (before, after))
    return "no longer about music" if was_musical and not is_musical else None
