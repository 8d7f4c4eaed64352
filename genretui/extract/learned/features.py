"""The numeric features of each block and box. None depends on the page's language."""

from collections.abc import Sequence
from itertools import chain, count, repeat

import numpy as np

from genretui.extract.document import ParsedPage
from genretui.extract.learned import characters as kind
from genretui.extract.learned.characters import Array, Lines
from genretui.extract.outline import BOX, CONTROL, DIVIDER, LINE_BREAK, PICTURE

_GAPS = np.array([[LINE_BREAK, BOX, DIVIDER, PICTURE, CONTROL]]).T
_FIRST_KINDS = np.array([[kind.DIGIT, kind.QUOTE, kind.BRACKET, kind.SYMBOL]]).T
_LAST_KINDS = np.arange(kind.DIGIT, kind.MARK)[:, None]
_LABEL_SIZE = 40  # Text up to this size may be a label; only the excess counts as prose.
_OPENING = 40  # Characters that are enough to recognise a text.


class Features:
    """Scaled to lie mostly between -1 and 2, where a network learns best.

    The blocks of all the pages are numbered together. Page i has `bounds[i]` up to `bounds[i + 1]`.
    """

    def __init__(self, pages: Sequence[ParsedPage], bounds: Array, h1_blocks: Array) -> None:
        self._pages, self._first_blocks, self._block_counts = pages, bounds[:-1], np.diff(bounds)
        self._texts = [text for page in pages for text in page.outline.texts]
        self._links = [link for page in pages for link in page.outline.links]
        self.lines = Lines(self._texts)
        self._counts = self.lines.kind_counts()
        # A wide character says about as much as three letters.
        self.sizes = self.lines.lengths + 2.0 * self._counts[kind.WIDE]
        linked = np.fromiter(map(len, self._links), np.intp)
        self._link_shares = np.minimum(linked / self.lines.lengths, 1)
        self._prose = np.maximum(self.sizes * (1 - self._link_shares) - _LABEL_SIZE, 0) + 0.01
        self._page_prose = self._over_page(np.add, self._prose)
        self._in_title = self._find_title_parts()
        self._headlines = self._find_headlines(h1_blocks)

    def _for_blocks(self, of_pages: object) -> Array:
        return np.repeat(np.asarray(of_pages), self._block_counts)

    def _over_page(self, reduction: np.ufunc, values: Array) -> Array:
        """For each block, the sum, greatest or least of the values of its page."""
        return self._for_blocks(reduction.reduceat(values, self._first_blocks))

    def _find_title_parts(self) -> Array:
        titles = [page.title.lower() for page in self._pages]
        pages = self._for_blocks(range(len(titles)))
        lengths, title_lengths = self.lines.lengths, self._for_blocks(list(map(len, titles)))
        fitting = ((lengths <= title_lengths) & (4 * lengths > title_lengths)).nonzero()[0]
        in_title = np.zeros(len(lengths), bool)
        in_title[fitting] = [
            self._texts[block].lower() in titles[page]
            for block, page in zip(fitting.tolist(), pages[fitting].tolist(), strict=True)
        ]
        return in_title

    def _find_headlines(self, h1_blocks: Array) -> Array:
        """For each block, the first block of its page that is most like a headline."""
        likeness = self._in_title * (1 + np.minimum(self.sizes, 60) / 60)
        likeness[h1_blocks] += 1
        likeness *= 1.5 - self._link_shares
        best = (likeness == self._over_page(np.maximum, likeness)).nonzero()[0]
        return self._for_blocks(best[best.searchsorted(self._first_blocks)])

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
            np.sqrt(sizes / self._over_page(np.maximum, sizes)),
            *np.sqrt(counts[kind.DIGIT : kind.SPACE] / sizes) * 2,
            np.maximum(counts[kind.UPPER] / sizes - 0.1, 0),  # Prose has fewer, or has no case.
            np.log1p(counts[kind.STOP]) / 2,
            *(lines.kinds[lines.starts] == _FIRST_KINDS),
            *(lines.kinds[lines.stops - 1] == _LAST_KINDS),
            lines.kinds[lines.stops - 2] == kind.STOP,
        ]

    def _of_links(self) -> list[object]:
        shares = self._link_shares
        ends_with_link = np.fromiter(map(str.endswith, self._texts, self._links), bool)
        return [shares, shares > 0, shares > 0.9, ends_with_link & (shares > 0) & (shares < 1)]

    def _of_position(self) -> list[object]:
        places, headlines = np.arange(len(self.sizes)), self._headlines
        firsts = self._for_blocks(self._first_blocks)
        before = self._prose.cumsum() - self._prose
        prose_before = (before - before[firsts]) / self._page_prose
        gap_kinds = chain.from_iterable(page.outline.gaps for page in self._pages)
        return [
            *(np.fromiter(gap_kinds, np.intp) & _GAPS > 0),
            places == headlines,
            places > headlines,
            np.log1p(abs(places - headlines)) / 3,
            np.sqrt(abs(prose_before - prose_before[headlines])),
            (places - firsts) / self._for_blocks(self._block_counts),
            prose_before,
        ]

    def _of_repetition(self, signatures: Array) -> list[object]:
        """What else in the page has the same text or the same markup."""
        first_copies: list[int] = []
        is_summary: list[bool] = []
        for page in self._pages:
            texts, summary = page.outline.texts, page.description[:_OPENING]
            first_places: dict[str, int] = {}
            first_copies += map(first_places.setdefault, texts, count(len(first_copies)))
            if len(summary) > _OPENING / 2:
                is_summary += map(str.startswith, texts, repeat(summary))
            else:
                is_summary += repeat(False, len(texts))
        originals, alike = np.fromiter(first_copies, np.intp), _group_numbers(signatures)
        return [
            np.minimum(np.log(np.bincount(originals)[originals]), 2),
            originals < np.arange(len(originals)),
            self._in_title,
            np.fromiter(is_summary, bool),
            np.log(np.bincount(alike)[alike]) / 2,
            np.sqrt(np.bincount(alike, self._prose)[alike] / self._page_prose),
        ]

    def of_boxes(
        self, ranges: Array, block_parents: Array, parents: Array, roots: Array, signatures: Array
    ) -> Array:
        """(boxes, measures)."""
        starts, stops = ranges
        totals = np.zeros((3, len(self.sizes) + 1))
        totals[:, 1:] = self.sizes, self.sizes * self._link_shares, self._prose
        totals = totals.cumsum(axis=1)
        sizes, linked, prose = totals.take(stops, axis=1) - totals.take(starts, axis=1)
        own_prose = np.bincount(block_parents, self._prose, len(starts))
        most_own_prose = self._over_page(np.maximum, own_prose[block_parents])[starts]
        headlines = self._headlines[starts]
        alike = _group_numbers(signatures)
        siblings = _group_numbers(signatures * 31 + parents)
        return _columns(
            np.log(stops - starts) / 2 - 1,
            np.log(sizes) / 2 - 3,
            np.log(sizes / (stops - starts)) / 2 - 1.5,
            np.sqrt(sizes / sizes[roots]),
            linked / sizes,
            prose / sizes,
            prose / prose[roots],
            prose / prose[parents],
            own_prose / prose,
            np.sqrt(own_prose / most_own_prose),
            (starts <= headlines) & (headlines < stops),
            starts > headlines,
            starts == starts[parents],
            stops == stops[parents],
            self._link_shares[starts],
            np.log(np.bincount(alike)[alike]) / 2,
            np.log(np.bincount(siblings)[siblings]) / 2,
            np.sqrt(np.bincount(siblings, prose)[siblings] / prose[roots]),
        )


def _group_numbers(keys: Array) -> Array:
    """The same small number for equal keys."""
    return np.sort(keys).searchsorted(keys)


def _columns(*measures: object) -> Array:
    return np.array(measures, np.float32).T
