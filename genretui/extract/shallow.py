"""The two decision trees of Kohlschütter, Fankhauser and Nejdl (2010), known from boilerpipe.

Each labels a block from its own measures and those of its two neighbours.
"""

from collections.abc import Callable

from genretui.extract.measures import MAX_LINK_DENSITY, Measures, measures_of
from genretui.extract.outline import Outline

_MOSTLY_LINKS = 0.555556


def by_words(outline: Outline) -> list[bool]:
    return _label(outline, _word_tree)


def by_density(outline: Outline) -> list[bool]:
    return _label(outline, _density_tree)


def _label(outline: Outline, tree: Callable[[Measures, Measures, Measures], bool]) -> list[bool]:
    blocks = [Measures(), *measures_of(outline), Measures()]
    return list(map(tree, blocks, blocks[1:], blocks[2:]))


def _word_tree(before: Measures, block: Measures, after: Measures) -> bool:
    if block.link_density > MAX_LINK_DENSITY:
        return False
    if before.link_density > _MOSTLY_LINKS:
        return block.words > 40 or after.words > 17
    return block.words > 16 or after.words > 15 or before.words > 4


def _density_tree(before: Measures, block: Measures, after: Measures) -> bool:
    if block.link_density > MAX_LINK_DENSITY:
        return False
    if before.link_density > _MOSTLY_LINKS:
        return after.text_density > 11
    if block.text_density <= 9:
        return after.text_density > 10 or before.text_density > 4
    return after.text_density != 0
