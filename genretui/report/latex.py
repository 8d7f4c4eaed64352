"""A sheet as a LaTeX table, which needs no package."""

from collections.abc import Iterable

from genretui.core.names import printable
from genretui.report.sheets import Sheet

_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        **{char: f"${char}$" for char in "<>|"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "±": r"$\pm$",
        # After the \\ that ends a row, either would be read as its argument.
        "[": "{[}",
        "*": "{*}",
    }
)


def latex_table(sheet: Sheet, notes: Iterable[str] = ()) -> str:
    """The notes follow as comments, from which to write a caption."""

    def line(row: int, cells: Iterable[str]) -> str:
        texts = [printable(cell).translate(_ESCAPES) for cell in cells]
        marked = (
            rf"\textbf{{{text}}}" if (row, column) in sheet.strong else text
            for column, text in enumerate(texts)
        )
        return " & ".join(marked) + r" \\"

    columns = "".join("r" if at in sheet.figures else "l" for at in range(len(sheet.headers)))
    rows = [line(row, cells) for row, cells in enumerate(sheet.rows)]
    top = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", line(-1, sheet.headers), r"\hline"]
    comments = [f"% {printable(note)}" for note in notes]
    return "\n".join([*top, *rows, r"\hline", r"\end{tabular}", *comments, ""])
