"""The first step of VIPS: divide a node into visual blocks, each with a degree of coherence."""

from dataclasses import dataclass

from genretui.extract.vips.layout import TEXT, Node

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
