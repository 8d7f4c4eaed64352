"""Tokens: runs of letters, digits and marks, case folded, with no accents on Latin letters."""

from functools import lru_cache
from unicodedata import normalize

import regex

_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー〆]"
_WORDLIKE = r"[\p{L}\p{N}\p{M}]"
_RUNS = regex.compile(rf"([{_WORDLIKE}&&{_UNSPACED}]+)|([{_WORDLIKE}--{_UNSPACED}]+)", regex.V1)

# Lower-cases ASCII and blanks its separators, except the three that can join a following mark.
_ASCII_FOLD = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"<=>" else ord(" ") for byte in range(256)
).lower()


def tokens(text: str) -> list[str]:
    """In order. Runs of Han, kana and Thai, which have no spaces, become character pairs."""
    folded = normalize("NFD", normalize("NFKC", text).casefold())
    found: list[str] = []
    for unspaced, word in _RUNS.findall(normalize("NFC", _LATIN_ACCENTS.sub("", folded))):
        if len(unspaced) > 2:
            found += map(str.__add__, unspaced, unspaced[1:])
        else:
            found.append(unspaced or word)
    return found


def chunks(text: str) -> list[bytes]:
    """The quick first cut. A chunk for which `isalnum()` holds is already a token."""
    return text.encode(errors="replace").translate(_ASCII_FOLD).split()


@lru_cache(maxsize=2**17)
def tokens_of_chunk(chunk: bytes) -> tuple[bytes, ...]:
    return tuple(token.encode() for token in tokens(chunk.decode()))
