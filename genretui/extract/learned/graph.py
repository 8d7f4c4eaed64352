"""A page as the network reads it: its blocks, the tree of boxes around them, and their measures.

A box is a range of two or more blocks that some element holds. Elements that hold the same range
are one box, so the number of wrappers that a site uses makes no difference.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from genretui.extract import outline as gaps
from genretui.extract.document import ParsedPage
from genretui.extract.learned import characters as kind
from genretui.extract.learned.characters import Array, Lines
from genretui.extract.outline import Outline

TAGS = (
    "a address article aside b blockquote body button caption cite code dd details div dl dt em"
    " fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 header i label li main nav"
    " ol p pre section small span strong summary table td th time tr ul"
).split()
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS, 1)}
_GAP_BITS = np.array([gaps.LINE_BREAK, gaps.BOX, gaps.DIVIDER, gaps.PICTURE, gaps.CONTROL])
_LAST_KINDS = np.array([kind.DIGIT, kind.STOP, kind.COMMA, kind.COLON, kind.QUOTE, kind.BRACKET])
_FIRST_KINDS = np.array([kind.DIGIT, kind.QUOTE, kind.BRACKET, kind.SYMBOL])
_WORDS_READ = 8
_NAMES_READ = 12


@dataclass
class Graph:
    """Row numbers lead from one array to another. Ranges are pairs of arrays: start and stop."""

    block_measures: Array
    block_sizes: Array
    block_words: Array
    block_parents: Array
    block_spans: Array
    neighbours: Array
    """The blocks before and after; at an end of the page, the block itself."""
    box_measures: Array
    box_blocks: Array
    box_parents: Array
    box_roots: Array
    box_spans: Array
    tour: Array
    """Each box twice, as a walk through the tree enters and leaves it."""
    tour_signs: Array
    tour_entries: Array
    span_labels: Array
    label_tags: Array
    """A label is a distinct tag with its class, id and role."""
    label_names: Array


def graph_of(page: ParsedPage) -> Graph:
    """The page must have two blocks or more."""
    outline = page.outline
    count = len(outline.texts)
    span_labels, label_tags, label_names = _labels(outline)
    block_spans, box_blocks, box_spans = _group_spans(outline)
    block_parents, box_parents = _parents(box_blocks, count)
    tour, tour_signs, tour_entries = _tour(box_blocks)

    # Elements look alike when their labels differ in nothing but digits.
    looks = np.append(0, (label_names.sum(0) + label_tags * 1_000_003)[span_labels].cumsum())
    block_looks = looks[block_spans[1]] - looks[block_spans[0]]
    box_looks = looks[box_spans[1]] - looks[box_spans[0]]

    blocks = _Blocks(outline, page.title, page.description)
    places = np.arange(count)
    return Graph(
        block_measures=blocks.measures(block_looks + 31 * box_looks[block_parents]),
        block_sizes=blocks.sizes[:, None].astype(np.float32),
        block_words=blocks.lines.words(_WORDS_READ),
        block_parents=block_parents,
        block_spans=block_spans,
        neighbours=np.array([np.maximum(places - 1, 0), np.minimum(places + 1, count - 1)]),
        box_measures=_box_measures(blocks, box_blocks, block_parents, box_parents, box_looks),
        box_blocks=box_blocks,
        box_parents=box_parents,
        box_roots=np.zeros_like(box_parents),
        box_spans=box_spans,
        tour=tour,
        tour_signs=tour_signs,
        tour_entries=tour_entries,
        span_labels=span_labels,
        label_tags=label_tags,
        label_names=label_names,
    )


def _labels(outline: Outline) -> tuple[Array, Array, Array]:
    numbers: dict[tuple[str | None, ...], int] = {}
    span_labels = [
        numbers.setdefault(
            (e.tag, e.attr("role"), e.attr("itemprop"), e.attr("id"), e.attr("class")), len(numbers)
        )
        for e, _, _ in outline.spans
    ]
    tags = [_TAG_NUMBERS.get(label[0] or "", 0) for label in numbers]
    names = Lines([" ".join(filter(None, label[1:]))[:150] for label in numbers])
    return np.array(span_labels), np.array(tags), names.names(_NAMES_READ)


def _group_spans(outline: Outline) -> tuple[Array, Array, Array]:
    """The spans of each block; the blocks and the spans of each box, parents first."""
    _, all_starts, all_stops = zip(*outline.spans, strict=True)
    starts, stops = np.array(all_starts), np.array(all_stops)
    # Spans over the same blocks are next to each other, since one wraps the other.
    changes = np.flatnonzero((starts[1:] != starts[:-1]) | (stops[1:] != stops[:-1])) + 1
    edges = np.concatenate(([0], changes, [len(starts)]))
    groups = np.array([edges[:-1], edges[1:]])
    ranges = np.array([starts[groups[0]], stops[groups[0]]])
    single = ranges[1] - ranges[0] == 1
    block_spans = np.zeros((2, len(outline.texts)), np.intp)
    block_spans[:, ranges[0, single]] = groups[:, single]
    boxes = np.flatnonzero(~single)
    boxes = boxes[np.lexsort((-ranges[1, boxes], ranges[0, boxes]))]
    return block_spans, ranges[:, boxes], groups[:, boxes]


def _parents(box_blocks: Array, count: int) -> tuple[Array, Array]:
    """The innermost box around each block and each box. The root is its own parent."""
    block_parents = np.zeros(count, np.intp)
    box_parents = []
    for box, (start, stop) in enumerate(box_blocks.T.tolist()):
        box_parents.append(block_parents.item(start))
        block_parents[start:stop] = box
    return block_parents, np.array(box_parents)


def _tour(box_blocks: Array) -> tuple[Array, Array, Array]:
    """A running sum along the tour, with its signs, adds up each box and its ancestors."""
    count = box_blocks.shape[1]
    # At the same place, leaving comes before entering.
    steps = box_blocks[::-1].ravel().argsort(kind="stable")
    entering = steps >= count
    signs = np.where(entering, 1, -1).astype(np.float32)[:, None]
    return steps % count, signs, entering.nonzero()[0]


class _Blocks:
    """What is measured of each block, and summed again for each box."""

    def __init__(self, outline: Outline, title: str, description: str) -> None:
        self._outline, self._title, self._description = outline, title.lower(), description
        self.lines = Lines(outline.texts)
        self._counts = self.lines.kind_counts()
        lengths = self.lines.lengths
        # A wide character says about as much as three letters.
        self.sizes = lengths + 2.0 * self._counts[:, kind.WIDE]
        self.link_shares = np.minimum(np.array(list(map(len, outline.links))) / lengths, 1)
        self.prose = np.maximum(self.sizes * (1 - self.link_shares) - 40, 0) + 0.01
        self.in_title = np.array([self._is_in_title(text) for text in outline.texts])
        self.headline = self._find_headline()

    def _is_in_title(self, text: str) -> bool:
        return len(text) <= len(self._title) < 4 * len(text) and text.lower() in self._title

    def _find_headline(self) -> int:
        """The block most likely to head the main text, or 0."""
        scores = self.in_title * (1.5 - self.link_shares) * (1 + np.minimum(self.sizes, 60) / 60)
        for element, start, _ in self._outline.spans:
            if element.tag == "h1":
                scores[start] += 1.5 - self.link_shares[start]
        return int(scores.argmax())

    def measures(self, looks: Array) -> Array:
        texts, lines, sizes, prose = self._outline.texts, self.lines, self.sizes, self.prose
        count = len(texts)
        repeats = Counter(texts)
        first_places = dict(zip(reversed(texts), range(count - 1, -1, -1), strict=True))
        places = np.arange(count)
        prose_shares = prose / prose.sum()
        prose_before = prose_shares.cumsum() - prose_shares
        alike = _group_numbers(looks)
        summary = self._description[:40]
        return _columns(
            np.log(sizes) / 2 - 1.5,
            np.minimum(sizes, 200) / 100,
            np.sqrt(sizes / sizes.max()),
            self.link_shares,
            self.link_shares > 0,
            self.link_shares > 0.9,
            *np.sqrt(self._counts[:, kind.DIGIT :].T / (lines.lengths + 1)) * 2,
            self._counts[:, kind.UPPER] / lines.lengths,
            np.log1p(self._counts[:, kind.STOP]) / 2,
            *(lines.kinds[lines.stops - 1] == _LAST_KINDS[:, None]),
            *(lines.kinds[lines.starts] == _FIRST_KINDS[:, None]),
            [text.endswith(("…", "...", "…]", "...]")) for text in texts],
            ["©" in text for text in texts],
            ["@" in text for text in texts],
            *(np.array(self._outline.gaps) & _GAP_BITS[:, None] > 0),
            np.log([repeats[text] for text in texts]).clip(max=2),
            np.array([first_places[text] for text in texts]) < places,
            self.in_title,
            [text.startswith(summary) for text in texts] if len(summary) > 20 else places < 0,
            places == self.headline,
            places > self.headline,
            np.log1p(abs(places - self.headline)) / 3,
            np.sqrt(abs(prose_before - prose_before[self.headline])),
            places / count,
            prose_before,
            np.log(np.bincount(alike)[alike]) / 2,
            np.sqrt(np.bincount(alike, prose_shares)[alike]),
        )


def _box_measures(
    blocks: _Blocks, box_blocks: Array, block_parents: Array, box_parents: Array, looks: Array
) -> Array:
    starts, stops = box_blocks
    totals = np.zeros((3, len(blocks.sizes) + 1))
    totals[:, 1:] = np.cumsum([blocks.sizes, blocks.sizes * blocks.link_shares, blocks.prose], 1)
    sizes, linked, prose = totals[:, stops] - totals[:, starts]
    own_prose = np.bincount(block_parents, blocks.prose, len(starts))
    alike = _group_numbers(looks)
    siblings = _group_numbers(looks * 31 + box_parents)
    return _columns(
        np.log(stops - starts) / 2 - 1,
        np.log(sizes) / 2 - 3,
        np.log(sizes / (stops - starts)) / 2 - 1.5,
        np.sqrt(sizes / sizes[0]),
        linked / sizes,
        prose / sizes,
        prose / prose[0],
        prose / prose[box_parents],
        own_prose / prose,
        np.sqrt(own_prose / own_prose.max()),
        (starts <= blocks.headline) & (blocks.headline < stops),
        starts > blocks.headline,
        starts == starts[box_parents],
        stops == stops[box_parents],
        blocks.link_shares[starts],
        np.log(np.bincount(alike)[alike]) / 2,
        np.log(np.bincount(siblings)[siblings]) / 2,
        np.sqrt(np.bincount(siblings, prose)[siblings] / prose[0]),
    )


def _group_numbers(keys: Array) -> Array:
    """The same small number for equal keys."""
    return np.sort(keys).searchsorted(keys)


def _columns(*measures: object) -> Array:
    return np.array(measures, np.float32).T
