"""A page's blocks with their measures, and a histogram of their lengths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from genretui.core.names import printable
from genretui.core.pages import MeasuredBlock

MEASURES_HEADER = "Words  Text density  Link density"
_OPENING = 60  # Characters of a block that the table shows.
_LONGEST_BAR = 40


def measures_of(block: MeasuredBlock) -> str:
    """The figures that go under `MEASURES_HEADER`."""
    return f"{block.words:5}  {block.text_density:12.1f}  {block.link_density:12.2f}"


def block_lines(blocks: Sequence[MeasuredBlock]) -> Iterator[str]:
    yield f"{MEASURES_HEADER}  Verdict  Text"
    for block in blocks:
        opening = block.text if len(block.text) <= _OPENING else f"{block.text[: _OPENING - 1]}…"
        yield f"{measures_of(block)}  {'kept' if block.kept else 'dropped':7}  {printable(opening)}"


@dataclass(frozen=True)
class LengthHistogram:
    """Each bin is twice as wide as the last, so that menus and paragraphs show as two humps."""

    blocks: Sequence[MeasuredBlock]

    def lines(self, width: int, marks: str = "█░") -> Iterator[Text]:
        bins = [max(block.words - 1, 0).bit_length() for block in self.blocks]
        counts = [[0, 0] for _ in range(max(bins, default=-1) + 1)]
        for place, block in zip(bins, self.blocks, strict=True):
            counts[place][not block.kept] += 1
        room = max(min(width - 26, _LONGEST_BAR), 1)
        scale = min(room / max(map(sum, counts), default=1), 1)
        yield Text(f"    Words  Kept  Dropped  {marks[0]} kept  {marks[1]} dropped", style="bold")
        for place, (kept, dropped) in enumerate(counts):
            figures = f"{_bin_name(place):>9}  {kept:4}  {dropped:7}  "
            bars = marks[0] * ceil(kept * scale), marks[1] * ceil(dropped * scale)
            line = Text.assemble(figures, bars[0], (bars[1], "dim"), no_wrap=True)
            line.rstrip()
            yield line

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self.lines(options.max_width, "#." if options.ascii_only else "█░")


def _bin_name(place: int) -> str:
    return ("0-1", "2")[place] if place < 2 else f"{2 ** (place - 1) + 1}-{2**place}"
