"""Long tables as padded lines. A rich table takes eight seconds over 25,000 rows."""

from collections.abc import Container, Iterable, Sequence

from rich.cells import cell_len

from genretui.core.names import printable

_WIDEST_COLUMN = 35  # A longer cell overflows, so that one long name does not widen every line.


def padded_lines(rows: Iterable[Sequence[object]], figures: Container[int], rule: str) -> list[str]:
    """The header, a line of `rule`, then the other rows. The columns in `figures` align right."""
    columns = []
    for at, column in enumerate(zip(*rows, strict=True)):
        texts = [printable(str(cell)) for cell in column]
        lengths = list(map(cell_len, texts))
        width = min(max(lengths), _WIDEST_COLUMN)
        pairs = ((text, " " * (width - n)) for text, n in zip(texts, lengths, strict=True))
        columns.append([pad + text if at in figures else text + pad for text, pad in pairs])
    top, *lines = ("  ".join(row) for row in zip(*columns, strict=True))
    return [top.rstrip(), rule * cell_len(top), *map(str.rstrip, lines)]
