"""The loss curves of training runs, drawn in Braille dots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, log1p
from string import ascii_lowercase

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

_BLANK_BRAILLE = 0x2800
# The bit of each dot in a Braille cell, which is four dots high and two wide.
_DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_LABEL_WIDTH = 9
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


@dataclass(frozen=True)
class LossCurve:
    """Fills the width that it is given. `losses[0]` is the loss before the first epoch."""

    losses: Sequence[float]
    height: int = 10

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if not self.losses:
            yield Text("No epochs yet.", style="dim")
            return
        canvas = _Canvas(options, self.height, max(self.losses))
        last = len(self.losses) - 1
        canvas.draw(
            [(epoch / max(last, 1), loss) for epoch, loss in enumerate(self.losses)], "cyan"
        )
        yield from canvas.lines(f"epoch {last:,}, loss {self.losses[-1]:.4g}")


@dataclass(frozen=True)
class TrainingRun:
    optimiser: str
    losses: Sequence[float]
    held_out_losses: Sequence[float]


@dataclass(frozen=True)
class LossChart:
    """Several runs, each with a line for its training loss and a letter for its held-out loss.

    Epochs are on a logarithmic scale, as one optimiser may need ten and another thousands.
    """

    runs: Sequence[TrainingRun]
    height: int = 14

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        last = max(len(run.losses) for run in self.runs) - 1
        greatest = max(max(*run.losses, *run.held_out_losses, 0) for run in self.runs)
        canvas, legend = _Canvas(options, self.height, greatest), []

        def points(losses: Sequence[float]) -> list[tuple[float, float]]:
            return [(log1p(at) / log1p(max(last, 1)), loss) for at, loss in enumerate(losses)]

        for number, run in enumerate(self.runs):
            colour, letter = _COLOURS[number % len(_COLOURS)], ascii_lowercase[number]
            canvas.draw(points(run.losses), colour)
            canvas.mark(points(run.losses)[-1], letter.upper(), colour)
            if run.held_out_losses:
                canvas.draw(points(run.held_out_losses), colour, letter)
            legend.append(Text(f"{letter.upper()} {run.optimiser}", colour))
        yield from canvas.lines(f"epoch {last:,}, on a log scale")
        yield Text("   ").join(legend)
        yield Text(
            "Lines that end in a capital: training loss. Small letters: held-out loss.", "dim"
        )


class _Canvas:
    """A point is a share of the width, and a loss."""

    def __init__(self, options: ConsoleOptions, height: int, greatest: float) -> None:
        self.width, self.height = max(options.max_width - _LABEL_WIDTH - 2, 2), height
        self._greatest, self._is_ascii = greatest, options.ascii_only
        self._bits: defaultdict[tuple[int, int], int] = defaultdict(int)
        self._letters: dict[tuple[int, int], tuple[str, str]] = {}
        self._colours: dict[tuple[int, int], str] = {}

    def draw(self, points: Sequence[tuple[float, float]], colour: str, letter: str = "") -> None:
        """A line of dots, or of a letter in every third column."""
        dots = [self._dot(*point) for point in points]
        for (x0, y0), (x1, y1) in pairwise([dots[0], *dots]):
            steps = ceil(max(abs(x1 - x0), abs(y1 - y0), 1))
            for step in range(1, steps + 1):
                x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
                cell = y // 4, x // 2
                if not letter:
                    self._bits[cell] |= _DOT_BITS[y % 4][x % 2]
                    self._colours[cell] = colour
                elif x % 6 == 2 * (ord(letter) % 3):
                    self._letters.setdefault(cell, (letter, colour))

    def mark(self, point: tuple[float, float], letter: str, colour: str) -> None:
        x, y = self._dot(*point)
        self._letters[round(y) // 4, round(x) // 2] = letter, colour

    def lines(self, caption: str) -> Iterator[Text]:
        tick, side, corner, floor = "+|+-" if self._is_ascii else "┤│└─"
        labels = {self.height - 1: "0", 0: f"{self._greatest:.3g}"}
        for row in range(self.height):
            axis = f"{labels.get(row, ''):>{_LABEL_WIDTH}} {tick if row in labels else side}"
            cells = (self._cell((row, column)) for column in range(self.width))
            yield Text.assemble((axis, "dim"), *cells, no_wrap=True)
        margin = " " * (_LABEL_WIDTH + 1)
        yield Text(margin + corner + floor * self.width, style="dim", no_wrap=True)
        caption = f" {caption:>{max(self.width - 2, 0)}}"
        yield Text.assemble((f"{margin} 0", "dim"), caption, no_wrap=True)

    def _dot(self, across: float, loss: float) -> tuple[float, float]:
        down = 1 - loss / (self._greatest or 1)
        return across * (2 * self.width - 1), down * (4 * self.height - 1)

    def _cell(self, cell: tuple[int, int]) -> tuple[str, str]:
        dots = _character(self._bits[cell], self._is_ascii), self._colours.get(cell, "")
        return self._letters.get(cell, dots)


def _character(bits: int, plain: bool) -> str:
    if not bits:
        return " "
    return "*" if plain else chr(_BLANK_BRAILLE + bits)
