"""Copying by OSC 52, which works over SSH but never reports whether it worked."""

from typing import Any

from textual.app import App


def copy(app: App[Any], text: str) -> None:
    app.copy_to_clipboard(text)
    app.notify("Sent to the clipboard, if the terminal allows it.")
