"""Vision-based page segmentation (Cai, Yu, Wen and Ma, 2003), and our choice of the main text.

VIPS divides the page into visual blocks, finds and weighs the empty bands that separate them, and
cuts at the heaviest until each group is coherent enough. A block that is not coherent by itself is
divided again in the next round.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from genretui.extract.measures import MAX_LINK_DENSITY, Measures, measures_of
from genretui.extract.outline import Outline
from genretui.extract.vips.layout import TEXT, Box, Layout, Node, box_around

SMALL_AREAS = (
    *((350 - step) * (400 - step) for step in range(0, 251, 50)),
    100 * 100,
    80 * 80,
    10 * 40,
    1,
)
"""What counts as small in each round, in square pixels."""

_TABLES = ("table", "thead", "tbody", "tfoot", "tr")
_CELLS = ("td", "th")
_PANELS = ("div", "section", "aside")


@dataclass(frozen=True)
class VisualBlock:
    node: Node
    coherence: int
    """From 1 to 11: how uniform the block looks."""


def visual_blocks(root: Node, small: float) -> list[VisualBlock]:
    """Divide the root, and go on down until a rule keeps each node whole."""
    blocks = []
    # Each level is a node, its children still to visit, and whether the last of them was kept.
    levels = [(root, iter(root.children), False)]
    while levels:
        parent, children, follows_kept = levels.pop()
        if (node := next(children, None)) is None:
            continue
        stands_out = parent.tag in (*_TABLES, *_PANELS) and node.background != parent.background
        coherence = 7 if stands_out else _coherence(node, small, follows_kept)
        levels.append((parent, children, coherence is not None))
        if coherence is None:
            levels.append((node, iter(node.children), False))
        else:
            blocks.append(VisualBlock(node, coherence))
    return blocks


def _coherence(node: Node, small: float, follows_kept: bool) -> int | None:
    """None if the node is to be divided. The first rule that fits decides."""
    children = node.children
    if node.tag == TEXT:
        return 10
    if len(children) == 1 and children[0].tag != TEXT:
        return None
    if node.tag not in _TABLES and all(map(_is_text, children)):
        return 10 if len({child.font for child in children}) == 1 else 9
    if (node.inline or node.tag == "p") and not all(child.inline for child in children):
        return None
    if node.tag in (*_TABLES, *_PANELS) and any(c.background != node.background for c in children):
        return None
    if any(map(_is_text, children)) and node.box.area < small:
        return 5 if node.tag == "div" else 8
    if max(child.box.area for child in children) < small:
        return 8
    if node.tag in _CELLS and follows_kept:
        return 8
    return 5 if node.tag in _TABLES else None


def _is_text(node: Node) -> bool:
    """Text, or an inline element that holds nothing else."""
    return node.inline and all(child.tag == TEXT for child in node.children)


ACROSS, DOWN = 0, 1
_OVERLAP = 1  # Pixels. Boxes that touch are still separated, whatever the rounding.
_WIDTHS = (8, 15, 25, 35, 45, 55)
_WIDTH_WEIGHTS = (1, 2, 4, 6, 8, 10, 12)
_LIGHTEST, _HEAVIEST = 2, 40


@dataclass(frozen=True)
class Separator:
    place: int
    """How many of the blocks, in order along the axis, come before it."""
    weight: int


def separators(blocks: list[VisualBlock], axis: int, rules: list[float]) -> list[Separator]:
    """The gaps in the blocks' shadows on an axis. The blocks must be in order along it."""
    found = []
    furthest = blocks[0].node
    for place, block in enumerate(blocks[1:], 1):
        reach = furthest.box.extent(axis)[1]
        start, stop = block.node.box.extent(axis)
        if start >= reach - _OVERLAP:
            found.append(Separator(place, _weight(furthest, block.node, axis, rules)))
        if stop > reach:
            furthest = block.node
    return found


def coherence_across(weight: int) -> int:
    """From 11 for the lightest separator down to 1."""
    return 12 - ceil(1 + 10 * (weight - _LIGHTEST) / (_HEAVIEST - _LIGHTEST))


