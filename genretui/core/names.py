"""How names are compared, searched and shown."""

import re
import unicodedata
from collections.abc import Iterable

from genretui.core.errors import InputError
from genretui.core.limits import MAX_NAME_LENGTH

_GENRE_JOINERS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
# Controls, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def checked_name(name: str, kind: str = "An artist") -> str:
    """The name as it is stored: as typed, less surrounding space."""
    name = name.strip()
    if not name:
        raise InputError(f"{kind} needs a name that is not blank.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"{kind}'s name may have {MAX_NAME_LENGTH:,} characters; "
            f"“{name[:30]}…” has {len(name):,}."
        )
    return name


def artist_key(name: str) -> str:
    """Equal for names that differ only in case, surrounding space or Unicode form."""
    if name.isascii():
        return name.lower().strip()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).strip()


def genre_key(name: str) -> str:
    """As `artist_key`, and also blind to hyphens, underscores and spaces."""
    key = artist_key(name)
    return _GENRE_JOINERS.sub("", key) or key


def search_key(text: str) -> str:
    """The text without case or accents, for filters."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", artist_key(text))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def printable(text: str) -> str:
    """One line that cannot steer a terminal: breaks become spaces, other controls U+FFFD."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with its leading space; empty if nothing is close."""
    from difflib import get_close_matches

    by_key = {search_key(name): name for name in known}
    close = get_close_matches(search_key(typed), by_key, n=3, cutoff=0.65)
    return f" Did you mean {' or '.join(f'“{by_key[key]}”' for key in close)}?" if close else ""
