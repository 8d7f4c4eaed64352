"""The dialogs, one kind a module. Each is imported on first use, to keep the first frame quick."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genretui.ui.dialogs import (
        accepting,
        crawling,
        editing,
        explanation,
        export,
        options,
        page,
        questions,
        training,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")


__all__ = [
    "accepting",
    "crawling",
    "editing",
    "explanation",
    "export",
    "options",
    "page",
    "questions",
    "training",
]
