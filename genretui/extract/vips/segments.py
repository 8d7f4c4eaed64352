"""Vision-based page segmentation (Cai, Yu, Wen and Ma, 2003), and our choice of the main text.

Visual blocks are cut apart at their heaviest separators until each group is coherent enough. A
block that is not coherent by itself is divided again in the next round.
"""

from dataclasses import dataclass
from itertools import pairwise

from genretui.extract.measures import MAX_LINK_DENSITY, Measures, measures_of
from genretui.extract.outline import Outline
from genretui.extract.vips.blocks import SMALL_AREAS, VisualBlock, visual_blocks
from genretui.extract.vips.layout import Box, Layout, box_around
from genretui.extract.vips.separators import ACROSS, DOWN, coherence_across, separators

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
