"""The numeric features of each block and box. None depends on the page's language."""

from itertools import count, repeat

import numpy as np

from genretui.extract import outline as gaps
from genretui.extract.document import ParsedPage
from genretui.extract.learned import characters as kind
from genretui.extract.learned.characters import Array, Lines

_GAPS = np.array([[gaps.LINE_BREAK, gaps.BOX, gaps.DIVIDER, gaps.PICTURE, gaps.CONTROL]]).T
_FIRST_KINDS = np.array([[kind.DIGIT, kind.QUOTE, kind.BRACKET, kind.SYMBOL]]).T
_LAST_KINDS = np.arange(kind.DIGIT, kind.MARK)[:, None]
_LABEL_SIZE = 40  # Text up to this size may be a label; only the excess counts as prose.
_OPENING = 40  # Characters that are enough to recognise a text.


class Features:
    """Measures are scaled to lie mostly between -1 and 2, where a network learns best."""

    def __init__(self, page: ParsedPage, h1_blocks: Array) -> None:
        self._page = page
        self.lines = Lines(page.outline.texts)
        self._counts = self.lines.kind_counts()
        # A wide character says about as much as three letters.
        self.sizes = self.lines.lengths + 2.0 * self._counts[kind.WIDE]
        linked = np.fromiter(map(len, page.outline.links), np.intp)
        self._link_shares = np.minimum(linked / self.lines.lengths, 1)
        self._prose = np.maximum(self.sizes * (1 - self._link_shares) - _LABEL_SIZE, 0) + 0.01
        self._in_title = self._find_title_parts()
        likeness = self._in_title * (1 + np.minimum(self.sizes, 60) / 60)
        likeness[h1_blocks] += 1
        self._headline = int((likeness * (1.5 - self._link_shares)).argmax())

    def _find_title_parts(self) -> Array:
        title, texts = self._page.title.lower(), self._page.outline.texts
        lengths = self.lines.lengths
        in_title = np.zeros(len(lengths), bool)
        fitting = ((lengths <= len(title)) & (4 * lengths > len(title))).nonzero()[0]
        in_title[fitting] = [texts[block].lower() in title for block in fitting.tolist()]
        return in_title

    def of_blocks(self, signatures: Array) -> Array:
        """(blocks, measures). Blocks with the same markup have equal `signatures`."""
        return _columns(
            *self._of_text(),
            *self._of_links(),
            *self._of_position(),
            *self._of_repetition(signatures),
        )

    def _of_text(self) -> list[object]:
        lines, sizes, counts = self.lines, self.sizes, self._counts
        return [
            np.log(sizes) / 2 - 1.5,
            np.minimum(sizes, 200) / 100,
            np.sqrt(sizes / sizes.max()),
            *np.sqrt(counts[kind.DIGIT : kind.SPACE] / sizes) * 2,
            np.maximum(counts[kind.UPPER] / sizes - 0.1, 0),  # Prose has fewer, or has no case.
            np.log1p(counts[kind.STOP]) / 2,
            *(lines.kinds[lines.starts] == _FIRST_KINDS),
            *(lines.kinds[lines.stops - 1] == _LAST_KINDS),
            lines.kinds[lines.stops - 2] == kind.STOP,
        ]

    def _of_links(self) -> list[object]:
        outline, shares = self._page.outline, self._link_shares
        ends_with_link = np.fromiter(map(str.endswith, outline.texts, outline.links), bool)
        return [shares, shares > 0, shares > 0.9, ends_with_link & (shares > 0) & (shares < 1)]

    def _of_position(self) -> list[object]:
        places, headline = np.arange(len(self.sizes)), self._headline
        prose_before = (self._prose.cumsum() - self._prose) / self._prose.sum()
        return [
            *(np.fromiter(self._page.outline.gaps, np.intp) & _GAPS > 0),
            places == headline,
            places > headline,
            np.log1p(abs(places - headline)) / 3,
            np.sqrt(abs(prose_before - prose_before[headline])),
            places / len(places),
            prose_before,
        ]

    def _of_repetition(self, signatures: Array) -> list[object]:
        """What else in the page has the same text or the same markup."""
        texts, summary = self._page.outline.texts, self._page.description[:_OPENING]
        first_places: dict[str, int] = {}
        originals = np.fromiter(map(first_places.setdefault, texts, count()), np.intp)
        is_summary = np.fromiter(map(str.startswith, texts, repeat(summary)), bool)
        alike = _group_numbers(signatures)
        return [
            np.minimum(np.log(np.bincount(originals)[originals]), 2),
            originals < np.arange(len(texts)),
            self._in_title,
            is_summary & (len(summary) > _OPENING / 2),
            np.log(np.bincount(alike)[alike]) / 2,
            np.sqrt(np.bincount(alike, self._prose)[alike] / self._prose.sum()),
        ]

    def of_boxes(
        self, ranges: Array, block_parents: Array, parents: Array, signatures: Array
    ) -> Array:
        """(boxes, measures). Box 0 is the whole page."""
        starts, stops = ranges
        totals = np.zeros((3, len(self.sizes) + 1))
        totals[:, 1:] = self.sizes, self.sizes * self._link_shares, self._prose
        totals = totals.cumsum(axis=1)
        sizes, linked, prose = totals.take(stops, axis=1) - totals.take(starts, axis=1)
        own_prose = np.bincount(block_parents, self._prose, len(starts))
        alike = _group_numbers(signatures)
        siblings = _group_numbers(signatures * 31 + parents)
        return _columns(
            np.log(stops - starts) / 2 - 1,
            np.log(sizes) / 2 - 3,
            np.log(sizes / (stops - starts)) / 2 - 1.5,
            np.sqrt(sizes / sizes[0]),
            linked / sizes,
            prose / sizes,
            prose / prose[0],
            prose / prose[parents],
            own_prose / prose,
            np.sqrt(own_prose / own_prose.max()),
            (starts <= self._headline) & (self._headline < stops),
            starts > self._headline,
            starts == starts[parents],
            stops == stops[parents],
            self._link_shares[starts],
            np.log(np.bincount(alike)[alike]) / 2,
            np.log(np.bincount(siblings)[siblings]) / 2,
            np.sqrt(np.bincount(siblings, prose)[siblings] / prose[0]),
        )


def _group_numbers(keys: Array) -> Array:
    """The same small number for equal keys."""
    return np.sort(keys).searchsorted(keys)


def _columns(*measures: object) -> Array:
    return np.array(measures, np.float32).T
