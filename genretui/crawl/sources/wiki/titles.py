"""Titles on a wiki: those to try for a name, and the way between a title and its URL."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from genretui.crawl.http.hosts import is_wikipedia, without_scheme
from genretui.crawl.names import split_title
from genretui.crawl.vocabulary import QUALIFIERS

_NEVER_IN_A_TITLE = re.compile(r"[#<>\[\]{}|\x00-\x1f]")
# `File:X` but not `Live: X`, `Re:X` or `4:44`.
_NAMESPACE = re.compile(r"[^\W\d_]{3,}( [^\W\d_]+)?:\S")
_WORD_START = re.compile(r"(?<![^ /-])\w")
_SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"}
_FOR_ANY_LANGUAGE = (*QUALIFIERS["en"], "banda", "Band", "groupe")


@dataclass(frozen=True)
class Wiki:
    prefix: str

    def url_of(self, title: str) -> str:
        return self.prefix + quote(title.replace(" ", "_"), safe=";@$!*(),~:", errors="replace")

    def title_of(self, url: str) -> str | None:
        """None for a URL that is not on this wiki. Its scheme and login do not matter."""
        address, prefix = without_scheme(url), without_scheme(self.prefix)
        if not address.startswith(prefix):
            return None
        title = re.split("[?#]", address.removeprefix(prefix))[0]
        return unquote(title).replace("_", " ").strip() or None

    @property
    def language(self) -> str | None:
        subdomain = (urlsplit(self.prefix).hostname or "").partition(".")[0]
        return subdomain if is_wikipedia(self.prefix) else None


def wiki_around(url: str) -> Wiki | None:
    """For a URL laid out as Wikipedia's are."""
    site, middle, _ = url.partition("/wiki/")
    return Wiki(site + middle) if middle else None


def in_namespace(title: str) -> bool:
    return bool(_NAMESPACE.match(title))


def spellings(name: str) -> list[str]:
    """As typed, then with the capitals that a title would have."""
    typed = _as_title(name)
    return _distinct([typed, _in_english_capitals(typed), _each_word_capital(typed)])


def qualified(name: str, language: str | None) -> list[list[str]]:
    """For each likely spelling, the titles that set a musician apart from namesakes."""
    if split_title(name)[1]:
        return []
    code = (language or "").partition("-")[0]
    qualifiers = QUALIFIERS.get(code, QUALIFIERS["en"]) if code else _FOR_ANY_LANGUAGE
    typed = _as_title(name)
    bases = _distinct(["" if typed.islower() else typed, _in_english_capitals(typed)])
    return [_distinct([f"{base} ({word})" for word in qualifiers]) for base in bases]


def with_other_and(name: str) -> list[str]:
    """With “&” for “and”, or the reverse."""
    base = _in_english_capitals(_as_title(name))
    other = base.replace(" & ", " and ") if " & " in base else base.replace(" and ", " & ")
    return _distinct([other]) if other != base else []


def long_shots(name: str) -> list[str]:
    """With or without “The”, and all in capitals as for `abba`."""
    if not spellings(name):
        return []
    base = _in_english_capitals(_as_title(name))
    other = base[4:] if base.startswith("The ") else f"The {base}"
    return _distinct([other, "" if " " in base else base.upper()])


def _each_word_capital(title: str) -> str:
    return _WORD_START.sub(
        lambda start: start[0].upper(), title.lower() if title.isupper() else title
    )


def _in_english_capitals(title: str) -> str:
    """And with straight apostrophes, which phones and word processors curl."""
    first, *rest = _each_word_capital(title).replace("’", "'").split(" ")
    return " ".join(
        [first, *(word.lower() if word.lower() in _SMALL_WORDS else word for word in rest)]
    )


def _as_title(name: str) -> str:
    return " ".join(_NEVER_IN_A_TITLE.sub("", name).replace("_", " ").split())


def _distinct(titles: list[str]) -> list[str]:
    """A wiki ignores the case of the first letter. No title is dots alone, or past 255 bytes."""
    possible = (title for title in titles if title.strip(".") and len(title.encode()) < 256)
    return list(dict.fromkeys(title[0].upper() + title[1:] for title in possible))
