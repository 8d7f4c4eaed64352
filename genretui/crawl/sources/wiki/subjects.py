"""What a wiki page is about."""

import re
from enum import Enum

from genretui.crawl import vocabulary as words
from genretui.crawl.names import same_name, split_title
from genretui.crawl.sources.wiki.page import WikiPage
from genretui.crawl.vocabulary import folded
from genretui.extract.infobox import GENRE_LABEL
from genretui.genres.tree import builtin_tree

_BRACKETS = re.compile(r"\([^()]*\)|（[^（）]*）")
# Not after an initial or a short form such as “St.” or “Jr.”.
_SENTENCE_END = re.compile(r"(?<=\w{3})\.(?:\s(?!\d)|$)|。")
_ENDS_UNSPACED = re.compile(f"[{words.UNSPACED}]$")
_ADJECTIVES = re.compile(r"[\w\s-]{1,25}")
_LIFE_DATES = re.compile(
    r"\((?:[^()]*\b(?:born|b\.|née?)\s|\*|[^()]*\d{4}[^()]{0,40}[–-][^()]*\d{4})"
)
_NOT_THEIR_OWN = re.compile(r"\b(?:of|to)\b.*")
_SIGNS_OF_A_CAREER = 2
_ONE_OR_GROUP_OF = re.compile(r"\b(?:one|group|duo|trio|team|pair|pool|collective|family) of\b")
_OPENING = 1200  # Characters.
_LONGEST_PHRASE = 12  # Words.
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
    description = _description(sentence)
    stated = _stated_subject(page, description)
    if page.marked_as_disambiguation or words.MAY_REFER_TO.search(sentence):
        return Subject.LIST
    if _has_row(page, words.RELEASE_ROW) and _has_row(page, GENRE_LABEL):
        return Subject.OTHER if stated is Subject.OTHER else Subject.RELEASE
    if _has_row(page, GENRE_LABEL) and _has_row(page, words.MUSICIAN_ROW):
        if _has_row(page, words.CAREER_ROW):
            return Subject.MUSICIAN
        is_genre = stated is Subject.OTHER and not words.MUSICIAN.search(sentence)
        is_work = stated is Subject.RELEASE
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
    return Subject.MUSICIAN if _has_career_in_music(page, description) else Subject.OTHER


def subject_in(description: str) -> Subject | None:
    """By its head word: “an album by a band” is an album, and “a film composer” a musician."""
    text = folded(description).strip()
    patterns = dict(_KINDS)
    if _has_musical_act(text):
        patterns |= dict.fromkeys((words.ACT, words.PERFORMER), Subject.MUSICIAN)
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
    releases = {match.start() for match, kind in found if kind is Subject.RELEASE}
    if subject is Subject.OTHER and head.end() + 1 in releases:  # Such as “studio album”.
        return Subject.RELEASE
    # “Band” is no musician where it starts a longer term, such as “band government”.
    things = {match.start() for match, kind in found if kind is Subject.OTHER}
    musicians = (x for x, kind in found if kind is Subject.MUSICIAN and x.start() not in things)
    if subject is not Subject.MUSICIAN and (musician := next(musicians, None)):
        between = text[head.end() : musician.start()]
        is_compound = between == " " or subject is Subject.OTHER
        if is_compound and _ADJECTIVES.fullmatch(between) and not words.JOINER.search(between):
            return Subject.MUSICIAN
    return subject


def _has_musical_act(text: str) -> bool:
    """“A rock group” and “a group that plays rock” are, but “a rock of the mica group” is not."""
    act = words.ACT.search(text) or words.PERFORMER.search(text)
    if not act:
        return False
    modifiers = words.JOINER.split(re.sub(r" (and|or) ", " ", text[: act.start()]))[-1]
    if words.OTHER_TRADE.fullmatch(modifiers.strip().rpartition(" ")[2]):
        return "music" in modifiers  # A comedy duo is none, but a musical comedy duo is.
    if words.INSTRUMENT.search(modifiers) or _names_a_genre(modifiers):
        return True
    music = words.MUSIC.search(text)
    if not music or (music.start() > act.start() and words.EVERYDAY.fullmatch(music[0])):
        return bool(music and words.PLAYS.search(text, act.end(), music.start()))
    return not any(
        joiner[0] != "and" for joiner in words.JOINER.finditer(text, music.end(), act.start())
    )


