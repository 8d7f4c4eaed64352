import json
import re

import pytest
from rich.cells import cell_len
from textual.widget import Widget

from genretui.core.errors import OptionError
from genretui.ui import manual
from genretui.ui.app import GenreApp, Launch
from genretui.ui.state.preferences import Preferences
from tests.helpers import add_page, make_library, topical_rows
from tests.ui import keys_page
from tests.ui.user import NARROW, using

JAPANESE = (
    "夜明けの電車は静かな町を抜けて海へ向かう窓の外には雪が降り遠"
    "い故郷の歌が聞こえる誰もいない駅で君を待ちながら春の夢を見ている"
)


async def test_first_run_imports_with_path_completion(tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "mine.csv").write_text("artist,genre\nLow,Slowcore\nNas,Rap\n")
    async with using(tmp_path / "new.db", NARROW) as user:
        user.press("i", *"nowhere", "enter")
        await user.sees("There is no file or folder nowhere")
        user.press("ctrl+u", *"li", "tab", "tab")
        await user.sees("lists/mine.csv")
        user.press("enter")
        await user.reads("Added 2 artists")
        await user.sees("Neighbours of Low", "c crawls for everyone")
        for number in "4678":
            user.press("3")
            await user.sees("C for this artist")
            user.press(number)
            await user.sees("Slowcore" if number == "7" else "No pages yet. c crawls.")
        user.press("u")
        await user.sees("Your library is empty")
        user.press("d")
        await user.until(lambda: user.app.return_value == "demo")


async def test_help_palette_and_remembered_settings(band, tmp_path):
    preferences = tmp_path / "config" / "app.json"
    async with using(band, preferences=preferences) as user:
        user.press("?")
        await user.sees("In Artists", "Sort by name, genre, pages or confidence")
        user.press("G")
        await user.sees("Signs in the list")
        user.press("/", *"redo")
        await user.sees("Redo the edit")
        await user.sees_no("Signs in the list")
        user.press("escape", "ctrl+p")
        await user.sees("Start, stop or resume the crawl")
        assert "A cell to the left" not in user.text
        user.press(*"bjork")
        await user.sees_no("Start, stop or resume the crawl")
        await user.sees_match(r"Björk Bros *\n *Artist")
        user.press("enter")
        await user.sees("Neighbours of Björk Bros")
        user.press("ctrl+p", *"jazz")
        await user.sees("Genre: list its artists")
        user.press("enter")
        await user.sees_match(r"┃ Jazz +esc")
        user.press("escape", "ctrl+p", *"sort by name")
        await user.sees("s, in Artists")
        await user.sees_no("Go to Map")
        user.press("enter")
        await user.sees("Artists by genre")
        user.press("T", "+")
        await user.sees("knn8's voters")
    async with using(band, preferences=preferences) as user:
        await user.sees("Artists by genre", "knn8's voters")
        assert user.app.theme == "genretui-light"


@pytest.mark.parametrize("stored", ["", "[1]", "{", '{"theme": 3, "options": [], "order": null}'])
def test_damaged_preferences_are_the_defaults(tmp_path, stored):
    (tmp_path / "app.json").write_text(stored)
    assert Preferences.load(tmp_path / "app.json") == Preferences()


async def test_unusable_remembered_values_are_left_out(band, tmp_path):
    stored = {"theme": "gone", "model": "gone", "options": {"models": "gone", "min_df": "2"}}
    (tmp_path / "app.json").write_text(json.dumps(stored))
    async with using(band, preferences=tmp_path / "app.json") as user:
        await user.sees("Evaluation: auto", "With minimum df 2")


def test_a_mistyped_theme_is_refused(band):
    with pytest.raises(OptionError, match="Did you mean “nord”"):
        GenreApp(Launch(band, theme="nordd"))


async def test_outside_text_stays_text(tmp_path):
    wild = [
        ("[untitled]", "[b]Rock", "riff amp"),
        ("Loud [/b] Club", "[b]Rock", "riff amp loud"),
        ("Esc \x1b[31m `x` | y", "演歌", "horn amp"),
        ("夜明けの電車", "演歌", JAPANESE),
    ]
    with make_library(tmp_path / "wild.db", wild) as library:
        html = "<title>Live [take=2…]</title><p>A night of riff after riff [/i] to remember.</p>"
        add_page(library, "[untitled]", html, "text/html; charset=utf-8")
    async with using(tmp_path / "wild.db", model="knn7", theme="ansi-dark") as user:
        await user.sees("Neighbours of [untitled]", "1 Loud [/b] Club", "predicts [b]Rock", "auto")
        await user.sees("Esc \ufffd[31m `x` | y")
        assert "\x1b" not in user.text
        assert set(map(cell_len, user.lines)) == {120}

        user.press("5", "j", "enter")
        await user.sees("Live [take=2…]", "riff [/i] to")
        user.press("escape", "/", *"loud", "enter", "t", "end", *";[i]", "enter")
        await user.sees("“Loud [/b] Club” from [b]Rock to")
        user.press("escape", "e")
        await user.sees("4 of 4 artists evaluated")
        user.press("down", "left")
        await user.sees("Neighbours of Loud [/b] Club", "[untitled]", "Predicted: [b]Rock")

        user.press("escape", "G", "5", "enter")
        user.app.clear_notifications()
        await user.pilot.resize_terminal(27, 24)
        await user.until(lambda: JAPANESE in "".join(filter(str.isalpha, user.text)), "all of it")


async def test_switching_the_theme_leaves_no_colour_of_the_old_one(band):
    pictures = []
    for theme, keys in (("genretui-dark", "5T"), ("genretui-light", "5")):
        async with using(band, theme=theme) as user:
            await user.until(lambda: user.app.evaluator.runs)
            await user.pilot.press(*keys)
            await user.sees("✓ kept")
            await user.until(lambda: user.app.theme == "genretui-light")
            await user.pilot.pause(0.5)
            pictures.append(set(re.findall(r"fill: (#\w+)", user.app.export_screenshot())))
    assert pictures[0] == pictures[1]


async def test_the_room_goes_to_what_the_library_has(tmp_path):
    rows = topical_rows(40, ["Progressive Rock", "Contemporary Jazz"])
    rows = [(name, genre if n < 6 else None, text) for n, (name, genre, text) in enumerate(rows)]
    make_library(tmp_path / "few.db", rows).close()
    async with using(tmp_path / "few.db") as user:
        await user.sees("─ Genres ─", "? predicted", "34 answers")
        await user.sees_match(r"\? Progressive Rock +\d+%")
        assert "Evaluation:" not in user.text
        await user.pilot.resize_terminal(*NARROW)
        await user.sees("? Progressive")


def test_the_keys_page_lists_every_binding():
    assert keys_page.PAGE.read_text("utf-8") == keys_page.text(), "Run `make reference`."


def test_the_manual_leaves_out_no_class_with_bindings():
    def descendants(parent):
        return {parent}.union(*map(descendants, parent.__subclasses__()))

    ours = {each for each in descendants(Widget) if each.__module__.startswith("genretui.")}
    declared = {binding for each in ours for binding in vars(each).get("BINDINGS", ())}
    declared = {binding for binding in declared if binding.tooltip}  # Others repeat a list's keys.
    assert declared == {binding for each in manual.sections().values() for binding in each}
