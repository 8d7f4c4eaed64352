"""Tokens: runs of letters, digits and marks, case folded, with no accents on Latin letters.

Numbers and dates are tokens too, and can be folded into classes.
"""

import re

import regex

from genretui.core.unicode import UNSPACED, normalize

LONGEST_WORD = 100
"""Characters. A longer token is counted whole: it gets no stem, lemma or character n-grams."""

_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_UNSPACED = f"[{UNSPACED}]"
_WORDLIKE = r"[\p{L}\p{N}\p{M}]"
_RUNS = regex.compile(rf"([{_WORDLIKE}&&{_UNSPACED}]+)|([{_WORDLIKE}--{_UNSPACED}]+)", regex.V1)


def tokens(text: str, *, keep_accents: bool = False) -> list[str]:
    """In order. Runs of Han, kana and Thai, which have no spaces, become character pairs."""
    folded = normalize("NFD", normalize("NFKC", text).casefold())
    if not keep_accents:
        folded = _LATIN_ACCENTS.sub("", folded)
    found: list[str] = []
    for unspaced, word in _RUNS.findall(normalize("NFC", folded)):
        if len(unspaced) > 2:
            found += map(str.__add__, unspaced, unspaced[1:])
        else:
            found.append(unspaced or word)
    return found


_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = (
    rf"(?i)\b(?:\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}|{_DAY} (?:of )?{_MONTH}(?:,? \d{{4}})?"
    rf"|{_MONTH}\.? (?:{_DAY}(?:,? \d{{4}})?|\d{{4}}))\b"
)
DATE_TOKEN = "0date0"  # Stands for a date until the text has been cut into tokens.
_CLASSES = re.compile(
    rf"(?P<date>{DATE_TOKEN})|(?P<year>1\d{{3}}|20\d\d)|(?P<decade>(?:\d\d)?\d0s)"
    r"|(?P<number>\d+(?:st|nd|rd|th)?)"
)


def mark_dates(text: str) -> str:
    """Make each date one token. Month names are English."""
    return re.sub(_DATE, DATE_TOKEN, text)


def number_class(token: str) -> str | None:
    """`<date>`, `<year>`, `<decade>` or `<number>`; None for a word, even one such as `u2`."""
    found = _CLASSES.fullmatch(token)
    return f"<{found.lastgroup}>" if found else None
