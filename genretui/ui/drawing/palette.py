"""The app's two themes, and any theme's colours as rich styles."""

from functools import cache
from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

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

_ROLES = {
    "primary": "primary",
    "accent": "accent",
    "good": "success",
    "bad": "error",
    "warning": "warning",
}
_GENRES_ON_DARK = "#7dcfff #ff9e64 #b4e07a #d6a2ff #ffd866 #4fd6be #ff8fc1 #9aa9ff #d7b28c #c4ccdc"
_GENRES_ON_LIGHT = "#00699e #b84a00 #44760a #8438c9 #856a00 #00776a #b9276e #4350c9 #7d5230 #59627a"
_GENRES_IN_ANSI = "ansi_cyan ansi_yellow ansi_green ansi_magenta ansi_blue ansi_red"


class Palette:
    def __init__(self, theme: Theme, no_colour: bool) -> None:
        self.shaded = no_colour or theme.ansi
        """Whether strength must be shown by glyphs, as there are no tints to show it."""
        colours = theme.to_color_system().generate()
        self._background = Color.parse(colours["background"])
        self._foreground = Color.parse(colours["foreground"])
        self._colours = {
            role: self._foreground if no_colour else Color.parse(colours[name])
            for role, name in _ROLES.items()
        }
        self.primary, self.accent, self.good, self.bad, self.warning = (
            Style(color=colour.rich_color) for colour in self._colours.values()
        )
        self.bold = Style(bold=True)
        self.key = self.accent + self.bold
        self.muted, self.faint = self._faded(0.38), self._faded(0.72)
        self.cursor = Style(reverse=True) if theme.ansi else self.tint("primary", 0.24) + self.bold
        self.resting_cursor = self.bold if theme.ansi else self.tint("primary", 0.1)
        self.selected_cell = Style(reverse=True, bold=True)
        if not self.shaded:
            self.selected_cell = Style(color=self._background.rich_color) + self.tint("primary", 1)
        hues = (
            _GENRES_IN_ANSI if theme.ansi else _GENRES_ON_DARK if theme.dark else _GENRES_ON_LIGHT
        )
        self._genres = [Style(color=Color.parse(hue).rich_color) for hue in hues.split()]
        if no_colour:
            self._genres = [Style()]

    def genre(self, rank: int | None) -> Style:
        return self.muted if rank is None else self._genres[rank % len(self._genres)]

    def tint(self, colour: str, strength: float) -> Style:
        """A background."""
        if self._background.ansi is not None:
            return Style()
        return Style(bgcolor=self._background.blend(self._colours[colour], strength).rich_color)

    def _faded(self, amount: float) -> Style:
        if self._background.ansi is not None:
            return Style(dim=True)
        return Style(color=self._foreground.blend(self._background, amount).rich_color)


def palette_of(app: App[Any]) -> Palette:
    return _palette(app.theme, app.no_color)


@cache
def _palette(theme: str, no_colour: bool) -> Palette:
    return Palette(THEMES[theme], no_colour)