def _weight(before: Node, after: Node, axis: int, rules: list[float]) -> int:
    start, stop = before.box.extent(axis)[1], after.box.extent(axis)[0]
    weight = 3 + _WIDTH_WEIGHTS[bisect_left(_WIDTHS, stop - start)]
    weight += 2 * (before.background != after.background)
    if axis == DOWN:
        weight += 2 * (bisect_left(rules, start) < bisect_left(rules, stop))
        weight += 2 * (before.font != after.font) + 2 * (before.font_size < after.font_size)
        weight -= 2 * (before.tag == after.tag and before.tag in (TEXT, "p"))
    return weight


PERMITTED_COHERENCE = 8
"""A group is split while its degree of coherence is no higher."""


@dataclass(frozen=True)
class Segment:
    box: Box
    blocks: list[int]


def by_layout(outline: Outline, layout: Layout) -> list[bool]:
    """Keep the segment with the most unlinked words, and those in its column with few links."""
    measures = measures_of(outline)
    segments = [
        (segment, sum((measures[block] for block in segment.blocks), Measures()))
        for segment in segments_of(layout)
    ]
    kept: set[int] = set()
    if segments:
        best, _ = max(segments, key=lambda pair: _score(pair[0].box, pair[1], layout.width))
        for segment, total in segments:
            few_links = total.link_density <= MAX_LINK_DENSITY
            if segment is best or (few_links and _share_a_column(segment.box, best.box)):
                kept.update(segment.blocks)
    return [block in kept for block in range(len(measures))]


def segments_of(layout: Layout) -> list[Segment]:
    """The leaves of the page's visual structure, in reading order."""
    segments = []
    pending = [([VisualBlock(layout.body, 1)], 0)] if layout.body else []
    while pending:
        group, rounds = pending.pop()
        parts = _parts(group, layout.rules)
        if len(parts) > 1:
            pending += [(part, rounds) for part in parts]
        elif _needs_dividing(group[0]) and rounds < len(SMALL_AREAS):
            pending.append((visual_blocks(group[0].node, SMALL_AREAS[rounds]), rounds + 1))
        else:
            blocks = sorted(number for block in group for number in block.node.blocks)
            segments.append(Segment(box_around(block.node.box for block in group), blocks))
    return sorted(segments, key=lambda segment: segment.blocks[0])


def _needs_dividing(block: VisualBlock) -> bool:
    return block.coherence <= PERMITTED_COHERENCE and bool(block.node.children)


def _parts(group: list[VisualBlock], rules: list[float]) -> list[list[VisualBlock]]:
    """The group cut at its heaviest separators, or whole if it is coherent."""
    weight, parts = max(_cut(group, ACROSS, rules), _cut(group, DOWN, rules), key=lambda c: c[0])
    if not weight:  # The blocks overlap, so nothing says that they belong together.
        return [[block] for block in group]
    if coherence_across(weight) > PERMITTED_COHERENCE and not any(map(_needs_dividing, group)):
        return [group]
    return parts


def _cut(
    group: list[VisualBlock], axis: int, rules: list[float]
) -> tuple[int, list[list[VisualBlock]]]:
    """The greatest weight of a separator on this axis, and the parts between those that have it."""
    group = sorted(group, key=lambda block: block.node.box.extent(axis))
    found = separators(group, axis, rules)
    weight = max((separator.weight for separator in found), default=0)
    places = [0, *(s.place for s in found if s.weight == weight), len(group)]
    return weight, [group[start:stop] for start, stop in pairwise(places)]


def _score(box: Box, measures: Measures, width: float) -> float:
    is_central = box.left < width * 2 / 3 and box.right > width / 3
    return (measures.words - measures.link_words) * (1 if is_central else 0.5)


def _share_a_column(one: Box, other: Box) -> bool:
    overlap = min(one.right, other.right) - max(one.left, other.left)
    return overlap > min(one.right - one.left, other.right - other.left) / 2
