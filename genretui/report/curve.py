"""The loss curve of a training run, drawn in Braille dots."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

_BLANK_BRAILLE = 0x2800
# The bit of each dot in a Braille cell, which is four dots high and two wide.
_DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_LABEL_WIDTH = 9


@dataclass(frozen=True)
class LossCurve:
    """Fills the width that it is given. `losses[0]` is the loss before the first epoch."""

    losses: Sequence[float]
    height: int = 10

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if not self.losses:
            yield Text("No epochs yet.", style="dim")
            return
        width = max(options.max_width - _LABEL_WIDTH - 2, 2)
        plain = options.ascii_only
        tick, side, corner, floor = "+|+-" if plain else "┤│└─"
        labels = {self.height - 1: "0", 0: f"{max(self.losses):.3g}"}
        for row, cells in enumerate(self._cells(width)):
            axis = f"{labels.get(row, ''):>{_LABEL_WIDTH}} {tick if row in labels else side}"
            dots = "".join(_character(bits, plain) for bits in cells)
            yield Text.assemble((axis, "dim"), (dots, "cyan"), no_wrap=True)
        margin = " " * (_LABEL_WIDTH + 1)
        yield Text(margin + corner + floor * width, style="dim", no_wrap=True)
        latest = f"epoch {len(self.losses) - 1:,}, loss {self.losses[-1]:.4g}"
        yield Text.assemble((f"{margin} 0", "dim"), f" {latest:>{max(width - 2, 0)}}", no_wrap=True)

    def _cells(self, width: int) -> list[list[int]]:
        cells = [[0] * width for _ in range(self.height)]
        across = (2 * width - 1) / max(len(self.losses) - 1, 1)
        down = (4 * self.height - 1) / (max(self.losses) or 1)
        points = [
            (epoch * across, 4 * self.height - 1 - loss * down)
            for epoch, loss in enumerate(self.losses)
        ]
        for (x0, y0), (x1, y1) in pairwise([points[0], *points]):
            steps = ceil(max(abs(x1 - x0), abs(y1 - y0), 1))
            for step in range(1, steps + 1):
                x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
                cells[y // 4][x // 2] |= _DOT_BITS[y % 4][x % 2]
        return cells


def _character(bits: int, plain: bool) -> str:
    if not bits:
        return " "
    return "*" if plain else chr(_BLANK_BRAILLE + bits)
