"""What a wiki page is about."""

import re
from enum import Enum

from genretui.crawl import vocabulary as words
from genretui.crawl.names import same_name, split_title
from genretui.crawl.sources.wiki.page import WikiPage
from genretui.crawl.vocabulary import folded
from genretui.extract.infobox import GENRE_LABEL

_BRACKETS = re.compile(r"\([^()]*\)|（[^（）]*）")
# Not after an initial or a short form such as “St.” or “Jr.”.
_SENTENCE_END = re.compile(r"(?<=\w{3})\.(?:\s|$)|。")
_ENDS_UNSPACED = re.compile(f"[{words.UNSPACED}]$")
_ADJECTIVES = re.compile(r"[\w\s-]{1,25}")
_MUSIC_CATALOGUE = re.compile(r"(allmusic\.com|discogs\.com|musicbrainz\.org)/(\w\w/)?artist/")


class Subject(Enum):
    MUSICIAN = "a musician"
    RELEASE = "an album or a song"
    LIST = "a list of meanings"
    OTHER = "something else"
    UNREADABLE = "a page too large to read"


_KINDS = {
    words.RELEASE: Subject.RELEASE,
    words.MUSICIAN: Subject.MUSICIAN,
    words.THING: Subject.OTHER,
}


def subject_of(page: WikiPage) -> Subject:
    """The surest signs come first."""
    qualifier = subject_by_title(page.title)
    sentence = _first_sentence(page)
    stated = subject_in(sentence)
    if page.marked_as_disambiguation or words.MAY_REFER_TO.search(sentence):
        return Subject.LIST
    if _has_row(page, words.RELEASE_ROW) and _has_row(page, GENRE_LABEL):
        return Subject.OTHER if stated is Subject.OTHER else Subject.RELEASE
    if _has_row(page, GENRE_LABEL) and _has_row(page, words.MUSICIAN_ROW):
        is_work = stated is Subject.RELEASE and not _has_row(page, words.CAREER_ROW)
        is_genre = stated is Subject.OTHER and not words.MUSICIAN.search(sentence)
        return Subject.RELEASE if is_work else Subject.OTHER if is_genre else Subject.MUSICIAN
    if qualifier:
        return qualifier
    if _is_plain_list(page):
        return Subject.LIST
    if _is_common_noun(page) or _has_row(page, words.THING_ROW):
        return Subject.OTHER
    if stated:
        return stated
    if "haudio" in page.infobox_classes:
        return Subject.RELEASE
    return Subject.MUSICIAN if _hints_at_musician(page, sentence) else Subject.OTHER


def subject_in(description: str) -> Subject | None:
    """By its head word: “an album by a band” is an album, and “a film composer” a musician."""
    text = folded(description).strip()
    patterns = dict(_KINDS)
    if _has_musical_act(text):
        patterns[words.ACT] = Subject.MUSICIAN
    found = sorted(
        (
            (match, subject)
            for pattern, subject in patterns.items()
            for match in pattern.finditer(text)
        ),
        key=lambda pair: (pair[0].start(), -pair[0].end()),
    )
    if not found:
        return None
    # Japanese, Chinese and Korean end on the head word.
    head, subject = found[-1 if _ENDS_UNSPACED.search(text) else 0]
    musicians = (match for match, kind in found if kind is Subject.MUSICIAN)
    if subject is Subject.OTHER and (musician := next(musicians, None)):
        between = text[head.end() : musician.start()]
        if _ADJECTIVES.fullmatch(between) and not words.JOINER.search(between):
            return Subject.MUSICIAN
    return subject


def _has_musical_act(text: str) -> bool:
    """“A rock group” and “a group that plays rock” are, but “a rock of the mica group” is not."""
    music, act = words.MUSIC.search(text), words.ACT.search(text)
    if not music or not act:
        return False
    return not any(
        joiner[0] != "and" for joiner in words.JOINER.finditer(text, music.end(), act.start())
    )


def subject_by_title(title: str) -> Subject | None:
    """By its qualifier, which may have any other words in it, as `(Little Big Town album)` has."""
    qualifier = folded(split_title(title)[1])
    if words.ACT.fullmatch(qualifier):
        return Subject.MUSICIAN
    if words.MAY_REFER_TO.search(qualifier):
        return Subject.LIST
    return next((subject for kind, subject in _KINDS.items() if kind.search(qualifier)), None)


def up_to_full_stop(text: str, *, keep_asides: bool = False) -> str:
    """Asides are what stands in brackets."""
    return _SENTENCE_END.split(
        text if keep_asides else _BRACKETS.sub(" ", _BRACKETS.sub(" ", text))
    )[0]


def _first_sentence(page: WikiPage) -> str:
    """Folded, and without the subject's own names, which may be any words at all."""
    text = folded(page.lead)
    for name in sorted({split_title(page.title)[0], *page.bold_names}, key=len, reverse=True):
        if name:
            text = re.sub(rf"(?<![a-z]){re.escape(folded(name))}(?![a-z])", " ", text, count=1)
    return up_to_full_stop(text)


def _has_row(page: WikiPage, label: re.Pattern[str]) -> bool:
    return any(label.match(folded(text)) for text, _ in page.infobox_rows)


def _is_plain_list(page: WikiPage) -> bool:
    """With no mark to say so: few words, and links to the name's other meanings."""
    meanings = {link.title for link in page.links if same_name(link.title, page.title)}
    in_hatnotes = {link.title for link in page.links if link.in_hatnote}
    return len(meanings - in_hatnotes - {page.title}) > 1 and len(page.lead.split()) < 15


def _is_common_noun(page: WikiPage) -> bool:
    """As in “A belt is a flexible band”. A musician's name in lower case is so in the title too."""
    name = page.bold_names[0] if page.bold_names else ""
    return name.islower() and page.title[:1].isupper() and not page.lead.startswith(name)


def _hints_at_musician(page: WikiPage, sentence: str) -> bool:
    """For a first sentence that names no kind of thing that we know."""
    if words.OTHER_TRADE.search(sentence):
        return False
    lead = folded(page.lead)
    musical = len(set(words.MUSIC.findall(lead)))
    if _has_row(page, GENRE_LABEL):
        return bool(musical) or _has_row(page, words.CAREER_ROW)
    return (
        any(subject_in(category.rstrip("s")) is Subject.MUSICIAN for category in page.categories)
        or any(_MUSIC_CATALOGUE.search(link.url) for link in page.outside if link.section)
        or (musical >= 3 and not page.infobox_rows)
    )
