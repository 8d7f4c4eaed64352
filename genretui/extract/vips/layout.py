"""A page as a browser laid it out: plain data, so the algorithm runs without a browser."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

TEXT = "#text"


class Box(NamedTuple):
    """In pixels from the page's top left. Axis 0 runs across and axis 1 down."""

    left: float
    top: float
    right: float
    bottom: float

    def extent(self, axis: int) -> tuple[float, float]:
        return self[axis], self[axis + 2]

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


def box_around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass
class Node:
    """An element that holds visible text, or a run of such text, whose tag is `TEXT`."""

    tag: str
    box: Box
    blocks: range
    """Its blocks in the page's outline."""
    inline: bool = False
    background: str = ""
    font_size: float = 16
    font_weight: float = 400
    children: list["Node"] = field(default_factory=list)

    @property
    def font(self) -> tuple[float, float]:
        return self.font_size, self.font_weight


@dataclass(frozen=True)
class Layout:
    body: Node | None
    """`None` if no text is visible."""
    width: float
    rules: list[float]
    """How far down each `hr` lies, in order."""
