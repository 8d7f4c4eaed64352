"""Drives the real app as a person would: keys in, and the screen's text out."""

import asyncio
import re
from contextlib import asynccontextmanager
from time import monotonic

from textual import events
from textual.keys import _character_to_key

from genretui.ui.app import GenreApp, Launch

WIDE, NARROW = (120, 36), (80, 24)
PATIENCE = 60

BAND = [
    ("Amp Army", "Rock", "riff amp guitar solo stadium loud"),
    ("Björk Bros", "Rock", "riff amp guitar drums stadium tour"),
    ("Crash Club", "Rock", "riff amp solo drums loud tour"),
    ("Dusk Quartet", "Jazz", "horn swing brass improvise club standard"),
    ("Ember Trio", "Jazz", "horn swing piano improvise club bebop"),
    ("Fog Sextet", "Jazz", "horn brass piano swing standard bebop"),
    ("Gale", "Jazz", "riff amp guitar solo drums loud stadium"),
    ("Haze", None, "horn swing brass piano bebop"),
]
"""Gale is mislabelled, and Haze is plainly jazz."""


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def press(self, *keys):
        """All at once, with no wait between them."""
        for key in keys:
            named = len(key) > 1
            self.app.post_message(
                events.Key(key if named else _character_to_key(key), None if named else key)
            )

    def type(self, text):
        self.press(*text)

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def until(self, condition, what=""):
        deadline = monotonic() + PATIENCE
        while not (found := condition()):
            assert self.app.is_running and monotonic() < deadline, f"Never: {what}\n{self.text}"
            await asyncio.sleep(0.05)
        return found

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts), texts)

    async def sees_match(self, pattern):
        return await self.until(lambda: re.search(pattern, self.text), pattern)

    async def sees_no(self, text):
        await self.until(lambda: text not in self.text, f"without {text}")

    async def reads(self, message):
        """A notice, which is then cleared, so that it hides nothing."""
        notices = self.app._notifications
        await self.until(lambda: any(message in each.message for each in notices), message)
        self.app.clear_notifications()

    async def click(self, text, times=1):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)


@asynccontextmanager
async def using(library, size=WIDE, model=None, **launch):
    app = GenreApp(Launch(library, **launch))
    if model:
        app.preferences.model = model
    async with app.run_test(size=size, notifications=True) as pilot:
        yield User(app, pilot)
