"""Block Fusion (Kohlschütter and Nejdl, 2008), in its rule-based form.

Neighbouring blocks of similar text density fuse into segments. The paper stops there; which
segments are the main text is our own rule.
"""

from dataclasses import dataclass

from genretui.extract.measures import MAX_LINK_DENSITY, Measures, measures_of
from genretui.extract.outline import BOX, DIVIDER, PICTURE, Outline

MAX_SLOPE = 0.6
_MIN_DENSITY = 9
_MIN_WORDS = 30


@dataclass(frozen=True)
class Segment:
    blocks: range
    measures: Measures


def by_fusion(outline: Outline) -> list[bool]:
    """Of the segments with few links, keep the longest and all that are dense and not short."""
    segments = segments_of(outline)
    candidates = [s for s in segments if s.measures.link_density <= MAX_LINK_DENSITY]
    longest = max(candidates, key=lambda segment: segment.measures.words, default=None)
    kept = {
        block
        for segment in candidates
        if segment is longest or _is_prose(segment.measures)
        for block in segment.blocks
    }
    return [block in kept for block in range(len(outline.texts))]


def segments_of(outline: Outline) -> list[Segment]:
    """Fuse until no two neighbours can.

    A fused segment is compared with the one before it at once, not in a further sweep of the page,
    because the number of sweeps could grow with the page.
    """
    segments: list[Segment] = []
    for block, measures in enumerate(measures_of(outline)):
        start = block
        while segments and _fuses(segments[-1].measures, outline.gaps[start], measures):
            before = segments.pop()
            start, measures = before.blocks.start, before.measures + measures
        segments.append(Segment(range(start, block + 1), measures))
    return segments


def _fuses(before: Measures, gap: int, after: Measures) -> bool:
    if gap & (DIVIDER | PICTURE):
        return False
    if not gap & BOX:  # Only line breaks.
        return True
    low, high = sorted((before.text_density, after.text_density))
    return high - low <= MAX_SLOPE * high


def _is_prose(measures: Measures) -> bool:
    return measures.text_density >= _MIN_DENSITY and measures.words >= _MIN_WORDS
