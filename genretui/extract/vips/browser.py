"""Lay pages out in Chromium, with their scripts and the network off."""

import json
import os
import shutil
from contextlib import ExitStack
from importlib.resources import files
from typing import Any, Self

from genretui.core.errors import GenretuiError, UnreadablePageError
from genretui.core.unicode import MANY_MARKS
from genretui.extract.document import ParsedPage
from genretui.extract.outline import is_inline
from genretui.extract.vips.layout import TEXT, Box, Layout, Node, box_around

BROWSER_VARIABLE = "GENRETUI_CHROMIUM"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_WIDTH, _HEIGHT = 1000, 600
_MOST_CHARACTERS, _MOST_TAGS = 2_000_000, 50_000  # The browser then stays under 1 GB.
_MEASURE = (files("genretui.extract.vips") / "measure.js").read_text(encoding="utf-8")
# Some of these open connections that a page's own routing never sees.
_LOADERS = "base, embed, frame, iframe, link, meta, object"
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]


def find_chromium() -> str:
    named = os.environ.get(BROWSER_VARIABLE)
    for program in (named,) if named else _PROGRAMS:
        if path := shutil.which(program):
            return path
    problem = f"{BROWSER_VARIABLE} names no program" if named else "none is on the PATH"
    raise GenretuiError(
        f"The vips method needs Chromium or Chrome, and {problem}. "
        f"Install one, set {BROWSER_VARIABLE} to its path, or choose another method."
    )


class Browser:
    """Starts with the first page, and lays out every page in the same tab."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._tab: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def lay_out(self, page: ParsedPage) -> Layout:
        program = find_chromium()
        try:
            from playwright.sync_api import Error
        except ImportError as error:
            raise GenretuiError(
                "The vips method needs Playwright to drive the browser: "
                "install genretui's `vips` extra, or choose another method."
            ) from error
        if not page.outline.texts:
            return Layout(None, _WIDTH, [])
        html = MANY_MARKS.sub(".", _marked_html(page))  # A browser takes quadratic time on them.
        if len(html) > _MOST_CHARACTERS or html.count("<") > _MOST_TAGS:
            raise UnreadablePageError("it is too large for vips to lay out")
        try:
            self._tab = self._tab or self._new_tab(program)
        except Error as error:
            reason = error.message.partition("\n")[0]
            raise GenretuiError(f"{program} could not lay out a page: {reason}") from error
        try:
            self._tab.set_content(html, wait_until="domcontentloaded")
            # Unlike `evaluate`, this gives up after 30 seconds.
            found = json.loads(self._tab.wait_for_function(_MEASURE).json_value())
        except Error as error:
            self._open.close()  # The next page gets a new browser.
            self._tab = None
            reason = error.message.partition("\n")[0]
            raise UnreadablePageError(f"the browser could not lay it out ({reason})") from error
        return Layout(_visible_tree(found["nodes"]), _WIDTH, sorted(found["rules"]))

    def _new_tab(self, program: str) -> Any:
        from playwright.sync_api import sync_playwright

        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # The sandbox refuses root.
        browser = self._open.enter_context(sync_playwright()).chromium.launch(
            executable_path=program, chromium_sandbox=not is_root, args=_NO_NETWORK
        )
        self._open.callback(browser.close)
        return browser.new_page(
            viewport={"width": _WIDTH, "height": _HEIGHT}, java_script_enabled=False, offline=True
        )


def _marked_html(page: ParsedPage) -> str:
    """The visible body with its styles, each element marked with the blocks that it holds."""
    for element, start, stop in page.outline.spans(page.outline.elements):
        if not is_inline(element.tag):
            element.attrs["data-genretui"] = f"{start} {stop}"
    page.body.remove(_LOADERS)
    for named in page.body.select("[name]"):  # It could shadow a property of the document.
        del named.attrs["name"]
    styles = "".join(style.html for style in page.styles)
    return (
        '<!doctype html><meta http-equiv="Content-Security-Policy"'
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        # Some pages hide themselves until a script has run.
        f"{styles}<style>html, body {{ display: block !important; visibility: visible !important }}"
        f"</style>{page.body.html}"
    )


def _visible_tree(rows: list[dict[str, Any]]) -> Node | None:
    """Leave out text with no area, and elements with no such text."""
    parents = [row.pop("parent") for row in rows]
    nodes = [
        Node(box=Box(*row.pop("box")), blocks=range(*row.pop("blocks")), **row) for row in rows
    ]
    for node, parent in zip(reversed(nodes), reversed(parents), strict=True):
        node.children.reverse()
        if node.children and not node.box.area:  # It holds only floats.
            node.box = box_around(child.box for child in node.children)
        if parent is not None and (node.box.area if node.tag == TEXT else node.children):
            nodes[parent].children.append(node)
    return nodes[0] if nodes[0].children else None
