"""The second step of VIPS: find the empty bands between blocks, and weigh them."""

from bisect import bisect_left
from dataclasses import dataclass
from math import ceil

from genretui.extract.vips.blocks import VisualBlock
from genretui.extract.vips.layout import TEXT, Node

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
