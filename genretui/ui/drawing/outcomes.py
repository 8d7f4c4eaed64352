"""A sign for what became of a page, which reads without its colour."""

from rich.text import Text

from genretui.core.pages import Outcome
from genretui.ui.drawing.palette import Palette


def outcome_mark(outcome: Outcome, palette: Palette) -> Text:
    return Text(
        *{
            Outcome.KEPT: ("✓", palette.good),
            Outcome.PENDING: ("…", palette.muted),
            Outcome.RETRY: ("↻", palette.warning),
            Outcome.FAILED: ("✗", palette.bad),
            Outcome.BARRED: ("⊘", palette.warning),
            Outcome.REJECTED: ("–", palette.muted),
            Outcome.DROPPED: ("×", palette.muted),
        }[outcome]
    )