def _names_a_genre(text: str) -> bool:
    parts, tree = re.split(r"[\s/,-]+", text.strip())[-_LONGEST_PHRASE:], builtin_tree()
    runs = (" ".join(parts[at : at + n]) for at in range(len(parts)) for n in (1, 2, 3))
    return any(tree.spelling(run) and not words.NOT_ONLY_A_GENRE.search(run) for run in runs)


def subject_by_title(title: str) -> Subject | None:
    """By its qualifier, which may have any other words in it, as `(Little Big Town album)` has."""
    qualifier = folded(split_title(title)[1])
    # A capital marks a nationality, as in `(South Korean group)` but not `(militant group)`.
    if words.ACT.fullmatch(folded(re.sub(r"^([A-Z]\S+ )+", "", split_title(title)[1]))):
        return Subject.MUSICIAN
    if words.MAY_REFER_TO.search(qualifier):
        return Subject.LIST
    kinds = (subject for kind, subject in _KINDS.items() if kind.search(qualifier))
    return next(kinds, Subject.MUSICIAN if _has_musical_act(qualifier) else None)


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


def _description(sentence: str) -> str:
    """What the subject is said to be: the words after “is”, where the language has such a word."""
    copula = words.COPULA.search(sentence)
    return sentence[copula.end() :] if copula else sentence


def _stated_subject(page: WikiPage, description: str) -> Subject | None:
    """What the first sentence says outright, if anything."""
    phrase = _noun_phrase(description)
    if words.FICTIONAL.search(phrase):
        return Subject.OTHER
    trades = _trades(description)
    # A person may be many things, and in any order: “a film director, poet and singer”.
    if _is_person(page) or words.OTHER_TRADE.search(trades) or words.RELATIVE.search(trades):
        each = re.split(r",| and ", trades)
        if _has_musical_act(trades) or any(subject_in(one) is Subject.MUSICIAN for one in each):
            return Subject.MUSICIAN
        if _is_person(page) or subject_in(phrase) is Subject.MUSICIAN:
            return None  # Such as “the manager of a rock band”.
    if (subject := subject_in(phrase)) is None and words.PLAYERS.search(phrase):
        return Subject.MUSICIAN if _ONE_OR_GROUP_OF.search(phrase) else None
    return subject


def _noun_phrase(description: str) -> str:
    """Up to the first clause, which is about other things: “a hall | where bands play”."""
    clause = words.CLAUSE.search(description.replace("-known", "_known"))
    return description[: clause.start() if clause else None]


def _trades(description: str) -> str:
    """Such as “an actor, host and singer”, but of “the wife of a singer” only “the wife”."""
    return _NOT_THEIR_OWN.sub("", _noun_phrase(description))


def _is_person(page: WikiPage) -> bool:
    return bool(_LIFE_DATES.search(page.lead[:300]) and words.PERSON.search(folded(page.lead)))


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
    if name and re.match(rf"(An?|In [a-z ]+,) {re.escape(name)} ", page.lead):
        return True
    return name.islower() and page.title[:1].isupper() and not page.lead.startswith(name)


def _has_career_in_music(page: WikiPage, description: str) -> bool:
    """For a first sentence that names no kind of thing that we know.

    Words about music are not enough, as a venue or a technique has them too. The subject must be
    a person or an act, with no other trade.
    """
    if words.OTHER_TRADE.search(_trades(description)):
        return False
    after_lead = page.text.partition(page.lead[-20:])[2] if page.lead else ""
    opening = folded(f"{page.lead} {after_lead}"[:_OPENING])
    if _has_row(page, GENRE_LABEL):
        return bool(words.MUSIC.search(opening)) or _has_row(page, words.CAREER_ROW)
    if any(subject_in(category.rstrip("s")) is Subject.MUSICIAN for category in page.categories):
        return True
    if any(_MUSIC_CATALOGUE.search(link.url) for link in page.outside if link.section):
        return True
    # “A quartet from Leeds” may be anything, but “a quartet that has made two albums” is not.
    phrase = _noun_phrase(description)
    is_act = bool(words.ACT.search(phrase))
    has_a_life = (
        words.PERSON.search(opening)
        or words.ACT_LIFE.search(opening)
        or _LIFE_DATES.search(page.lead[:300])
    )
    signs = {
        *words.CAREER.findall(opening),
        *words.MUSICIAN.findall(opening),
        *words.PLAYERS.findall(opening),
    }
    if _names_a_genre(phrase):
        signs.add("a genre")
    if is_act:
        return len(signs) + bool(signs and has_a_life) >= _SIGNS_OF_A_CAREER
    return bool(has_a_life) and len(signs) >= _SIGNS_OF_A_CAREER and not page.infobox_rows
