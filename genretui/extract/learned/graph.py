"""Pages as the network reads them: blocks, the tree of boxes around them, and their measures.

A box is a range of two or more blocks that some element holds. Elements that hold the same range
are one box, so the number of wrappers that a site uses makes no difference.

Several pages make one graph, with a tree for each. A page has about a hundred blocks, so alone it
would spend most of its time on the overhead of numpy calls.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from genretui.extract.document import ParsedPage
from genretui.extract.learned.characters import Array, Lines
from genretui.extract.learned.features import Features
from genretui.extract.outline import Label

_TAGS = (
    "a address article aside b blockquote body button caption cite code dd details div dl dt em"
    " fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 header i label li main nav"
    " ol p pre section small span strong summary table td th time tr ul"
)
_TAG_NUMBERS = {tag: number for number, tag in enumerate(_TAGS.split(), 1)}
TAG_COUNT = len(_TAG_NUMBERS) + 1
"""Tag 0 is any other."""
_LABEL_LENGTH = 120
_WORDS_READ = 8
_NAMES_READ = 12


@dataclass
class Graph:
    """Row numbers lead from one array to another. Ranges are pairs of arrays: start and stop."""

    block_measures: Array
    block_sizes: Array
    block_words: Array
    block_parents: Array
    block_elements: Array
    neighbours: Array
    """The blocks before and after; at an end of the page, the block itself."""
    box_measures: Array
    box_blocks: Array
    box_parents: Array
    box_roots: Array
    """The box that is the whole page."""
    box_elements: Array
    tour: Array
    """Each box twice, as a walk through the tree enters and leaves it."""
    tour_signs: Array
    tour_entries: Array
    element_labels: Array
    label_tags: Array
    """A label is a distinct tag with its class, id and role."""
    label_names: Array


def graph_of(pages: Sequence[ParsedPage]) -> Graph:
    """There must be a page, and each must have two blocks or more."""
    outlines = [page.outline for page in pages]
    bounds = np.cumsum([0, *(len(outline.texts) for outline in outlines)])
    size = int(bounds[-1])
    offsets = bounds[:-1].repeat([len(outline.elements) for outline in outlines])
    starts = offsets + np.fromiter(chain.from_iterable(o.starts for o in outlines), np.intp)
    stops = offsets + np.fromiter(chain.from_iterable(o.stops for o in outlines), np.intp)
    block_elements, box_blocks, box_elements = _group_elements(starts, stops, size)
    block_pages = np.arange(len(pages)).repeat(np.diff(bounds))
    box_pages = block_pages[box_blocks[0]]
    box_roots = box_pages.searchsorted(box_pages)
    block_parents, box_parents = _parents(box_blocks, size)
    box_parents[box_roots] = box_roots
    tour, tour_signs, tour_entries = _tour(box_blocks)

    # Elements have the same signature when their labels differ in nothing but digits.
    element_labels, label_tags, label_names = _labels(pages)
    sums = np.zeros(len(element_labels) + 1, np.intp)
    (label_names.sum(0) + label_tags * 1_000_003)[element_labels].cumsum(out=sums[1:])
    block_signatures = sums[block_elements[1]] - sums[block_elements[0]]
    # Signatures are compared within a page, so each page's lie in a range of their own.
    box_signatures = sums[box_elements[1]] - sums[box_elements[0]] + (box_pages << 40)

    features = Features(pages, bounds, starts[label_tags[element_labels] == _TAG_NUMBERS["h1"]])
    neighbours = np.arange(size) + np.array([[-1], [1]])
    neighbours[0, bounds[:-1]] += 1
    neighbours[1, bounds[1:] - 1] -= 1
    return Graph(
        block_measures=features.of_blocks(block_signatures + 31 * box_signatures[block_parents]),
        block_sizes=features.sizes[:, None].astype(np.float32),
        block_words=features.lines.words(_WORDS_READ),
        block_parents=block_parents,
        block_elements=block_elements,
        neighbours=neighbours,
        box_measures=features.of_boxes(
            box_blocks, block_parents, box_parents, box_roots, box_signatures
        ),
        box_blocks=box_blocks,
        box_parents=box_parents,
        box_roots=box_roots,
        box_elements=box_elements,
        tour=tour,
        tour_signs=tour_signs,
        tour_entries=tour_entries,
        element_labels=element_labels,
        label_tags=label_tags,
        label_names=label_names,
    )


def _labels(pages: Sequence[ParsedPage]) -> tuple[Array, Array, Array]:
    """Each element's label; each label's tag, and the hashes of its class, id and role."""
    labels: list[Label] = []
    numbers = []
    for own_labels, own_numbers in (page.outline.labels for page in pages):
        numbers.append(np.fromiter(own_numbers, np.intp) + len(labels))
        labels += own_labels
    tags = np.fromiter([_TAG_NUMBERS.get(label[0], 0) for label in labels], np.intp)
    names = [f"{role} {id_} {classes}"[:_LABEL_LENGTH] for _, role, id_, classes in labels]
    return np.concatenate(numbers), tags, Lines(names).names(_NAMES_READ)


def _group_elements(starts: Array, stops: Array, count: int) -> tuple[Array, Array, Array]:
    """The elements of each block; the blocks and the elements of each box, parents first."""
    # Elements that hold the same blocks are next to each other, since one wraps the other.
    changes = ((starts[1:] != starts[:-1]) | (stops[1:] != stops[:-1])).nonzero()[0] + 1
    edges = np.concatenate(([0], changes, [len(starts)]))
    groups = np.array([edges[:-1], edges[1:]])
    ranges = np.array([starts[edges[:-1]], stops[edges[:-1]]])
    single = ranges[1] - ranges[0] == 1
    block_elements = np.zeros((2, count), np.intp)
    block_elements[:, ranges[0][single]] = groups.compress(single, axis=1)
    boxes = (~single).nonzero()[0]
    boxes = boxes[np.lexsort((-ranges[1][boxes], ranges[0][boxes]))]
    return block_elements, ranges.take(boxes, axis=1), groups.take(boxes, axis=1)


def _parents(box_blocks: Array, count: int) -> tuple[Array, Array]:
    """The innermost box around each block and each box but the roots."""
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
