"""Word count, link density and text density, as Kohlschütter and Nejdl define them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from genretui.core.pages import Extraction, MeasuredBlock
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
_HUGE_BLOCK = 100_000  # Characters. Its words are read one at a time, as there may be millions.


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


def measured_blocks(page: Extraction) -> list[MeasuredBlock]:
    measures = map(measure, page.block_texts, page.link_texts)
    return [
        MeasuredBlock(text, own.words, round(own.text_density, 9), round(own.link_density, 9), kept)
        for text, own, kept in zip(page.block_texts, measures, page.kept, strict=True)
    ]


def measure(text: str, link_text: str = "") -> Measures:
    words = full_lines = words_in_full_lines = 0
    width = -1
    for word in _words(text):
        width += 1 + len(word)
        if width > LINE_WIDTH and words:
            full_lines, words_in_full_lines, width = full_lines + 1, words, len(word)
        words += 1
    link_words = min(sum(1 for _ in _words(link_text)), words) if link_text else 0
    return Measures(words, link_words, words_in_full_lines or words, full_lines or 1)


def _words(text: str) -> Iterator[str]:
    if len(text) < _HUGE_BLOCK:
        return filter(_LETTER_OR_DIGIT.search, _TOKEN.findall(text))
    return filter(_LETTER_OR_DIGIT.search, (token[0] for token in _TOKEN.finditer(text)))
