"""Parsing, kept off the event loop so that a big page upsets no pace or time-out."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from genretui.core.pages import Page
from genretui.crawl.quality.duplicates import sketch_of
from genretui.extract.main_text import extract

# One thread: more would only take turns at the interpreter's lock, and starve the loop.
_PARSER = ThreadPoolExecutor(1, thread_name_prefix="parser")
_ENOUGH = 200_000
"""Characters. What a page is shows long before that."""
_ENOUGH_TITLE = 300

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    """The main text."""
    all_text: str
    sketch: bytes


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(_PARSER.submit(work, *args, **kwargs))


def read(page: Page) -> Reading:
    extraction = extract(page.body or b"", page.content_type)
    text = extraction.text[:_ENOUGH]
    all_text = "\n".join(extraction.block_texts)[:_ENOUGH]
    return Reading(extraction.title[:_ENOUGH_TITLE], text, all_text, sketch_of(text))
