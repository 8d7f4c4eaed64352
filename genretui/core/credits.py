"""Credits: what a file or a service calls the artist of a track.

Some parts of a credit are certain, such as "feat." before a guest. Others are not: only the web
can tell the duo "Simon & Garfunkel" from two artists who share one song. Those stay whole here,
and a crawl tries their `alternatives` when no act has the whole name.
"""

import html
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from genretui.core.names import artist_key, search_key

_PLACEHOLDER = re.compile(
    r"[\[<(]?(unknown( artists?)?|various( artists?)?|other|v\.? ?/? ?a\.?|no artist|n/a"
    r"|anonymous|traditional|(original )?(motion picture )?soundtrack|compilations?"
    r"|(verschiedene|diverse) (interpreten|kunstler)|unbekannter? (interpret|kunstler)"
    r"|artistes (divers|varies)|multi-interpretes|artiste inconnu|varios (artistas|interpretes)"
    r"|artista desconocido|artisti vari|diverse artiesten)[\]>)]?"
)
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ENTITY = re.compile(r"&#?\w+;")  # With its semicolon, so that "Rock&copy" stays.
# "Feat" with a capital and no full stop may be part of a name, as in Little Feat.
_GUESTS = re.compile(
    r"(?<=\S)(,? (?i:feat\.|ft\.|featuring )|,? (feat|ft|f/) "
    r"| ?[(\[](?i:(feat|ft)[. ]|(featuring|with|w/) ))(?= ?\S).*"
)
# YouTube's channels, and Discogs' mark for a variant spelling.
_DECORATION = re.compile(r"(?<=\S)( - Topic|(?<=[a-z])VEVO|(?<=[^\W\d_]{3})\*)$")
_NAMESAKE_NUMBER = re.compile(r"(?<=\S) \(\d{1,3}\)$")  # Discogs: "Lantern (2)".
_TRAILING_ARTICLE = re.compile(r"(.+?)(?:, ?| \()(The|Los|Las|Les|Die|Os)\)?", re.IGNORECASE)
_SORT_NAME = re.compile(r"([^,&]+), ((?!(?i:the|jr|sr|inc)\b)[^,&]+)")
_FULL_NAME = re.compile(r"(?!The |Jr|Sr)[^\W\da-z][^\s,&]* [^\W\da-z][^!?]*$")
# Hardly any act is named like a list of full names.
_ACTS_LIKE_LISTS = {"black country, new road"}
_JOINER = re.compile(
    r", |\s?/\s?(?=\D{3})| (?:[&+x×•·|]|and|und|et|y|with|w/|vs\.?|versus|meets|pres\.|presents"
    r"|feat|ft) ",
    re.IGNORECASE,
)


def is_placeholder(name: str) -> bool:
    """Whether the name stands for no artist in particular, as "Various Artists" does."""
    return bool(_PLACEHOLDER.fullmatch(search_key(name).strip()))


def without_guests(credit: str) -> str:
    return _GUESTS.sub("", credit)


def without_number(name: str) -> str:
    return _NAMESAKE_NUMBER.sub("", name)


def artists_of(credits: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """The artist that each credit counts for. Placeholders and blanks are left out.

    The credits of a whole collection are read together, with the `known` artists of its library,
    since "Voss, Mara" is settled by a "Mara Voss" beside it.
    """
    leads = {credit: _lead(credit) for credit in credits}
    names = _without_numbers(set(leads.values()))
    present = {artist_key(name): name for name in (*sorted(names.values()), *known)}
    known_keys = set(map(artist_key, known))
    artists = {
        lead: name if artist_key(name) in known_keys else _settled(name, present)
        for lead, name in names.items()
    }
    return {
        credit: artist
        for credit, lead in leads.items()
        if (artist := artists[lead]) and not is_placeholder(artist)
    }


def alternatives(name: str) -> list[str]:
    """Other names to look up, best first, when no act has this one."""
    whole = without_number(_lead(name))
    first = _lead(_JOINER.split(whole, maxsplit=1)[0])
    if (inverted := _inverted(whole)) and " " not in first:
        found = [whole, inverted]  # "Voss" alone would be somebody else.
    else:
        found = [whole, without_number(first), inverted]
    return [other for other in dict.fromkeys(found) if other and other != name]


def _lead(credit: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), credit)
    text = " ".join(_INVISIBLE.sub("", text).replace("\0", ";").split())
    first = next((part.strip() for part in text.split(";") if part.strip()), "")
    name = _DECORATION.sub("", without_guests(first))
    found = _TRAILING_ARTICLE.fullmatch(name)
    return f"{found[2]} {found[1]}" if found else name


def _without_numbers(names: set[str]) -> dict[str, str]:
    """Discogs' numbers go, unless they keep two artists of this collection apart."""
    bare = {name: without_number(name) for name in names}
    namesakes = defaultdict(set)
    for name in names:
        namesakes[artist_key(bare[name])].add(artist_key(name))
    return {name: name if len(namesakes[artist_key(b)]) > 1 else b for name, b in bare.items()}


def _settled(name: str, present: dict[str, str]) -> str:
    """A sort name gives way to an artist of the collection, and a list to its first artist."""
    if (inverted := _inverted(name)) and artist_key(inverted) in present:
        return present[artist_key(inverted)]
    first, comma, rest = name.partition(", ")
    # One word is too little: a collection may hold both Earth and Earth, Wind & Fire.
    if not comma or " " not in first or artist_key(name) in _ACTS_LIKE_LISTS:
        return name
    return present.get(artist_key(first), first if _FULL_NAME.match(rest) else name)


def _inverted(name: str) -> str:
    found = _SORT_NAME.fullmatch(name)
    return f"{found[2]} {found[1]}" if found else ""
