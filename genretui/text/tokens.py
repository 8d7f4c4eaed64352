"""Tokens: runs of letters, digits and marks, case folded, with no accents on Latin letters."""

import regex

from genretui.core.unicode import UNSPACED, normalize

LONGEST_WORD = 100
"""Characters. A longer token is counted whole: it gets no stem, lemma or character n-grams."""

_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_UNSPACED = f"[{UNSPACED}]"
_WORDLIKE = r"[\p{L}\p{N}\p{M}]"
_RUNS = regex.compile(rf"([{_WORDLIKE}&&{_UNSPACED}]+)|([{_WORDLIKE}--{_UNSPACED}]+)", regex.V1)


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
