"""The app's two themes, and the bridge from `app.tcss` to the styles of rich text."""

from typing import ClassVar

from rich.style import Style
from rich.theme import Theme as RichTheme
from textual.theme import BUILTIN_THEMES, Theme
from textual.widget import Widget

DARK = Theme(
    name="genretui-dark",
    primary="#82aaff",
    secondary="#c099ff",
    accent="#ffc777",
    warning="#ffc777",
    error="#ff757f",
    success="#9ece6a",
    foreground="#d2d8f0",
    background="#171922",
    surface="#1e212e",
    panel="#292d40",
)
LIGHT = Theme(
    name="genretui-light",
    primary="#2556c4",
    secondary="#7a3fc4",
    accent="#a15200",
    warning="#a15200",
    error="#c0253f",
    success="#287233",
    foreground="#252936",
    background="#fbfaf7",
    surface="#f1efe9",
    panel="#e4e2dc",
    dark=False,
)
THEMES = {DARK.name: DARK, LIGHT.name: LIGHT, **BUILTIN_THEMES}

GENRE_COLOURS = 10
HEAT_LEVELS = 4
_PREFIX = "palette--"
_STYLES = (
    *("primary", "accent", "good", "bad", "warning", "muted", "faint", "key", "title"),
    *("cursor", "resting-cursor", "selected"),
    *(f"genre-{number}" for number in range(GENRE_COLOURS)),
    *(f"{kind}-{level}" for kind in ("right", "wrong") for level in range(HEAT_LEVELS)),
)
_MARKDOWN = {
    **dict.fromkeys(("h1", "h2"), "title"),
    **dict.fromkeys(("h3", "h4", "code"), "accent"),
    **dict.fromkeys(("block_quote", "table.header", "item.bullet"), "muted"),
    "table.border": "faint",
}


class Palette(Widget):
    """Draws nothing. It makes the CSS class `.palette--muted` the rich style `muted`, and so on."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {_PREFIX + name for name in _STYLES}

    def on_mount(self) -> None:
        self.load()

    def load(self) -> None:
        styles = {name: self._rich_style(name) for name in _STYLES}
        markdown = {f"markdown.{part}": styles[name] for part, name in _MARKDOWN.items()}
        self.app.console.push_theme(RichTheme(styles | markdown))

    def _rich_style(self, name: str) -> Style:
        """Only what the rule sets, so that styles can be laid over each other."""
        rule, behind = self.get_component_styles(_PREFIX + name), self.screen.styles.background
        return rule.text_style + Style(
            color=(behind + rule.color).rich_color if rule.has_rule("color") else None,
            bgcolor=(behind + rule.background).rich_color if rule.background.a else None,
        )
