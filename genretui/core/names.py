"""How names are compared, searched and shown."""

import re
import unicodedata
from collections.abc import Iterable

from genretui.core.errors import InputError
from genretui.core.limits import MAX_NAME_LENGTH
from genretui.core.unicode import normalize
from genretui.core.urls import masked

_GENRE_JOINERS = re.compile(r"[ _-]+")
_ENTITY = re.compile(r"&(amp|quot|apos|nbsp|[lr][sd]quo|[mn]dash|#\d{2,5}|#x[\da-f]{2,4});", re.I)
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ´`", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    # Characters of no width: soft hyphen, spaces, joiners, direction marks and byte-order mark.
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
)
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
    """Equal for names that differ only in case, spacing, Unicode form, the shape of their quotes
    and dashes, characters of no width, or HTML's escapes. Libraries store it, so a change here
    needs a migration."""
    if "&" in name and ";" in name:
        from html import unescape

        name = _ENTITY.sub(lambda entity: unescape(entity[0].lower()), name)
    if not name.isascii() or "`" in name:
        # Translated first, as NFKC breaks ´ and ″ up, and again for what NFKC makes of others.
        key = normalize("NFKC", name.translate(_PLAIN_PUNCTUATION)).casefold()
        key = " ".join(normalize("NFKC", key).translate(_PLAIN_PUNCTUATION).split())
        return key or name.strip()  # Some artists do have a name that cannot be seen.
    return " ".join(name.lower().split())


def genre_key(name: str) -> str:
    """As `artist_key`, and also blind to hyphens, underscores and spaces."""
    key = artist_key(name)
    return _GENRE_JOINERS.sub("", key) or key


def search_key(text: str) -> str:
    """The text without case or accents, for filters."""
    if text.isascii():
        return text.lower()
    decomposed = normalize("NFKD", artist_key(text))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def printable(text: str) -> str:
    """One line that cannot steer a terminal: breaks become spaces, other controls U+FFFD.
    The passwords of URLs are masked."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", masked(text))


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with its leading space; empty if nothing is close."""
    from difflib import get_close_matches

    by_key = {search_key(name): name for name in known}
    close = get_close_matches(search_key(typed), by_key, n=3, cutoff=0.65)
    return f" Did you mean {' or '.join(f'“{by_key[key]}”' for key in close)}?" if close else ""
