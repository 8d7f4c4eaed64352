"""Keys in strict order, however fast they come.

Textual sends a key to whatever has the focus when it arrives, even if the key before it is about
to open a dialog. Fast typing, a paste or a slow link would then run `d` of a name as a command.
"""

import asyncio
from contextlib import suppress
from typing import TypeVar

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.widgets import Input

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.05


class OrderlyApp(App[_Result]):
    """Dispatches each key only when the one before it has had its effect."""

    def __init__(self) -> None:
        super().__init__()
        self.takes_keys = asyncio.Event()
        """Keys wait until a subclass sets this."""
        self._typed: asyncio.Queue[events.Key | events.Paste] | None = None

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if self._typed is None:
            self._typed = asyncio.Queue()
            self.run_worker(self._dispatch_keys(self._typed), group="keys")
        self._typed.put_nowait(event)

    async def _dispatch_keys(self, typed: asyncio.Queue[events.Key | events.Paste]) -> None:
        await self.takes_keys.wait()
        while True:
            event = await typed.get()
            for each in self._as_meant(event) if self.screen_stack else ():
                await super().on_event(each)
                await self._settle()

    def _as_meant(self, event: events.Key | events.Paste) -> list[events.Key | events.Paste]:
        """A terminal sends the same for Alt as for Escape with a letter close behind it.

        It is taken for the two keys, except where there is typing, which must never run a command.
        """
        if isinstance(event, events.Paste) or not (
            event.key.startswith("alt+") and event.character
        ):
            return [event]
        if any(field.region.area for field in self.screen.query(Input)):
            return []
        return [events.Key("escape", None), events.Key(event.character, event.character)]

    async def _settle(self) -> None:
        """Follow the key from the focus up to the app, and any messages that it caused."""
        quiet_passes = 0
        while quiet_passes < 2 and self.screen_stack:
            target = self.focused or self.screen
            for node in target.ancestors_with_self:
                await _caught_up(node)
            moved = self.screen_stack and target is not (self.focused or self.screen)
            quiet_passes = 0 if moved else quiet_passes + 1


async def _caught_up(node: MessagePump) -> None:
    reached = asyncio.Event()
    queued = node.call_later(reached.set)
    # A node that is removed meanwhile never reaches the call.
    while queued and not reached.is_set() and node.is_attached:
        with suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await reached.wait()
