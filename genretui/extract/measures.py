"""Word count, link density and text density, as Kohlschütter and Nejdl define them."""

import re
from dataclasses import dataclass

from genretui.core.unicode import HAN_AND_KANA, LAO_BURMESE_KHMER, THAI
from genretui.extract.outline import Outline

LINE_WIDTH = 80
MAX_LINK_DENSITY = 0.333333
"""The published threshold, so exactly one linked word in three is over it."""

# Scripts without spaces: about two characters make a word of Chinese or Japanese, and five a word
# of Thai, Lao, Burmese or Khmer.
_ALPHABETS = THAI + LAO_BURMESE_KHMER
_TOKEN = re.compile(
    rf"[^\s|•·・{HAN_AND_KANA}{_ALPHABETS}]+|[{HAN_AND_KANA}]{{1,2}}|[{_ALPHABETS}]{{1,5}}"
)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


@dataclass(frozen=True, slots=True)
class Measures:
    """Of a block, or of several added together."""

    words: int = 0
    link_words: int = 0
    counted_words: int = 0
    counted_lines: int = 0
    """The lines that the words fill, without the last unless it is the only one."""

    def __add__(self, other: "Measures") -> "Measures":
        return Measures(
            self.words + other.words,
            self.link_words + other.link_words,
            self.counted_words + other.counted_words,
            self.counted_lines + other.counted_lines,
        )

    @property
    def link_density(self) -> float:
        return self.link_words / self.words if self.words else 0.0

    @property
    def text_density(self) -> float:
        return self.counted_words / self.counted_lines if self.counted_lines else 0.0


def measures_of(outline: Outline) -> list[Measures]:
    return list(map(measure, outline.texts, outline.links))


def measure(text: str, link_text: str = "") -> Measures:
    words = _words(text)
    link_words = min(len(_words(link_text)), len(words)) if link_text else 0
    full_lines = words_in_full_lines = 0
    width = -1
    for count, word in enumerate(words):
        width += 1 + len(word)
        if width > LINE_WIDTH and count:
            full_lines, words_in_full_lines, width = full_lines + 1, count, len(word)
    return Measures(len(words), link_words, words_in_full_lines or len(words), full_lines or 1)


def _words(text: str) -> list[str]:
    return list(filter(_LETTER_OR_DIGIT.search, _TOKEN.findall(text)))
